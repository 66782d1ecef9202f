"""What every call starts with: the index for reading, or the lock for writing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError
from gemdocs_hooks.core.files import make_folder

if TYPE_CHECKING:
    from gemdocs_hooks.search.index import Index


class BusyError(GemdocsError):
    """Another process holds the lock, and the caller would not wait."""


class UnwritableError(GemdocsError):
    """The disk is full, or the state folder is read-only."""


@contextmanager
def open_index() -> "Iterator[Index]":
    """The index, brought in step first if the user has edited a settings file."""
    from gemdocs_hooks.core import freshness, manifest
    from gemdocs_hooks.core.host import find_cli
    from gemdocs_hooks.search.index import Index

    if freshness.why_reconfigured(manifest.load(), os.getcwd()):
        from gemdocs_hooks.api.syncing import apply_settings

        try:
            apply_settings()
        except UnwritableError as error:
            warn(f"{error.cause} The settings of the last sync apply.")
    last = manifest.load()
    cli = find_cli(manifest.current_settings(last)["cli_path"])
    is_indexed = cli and manifest.known_cli(last, cli.identity)
    try:
        with Index(os.getcwd(), cli.identity if cli and is_indexed else "") as index:
            yield index
    except DamagedIndexError:
        manifest.mark_damaged()
        raise


def warn(message: str) -> None:
    """Unless the caller has set up logging, this goes to stderr."""
    import logging

    from gemdocs_hooks.core.safety import visible, without_passwords

    logging.getLogger("gemdocs").warning(visible(without_passwords(message)))


@contextmanager
def writing(wait: bool = True) -> Iterator[None]:
    """Hold the state folder's lock, which the system frees if we are killed."""
    from filelock import FileLock, Timeout

    from gemdocs_hooks.setup.launcher import choose_state_folder

    try:
        choose_state_folder()
        make_folder(paths.state())
        lock = FileLock(paths.state("lock"), mode=0o600, is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if not wait:
                raise BusyError("Another sync is running.", "Try again later.") from None
            warn("Waiting for another gemdocs to finish its sync.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise UnwritableError(
            f"gemdocs cannot use {error.filename or paths.state()}: {error.strerror}.",
            "See that it is writable and its disk has room. The last index is kept.",
        ) from error


def listed(texts: Iterable[str]) -> list[str]:
    """A lone string is one item, not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def unknown(what: str, wanted: str, choices: Iterable[str], listing: str) -> GemdocsError:
    """The error for a name that does not exist, with the nearest ones that do."""
    from rapidfuzz import fuzz, process, utils

    near = process.extract(
        wanted[:200], list(choices), scorer=fuzz.WRatio, processor=utils.default_process,
        score_cutoff=60, limit=20,
    )  # fmt: skip
    near.sort(key=lambda match: (-match[1], -fuzz.ratio(wanted, match[0])))
    guess = f"Did you mean {' or '.join(repr(name) for name, *_ in near[:3])}? " if near else ""
    return GemdocsError(
        f"There is no {what} {wanted[:200]!r}.", f"{guess}See {paths.command(listing)}."
    )
