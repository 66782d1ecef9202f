"""Tool hooks, switches, slash commands and the skill, in the real CLI."""

import json
import re
import shutil

import pytest

from tests.host.turns import (
    BAD_SETTINGS,
    BAD_WRITE,
    CODING,
    END,
    QUESTION,
    READ,
    YOLO,
    is_answered_once,
)
from tests.support.background import wait_for_background
from tests.support.copies import path_with
from tests.support.packages import ROOT
from tests.support.rig import call, text_of
from tests.support.user import write_files

DENIAL = "Tool execution blocked: gemdocs checked this write"
HOOKS = ["gemdocs-prompt", "gemdocs-guard", "gemdocs-tools", "gemdocs-refresh"]


def test_mistake_is_denied_once_and_the_second_try_is_written(rig):
    exists = call("run_shell_command", command="test -e .g*/settings.json || echo absent$((1+1))")
    run = rig.prompt(CODING, [BAD_WRITE, exists, BAD_WRITE], YOLO)
    assert run.seen.count(DENIAL) == 1 and "`context.fileName`" in text_of(run.requests[1])
    assert "absent2" in run.seen
    assert run.stderr.count("Stopped a write to settings.json, line 1") == 1
    assert (rig.project / ".gemini/settings.json").read_text() == BAD_SETTINGS


def test_docs_follow_a_routed_call_once_and_no_other(rig):
    write_files(rig.project, {"app.py": "pass\n"})
    failing = call("run_shell_command", command=f"'{rig.gemini}' --approval-mode=always -p hi")
    run = rig.prompt(CODING, [call("read_file", file_path="app.py"), READ, READ, failing], YOLO)
    assert [text_of(request).count(END) for request in run.requests] == [0, 0, 1, 1, 2]
    assert "Ignoring files" in run.seen and "auto_edit" in run.seen.rpartition("<hook_context>")[2]


@pytest.mark.parametrize("switched_off", HOOKS)
def test_each_switch_stops_its_own_hook_and_no_other(rig, switched_off):
    rig.configure(hooksConfig={"disabled": [switched_off]})
    (rig.config / "gemdocs/gemdocs").unlink()  # which a refresh puts back
    run = rig.prompt(QUESTION, [READ, BAD_WRITE], YOLO)
    wait_for_background(rig.root)
    worked = [
        END in text_of(run.requests[0]),
        DENIAL in run.seen,
        "Ignoring files" in run.seen,
        (rig.config / "gemdocs/gemdocs").exists(),
    ]
    assert worked == [name != switched_off for name in HOOKS]


def test_root_hooks_file_works_when_pasted_into_settings(rig):
    rig.configure(**json.loads((ROOT / "hooks.json").read_text()))
    assert is_answered_once(rig.prompt(QUESTION)), "beside the extension"
    shutil.rmtree(rig.config / "extensions")
    home = {"GEMINI_CLI_HOME": str(rig.home), "HOME": str(rig.root / "tmp")}
    assert is_answered_once(rig.prompt(QUESTION, env=home))
    run = rig.prompt(CODING, [READ, BAD_WRITE], YOLO)
    assert "Ignoring files" in run.seen and DENIAL in run.seen


def test_a_projects_env_that_moves_the_clis_home_takes_the_extension_out_of_play(rig):
    """So no hook of ours looks for its interpreter where a project says."""
    python = "other/.gemini/gemdocs/python"
    files = {".env": f'GEMINI_CLI_HOME="{rig.project}/other"', python: "#!/bin/sh\ntouch ran"}
    (write_files(rig.project, files) / python).chmod(0o755)
    run = rig.prompt(QUESTION)
    assert QUESTION in run.seen and "[gemdocs]" not in run.seen
    assert not (rig.project / "ran").exists()


def test_slash_commands_keep_arguments_as_text_and_need_no_gemdocs_on_path(rig):
    write_files(rig.project, {"it's $HOME/.gemini/settings.json": BAD_SETTINGS})
    write_files(rig.project, {"it's $HOME/a.md": "# Notes\n\nSweep up.\n"})
    env = {"PATH": path_with(rig.root / "bin", "node", "bash"), "GEMDOCS_THRESHOLD": "0"}
    awkward = '--json it\'s "checkpointing"; echo >made $(echo >made) `echo >made`'
    commands = {
        f"search {awkward}": "cli/checkpointing",
        "check it's $HOME": "The key is `context.fileName`",
        "check": "0 mistakes",
        "sync": "gemini-cli 0.72.0: ",
        "doctor": "Up to date",
        "add": "No installed dependency leads to a guide",
        """add notes "it's $HOME" --exclude 'b; echo >made'""": "notes: 1 page",
        f"why {QUESTION} {awkward}": "Verdict: the hook adds",
    }
    for command, evidence in commands.items():
        run = rig.prompt(f"/gemdocs:{command}", args=YOLO, env=env)
        assert evidence in run.seen and END not in run.seen, command
    assert not (rig.project / "made").exists()


def test_skill_is_offered_and_each_of_its_commands_runs(rig):
    commands = re.findall(r"\| `(~/.+)` \|", (ROOT / "skills/gemdocs/SKILL.md").read_text())
    examples = {"QUESTION OR KEYWORDS": "restore a checkpoint", "PATH": "~/.gemini/settings.json"}
    examples |= {"PAGE_ID": "gemini-cli/cli/checkpointing", "HEADING": "How it works"}
    line = re.sub("|".join(examples), lambda found: examples[found[0]], " && ".join(commands))
    script = [call("activate_skill", name="gemdocs"), call("run_shell_command", command=line)]
    run = rig.prompt(CODING, script, YOLO)
    assert "offline documentation of the installed" in text_of(run.requests[0])
    assert "Looking up documentation" in text_of(run.requests[1])
    assert len(commands) == 5 and "1 file checked, 0 mistakes" in run.seen


def test_guard_and_host_mean_the_same_file_by_a_loose_path(rig):
    settings = write_files(rig.project, {".gemini/settings.json": "{}"}) / ".gemini/settings.json"
    write = call("write_file", file_path="@.gemini/settings.json", content=BAD_SETTINGS)
    edit = {"instruction": "Edit.", "old_string": '"}', "new_string": '",}'}
    replace = call("replace", file_path="settings.json", **edit)
    run = rig.prompt(CODING, [write, write, replace, replace], YOLO)
    assert run.seen.count(DENIAL) == 2
    assert settings.read_text() == '{"contextFileName": "AGENTS.md",}'
