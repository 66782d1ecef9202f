"""What a hook does when `python3` is older than 3.11. Python 3.6 must be able to run it."""

import json
import os
import sys

NEWER_PYTHONS = [f"python3.{minor}" for minor in range(20, 10, -1)]


def hand_over(stdout: int, is_session_start: bool) -> bytes:
    """Start a session with a newer Python if there is one; set-up then links to that one."""
    if not is_session_start:
        return b"{}\n"
    import shutil
    import subprocess

    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    for python in filter(None, (shutil.which(name, path=path) for name in NEWER_PYTHONS)):
        # A version manager's shim exists even where its Python is not switched on.
        if not subprocess.call([python, "-I", "-S", "-c", ""], stderr=subprocess.DEVNULL):
            os.dup2(stdout, 1)
            os.execv(python, [python, "-I", "-S", *sys.argv])
    version = ".".join(map(str, sys.version_info[:2]))
    message = f"gemdocs is off: it needs Python 3.11 or newer on PATH, and found {version}."
    return json.dumps({"systemMessage": message}).encode()
