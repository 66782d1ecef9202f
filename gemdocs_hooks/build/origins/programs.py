"""Running npm and git with no terminal to prompt on and no secret that they do not need."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from gemdocs_hooks.build.origins.base import label
from gemdocs_hooks.core.errors import GemdocsError

DEADLINE = 600
MODEL_KEYS = {"GEMINI_API_KEY", "GOOGLE_API_KEY"}


def run(
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    stdin: bytes = b"",
    stdout: IO[bytes] | None = None,
) -> bytes:
    """A program's output, unless that goes to `stdout`. Raises GemdocsError if it fails."""
    name, *arguments = command
    env = {key: value for key, value in env.items() if key.upper() not in MODEL_KEYS}
    folders = list(filter(_is_safe_on_path, os.get_exec_path(env)))
    env["PATH"] = os.pathsep.join(folders)
    with subprocess.Popen(
        _command_line(name, arguments, folders),
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        output, complaint = _wait(child, name, stdin)
    if child.returncode:
        raise GemdocsError(
            f"{name} failed: {label(complaint.decode(errors='replace'))}",
            f"Check the location, the network and your {name} credentials.",
        )
    return output or b""


def _is_safe_on_path(folder: str) -> bool:
    """The others would let a project supply the program, or the `node` that runs it."""
    return os.path.isabs(folder) and Path(folder).name != ".bin"


def _command_line(name: str, arguments: list[str], folders: list[str]) -> list[str]:
    program = _find(name, folders)
    if program.endswith(".cmd") and set("^<>|&%") & set("".join(arguments)):
        raise GemdocsError(
            f"Windows would read part of {name}'s arguments as shell syntax.",
            "Write the version without ^, <, > or |, as in 5.x.",
        )
    return [program, *arguments]


def _find(name: str, folders: list[str]) -> str:
    """Given a bare name, Windows would look in the working folder first."""
    suffixes = (".exe", ".cmd") if os.name == "nt" else ("",)
    for folder in folders:
        for suffix in suffixes:
            if program := shutil.which(os.path.join(folder, name + suffix)):
                return program
    raise GemdocsError(f"This source needs {name}, which is not on PATH.", f"Install {name}.")


def _wait(child: subprocess.Popen[bytes], name: str, stdin: bytes) -> tuple[bytes, bytes]:
    try:
        return child.communicate(stdin, DEADLINE)
    except subprocess.TimeoutExpired:
        raise GemdocsError(
            f"{name} did not finish within {DEADLINE} seconds.", "Check the network."
        ) from None
    finally:
        if child.poll() is None:
            _stop(child)


def _stop(child: subprocess.Popen[bytes]) -> None:
    if os.name == "nt":
        child.kill()
    else:
        os.killpg(child.pid, signal.SIGKILL)
