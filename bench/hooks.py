"""Each hook through its registered command, and the peers started in the same way."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import uuid
from pathlib import Path

from bench.measure import Case
from bench.peers import hook as peer_hook
from tests.support.background import wait_for_background
from tests.support.packages import ROOT
from tests.support.user import User, registered

QUESTION = "how do I restore a checkpoint in gemini cli?"
CODING = "refactor the parser in src/lexer.ts so that it returns early on empty input"
COMMON = "how do I get the agent to use a tool with the model and return the result?"
LOG_LINE = "2031-04-02 12:00:{0:02} worker {0} finished the batch of orders with status 200\n"
LOG = "".join(LOG_LINE.format(n % 60) for n in range(14_000))
EARLIER = ["MCP servers", "themes", "the sandbox", "telemetry", "hooks", "extensions", "skills"]
TURNS, TRANSCRIPT_BYTES, TURN_BYTES = 40, 20_000_000, 50_000
ANSWER, SILENCE, DENIAL = "additionalContext", r"\A\{\}\s*\Z", '"deny"'
FUNCTIONS = "".join(f"\n\ndef total_{n}(rows):\n    return np.sum(rows) + {n}\n" for n in range(50))
EXPORTS = "".join(f"\nexport const row{n} = z.object({{ id: z.number() }});\n" for n in range(100))
WRITES = {
    "after a valid Python write of 200 lines": ("a.py", f"import numpy as np{FUNCTIONS}", SILENCE),
    "after a stale one": ("a.py", f"import numpy as np{FUNCTIONS}x = np.float_(1)\n", ANSWER),
    "after a valid TypeScript write": ("a.ts", f'import {{ z }} from "zod";{EXPORTS}', SILENCE),
}
FAILURE = """Traceback (most recent call last):
  File "app.py", line 3, in <module>
    total = np.float_(1)
AttributeError: module 'numpy' has no attribute 'float_'
Exit Code: 1"""
BARE, SILENT, ANSWERING = "bare interpreter", "prompt, silent", "prompt, answering"


def hook_cases(user: User, further: list[Case]) -> list[Case]:
    empty = user.home / "empty.py"
    empty.touch()
    bare = _case(user, BARE, "prompt", "BeforeAgent", {}, env={"GEMDOCS_HOOK": str(empty)})
    source = _tool("read_file", file_path="src/app.py")
    settings = _tool("read_file", file_path=".gemini/settings.json")
    write = _tool("write_file", file_path="src/app.py", content="print(1)\n" * 200)
    valid, mistake = (
        _tool("write_file", file_path=".gemini/settings.json", content=json.dumps(content))
        for content in ({"general": {"vimMode": True}}, {"contextFileName": "AGENTS.md"})
    )
    cases = [
        _case(user, *row)
        for row in [
            (SILENT, "prompt", "BeforeAgent", {"prompt": CODING}, SILENCE),
            (ANSWERING, "prompt", "BeforeAgent", {"prompt": QUESTION}, ANSWER),
            ("prompt of common words", "prompt", "BeforeAgent", {"prompt": COMMON}),
            ("prompt of 1 MB", "prompt", "BeforeAgent", {"prompt": LOG + QUESTION}),
            ("before an unrelated tool call", "tools", "BeforeTool", source, SILENCE),
            ("after an unrelated tool call", "tools", "AfterTool", source, SILENCE),
            ("before a related tool call", "tools", "BeforeTool", settings, ANSWER),
            ("after a related tool call", "tools", "AfterTool", settings, ANSWER),
            ("guard, unrelated write", "guard", "BeforeTool", write, SILENCE),
            ("guard, valid settings", "guard", "BeforeTool", valid, SILENCE),
            ("guard, denied settings", "guard", "BeforeTool", mistake, DENIAL),
            ("session start", "refresh", "SessionStart", {"source": "startup"}, SILENCE),
        ]
    ]
    # With a folder source it starts a refresh, which must not run beside the next case.
    cases[-1].after = lambda: wait_for_background(user.home)
    cases[3:3] = [_long_conversation(user)]
    cases += further + [_peer(user, peer) for peer in peer_hook.PEERS]
    for case in cases:
        case.baseline = bare
    return [bare, *cases]


def dependency_cases(user: User) -> list[Case]:
    """For a project that has the web stacks' packages."""
    question = {"prompt": "how do I make httpx follow redirects?"}
    rows = [("prompt about a dependency", "prompt", "BeforeAgent", question, ANSWER)]
    for name, (file, text, expected) in WRITES.items():
        write = _tool("write_file", file_path=file, content=text)
        write["tool_response"]["returnDisplay"] = {"originalContent": "", "newContent": text}
        rows.append((name, "tools", "AfterTool", write, expected))
    for name, output, expected in [
        ("after a run that passes", "12 passed in 0.3s", SILENCE),
        ("after a run that fails in a library", FAILURE, ANSWER),
        ("the same, with 1 MB of output", LOG + FAILURE, ANSWER),
    ]:
        run = _tool("run_shell_command", command="python app.py")
        run["tool_response"] = {"llmContent": f"Output: {output}", "returnDisplay": output}
        rows.append((name, "tools", "AfterTool", run, expected))
    return [_case(user, *row) for row in rows]


