"""Opens the index for a call that reads it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from gemdocs_hooks.api.locking import BusyError, UnwritableError
from gemdocs_hooks.api.messages import warn
from gemdocs_hooks.api.syncing import apply_settings
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.search.index import Index

OPEN_FILES_WANTED = 4096


@contextmanager
def open_index() -> "Iterator[Index]":
    """The index, brought in step first if the settings or the dependencies have changed."""
    from gemdocs_hooks.core import manifest

    _catch_up()
    try:
        with _whole_generation() as index:
            yield index
            for error in index.damage:
                manifest.mark_damaged()
                warn(str(error))
    except DamagedIndexError:
        manifest.mark_damaged()
        raise


def all_sources(index: "Index") -> "list[Segments]":
    return list(filter(None, map(index.open, index.records())))


def read_new_dependencies() -> None:
    """If that is all that the index lacks."""
    from gemdocs_hooks.core import freshness, manifest

    with suppress(GemdocsError):  # whoever asks goes on to say what else is wrong
        last = manifest.load()
        is_new = freshness.why_reconfigured(last, os.getcwd()) == freshness.DEPENDENCIES_CHANGED
        if is_new and not freshness.why_unusable(last):
            apply_settings(wait=False)


def _catch_up() -> None:
    from gemdocs_hooks.core import freshness, manifest

    reason = _why_upgraded() or freshness.why_reconfigured(manifest.load(), os.getcwd())
    try:
        if reason:
            # Reading new dependencies takes a while, and what is indexed is right meanwhile.
            with suppress(BusyError):
                apply_settings(wait=reason != freshness.DEPENDENCIES_CHANGED)
    except UnwritableError as error:
        warn(f"{error.cause} The settings of the last sync apply.")


def _why_upgraded() -> str:
    """The stored pages of an earlier release answer at once, though its index cannot."""
    from gemdocs_hooks.core import freshness, manifest

    if os.path.exists(manifest.index_file("manifest")):
        return ""
    return "The index has a new format." if freshness.earlier_indexes() else ""


def _whole_generation() -> "Index":
    """With every source open, so that a sync cannot sweep its files from under the call."""
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.core.host import find_cli
    from gemdocs_hooks.core.processes import allow_open_files
    from gemdocs_hooks.search.index import Index

    allow_open_files(OPEN_FILES_WANTED)
    while True:
        last = manifest.load()
        cli = find_cli(manifest.current_settings(last)["cli_path"])
        identity = cli.identity if cli and manifest.known_cli(last, cli.identity) else ""
        with ExitStack() as stack:
            try:
                index = stack.enter_context(Index(os.getcwd(), identity))
                _open_sources(index)
            except DamagedIndexError:
                if manifest.load() == last:
                    raise
                continue
            if not index.damage or manifest.load() == last:
                stack.pop_all()
                return index


def _open_sources(index: "Index") -> None:
    while True:
        try:
            all_sources(index)
            return
        except DamagedIndexError as error:
            index.set_aside(error)
