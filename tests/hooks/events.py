"""Events for the hooks, and ways to run them that `User` does not have."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.support.background import wait_for_background
from tests.support.packages import ROOT
from tests.support.user import context_of, registered

QUESTION, ANSWER = "how do I restore a checkpoint?", "Run `/restore`"
OTHER_QUESTION, OTHER_ANSWER = "pick a colour scheme", "Type `/theme`"
PROMPT, START = ("gemdocs-prompt", "BeforeAgent"), ("gemdocs-refresh", "SessionStart")
GUARD, DELIVERY = ("gemdocs-guard", "BeforeTool"), ("gemdocs-tools", "AfterTool")
OFFER = ("gemdocs-tools", "BeforeTool")
EVERY_HOOK = [PROMPT, GUARD, OFFER, DELIVERY, START]


def call(tool, output="", /, **arguments):
    return {"tool_name": tool, "tool_input": arguments, "tool_response": {"llmContent": output}}


def bad_write(content='{"contextFileName": "AGENTS.md"}', path=".gemini/settings.json"):
    return call("write_file", file_path=path, content=content)


def delivered(user, payload, **fields):
    return context_of(user.hook(*DELIVERY, payload | fields))


def start(user, payload=None, **env):
    """Start a session, and wait for the refresh that it may cause."""
    reply = user.hook(*START, payload or {}, **env)
    wait_for_background(user.home)
    return reply


def spawn(user, hook, prefix=(), extension=ROOT, env=None, **streams):
    entry = registered(*hook, extension)
    return subprocess.Popen(
        [*prefix, shutil.which("bash"), "-c", entry["command"]],
        cwd=user.project,
        env=user.env | entry["env"] | (env or {}),
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
    )


def replies(user, hook, payloads, **options):
    """Run one hook for each payload, all at once."""
    running = [spawn(user, hook, **options) for _ in payloads]
    for process, payload in zip(running, payloads, strict=True):
        process.stdin.write(json.dumps(payload).encode())
    for process in running:
        process.stdin.flush()
    outputs = [process.communicate(timeout=60) for process in running]
    assert [process.returncode for process in running] == [0] * len(running), outputs
    return [json.loads(stdout) for stdout, _ in outputs]


def log_of(user):
    return "".join(file.read_text() for file in user.home.rglob("gemdocs.log"))


def files_in(folder: Path):
    return {file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()}
