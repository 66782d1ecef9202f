"""Bringing stored pages and the index up to date."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gemdocs_hooks.api.locking import BusyError, state_folder, writing
from gemdocs_hooks.api.messages import one_or_more, unknown, warn
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import Progress, SourceChanges, SyncReport

if TYPE_CHECKING:
    from gemdocs_hooks.build.fetching import Refresher
    from gemdocs_hooks.build.workspace import Workspace


class SyncError(GemdocsError):
    """A source failed and kept its pages. The others were synced, as `report` shows."""

    def __init__(self, errors: list[str], report: SyncReport) -> None:
        super().__init__(" ".join(errors), "Every stored page is kept.")
        self.report = report


def sync(
    force: bool = False, *, names: Sequence[str] = (), progress: Progress | None = None
) -> SyncReport:
    """Refresh and index the stale pages, or with `force` all, of these sources or of all."""
    from gemdocs_hooks.build.fetching import Refresher

    names = [name.lower() for name in one_or_more(names)]
    with state_folder():
        workspace = open_workspace(os.getcwd(), ask_again=True)
        _refuse_unknown(names, workspace)
        chosen = names or [planned.name for planned in workspace.plans]
        refresher = Refresher(workspace, force=force, progress=progress)
        _fetch_remote(refresher, chosen)
        forced = chosen if force else []
        workspace, done = index_stored(
            workspace, refresher.changes, forced=forced, progress=progress
        )
    sources = [source for source in done.sources if not names or source.name in names]
    return raising_errors(workspace, replace(done, sources=sources))


def reindex() -> SyncReport:
    """Build the whole index again from the stored pages, with no network."""
    with writing():
        return raising_errors(*index_stored(open_workspace(os.getcwd()), {}, rebuild=True))


def clear_cache() -> None:
    """Remove the index, logs and counts. Settings and stored pages stay."""
    import shutil

    with writing():
        if os.path.exists(paths.derived()):
            shutil.rmtree(paths.derived())


def apply_settings(wait: bool = True) -> None:
    """Publish a change of settings, with no network."""
    from gemdocs_hooks.build.workspace import Workspace

    with writing(wait):
        workspace, _ = index_stored(Workspace(os.getcwd()), {})
    for error in workspace.errors:
        warn(error)


def refresh_in_background(cwd: str, cli: str, *, fetch: bool = True) -> None:
    """What a hook asks for. The quickest work is published first, and no server delays it."""
    from gemdocs_hooks.build.fetching import Refresher

    try:
        with writing(wait=False):
            workspace = open_workspace(cwd, cli, ask_again=True)
            if workspace.stack_root and _has_no_index():
                index_stored(workspace, {}, with_stack=False)
            workspace, done = index_stored(workspace, {})
    except BusyError:
        return
    refresher = Refresher(workspace, background=True)
    if fetch:
        with state_folder():
            _fetch_remote(refresher, [planned.name for planned in workspace.plans])
    if refresher.changes:
        workspace, done = index_stored(workspace, refresher.changes)
    raising_errors(workspace, done)


def open_workspace(cwd: str, cli: str = "", *, ask_again: bool = False) -> "Workspace":
    """For a command that syncs, which makes this copy of gemdocs the one that hooks use."""
    from gemdocs_hooks.build.fetching import take_over_shelves
    from gemdocs_hooks.build.workspace import Workspace
    from gemdocs_hooks.setup import launcher

    launcher.register()
    workspace = Workspace(cwd, cli, ask_again=ask_again)
    take_over_shelves(workspace)
    return workspace


def index_stored(
    workspace: "Workspace",
    fetched: dict[str, SourceChanges],
    *,
    rebuild: bool = False,
    forced: Sequence[str] = (),
    with_stack: bool = True,
    progress: Progress | None = None,
) -> "tuple[Workspace, SyncReport]":
    """Index what is stored. The workspace is read again if a download may have outlasted it."""
    from gemdocs_hooks.build.sync import Sync

    with writing():
        if fetched or workspace.is_outdated():
            workspace = workspace.read_again()
        run = Sync(workspace, fetched, rebuild=rebuild, forced=forced)
        return workspace, run.publish(with_stack=with_stack, progress=progress)


def raising_errors(workspace: "Workspace", done: SyncReport) -> SyncReport:
    """Raises SyncError if one of these sources failed."""
    failures = [f"{source.name}: {source.error}" for source in done.sources if source.error]
    if errors := workspace.errors + failures:
        raise SyncError(errors, done)
    return done


def _has_no_index() -> bool:
    from gemdocs_hooks.core import freshness, manifest

    try:
        return bool(freshness.why_unusable(manifest.load()))
    except GemdocsError:
        return True


def _refuse_unknown(names: list[str], workspace: "Workspace") -> None:
    known = [planned.name for planned in workspace.plans + workspace.idle]
    strange = [name for name in names if name not in known]
    if strange:
        for remark in (*workspace.errors, *workspace.notes):  # which may be the reason
            warn(remark)
        raise unknown("source", strange[0], known, "sources")


def _fetch_remote(refresher: "Refresher", names: list[str]) -> None:
    for planned in refresher.workspace.plans:
        if planned.name in names and not planned.is_local:
            refresher.fetch(planned)
