"""The middle of a command's long output is dropped while the event is read."""

import json
import subprocess
import sys

import pytest

from gemdocs_hooks.hook import wire
from tests.support.packages import ROOT

READER = """
import json
from gemdocs_hooks.hook.wire import read_event
event = read_event()
print(json.dumps([event.tool_output, event.has_command_failed, event.tool_failed]))
"""
LINES = {
    "plain": "fired a pot\n",
    "JSON": '{"pot": "a \\"jug\\"","path": "C:\\\\", "ends": ["\\\\"]}, "\n',
    "colours and accents": "\x1b[31m caf\u00e9 \U0001f3fa \x1b[0m\n",
}
SEPARATORS = {"compact": (",", ":"), "spaced": (", ", ": ")}


def read(tool: str, response: dict, separators: tuple[str, str]) -> list:
    event = {"tool_name": tool, "tool_input": {}, "tool_response": response}
    sent = json.dumps(event, separators=separators, ensure_ascii=False).encode()
    done = subprocess.run(
        [sys.executable, "-c", READER], input=sent, cwd=ROOT, capture_output=True, check=True
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("separators", SEPARATORS.values(), ids=SEPARATORS)
@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
def test_both_ends_are_kept_and_so_are_the_other_fields(line, separators):
    output = f"Output: first {line * 40_000}Exit Code: 1"
    response = {"llmContent": output, "returnDisplay": output, "error": {"message": "lost"}}
    kept, has_failed, has_error = read("run_shell_command", response, separators)
    assert len(kept) < len(output) / 2
    assert kept[:5000] == output[:5000] and kept[-20_000:] == output[-20_000:]
    assert has_failed and has_error


def test_an_output_may_be_larger_than_any_other_event():
    output = "fired a pot\n" * (wire.LARGEST_EVENT // 10) + "Exit Code: 1"
    assert read("run_shell_command", {"llmContent": output}, SEPARATORS["compact"])[1]


def test_another_tools_result_stays_whole():
    text = LINES["plain"] * 40_000
    assert read("read_file", {"llmContent": text}, SEPARATORS["compact"])[0] == text
