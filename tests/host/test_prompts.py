"""The main job, in the real CLI."""

import pytest

from gemdocs_hooks.setup.doctor import OLDEST_CLI
from tests.host.turns import (
    CODING,
    END,
    QUESTION,
    READ,
    YOLO,
    is_answered_once,
    went_through_untouched,
)
from tests.support.copies import old_python, path_with
from tests.support.packages import CLI_VERSION
from tests.support.rig import call, text, text_of
from tests.support.terminal import ENTER, UP
from tests.support.user import write_files

RESUME = ["--resume", "latest"]
LONG_REPLY = " ".join(map(str, range(1500)))  # worth compressing, and no loop to the host


@pytest.mark.parametrize("version", [CLI_VERSION, "0.36.0", OLDEST_CLI])
def test_question_gets_the_installed_docs_once_and_coding_gets_none(new_rig, gemdocs, version):
    rig = new_rig(version)
    gemdocs(rig, "install")
    run = rig.prompt(QUESTION)
    assert is_answered_once(run)
    assert f"Source: gemini-cli {version}, " in run.seen
    assert run.stderr.count(f"Added gemini-cli {version} docs: ") == 1
    assert "Added gemini-cli" not in rig.prompt(QUESTION, args=RESUME).stderr
    assert went_through_untouched(rig.prompt(CODING))


def test_on_an_older_cli_prompts_go_through_and_doctor_says_why(new_rig, gemdocs):
    rig = new_rig("0.26.0")
    gemdocs(rig, "install")
    assert went_through_untouched(rig.prompt(QUESTION))
    assert "0.26.0 cannot start gemdocs' hooks" in gemdocs(rig, "doctor", status=1)


def test_extract_stays_in_history_across_resume_and_returns_after_compression(rig):
    assert is_answered_once(rig.prompt(QUESTION, [text(LONG_REPLY)]))
    assert is_answered_once(rig.prompt(QUESTION, args=RESUME))
    rig.configure(model={"name": "gemini-2.5-flash", "compressionThreshold": 0.0001})
    assert END not in rig.prompt(CODING, args=RESUME).seen
    rig.configure()
    assert is_answered_once(rig.prompt(QUESTION, args=RESUME))


def test_terminal_ui_after_rewind_compress_clear_and_a_switch(rig):
    def extracts_after_asking(reply="Like so."):
        rig.script = [text(f"{reply} Anything else")]
        ui.enter(QUESTION.rstrip("?"), until="Anything else")
        return text_of(rig.requests[-1]).count(END)

    with rig.interactive() as ui:
        ui.wait_for("Type your message")
        assert extracts_after_asking() == 1
        ui.enter("/rewind", until="Stay at current position")
        ui.press(UP)
        ui.press(ENTER)
        ui.wait_for("Rewind conversation")
        ui.press(ENTER)
        ui.press("\x15")  # the prompt is put back for editing; this clears the line
        assert extracts_after_asking(LONG_REPLY) == 1
        assert text_of(rig.requests[-1]).count(QUESTION.rstrip("?")) == 1
        assert extracts_after_asking() == 1
        ui.enter("/compress", until="Chat history compressed")
        assert extracts_after_asking() == 1
        ui.enter("/clear", until="Type your message")
        assert extracts_after_asking() == 1
        ui.enter("/hooks disable gemdocs-prompt", until="disabled by adding")
        ui.enter("/clear", until="Type your message")
        assert extracts_after_asking() == 0


@pytest.mark.parametrize(
    ("version", "delegation"),
    [
        (CLI_VERSION, call("invoke_agent", agent_name="helper", prompt="look")),
        ("0.36.0", call("helper", query="look")),
    ],
)
def test_what_only_a_subagent_got_is_sent_to_its_parent(new_rig, gemdocs, version, delegation):
    rig = new_rig(version)
    gemdocs(rig, "install")
    agent = "---\nname: helper\ndescription: Helps.\n---\nHelp.\n"
    write_files(rig.home, {".gemini/agents/helper.md": agent, "project/.geminiignore": "x"})
    script = [delegation, READ, call("complete_task", result="ok"), READ, READ]
    run = rig.prompt(CODING, script, YOLO)
    assert [text_of(request).count(END) for request in run.requests] == [0, 0, 1, 0, 1, 1]


@pytest.mark.parametrize("python", [None, *filter(None, [old_python()])])
def test_prompt_goes_through_without_a_usable_python(rig, python):
    (rig.config / "gemdocs/python").unlink()
    links = {"python3": python} if python else {}
    run = rig.prompt(QUESTION, env={"PATH": path_with(rig.root / "bin", "node", "bash", **links)})
    assert went_through_untouched(run)
    assert ("needs Python 3.11 or newer" in run.stderr) == bool(python)
    assert "failed" not in run.stderr


def test_subagent_gets_what_its_parent_has_and_gets_it_once(rig):
    agent = "---\nname: helper\ndescription: Helps.\n---\nHelp.\n"
    write_files(rig.home, {".gemini/agents/helper.md": agent})
    delegation = call("invoke_agent", agent_name="helper", prompt="look")
    script = [READ, delegation, READ, READ, call("complete_task", result="ok"), READ]
    run = rig.prompt(CODING, script, YOLO)
    assert [text_of(request).count(END) for request in run.requests] == [0, 1, 0, 1, 1, 1, 1]


def test_extract_returns_after_the_host_masks_its_tool_result(rig):
    lines = "".join(f"line {number} of a long and dull file\n" for number in range(1700))
    write_files(rig.project, {f"{number}.txt": lines for number in range(8)})
    reads = [call("read_file", file_path=f"{number}.txt") for number in range(8)]
    run = rig.prompt(CODING, [READ, *reads, READ], YOLO)
    assert "<tool_output_masked>" in run.seen
    has_extract = ["How it works" in text_of(request) for request in run.requests]
    assert (has_extract[1], has_extract[-2], has_extract[-1]) == (True, False, True)


def test_extract_returns_after_another_hook_refused_the_prompt(rig):
    refusal = {"type": "command", "command": """echo '{"decision": "deny", "reason": "No."}'"""}
    rig.prompt(CODING)
    rig.configure(hooks={"BeforeAgent": [{"hooks": [refusal]}]})
    assert rig.prompt(QUESTION, args=RESUME).requests == []
    rig.configure()
    assert is_answered_once(rig.prompt(QUESTION, args=RESUME))


def test_extract_returns_after_another_hook_refused_the_tool_result(rig):
    once = """mkdir refused 2>/dev/null && echo '{"decision": "deny", "reason": "No."}' || true"""
    rig.configure(hooks={"AfterTool": [{"hooks": [{"type": "command", "command": once}]}]})
    run = rig.prompt(CODING, [READ, READ, READ], YOLO)
    assert [text_of(request).count(END) for request in run.requests] == [0, 0, 1, 1]