def peer_index(user: User) -> Path:
    """The folder of the peers' indexes, which the first call builds."""
    folder = user.home / "peers"
    if not folder.exists():
        folder.mkdir()
        command = [sys.executable, "-m", "bench.peers.build", folder]
        subprocess.run(command, cwd=ROOT, env=user.env, check=True)
    return folder


def _case(user, name, hook, event, fields, expected="", env=None) -> Case:
    entry = registered(f"gemdocs-{hook}", event)
    usual = {"cwd": str(user.project), "hook_event_name": event}
    return Case(
        name,
        ["bash", "-c", entry["command"]],
        env=entry["env"] | (env or {}),
        stdin=lambda: json.dumps(usual | {"session_id": str(uuid.uuid4())} | fields),
        expected=expected,
    )


def _tool(name: str, **arguments: str) -> dict:
    return {"tool_name": name, "tool_input": arguments, "tool_response": {"llmContent": "{}"}}


def _long_conversation(user: User) -> Case:
    """Every run is the same turn of it: the hook's record of the conversation is put back."""
    transcript, saved = user.home / "transcript.jsonl", user.home / "conversations"
    records = user.state / "derived" / "conversations"
    turn = json.dumps({"type": "gemini", "content": "word " * (TURN_BYTES // 5)}) + "\n"
    fields = {"session_id": "long", "transcript_path": str(transcript)}

    def go_back() -> None:
        if not saved.exists():
            transcript.write_text(turn * (TRANSCRIPT_BYTES // TURN_BYTES - TURNS))
            for at in range(TURNS):
                user.ask(f"how do I set up {EARLIER[at % len(EARLIER)]} in gemini cli?", **fields)
                with transcript.open("a") as file:
                    file.write(turn)
            shutil.copytree(records, saved)
        shutil.copytree(saved, records, dirs_exist_ok=True)

    name = f"prompt after {TURNS} turns, {TRANSCRIPT_BYTES // 10**6} MB transcript"
    case = _case(user, name, "prompt", "BeforeAgent", {"prompt": QUESTION, **fields}, ANSWER)
    case.before = go_back
    return case


def _peer(user: User, peer: str) -> Case:
    env = {
        "GEMDOCS_HOOK": peer_hook.__file__,
        "PEER": peer,
        "PEER_PATH": os.pathsep.join([str(ROOT), sysconfig.get_path("platlib")]),
    }
    case = _case(user, peer, "prompt", "BeforeAgent", {"prompt": QUESTION}, "/restore", env)
    case.before = lambda: case.env.update(PEER_INDEX=str(peer_index(user)))
    return case
