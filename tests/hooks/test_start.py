"""SessionStart, and the state that the hooks live on."""

import json
import os
import shutil
import stat
import subprocess
import sys
import time

import pytest

from gemdocs_hooks.core import freshness
from gemdocs_hooks.core.host import find_cli
from gemdocs_hooks.core.safety import child_environment
from gemdocs_hooks.hook.session import needed_logins
from tests.hooks.events import (
    ANSWER,
    GUARD,
    PROMPT,
    QUESTION,
    START,
    bad_write,
    files_in,
    log_of,
    replies,
    start,
)
from tests.support.background import wait_for_background, wait_until, working_in
from tests.support.copies import copy_of_gemdocs
from tests.support.site import Site
from tests.support.user import context_of, write_files

PAGE = {"widgets": "# Widgets\n\nFrobnicate a widget with `frob`.\n"}
# Root ignores file permissions until it gives up that right.
BOUND_BY_PERMISSIONS = (
    ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if os.geteuid() == 0
    else []
)


def manifest_of(user):
    (file,) = user.state.glob("derived/index-*/manifest")
    return file


def test_fresh_index_starts_nothing(synced):
    start(synced)
    (synced.fixed / "background.lock").unlink(missing_ok=True)
    assert start(synced) == {}
    assert not (synced.fixed / "background.lock").exists()


def test_missing_index_is_quiet_until_a_start_builds_it(synced):
    shutil.rmtree(synced.state / "derived")
    assert synced.hook(*PROMPT, {"prompt": QUESTION, "session_id": ""}) == {}
    assert "There is no index yet" in log_of(synced)
    said = synced.gemdocs("search", "checkpoint", status=1).stderr
    assert "no index" in said and "~/.gemini/gemdocs/gemdocs sync" in said
    assert start(synced) == {}
    assert ANSWER in synced.ask(QUESTION)


