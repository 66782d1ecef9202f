"""The ways in which a hook is started: both hooks files, both shells, the launcher, by hand."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.hooks.events import (
    ANSWER,
    DELIVERY,
    EVERY_HOOK,
    GUARD,
    OFFER,
    PROMPT,
    QUESTION,
    START,
    bad_write,
    call,
    replies,
    start,
)
from tests.support.background import wait_for_background
from tests.support.copies import copy_of_gemdocs, old_python, path_with
from tests.support.packages import ROOT, TOOLS
from tests.support.user import context_of, registered, write_files

OLD_PYTHON = old_python()
SAMPLES = {
    "before_agent": (PROMPT, "additionalContext"),
    "before_tool": (OFFER, "settings.json"),
    "after_tool": (DELIVERY, "general.vimMode"),
    "guard": (GUARD, '"decision":"deny"'),
    "session_start": (START, "{}"),
}
ALLOWED_MODULES = {
    "errno",
    "_json",
    "zlib",
    "gc",
    "math",
    "_math_integer",
    "mmap",
}  # beside what `os` imports
USUAL_PATHS = {
    "silent prompt": (PROMPT, {"prompt": "rename fetchUser and fix the callers"}),
    "answered prompt": (PROMPT, {"prompt": "what does general.vimMode do"}),
    "other write": (GUARD, bad_write(path="src/settings.json")),
    "other call": (OFFER, call("run_shell_command", command="npm test")),
    "delivery": (DELIVERY, call("read_file", file_path=".geminiignore")),
    "start": (START, {}),
}


def run(user, command, stdin, **env):
    done = subprocess.run(
        command, input=stdin, cwd=user.project, env=user.env | env,
        capture_output=True, encoding="utf-8", timeout=120,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return done


def entries(file):
    hooks = json.loads((ROOT / file).read_text())["hooks"]
    return {
        (hook["name"], event): hook | {"matcher": group.get("matcher")}
        for event, groups in hooks.items()
        for group in groups
        for hook in group["hooks"]
    }


def test_both_hooks_files_register_the_same_hooks():
    extension, fragment = entries("hooks/hooks.json"), entries("hooks.json")
    assert extension.keys() == fragment.keys() == set(EVERY_HOOK)
    for key, entry in fragment.items():
        assert {**extension[key], "command": "", "env": 0} == {**entry, "command": "", "env": 0}
        assert entry["command"].count(f" hook {entry['name']}") == 2
    assert len({entry["command"] for entry in extension.values()}) == 1
    assert len({entry["command"].replace(entry["name"], "") for entry in fragment.values()}) == 1


@pytest.mark.parametrize("sample", [file.stem for file in (ROOT / "hooks/samples").iterdir()])
def test_sample_gets_one_reply_by_every_way(real_user, sample):
    hook, evidence = SAMPLES[sample]
    stdin = (ROOT / "hooks/samples" / f"{sample}.json").read_text()
    real_user.env["PATH"] = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    said = {
        run(real_user, [ROOT / "hooks" / f"{sample}.py"], stdin).stdout,
        run(real_user, [real_user.fixed / "gemdocs", "hook"], stdin).stdout,
        run(real_user, ["bash", "-c", entries("hooks.json")[hook]["command"]], stdin).stdout,
        real_user.gemdocs("hook", stdin=stdin).stdout,
    }
    assert len(said) == 1 and evidence in said.pop()


@pytest.mark.parametrize(("hook", "payload"), USUAL_PATHS.values(), ids=USUAL_PATHS)
def test_usual_path_imports_few_modules_and_none_for_sockets(real_user, hook, payload):
    def imported(*arguments):
        command = [real_user.fixed / "python", "-I", "-S", "-X", "importtime", *arguments]
        lines = run(real_user, command, json.dumps(payload | {"session_id": "one"})).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    start(real_user)
    if "fetchUser" in payload.get("prompt", ""):
        del real_user.env["GEMDOCS_THRESHOLD"]
    modules = imported(registered(*hook)["env"]["GEMDOCS_HOOK"]) - imported("-c", "import os")
    assert "gemdocs_hooks.hook.wire" in modules
    assert {name for name in modules if not name.startswith("gemdocs_hooks")} <= ALLOWED_MODULES


def test_payload_by_hand_needs_only_a_prompt(synced):
    assert ANSWER in synced.gemdocs("hook", stdin=json.dumps({"prompt": QUESTION})).stdout


def test_any_copy_answers_from_the_last_sync(synced):
    copy = copy_of_gemdocs(synced.home / "it's a $copy 設定")
    assert ANSWER in context_of(replies(synced, PROMPT, [{"prompt": QUESTION}], extension=copy)[0])


def test_nothing_in_the_project_is_run(user):
    trap = f"open({str(user.home / 'ran')!r}, 'w')"
    modules = [
        "json",
        "zlib",
        "click",
        "sitecustomize",
        "gemdocs/__init__",
        "gemdocs_hooks/__init__",
    ]
    write_files(user.project, {f"{name}.py": trap for name in modules})
    write_files(user.project, {"gemini": f"#!/bin/sh\n: > '{user.home}/ran'", ".npmrc": "x=y"})
    (user.project / "gemini").chmod(0o755)
    user.gemdocs("sync")
    shutil.rmtree(user.state / "derived")
    del user.env["GEMDOCS_CLI_PATH"]
    user.env |= {
        "PYTHONPATH": str(user.project),
        "PATH": f".::{path_with(user.home / 'bin', 'bash')}",
    }
    start(user)
    assert ANSWER in user.ask(QUESTION, {"GEMDOCS_THRESHOLD": "0"})
    assert not (user.home / "ran").exists()


def test_hooks_are_silent_with_no_python_and_no_launcher(user):
    user.env["PATH"] = path_with(user.home / "bin", "bash", "echo")
    assert [user.hook(*hook, {}) for hook in EVERY_HOOK] == [{}] * 5
    for entry in entries("hooks.json").values():
        assert run(user, ["bash", "-c", entry["command"]], "{}").stdout == "{}\n"


@pytest.mark.skipif(not OLD_PYTHON, reason="no Python from 3.6 to 3.10 is installed")
def test_old_python_says_so_and_hands_over_to_a_newer_one(synced):
    (synced.fixed / "python").unlink()
    synced.env["PATH"] = path_with(synced.home / "bin", "bash", python3=OLD_PYTHON)
    assert synced.ask(QUESTION) == ""
    assert "needs Python 3.11 or newer" in start(synced)["systemMessage"]
    (synced.home / "bin" / "python3.11").symlink_to(os.path.realpath(sys.executable))
    assert start(synced) == {}
    assert ANSWER in synced.ask(QUESTION)


def stub(folder, name="python3"):
    """A program that exists and only fails, as macOS's `python3` does without Xcode's tools."""
    write_files(folder, {name: "#!/bin/sh\necho 'No developer tools were found.'\nexit 1\n"})
    (folder / name).chmod(0o755)
    return folder


@pytest.mark.parametrize("working", ["python3", "python3.13", "python"])
def test_python_that_fails_gives_way_to_another(synced, working):
    (synced.fixed / "python").unlink()
    synced.env["PATH"] = f"{stub(synced.home / 'stubs')}:{path_with(synced.home / 'bin', 'bash')}"
    assert [synced.hook(*hook, {"prompt": QUESTION}) for hook in EVERY_HOOK] == [{}] * 5
    (synced.home / "bin" / working).symlink_to(os.path.realpath(sys.executable))
    assert ANSWER in synced.ask(QUESTION)
    wait_for_background(synced.home)
    assert (synced.fixed / "python").exists()


def test_python_in_the_project_is_never_tried(synced):
    (synced.fixed / "python").unlink()
    write_files(synced.project, {"python3": f"#!/bin/sh\n: > '{synced.home}/ran'"})
    (synced.project / "python3").chmod(0o755)
    assert synced.ask(QUESTION, {"PATH": f".::{path_with(synced.home / 'bin', 'bash')}"}) == ""
    assert not (synced.home / "ran").exists()


@pytest.fixture(scope="session")
def pwsh():
    if found := shutil.which("pwsh"):
        return found
    prefix = TOOLS / "powershell"
    TOOLS.mkdir(exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "bin/pwsh").exists():
            if not shutil.which("micromamba"):
                pytest.skip("neither pwsh nor micromamba, which would install it, is on PATH")
            create = ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "powershell"]
            subprocess.run(create, check=True, stdout=subprocess.DEVNULL)
    return prefix / "bin/pwsh"


def in_powershell(user, pwsh, entry, payload):
    """With the arguments and the exit check that the host uses on Windows."""
    command = entry["command"] + "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
    env = {
        name: value.replace("${extensionPath}", str(ROOT))
        for name, value in entry.get("env", {}).items()
    }
    env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    arguments = [pwsh, "-NoProfile", "-NonInteractive", "-Command", command]
    done = run(user, arguments, json.dumps(payload, ensure_ascii=False), **env)
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.mark.parametrize("file", ["hooks/hooks.json", "hooks.json"])
def test_entries_run_under_powershell(real_user, pwsh, file):
    real_user.env["PATH"] = path_with(real_user.home / "bin", "sh", "dirname", "readlink")
    for sample, (hook, evidence) in SAMPLES.items():
        payload = json.loads((ROOT / "hooks/samples" / f"{sample}.json").read_text())
        reply = in_powershell(real_user, pwsh, entries(file)[hook], payload)
        assert evidence in json.dumps(reply, separators=(",", ":")), sample
    reply = in_powershell(real_user, pwsh, entries(file)[GUARD], bad_write('{"設定": {"a": 1},}'))
    assert reply["decision"] == "deny"
    shutil.rmtree(real_user.fixed)
    assert in_powershell(real_user, pwsh, entries(file)[PROMPT], {"prompt": QUESTION}) == {}


def test_powershell_falls_back_to_python_on_path_and_keeps_utf_8(synced, pwsh):
    write_files(synced.home, {"docs/a.md": "# 設定\n\n設定を変更する方法。\n"})
    synced.gemdocs("add", "notes", synced.home / "docs")
    (synced.fixed / "python").unlink()
    folder = synced.home / "bin"
    synced.env["PATH"] = path_with(folder, "sh", "dirname", "readlink", python3=sys.executable)
    stub(folder, "python")
    reply = in_powershell(
        synced, pwsh, entries("hooks/hooks.json")[PROMPT], {"prompt": "設定を変更する方法"}
    )
    assert "設定を変更する方法。" in context_of(reply)


def test_powershell_prefers_the_launcher_for_windows(synced, pwsh):
    write_files(synced.fixed, {"gemdocs.cmd": """#!/bin/sh\necho '{"ran": "cmd"}'"""})
    (synced.fixed / "gemdocs.cmd").chmod(0o755)
    assert in_powershell(synced, pwsh, entries("hooks.json")[PROMPT], {}) == {"ran": "cmd"}


def test_powershell_is_silent_when_the_host_passes_no_env(user, pwsh):
    entry = entries("hooks/hooks.json")[PROMPT] | {"env": {}}
    assert in_powershell(user, pwsh, entry, {"prompt": QUESTION}) == {}
