"""The detached process that a hook leaves behind. It starts with the standard library alone."""

import os
import subprocess

from gemdocs_hooks.core import environment, freshness, journal, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import make_folder, owner_only, remove
from gemdocs_hooks.core.host import Cli
from gemdocs_hooks.core.processes import try_lock
from gemdocs_hooks.setup import private_environment

LONGEST_REFRESH_SECONDS = 3600
_MISSING_LIBRARY = ("ModuleNotFoundError", "ImportError")


def main(cwd: str, cli: str) -> None:
    try:
        make_folder(paths.fixed())
        os.chdir(paths.fixed())  # no program that we start may pick up a project's files
        with open(paths.fixed("background.lock"), "ab", opener=owner_only) as lock:
            python = _set_up_and_index(cwd, cli) if try_lock(lock.fileno()) else ""
        # With the lock released, since a server that hangs must not keep other folders waiting.
        if python and _is_stale(cwd, cli):
            _refresh(python, cwd, cli)
    except Exception as error:  # noqa: BLE001 (nobody sees this process's output)
        journal.log("refresh", error)


def _set_up_and_index(cwd: str, cli: str) -> str:
    """Gives the Python that has done so, or nothing if there was no work."""
    if known := environment.known_environment():
        if environment.is_in_place(known) and not _is_stale(cwd, cli):
            return ""
        python = known["python"]
        if starts(python) and not _index(python, cwd, cli).startswith(_MISSING_LIBRARY):
            return python
        remove(paths.fixed(environment.RECORD))
    try:
        python = private_environment.build()
        failure = _index(python, cwd, cli)
        if failure and not environment.known_environment():
            raise GemdocsError("Its first sync failed.", failure[:300])
    except GemdocsError as error:
        status = environment.read_record(environment.SETUP_STATUS)
        environment.write_record(environment.SETUP_STATUS, status | {"failure": str(error)})
        raise
    finally:
        private_environment.remove_unused()
    return python


def _is_stale(cwd: str, cli: str) -> bool:
    return bool(freshness.why_stale(cwd, Cli(cli) if cli else None, walk_folders=True))


def _index(python: str, cwd: str, cli: str) -> str:
    return _refresh(python, cwd, cli, "--no-fetch")


def starts(python: str) -> bool:
    return os.access(python, os.X_OK) and not subprocess.call([python, "-I", "-c", ""])


def _refresh(python: str, cwd: str, cli: str, *options: str) -> str:
    """Gives and logs the last line of a failure."""
    main_file = os.path.join(paths.PACKAGE, "__main__.py")
    command = [python, "-I", main_file, "refresh", f"--cwd={cwd}", f"--cli={cli}", *options]
    done = subprocess.run(
        command, capture_output=True, timeout=LONGEST_REFRESH_SECONDS, check=False
    )
    if not done.returncode:
        return ""
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    failure = last_line.removeprefix("Error: ") or f"exit status {done.returncode}"
    journal.log("refresh", failure)
    return failure
