"""The lock under which the settings and the index change. No one holds it during a download."""

from collections.abc import Iterator
from contextlib import contextmanager

from gemdocs_hooks.api.messages import warn
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import make_folder


class BusyError(GemdocsError):
    """Another process holds the lock, and the caller would not wait."""


class UnwritableError(GemdocsError):
    """The disk is full, or the state folder is read-only."""


@contextmanager
def state_folder() -> Iterator[None]:
    """Make the state folder, and explain any failure to use it."""
    from gemdocs_hooks.setup.launcher import choose_state_folder

    try:
        choose_state_folder()
        make_folder(paths.state())
        yield
    except OSError as error:
        raise UnwritableError(
            f"gemdocs cannot use {error.filename or paths.state()}: {error.strerror}.",
            "See that it is writable and its disk has room. The last index is kept.",
        ) from error


@contextmanager
def writing(wait: bool = True) -> Iterator[None]:
    """Hold the lock, which the system frees if we are killed."""
    from filelock import FileLock, Timeout

    with state_folder():
        lock = FileLock(paths.state("lock"), mode=0o600, is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if not wait:
                raise BusyError("Another sync is running.", "Try again later.") from None
            warn("Waiting for another gemdocs to finish indexing.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