def test_damage_that_only_a_reader_sees_heals_at_the_next_start(synced):
    (segment,) = manifest_of(synced).parent.glob("*.segment")
    before = segment.stat()
    segment.write_bytes(b"\0" * before.st_size)
    os.utime(segment, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert synced.ask(QUESTION) == ""
    start(synced)
    assert ANSWER in synced.ask(QUESTION)


def test_upgraded_cli_is_indexed_at_the_next_start(synced):
    package = json.dumps({"name": "@google/gemini-cli", "version": "0.73.0"})
    page = "# Checkpointing\n\nRun `/revive` to restore a checkpoint.\n"
    write_files(synced.cli, {"package.json": package, "bundle/docs/cli/checkpointing.md": page})
    start(synced)
    context = synced.ask(QUESTION)
    assert "gemini-cli 0.73.0" in context and "/revive" in context


def test_source_removed_by_hand_is_dropped_at_the_next_start(synced):
    synced.gemdocs("add", "notes", write_files(synced.home / "notes", {"a.md": PAGE["widgets"]}))
    assert "`frob`" in synced.ask("frobnicate a widget")
    (synced.state / "settings.yaml").write_text("")
    start(synced)
    assert "`frob`" not in synced.ask("frobnicate a widget")


def test_twenty_starts_make_one_refresh_and_none_waits_for_it(synced):
    with Site() as site:
        synced.gemdocs("add", "site", site.publish(PAGE))
        site.requests.clear()
        site.pages["/llms.txt"] = lambda _: site.closing.wait() and None
        # The hooks' pipes have closed while the server still hangs.
        assert replies(synced, START, [{}] * 20, env={"GEMDOCS_TTL_HOURS": "0"}) == [{}] * 20
        wait_until(lambda: site.statuses("/llms.txt"), "the refresh")
        wait_until(lambda: len(working_in(synced.home)) == 2, "one starter with one refresh")
        assert {os.getsid(p.pid) for p in working_in(synced.home)}.isdisjoint({os.getsid(0)})
        assert ANSWER in synced.ask(QUESTION)
        assert len(site.statuses("/llms.txt")) == 1
        for process in working_in(synced.home):
            process.kill()


def test_prompt_soon_after_a_start_asks_no_server_even_when_pages_are_stale(synced):
    with Site() as site:
        synced.gemdocs("add", "site", site.publish(PAGE))
        start(synced)
        site.requests.clear()
        assert "`frob`" in synced.ask("frobnicate a widget", {"GEMDOCS_TTL_HOURS": "0"})
        wait_for_background(synced.home)
        assert site.requests == []


def test_clock_that_jumps_either_way_makes_pages_stale(synced, monkeypatch):
    with Site() as site:
        synced.gemdocs("add", "site", site.publish(PAGE))
    now, year = time.time(), 365 * 86400

    def why_stale(at):
        monkeypatch.setattr(time, "time", lambda: at)
        return freshness.why_stale(str(synced.project), None, walk_folders=True)

    assert why_stale(now + 60) == ""
    assert (
        why_stale(now + year) == why_stale(now - year) == "The pages of site are due for a refresh."
    )


def test_hooks_answer_once_from_a_read_only_state_folder(real_user):
    folders = [path for path in real_user.state.rglob("*") if path.is_dir()]
    for folder in [*folders, real_user.state, real_user.fixed]:
        folder.chmod(0o500)
    before = files_in(real_user.state)

    def reply(hook, payload):
        payloads = [payload | {"session_id": "one"}]
        return replies(real_user, hook, payloads, prefix=BOUND_BY_PERMISSIONS)[0]

    question = {"prompt": "what does general.vimMode do"}
    assert reply(START, {}) == {}
    assert "Vim" in context_of(reply(PROMPT, question))
    assert reply(GUARD, bad_write())["decision"] == "deny"
    assert reply(PROMPT, question) == reply(GUARD, bad_write()) == {}
    assert files_in(real_user.state) == before


def test_hook_answers_on_a_full_disk(synced):
    no_room = ["sh", "-c", 'ulimit -f 0; exec "$@"', "-"]
    (reply,) = replies(synced, PROMPT, [{"prompt": QUESTION, "session_id": "a"}], prefix=no_room)
    assert ANSWER in context_of(reply)


def test_hook_answers_with_no_home_folder(synced):
    (synced.home / "file").touch()
    env = {"HOME": str(synced.home / "file/home"), "GEMDOCS_HOME": str(synced.state)}
    env["PATH"] = f"{(synced.fixed / 'python').resolve().parent}{os.pathsep}{os.environ['PATH']}"
    assert ANSWER in synced.ask(QUESTION, env)


@pytest.mark.parametrize("record", ["", "[]", '{"python": 1}'])
def test_damaged_record_of_the_environment_is_written_again(synced, record):
    (synced.fixed / "environment.json").write_text(record)
    assert "missing or out of date" in synced.gemdocs("doctor", status=1).stdout
    synced.gemdocs("sync")
    assert start(synced) == {}


def test_state_is_private_and_holds_no_prompt_or_key(synced):
    synced.env["GEMINI_API_KEY"] = "xyzzykey"
    shutil.rmtree(synced.state / "derived")
    synced.ask("xyzzy before there is an index")
    start(synced)
    assert ANSWER in synced.ask(f"{QUESTION} xyzzy")
    synced.hook(*PROMPT, b'{"prompt": "xyzzy')
    for top in (synced.state, synced.fixed):
        paths = [path for path in [top, *top.rglob("*")] if not path.is_symlink()]
        assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
        assert [file for file in files_in(top) if b"xyzzy" in file.read_bytes()] == []


def test_background_work_gets_no_key(synced):
    cli = write_files(synced.home, {"gemini": f"#!/bin/sh\nenv > '{synced.home}/env'"}) / "gemini"
    cli.chmod(0o755)
    with Site() as site:
        site.pages["*"] = lambda _: site.closing.wait() and None
        env = {"GEMDOCS_CLI_PATH": str(cli), "GEMDOCS_CLI_DOCS_URL": f"{site.url}/llms.txt"}
        synced.hook(*START, {}, GEMINI_API_KEY="xyzzykey", **env)
        wait_until(lambda: site.requests, "the refresh")
        for process in working_in(synced.home):
            assert "GEMINI_API_KEY" not in process.environ()
            process.kill()
    assert "xyzzykey" not in (synced.home / "env").read_text()


def test_children_get_only_the_secrets_that_they_need(monkeypatch):
    login = "https://me:hunter2@example.org/"
    secrets = {"GH_TOKEN": "x", "db_pass": "x", "GITHUB_PAT": "x", "DATABASE_URL": login}
    others = {"PIP_INDEX_URL": login, "https_proxy": login, "MY_PATH": "/a@b", "PWD": "/"}
    for name, value in (secrets | others).items():
        monkeypatch.setenv(name, value)
    assert child_environment("PIP_").keys() & (secrets | others).keys() == others.keys()


def test_cli_is_found_in_each_layout(tmp_path):
    package = json.dumps({"name": "@google/gemini-cli", "version": "0.30.0"})
    folder = tmp_path / "node_modules/@google/gemini-cli"
    write_files(
        folder, {"package.json": package, "dist/package.json": package, "dist/index.js": ""}
    )
    (tmp_path / "gemini").symlink_to(folder / "dist/index.js")
    (tmp_path / "gemini.cmd").touch()
    for chosen in (folder, tmp_path / "gemini", tmp_path / "gemini.cmd"):
        assert find_cli(str(chosen)).path == str(folder)


@pytest.mark.parametrize("changed", ["index/phrasings/cli.tsv", "gemdocs_hooks/search/terms.py"])
def test_an_update_makes_the_index_stale_though_its_version_stands(synced, tmp_path, changed):
    copy = copy_of_gemdocs(tmp_path / "copy")

    def findings():
        doctor = [sys.executable, "-I", copy / "gemdocs_hooks" / "__main__.py", "doctor"]
        return subprocess.run(doctor, env=synced.env, capture_output=True, text=True).stdout

    assert "Up to date" in findings()
    with (copy / changed).open("a") as file:
        file.write("# one more line\n")
    assert "gemdocs has changed" in findings()


def test_background_work_gets_the_logins_that_its_sources_need(user, monkeypatch):
    secrets = dict.fromkeys(("GITHUB_TOKEN", "CORP_TOKEN", "CORP_TOKEN_TWO"), "xyzzy")
    for name, value in (secrets | {"GEMDOCS_HOME": str(user.state)}).items():
        monkeypatch.setenv(name, value)
    write_files(user.home, {".npmrc": "//npm.test/:_authToken=${CORP_TOKEN}\n"})

    def passed():
        return secrets.keys() & child_environment(*needed_logins(str(user.project))).keys()

    assert passed() == {"CORP_TOKEN"}
    write_files(user.state, {"settings.yaml": "sources: {a: {location: git+https://a.test/a}}"})
    assert passed() == {"CORP_TOKEN", "GITHUB_TOKEN"}
