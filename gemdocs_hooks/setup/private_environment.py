"""The virtual environment of an extension that was installed from git, with nothing else."""

import os
import shutil
import subprocess
from pathlib import Path

from gemdocs_hooks.core import environment, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import remove
from gemdocs_hooks.core.safety import child_environment, visible, without_passwords

LONGEST_STEP_SECONDS = 900


def build() -> str:
    """Install the pinned libraries from the user's own package index. Gives the new Python."""
    interpreter = environment.interpreter()
    folder = paths.fixed(environment.private_name(interpreter))
    python = os.path.join(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
    pins = paths.shipped("requirements.txt")
    # A user's `pip.conf` may ask for `--user`, which a virtual environment refuses.
    flags = ["--require-hashes", "--no-deps", "--no-input", "--no-user", "--retries=2", "--quiet"]
    if os.path.basename(folder) == _recorded():
        remove(paths.fixed(environment.RECORD))  # or a half-built folder would pass for it
    _run("venv", interpreter, "--clear", folder)
    _run("pip", python, "install", *flags, "--disable-pip-version-check", "-r", pins)
    return python


def remove_unused() -> None:
    """An outdated environment stays until the next is recorded: the guard and launcher use it."""
    for folder in Path(paths.fixed()).glob(f"{environment.PRIVATE_PREFIX}*"):
        if folder.name != _recorded():
            shutil.rmtree(folder, ignore_errors=True)


def _recorded() -> object:
    return environment.read_record(environment.RECORD).get("private")


def _run(module: str, python: str, *arguments: str) -> None:
    remedy = {
        "venv": "Install Python's venv module (on Debian, python3-venv).",
        "pip": "Check that pip can reach your package index.",
    }[module]
    try:
        done = subprocess.run(
            [python, "-I", "-m", module, *arguments],
            env=child_environment("PIP_"),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LONGEST_STEP_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise GemdocsError(f"{module} took over {LONGEST_STEP_SECONDS} seconds.", remedy) from None
    if done.returncode:
        lines = visible(without_passwords(done.stdout + done.stderr)).strip().splitlines() or [""]
        said = next((line for line in reversed(lines) if line.startswith("ERROR")), lines[0])
        raise GemdocsError(f"{module} failed ({said[:200]}).", remedy)
