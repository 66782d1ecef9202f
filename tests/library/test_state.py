"""Kills, full disks, readers beside writers, and who can read the state."""

import ctypes
import os
import resource
import shutil
import signal
import subprocess
import sys
from itertools import count

import pytest
from filelock import FileLock

from gemdocs_hooks import api
from gemdocs_hooks.core import manifest, paths, scopes
from gemdocs_hooks.core.files import publish
from tests.library.support import (
    COMMAND,
    KILN,
    KILN_IDS,
    contents,
    ids,
    injected,
    next_start,
)
from tests.support.background import wait_for_background, wait_until
from tests.support.packages import ROOT
from tests.support.user import write_files

# Runs a command, and is killed just before its Nth rename or deletion in the state folder.
DOOMED = """
import itertools, os, sys
from gemdocs_hooks.cli.main import main
steps, last, state = itertools.count(), int(sys.argv[1]), sys.argv[2]
def watch(event, arguments):
    if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(state):
        if next(steps) == last:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
main(sys.argv[3:])
"""
PUBLISHER = """
import sys
from pathlib import Path
from gemdocs_hooks import api
for edition in range(1, 101):
    for name in "ab":
        Path(sys.argv[1], name, "page.md").write_text(f"# {name}\\n\\nzircon {name} {edition}")
    api.sync()
"""


def python(user, script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, env=user.env | {"PYTHONPATH": str(ROOT)})


def editions():
    return {result.markdown.split()[-1] for result in api.search("zircon")}


@pytest.mark.parametrize("command", [["sync", "--force"], ["reindex"]], ids=["sync", "reindex"])
def test_a_kill_at_any_step_leaves_a_whole_index_and_the_next_start_finishes(user, site, command):
    def publish(edition):
        return site.publish({name: f"# {name}\n\nzircon {name} {edition}\n" for name in "ab"})

    api.add_source("kiln", publish("old"))
    publish("new")
    saved = shutil.copytree(user.state, user.home / "saved")
    for step in count():
        shutil.rmtree(user.state)
        shutil.copytree(saved, user.state)
        status = python(user, DOOMED, step, user.state, *command).wait(60)
        assert editions() in ({"old"}, {"new"}) and len(api.search("zircon")) == 2
        if status != -signal.SIGKILL:
            break
        next_start(user)
        assert api.verify().problems == []
        api.sync(force=True)
        assert editions() == {"new"} and not list(user.state.rglob("*.draft"))
    assert status == 0 and step >= 4


def test_readers_see_one_whole_generation_during_a_hundred_publishes(user, home):
    for name in "ab":
        api.add_source(name, write_files(home / name, {"page.md": f"# {name}\n\nzircon {name} 0"}))
    seen = set()
    with python(user, PUBLISHER, home) as publisher:
        while publisher.poll() is None:
            found = editions()
            assert len(found) == 1
            seen |= found
    assert publisher.returncode == 0 and len(seen) > 10


def test_a_reader_whose_generation_is_swept_takes_the_next(kiln, monkeypatch):
    api.add_source("kiln", kiln)
    stale, load = [manifest.load()] * 3, manifest.load
    (kiln / "firing.md").unlink()
    api.sync()
    monkeypatch.setattr(manifest, "load", lambda: stale.pop() if stale else load())
    assert ids() == KILN_IDS[1:]


def _full_disk(user):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def _read_only(user):
    subprocess.run(["chmod", "-R", "a-w", user.state], check=True)
    drop_capability, override_permissions = 24, 1  # so that root, too, is refused
    return lambda: os.getuid() or ctypes.CDLL(None).prctl(drop_capability, override_permissions)


@pytest.mark.parametrize("trouble", [_full_disk, _read_only])
def test_a_state_that_cannot_be_written_still_answers_and_a_sync_fails(user, kiln, trouble):
    api.add_source("kiln", kiln)
    write_files(kiln, {"glazing.md": "# Glazing\n\nUse tenmoku.\n"})
    with (user.state / "settings.yaml").open("a") as settings:
        settings.write("budget: 3000\n")
    before, limit = contents(user.state), trouble(user)
    sync, search = (
        subprocess.run([*COMMAND, *words], preexec_fn=limit, capture_output=True, text=True)
        for words in (["sync"], ["search", "celadon"])
    )
    assert sync.returncode == 1 and "The last index is kept" in sync.stderr
    assert search.returncode == 0 and "Dip the pot" in search.stdout
    assert contents(user.state) == before
    subprocess.run(["chmod", "-R", "u+w", user.state], check=True)


def test_with_no_home_a_sync_says_so_and_a_given_state_still_answers(user):
    api.sync()
    (nowhere := user.home / "a file").touch()
    homeless = {"HOME": str(nowhere), "XDG_DATA_HOME": ""}
    assert str(nowhere) in user.gemdocs("sync", status=1, **homeless).stderr
    assert user.json("search", "checkpoint", GEMDOCS_HOME=str(user.state), **homeless)


