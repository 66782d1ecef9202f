"""Append-only files of bounded size: the log of failures, and the counts behind `stats`."""

import os
import time

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import make_folder, owner_only, read_text

LOG, USAGE = "gemdocs.log", "usage.tsv"
LARGEST_JOURNAL = 256_000


def append(path: str, line: str) -> int:
    """Add a line with one write, so that the lines of parallel hooks never mix. Gives the size."""
    make_folder(os.path.dirname(path))
    with open(path, "ab", buffering=0, opener=owner_only) as file:
        file.write(line.encode("utf-8", "replace") + b"\n")
        return file.tell()


def record(journal: str, line: str) -> None:
    """Add a line, if the state folder can be written. One older file is kept."""
    path = paths.derived(journal)
    try:
        if append(path, line) > LARGEST_JOURNAL:
            os.replace(path, path + ".old")
    except OSError:
        pass  # a hook must answer from a read-only folder too, and has nowhere else to complain


def log(who: str, problem: object) -> None:
    from gemdocs_hooks.core.safety import visible, without_passwords

    message = " ".join(visible(without_passwords(str(problem)[:2000])).split())
    record(LOG, f"{timestamp(time.time())} {who}: {message}")


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def lines(journal: str) -> list[str]:
    files = [paths.derived(journal + suffix) for suffix in (".old", "")]
    return [line for file in files if os.path.isfile(file) for line in read_text(file).splitlines()]
