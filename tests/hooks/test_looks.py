"""The prompt hook starts set-up and refreshes, where no start hook has."""

import json
import os
import shutil

import pytest

from gemdocs_hooks.core import paths
from gemdocs_hooks.hook import looks, wire
from tests.hooks.events import ANSWER, PROMPT, QUESTION
from tests.support.background import wait_for_background
from tests.support.user import write_files

NEW_PAGE = {"a.md": "# Widgets\n\nFrobnicate a widget with `frob`.\n"}


def starts_work(user, **fields):
    """Whether a prompt leaves a process behind. Each one opens the lock."""
    lock = user.fixed / "background.lock"
    lock.unlink(missing_ok=True)
    user.ask(QUESTION, **fields)
    wait_for_background(user.home)
    return lock.exists()


def let_time_pass(user):
    for marker in user.home.rglob("looks/*"):
        os.utime(marker, (1, 1))


@pytest.fixture
def stale(synced):
    """A folder of docs may have changed at any time, so each look starts a process."""
    synced.gemdocs("add", "notes", write_files(synced.home / "notes", {"b.md": "# B\n\nBees.\n"}))
    return synced


def test_prompt_builds_a_missing_index(synced):
    shutil.rmtree(synced.state / "derived")
    assert starts_work(synced)
    assert ANSWER in synced.ask(QUESTION)


def test_fresh_index_starts_nothing(synced):
    assert not starts_work(synced)


def test_prompts_look_once_a_minute_and_so_see_a_change_in_mid_session(stale):
    assert [starts_work(stale) for _ in range(3)] == [True, False, False]
    write_files(stale.home / "notes", NEW_PAGE)
    let_time_pass(stale)
    assert starts_work(stale)
    assert "`frob`" in stale.ask("frobnicate a widget")


def test_each_new_conversation_looks_at_its_first_prompt(stale):
    write_files(stale.home, {"a.jsonl": "", "b.jsonl": ""})
    transcripts = [str(stale.home / f"{name}.jsonl") for name in "aab"]
    assert [starts_work(stale, transcript_path=t) for t in transcripts] == [True, False, True]


@pytest.mark.parametrize(
    ("folder", "is_trusted", "works"),
    [("", False, False), ("project", True, False), ("project", False, True)],
)
def test_switch_of_the_start_hook_stops_the_look(stale, folder, is_trusted, works):
    settings = json.dumps({"hooksConfig": {"disabled": ["gemdocs-refresh"]}})
    write_files(stale.home / folder, {".gemini/settings.json": settings})
    stale.trust(stale.project if is_trusted else stale.home / "elsewhere")
    assert starts_work(stale) is works


def test_failed_set_up_is_said_once_and_not_tried_at_each_look(user):
    write_files(user.fixed, {"setup.json": '{"failure": "pip failed."}'})
    assert "pip failed." in user.hook(*PROMPT, {"prompt": QUESTION})["systemMessage"]
    let_time_pass(user)
    assert user.hook(*PROMPT, {"prompt": QUESTION}) == {}
    wait_for_background(user.home)
    assert not (user.fixed / "background.lock").exists()


def test_old_markers_are_swept(user):
    for folder in ("/a", "/b"):
        looks.note(wire.Event({"cwd": folder}))
    let_time_pass(user)
    looks.note(wire.Event({"cwd": "/c"}))
    assert len(os.listdir(paths.derived("looks"))) == 1
