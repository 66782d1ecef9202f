"""Each hook through its registered command, and the peers started in the same way."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import uuid
from pathlib import Path

from bench import written_files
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
WRITES = {
    "after a valid Python write of 300 lines": ("a.py", written_files.PYTHON, SILENCE),
    "after a stale Python write": ("a.py", written_files.STALE_PYTHON, "float64"),
    "the same, with a name like no other": ("a.py", written_files.LOST_PYTHON, "other names"),
    "after a valid TSX write of 300 lines": ("a.tsx", written_files.TSX, SILENCE),
    "after a stale TSX write": ("a.tsx", written_files.STALE_TSX, "gcTime"),
    "TSX, with a method like no other": ("a.tsx", written_files.LOST_TSX, "other names"),
    "TSX, with a function like no other": ("a.tsx", written_files.LOST_FUNCTION, "other names"),
}
FAILURE = """Traceback (most recent call last):
  File "app.py", line 3, in <module>
    total = np.float_(1)
AttributeError: module 'numpy' has no attribute 'float_'
Exit Code: 1"""
SCRIPT = 'import numpy as np\n\nprices = np.loadtxt("prices.csv", delimiter=",")\n'
RAISED = """Traceback (most recent call last):
  File "{project}/load.py", line 3, in <module>
    prices = np.loadtxt("prices.csv", delimiter=",")
  File "{numpy}/lib/_npyio_impl.py", line 1384, in loadtxt
    arr = _read(fname, dtype=dtype, comment=comments, delimiter=delimiter,
  File "{numpy}/lib/_npyio_impl.py", line 1046, in _read
    arr = _load_from_filelike(
ValueError: could not convert string 'price' to float64 at row 0, column 1.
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
    (user.project / "load.py").write_text(SCRIPT)
    numpy = next(user.project.glob(".venv/lib/*/site-packages/numpy"))
    raised = RAISED.format(project=user.project, numpy=numpy)
    for name, script, output, expected in [
        ("after a run that passes", "app.py", "12 passed in 0.3s", SILENCE),
        ("after a run that misses a name", "app.py", FAILURE, "float64"),
        ("a missed name, with 1 MB of output", "app.py", LOG + FAILURE, "float64"),
        ("after a run in which a library raises", "load.py", raised, "converters"),
        ("a raised error, with 1 MB of output", "load.py", LOG + raised, "converters"),
    ]:
        run = _tool("run_shell_command", command=f"python {script}")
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
