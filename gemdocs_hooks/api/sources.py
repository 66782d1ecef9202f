"""Adding, approving, removing and listing sources."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api import syncing, trusting
from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.api.locking import state_folder, writing
from gemdocs_hooks.api.messages import one_or_more, unknown, warn
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import Progress, SourceChanges, SyncReport

if TYPE_CHECKING:
    from gemdocs_hooks.build.ecosystems.guides import GuideOffer
    from gemdocs_hooks.build.fetching import Refresher
    from gemdocs_hooks.build.plan import Planned
    from gemdocs_hooks.core.records import SourceRecord


@dataclass(frozen=True)
class SourceInfo:
    """A source that counts in this folder, or a dependency that has no docs, with the `error`.

    `project` is empty for one of the user's. An `installed` package was found, not added.
    """

    name: str
    version: str
    location: str
    project: str
    pages: int
    muted: bool
    error: str
    installed: bool = False
    symbols: int = 0


def list_sources() -> list[SourceInfo]:
    """The sources that count in this folder. A project file that does not count is logged."""
    with open_index() as index:
        found = [_info(record, index.is_muted(record["name"])) for record in index.records()]
        for name, cause in index.missing.items():
            found.append(SourceInfo(name, "", "", os.getcwd(), 0, False, cause, installed=True))
    if cause := trusting.why_dependencies_are_unread():
        warn(f"{cause} {trusting.REMEDY}")
    if paths.project_root(os.getcwd()):
        from gemdocs_hooks.build.workspace import Workspace

        workspace = Workspace(os.getcwd())
        for remark in (*workspace.errors, *workspace.notes):
            warn(remark)
    return found


def _info(record: "SourceRecord", muted: bool) -> SourceInfo:
    return SourceInfo(
        name=record["name"],
        version=record["version"],
        location=record["location"],
        project=record["project"],
        pages=record["pages"],
        muted=muted,
        error=record["error"],
        installed=record["standing"] == "installed",
        symbols=record["symbol_count"],
    )


def add_source(
    name: str,
    location: str | os.PathLike[str],
    *,
    project: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ttl_hours: float | None = None,
    phrasings: str | os.PathLike[str] | None = None,
    approve: bool = True,
    progress: Progress | None = None,
) -> SourceChanges:
    """Fetch and index a source now, and record it in the user's settings or the project's file.

    A source that gives no page is not recorded. Adding one to a project approves what you named.
    For a location that someone else chose, give `approve=False`: it must then need no approval.
    """
    from gemdocs_hooks.build.config import new_source
    from gemdocs_hooks.build.plan import plan_source
    from gemdocs_hooks.core.trust import is_trusted

    cwd = os.path.realpath(os.getcwd())
    root = (paths.project_root(cwd) or cwd) if project else ""
    options = {
        "include": one_or_more(include),
        "exclude": one_or_more(exclude),
        "ttl_hours": ttl_hours,
    }
    with state_folder():
        name, source = new_source.from_typed(name, os.fspath(location), phrasings, root, options)
        # Phrasings that the project's file had before are not what the user is asking for now.
        typed = source if phrasings else source.model_copy(update={"phrasings": None})
        planned = plan_source(name, typed, root)
        is_usable = not project or (is_trusted(cwd) and is_trusted(root))
        refresher = _first_fetch(planned, cwd, approve, progress) if is_usable else None
    with writing():
        new_source.save(name, source, root)
        if approve:
            _approve_typed(planned)
        if not refresher:
            note = f"Nothing is fetched or used until Gemini CLI trusts {root} (see /permissions)."
            return SourceChanges(name, notes=[note])
        return _index_added(planned, refresher)


def _first_fetch(
    planned: "Planned", cwd: str, is_approved: bool, progress: Progress | None
) -> "Refresher":
    from gemdocs_hooks.build.fetching import Refresher, delete_shelves
    from gemdocs_hooks.build.origins.base import shown
    from gemdocs_hooks.build.store.shelf import Shelf

    is_new = not planned.shelf.exists()
    workspace = syncing.open_workspace(cwd)
    if not is_approved and workspace.approvals.waiting(planned):
        raise GemdocsError(
            f"{shown(planned.source.location)} leads to a private address or out of the project.",
            f"If you mean that, give it to {paths.command(f'add --project {planned.name}')}.",
        )
    refresher = Refresher(workspace, progress=progress, is_approved=is_approved)
    refresher.fetch(planned)
    if not Shelf(planned.shelf).pages:
        delete_shelves([planned.shelf] if is_new else [])
        error = refresher.changes[planned.shelf_name].error
        raise GemdocsError(error, f"{planned.name} was not added.")
    return refresher


def _approve_typed(planned: "Planned") -> None:
    from gemdocs_hooks.build.approvals import Approvals, outside_paths

    if not planned.project:
        return
    if places := [*outside_paths(planned), *planned.addresses]:
        Approvals().approve(planned, places)


def _index_added(planned: "Planned", refresher: "Refresher") -> SourceChanges:
    workspace, done = syncing.index_stored(refresher.workspace, refresher.changes, with_stack=False)
    for error in workspace.errors:
        warn(error)
    changes = SourceChanges(planned.name, notes=list(workspace.requests.values()))
    for indexed, found in zip(workspace.plans, done.sources, strict=True):
        if indexed.shelf_name == planned.shelf_name:
            changes = found
    if changes.error:
        raise syncing.SyncError([f"{planned.name}: {changes.error}"], SyncReport([changes], []))
    return changes


def approve(name: str, *, progress: Progress | None = None) -> SourceChanges:
    """Let one of this project's sources read the places outside the project that it names now."""
    name = name.lower()
    with writing():
        workspace = syncing.open_workspace(os.getcwd())
        planned = next((planned for planned in workspace.idle if planned.name == name), None)
        if not planned:
            remedy = " ".join(workspace.errors + workspace.notes) or "No source here does."
            raise GemdocsError(f"{name[:80]!r} does not wait for approval.", remedy)
        workspace.approvals.approve(planned, workspace.approvals.waiting(planned))
    return syncing.sync(names=[name], progress=progress).sources[-1]


