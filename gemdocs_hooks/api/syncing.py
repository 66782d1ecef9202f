"""Bringing stored pages and the index up to date."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import BusyError, listed, unknown, warn, writing
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.progress import Progress

if TYPE_CHECKING:
    from gemdocs_hooks.build.sync import Held, Sync


@dataclass(frozen=True)
class SourceChanges:
    """What a sync did to one source, by page id. With an `error`, no page was removed."""

    name: str
    version: str
    pages: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    notes: list[str]
    error: str


@dataclass(frozen=True)
class SyncReport:
    """What a sync did to each source."""

    sources: list[SourceChanges]
    notes: list[str]


class SyncError(GemdocsError):
    """A source failed and kept its pages. The others were synced, as `report` shows."""

    def __init__(self, errors: list[str], report: SyncReport) -> None:
        super().__init__(" ".join(errors), "Every stored page is kept.")
        self.report = report


def sync(
    force: bool = False, *, names: Sequence[str] = (), progress: Progress | None = None
) -> SyncReport:
    """Refresh and index the stale pages, or with `force` all, of these sources or of all."""
    names = [name.lower() for name in listed(names)]
    with writing():
        run = start(os.getcwd(), ask_again=True)
        known = [held.planned.name for held in run.held]
        if strange := [name for name in names if name not in known]:
            for remark in (*run.workspace.errors, *run.notes):  # which may be the reason
                warn(remark)
            raise unknown("source", strange[0], known, "sources")
        for remote in (False, True):
            run.refresh(names, remote=remote, force=force, progress=progress)
        run.publish()
    return report(run, [held for held in run.held if not names or held.planned.name in names])


def reindex() -> SyncReport:
    """Build the whole index again from the stored pages, with no network."""
    with writing():
        run = start(os.getcwd(), rebuild=True)
        run.publish()
    return report(run, run.held)


def clear_cache() -> None:
    """Remove the index, logs and counts. Settings and stored pages stay."""
    import shutil

    with writing():
        if os.path.exists(paths.derived()):
            shutil.rmtree(paths.derived())


def apply_settings() -> None:
    """Publish a change of settings, with no network."""
    with writing():
        run = start(os.getcwd(), register=False)
        run.refresh(remote=False)
        run.publish()
    for error in run.workspace.errors:
        warn(error)


def refresh_in_background(cwd: str, cli: str) -> None:
    """What SessionStart asks for. Local work is published first, so that no server delays it."""
    try:
        with writing(wait=False):
            run = start(cwd, cli=cli, ask_again=True)
            run.refresh(remote=False)
            run.publish()
            if not all(held.planned.is_local for held in run.held):
                run.refresh(remote=True, background=True)
                run.publish()
    except BusyError:
        return
    report(run, run.held)


def start(
    cwd: str,
    *,
    cli: str = "",
    rebuild: bool = False,
    register: bool = True,
    ask_again: bool = False,
) -> "Sync":
    from gemdocs_hooks.build.sync import Sync
    from gemdocs_hooks.build.workspace import Workspace
    from gemdocs_hooks.setup import launcher

    if register:
        launcher.register()
    return Sync(Workspace(cwd, cli, ask_again=ask_again), rebuild=rebuild)


def report(run: "Sync", held: "list[Held]") -> SyncReport:
    """Raises SyncError if one of these sources failed."""
    done = SyncReport([changes_of(one) for one in held], run.notes)
    errors = [f"{source.name}: {source.error}" for source in done.sources if source.error]
    if errors := run.workspace.errors + errors:
        raise SyncError(errors, done)
    return done


def changes_of(held: "Held") -> SourceChanges:
    name, changes = held.planned.name, held.changes
    added, changed, removed = (
        [f"{name}/{path}" for path in group]
        for group in (changes.added, changes.changed, changes.removed)
    )
    notes = [*(f"Skipped {skipped}" for skipped in changes.skipped), *changes.notes]
    version = held.planned.installed_version or held.shelf.version
    return SourceChanges(
        name, version, len(held.shelf.pages), added, changed, removed, notes, changes.error
    )
