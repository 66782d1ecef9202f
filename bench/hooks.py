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
LOG_LINE = "2031-04-02 12:00:{0:02} worker {0} finished the batch of orders with status 200\n"
EARLIER = ["MCP servers", "themes", "the sandbox", "telemetry", "hooks", "extensions", "skills"]
TURNS, TRANSCRIPT_BYTES, TURN_BYTES = 40, 20_000_000, 50_000
ANSWER, SILENCE, DENIAL = "additionalContext", r"\A\{\}\s*\Z", '"deny"'
BARE, SILENT, ANSWERING = "bare interpreter", "prompt, silent", "prompt, answering"


def hook_cases(user: User) -> list[Case]:
    empty = user.home / "empty.py"
    empty.touch()
    bare = _case(user, BARE, "prompt", "BeforeAgent", {}, env={"GEMDOCS_HOOK": str(empty)})
    huge = "".join(LOG_LINE.format(n % 60) for n in range(14_000)) + QUESTION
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
            ("prompt of 1 MB", "prompt", "BeforeAgent", {"prompt": huge}),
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
    cases += [_peer(user, peer) for peer in peer_hook.PEERS]
    for case in cases:
        case.baseline = bare
    return [bare, *cases]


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