def remove_source(name: str, *, project: bool = False) -> None:
    """Forget a source and delete its stored pages. The user's own goes before a project's."""
    from gemdocs_hooks.build.approvals import Approvals
    from gemdocs_hooks.build.config import settings_file
    from gemdocs_hooks.build.fetching import delete_shelves
    from gemdocs_hooks.build.plan import shelves_in
    from gemdocs_hooks.core.manifest import CLI_SOURCE

    name = name.lower()
    with writing():
        owner = _owner_of(name, project)
        with settings_file.editing(owner) as content:
            del content["sources"][settings_file.written_name(content["sources"], name)]
        Approvals().withdraw(owner, name)
        syncing.apply_settings()
        if owner or name != CLI_SOURCE:  # the built-in docs have that name too, and clear their own
            delete_shelves(shelves_in(owner, name))


def _owner_of(name: str, only_project: bool) -> str:
    """The project whose file names the source, or "" for the user's settings."""
    from gemdocs_hooks.build.config import settings_file

    owners = [] if only_project else [""]
    if root := paths.project_root(os.getcwd()):
        owners.append(root)
    known: list[str] = []
    for owner in owners:
        known += settings_file.sources_of(owner)
        if name in known:
            return owner
    raise _not_removable(name, known)


def _not_removable(name: str, added: list[str]) -> GemdocsError:
    from gemdocs_hooks.core.manifest import CLI_SOURCE

    remedy = f"To silence it, run {paths.command(f'mute {name}')}."
    if name == CLI_SOURCE:
        return GemdocsError(f"{name} is built in.", remedy)
    if os.path.exists(paths.derived()) and name in [s.name for s in list_sources() if s.installed]:
        return GemdocsError(f"{name} is read from the project's installed dependencies.", remedy)
    return unknown("source", name, added, "sources")


def detect_sources() -> "list[GuideOffer]":
    """The installed dependencies of the project in this folder that have a guide to add."""
    from pathlib import Path

    from gemdocs_hooks.build.ecosystems.guides import dependencies_with_guides

    return dependencies_with_guides(Path(paths.project_root(os.getcwd()) or os.getcwd()))