def test_a_typed_command_waits_for_the_lock_and_a_refresh_gives_up(user, kiln):
    api.add_source("kiln", kiln)
    (kiln / "firing.md").unlink()
    with FileLock(user.state / "lock"):
        next_start(user)
        waiting = subprocess.Popen([*COMMAND, "sync"], stderr=subprocess.PIPE, text=True)
        assert "Waiting" in waiting.stderr.readline() and ids() == KILN_IDS
    waiting.communicate(timeout=60)
    assert ids() == KILN_IDS[1:]


def test_no_command_waits_for_a_site_that_hangs(user, served, home):
    served.pages["/llms.txt"] = lambda request: served.closing.wait() and None
    with subprocess.Popen([*COMMAND, "sync", "--force"]) as hanging:
        wait_until(lambda: served.requests, "the request")
        user.gemdocs("mute", "kiln")
        user.gemdocs("config", "offline", "true")
        user.gemdocs("sync", "--force")
        user.gemdocs("add", "loom", write_files(home / "loom", {"a.md": "# Warp\n\nIndigo.\n"}))
        with (user.state / "settings.yaml").open("a") as settings:
            settings.write("budget: 3000\n")
        assert user.json("search", "indigo") and hanging.poll() is None
        served.publish(KILN)
        served.closing.set()
    assert ids("loom") == ["loom/a"] and manifest.load()["settings"]["muted"] == ["kiln"]


def test_a_refresh_that_hangs_keeps_no_dependencies_from_being_indexed(user, served, home):
    other = write_files(home / "other", {"package.json": '{"dependencies": {"loom": "1"}}'})
    package = {"package.json": '{"name": "loom", "version": "1.0.0"}', "README.md": "Indigo.\n"}
    write_files(other / "node_modules/loom", package)
    user.trust(other)
    served.pages["/llms.txt"] = lambda request: served.closing.wait() and None
    user.hook("gemdocs-refresh", "SessionStart", {}, GEMDOCS_TTL_HOURS="0")
    wait_until(lambda: served.requests, "the request")
    user.hook("gemdocs-refresh", "SessionStart", {"cwd": str(other)}, GEMDOCS_TTL_HOURS="0")
    wait_until(lambda: scopes.STACK + str(other) in manifest.load()["scopes"], "the index")
    assert len(served.requests) == 1
    served.publish(KILN)
    served.closing.set()
    wait_for_background(home)
    assert user.json("search", "indigo", cwd=other)


def test_a_message_names_the_launcher_that_powershell_can_run(user, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    write_files(user.fixed, {"gemdocs": "", "gemdocs.cmd": ""})
    assert paths.command("sync") == "`~/.gemini/gemdocs/gemdocs.cmd sync`"
    home = write_files(user.home / "Ann's", {".gemini/gemdocs/gemdocs.cmd": ""})
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home))
    assert paths.command("sync") == f"`& '{user.home}/Ann''s/.gemini/gemdocs/gemdocs.cmd' sync`"


def test_a_sync_sweeps_what_a_killed_add_left(user, kiln):
    api.sync()
    for step in (0, 2, 4):
        assert python(user, DOOMED, step, user.state, "add", "kiln", kiln).wait(60) < 0
        assert list(user.state.rglob("*.draft"))
        api.sync()
        assert not list(user.state.rglob("*.draft")) and not list(user.state.glob("pages/*/kiln*"))


def test_gemdocs_home_keeps_a_developers_state_apart(user, kiln, home):
    api.sync()
    before = contents(user.state), contents(user.fixed)
    user.gemdocs("add", "kiln", kiln, GEMDOCS_HOME=str(home / "dev"))
    assert (contents(user.state), contents(user.fixed)) == before


def test_the_state_is_private_and_holds_no_prompt_and_no_password(user, site):
    url = site.publish(KILN).replace("://", "://me:qzsecret2@") + "?token=qzsecret3"
    site.pages["/llms.txt?token=qzsecret3"] = site.pages["/llms.txt"]
    umask = os.umask(0)
    try:
        said = [user.gemdocs("add", "kiln", url)]
        context = injected(user, "dip my qzprivate in celadon")
        said += [user.gemdocs(*words, "--json") for words in (["config"], ["sources"], ["list"])]
        site.pages.clear()
        next_start(user, GEMDOCS_TTL_HOURS="0")
        said += [user.gemdocs(word, status=None) for word in ("sync", "drift", "doctor")]
    finally:
        os.umask(umask)
    assert "celadon" in context
    assert "qzsecret" not in context + "".join(done.stdout + done.stderr for done in said)
    files = contents(user.state)
    assert b"404" in files["derived/gemdocs.log"]
    assert [name for name, data in files.items() if b"qzsecret" in data] == ["settings.yaml"]
    assert not any(b"qzprivate" in data for data in files.values())
    assert not [f for f in (user.state, *user.state.rglob("*")) if f.stat().st_mode & 0o077]


def test_a_rename_that_windows_refuses_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        replace(draft, target)

    monkeypatch.setattr(os, "replace", busy)
    publish(tmp_path / "manifest", b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("manifest", b"new")]
