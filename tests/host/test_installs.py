"""Both installs, from outside the checkout and with an empty home."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.host.turns import (
    BAD_WRITE,
    CODING,
    END,
    QUESTION,
    YOLO,
    is_answered_once,
    went_through_untouched,
)
from tests.support.background import wait_for_background, wait_until, working_in
from tests.support.copies import copy_of_gemdocs, copy_of_python, path_with
from tests.support.packages import ROOT
from tests.support.rig import serve_git
from tests.support.site import Site

BEGUN, FAILED = "Setting gemdocs up in the background", "gemdocs could not set itself up"


def shell(rig, *command, status=0, stdin=""):
    done = subprocess.run(
        command, env=rig.env, cwd=rig.project, input=stdin, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def settled(rig, prompt=QUESTION):
    """A run, once all that it started has ended."""
    run = rig.prompt(prompt)
    wait_for_background(rig.root)
    return run


def private_environments(rig):
    return [folder.name for folder in (rig.config / "gemdocs").glob("env-*")]


@pytest.fixture
def rig(new_rig, pip_env):
    """No gemdocs yet. PATH has the CLI and a Python of the test's own, with no libraries."""
    rig = new_rig()
    links = {"gemini": rig.gemini, "python3": copy_of_python(rig.root / "python")}
    rig.env |= pip_env | {"PATH": path_with(rig.root / "bin", "node", "bash", "git", **links)}
    return rig


def install_from_git(rig):
    repository = copy_of_gemdocs(rig.root / "repository")
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        shell(rig, *git, *arguments)
    with serve_git(repository) as url:
        rig.install(url)
    shutil.rmtree(repository)


def test_git_install_sets_itself_up_even_after_a_kill_and_uninstalls(rig):
    install_from_git(rig)
    with Site() as index:
        index.pages["*"] = lambda _: index.closing.wait() and None
        run = rig.prompt(QUESTION, env={"PIP_FIND_LINKS": index.url})
        assert went_through_untouched(run) and BEGUN in run.stderr
        wait_until(lambda: index.requests, "pip")
        for process in working_in(rig.root):
            assert "GEMINI_API_KEY" not in process.environ()
            process.kill()
        wait_for_background(rig.root)
    assert BEGUN not in settled(rig).stderr
    assert is_answered_once(settled(rig))
    assert "Tool execution blocked" in rig.prompt(CODING, [BAD_WRITE], YOLO).seen
    assert "Up to date" in rig.prompt("/gemdocs:doctor", args=YOLO).seen

    shell(rig, rig.config / "gemdocs/gemdocs", "uninstall")
    assert private_environments(rig) == [] and not (rig.config / "extensions/gemdocs").exists()
    assert went_through_untouched(rig.prompt(QUESTION))


def test_private_environment_follows_the_pins_and_the_interpreter(rig):
    install_from_git(rig)
    settled(rig)
    seen = private_environments(rig)

    with (rig.config / "extensions/gemdocs/requirements.txt").open("a") as pins:
        pins.write("# changed\n")
    offline = {"PIP_FIND_LINKS": (rig.root / "tmp").as_uri()}
    assert is_answered_once(rig.prompt(QUESTION, env=offline)), "the index serves meanwhile"
    wait_for_background(rig.root)
    assert private_environments(rig) == seen, "and so does the old environment"
    assert FAILED in settled(rig).stderr
    seen += private_environments(rig)

    shutil.rmtree(rig.root / "python")
    assert "moved or deleted" in shell(rig, rig.config / "gemdocs/gemdocs", "doctor", status=1)
    # A copy inside a virtual environment, as Windows makes them, must lead to the real one.
    shell(rig, sys.executable, "-m", "venv", "--copies", "--without-pip", rig.root / "venv")
    rig.env["PATH"] = f"{rig.root / 'venv/bin'}{os.pathsep}{rig.env['PATH']}"
    assert is_answered_once(settled(rig))
    seen += private_environments(rig)
    assert len(seen) == len(set(seen)) == 3
    assert "Up to date" in shell(rig, rig.config / "gemdocs/gemdocs", "doctor")


def test_failed_set_up_is_said_once(rig):
    install_from_git(rig)
    rig.env["PIP_FIND_LINKS"] = (rig.root / "tmp").as_uri()
    runs = [settled(rig) for _ in range(3)]
    assert all(map(went_through_untouched, runs))
    said = [(BEGUN in run.stderr, FAILED in run.stderr) for run in runs]
    assert said == [(True, False), (False, True), (False, False)]
    assert "No matching distribution" in runs[1].stderr and "package index" in runs[1].stderr
    assert private_environments(rig) == []


def test_wheel_answers_the_very_first_prompt_adopts_and_uninstalls(rig):
    source, venv = copy_of_gemdocs(rig.root / "source"), rig.root / "my venv"
    pip = [sys.executable, "-m", "pip"]
    shell(rig, *pip, "wheel", "--no-deps", "--wheel-dir", rig.root, source)
    shutil.rmtree(source)
    shell(rig, sys.executable, "-m", "venv", "--without-pip", venv)
    shell(rig, *pip, "--python", venv / "bin/python", "install", *rig.root.glob("*.whl"))
    (rig.root / "bin/python3").unlink()  # as with `uv tool`, which brings its own Python
    gemdocs = venv / "bin/gemdocs"

    assert "Installed the extension" in shell(rig, gemdocs, "install")
    run = settled(rig)
    assert is_answered_once(run) and BEGUN not in run.stderr
    assert "Tool execution blocked" in rig.prompt(CODING, [BAD_WRITE], YOLO).seen
    shell(rig, gemdocs, "config", "budget", "3000")

    shell(rig, gemdocs, "uninstall")
    assert went_through_untouched(settled(rig))
    assert "3000" in shell(rig, gemdocs, "config", "budget")

    install_from_git(rig)
    assert "Adopted the extension" in shell(rig, gemdocs, "install")
    assert is_answered_once(settled(rig))
    assert (rig.config / "extensions/gemdocs/.git").exists() and private_environments(rig) == []

    shutil.rmtree(rig.config / "extensions")
    shell(rig, gemdocs, "clear-cache")
    rig.configure(**json.loads((ROOT / "hooks.json").read_text()))
    settled(rig)
    assert is_answered_once(settled(rig)), "through the launcher alone"


def test_editor_that_sends_no_start_event_gets_set_up_and_docs(rig):
    install_from_git(rig)
    assert END not in rig.prompt_from_editor(QUESTION)
    wait_for_background(rig.root)
    assert rig.prompt_from_editor(QUESTION).count(END) == 1
