"""The detached process behind SessionStart. It starts with the standard library alone."""

import os
import subprocess

from gemdocs_hooks.core import environment, freshness, journal, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import make_folder, owner_only, remove
from gemdocs_hooks.core.host import Cli
from gemdocs_hooks.core.processes import try_lock
from gemdocs_hooks.setup import private_environment

LONGEST_REFRESH_SECONDS = 3600


def main(cwd: str, cli: str) -> None:
    try:
        make_folder(paths.fixed())
        os.chdir(paths.fixed())  # no program that we start may pick up a project's files
        with open(paths.fixed("background.lock"), "ab", opener=owner_only) as lock:
            if try_lock(lock.fileno()):
                _set_up_and_refresh(cwd, cli)
    except (GemdocsError, OSError, subprocess.SubprocessError) as error:
        journal.log("refresh", error)


def _set_up_and_refresh(cwd: str, cli: str) -> None:
    if known := environment.known_environment():
        stale = freshness.why_stale(cwd, Cli(cli) if cli else None, walk_folders=True)
        if (environment.is_in_place(known) and not stale) or _refresh(known["python"], cwd, cli):
            return
        remove(paths.fixed(environment.RECORD))
    _refresh(private_environment.build(), cwd, cli)
    private_environment.remove_unused()


def _refresh(python: str, cwd: str, cli: str) -> bool:
    """Whether that Python has our libraries. The refresh logs its own failures."""
    main_file = os.path.join(paths.PACKAGE, "__main__.py")
    command = [python, "-I", main_file, "refresh", f"--cwd={cwd}", f"--cli={cli}"]
    done = subprocess.run(
        command, capture_output=True, timeout=LONGEST_REFRESH_SECONDS, check=False
    )
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode:
        journal.log("refresh", last_line or f"exit status {done.returncode}")
    return not last_line.startswith(("ModuleNotFoundError", "ImportError"))
