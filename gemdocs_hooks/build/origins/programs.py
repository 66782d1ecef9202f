"""Running npm and git with no terminal to prompt on and no secret that they do not need."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from gemdocs_hooks.build.origins.base import label
from gemdocs_hooks.core.errors import GemdocsError

DEADLINE = 600
MODEL_KEYS = {"GEMINI_API_KEY", "GOOGLE_API_KEY"}


def run(command: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: bytes = b"") -> bytes:
    """A program's output. Raises GemdocsError, with what it said, if it fails."""
    name, *arguments = command
    env = {key: value for key, value in env.items() if key.upper() not in MODEL_KEYS}
    # These entries would let a project supply the program, or the `node` that runs it.
    folders = [f for f in os.get_exec_path(env) if os.path.isabs(f) and Path(f).name != ".bin"]
    env["PATH"] = os.pathsep.join(folders)
    # Given a bare name, Windows would look in the working folder first.
    suffixes = (".exe", ".cmd") if os.name == "nt" else ("",)
    candidates = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    program = next(filter(shutil.which, candidates), None)
    if program is None:
        raise GemdocsError(f"This source needs {name}, which is not on PATH.", f"Install {name}.")
    if program.endswith(".cmd") and set("^<>|&%") & set("".join(arguments)):
        raise GemdocsError(
            f"Windows would read part of {name}'s arguments as shell syntax.",
            "Write the version without ^, <, > or |, as in 5.x.",
        )
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [program, *arguments],
        cwd=cwd,
        env=env,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    ) as child:
        try:
            output, complaint = child.communicate(stdin, DEADLINE)
        except subprocess.TimeoutExpired:
            raise GemdocsError(
                f"{name} did not finish within {DEADLINE} seconds.", "Check the network."
            ) from None
        finally:
            if child.poll() is None:
                _stop(child)
    if child.returncode:
        raise GemdocsError(
            f"{name} failed: {label(complaint.decode(errors='replace'))}",
            f"Check the location, the network and your {name} credentials.",
        )
    return output


def _stop(child: subprocess.Popen[bytes]) -> None:
    if os.name == "nt":
        child.kill()
    else:
        os.killpg(child.pid, signal.SIGKILL)
