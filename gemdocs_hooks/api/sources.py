"""Adding, removing and listing sources."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api import syncing
from gemdocs_hooks.api.access import listed, open_index, unknown, warn, writing
from gemdocs_hooks.api.syncing import SourceChanges
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.progress import Progress

if TYPE_CHECKING:
    from gemdocs_hooks.build.ecosystems.npm.detection import Dependency


@dataclass(frozen=True)
class SourceInfo:
    """A source that counts in this folder. `project` is empty for one of the user's."""

    name: str
    version: str
    location: str
    project: str
    pages: int
    muted: bool
    error: str


def list_sources() -> list[SourceInfo]:
    """The sources that count in this folder. A project file that does not count is logged."""
    with open_index() as index:
        entries, muted = index.entries, index.settings["muted"]
    if paths.project_root(os.getcwd()):
        from gemdocs_hooks.build.workspace import Workspace

        workspace = Workspace(os.getcwd())
        for remark in (*workspace.errors, *workspace.notes):
            warn(remark)
    return [
        SourceInfo(
            name=entry["name"],
            version=entry["version"],
            location=entry["location"],
            project=entry["project"],
            pages=entry["pages"],
            muted=entry["name"] in muted,
            error=entry["error"],
        )
        for entry in entries
    ]


def add_source(
    name: str,
    location: str | os.PathLike[str],
    *,
    project: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    ttl_hours: float | None = None,
    phrasings: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> SourceChanges:
    """Fetch and index a source now, and record it in the user's settings or the project's file.

    A source that gives no page is not recorded.
    """
    from gemdocs_hooks.build.config import new_source
    from gemdocs_hooks.build.plan import plan_source
    from gemdocs_hooks.core.trust import is_trusted

    cwd = os.path.realpath(os.getcwd())
    root = (paths.project_root(cwd) or cwd) if project else ""
    options = {"include": listed(include), "exclude": listed(exclude), "ttl_hours": ttl_hours}
    with writing():
        name, source = new_source.describe(name, os.fspath(location), phrasings, root, options)
        if project and not (is_trusted(cwd) and is_trusted(root)):
            new_source.record(name, source, root)
            note = f"Nothing is fetched or used until Gemini CLI trusts {root} (see /permissions)."
            return SourceChanges(name, "", 0, [], [], [], [note], "")
        planned = plan_source(name, source, root)
        is_new = not planned.shelf.exists()
        fetched = syncing.start(cwd).fetch(planned, progress=progress)
        if not fetched.shelf.pages:
            _delete([planned.shelf] if is_new else [])
            raise GemdocsError(fetched.changes.error, f"{name} was not added.")
        new_source.record(name, source, root)
        run = syncing.start(cwd)
        run.adopt(fetched)
        run.publish()
    for error in run.workspace.errors:
        warn(error)
    changes = syncing.changes_of(fetched)
    if changes.error:
        raise syncing.SyncError([f"{name}: {changes.error}"], syncing.SyncReport([changes], []))
    return changes


def remove_source(name: str, *, project: bool = False) -> None:
    """Forget a source and delete its stored pages. The user's own goes before a project's."""
    from gemdocs_hooks.build.config import settings_file
    from gemdocs_hooks.build.plan import shelves_in
    from gemdocs_hooks.core.manifest import CLI_SOURCE

    name, root = name.lower(), paths.project_root(os.getcwd())
    owners = ([] if project else [""]) + ([root] if root else [])
    with writing():
        owner = next((owner for owner in owners if name in settings_file.sources_of(owner)), None)
        if owner is None and name == CLI_SOURCE:
            remedy = f"To silence it, run {paths.command(f'mute {name}')}."
            raise GemdocsError(f"{name} is built in.", remedy)
        if owner is None:
            known = [name for owner in owners for name in settings_file.sources_of(owner)]
            raise unknown("source", name, known, "sources")
        with settings_file.editing(owner) as content:
            del content["sources"][settings_file.written_name(content["sources"], name)]
        syncing.apply_settings()
        if owner or name != CLI_SOURCE:  # the built-in docs have that name too, and clear their own
            _delete(shelves_in(owner, name))


def detect_sources() -> "list[Dependency]":
    """The installed dependencies of the project in this folder that ship docs."""
    from pathlib import Path

    from gemdocs_hooks.build.ecosystems.npm.detection import dependencies_with_docs

    return dependencies_with_docs(Path(paths.project_root(os.getcwd()) or os.getcwd()))


def _delete(shelves: Sequence[os.PathLike[str]]) -> None:
    import shutil

    for shelf in shelves:
        shutil.rmtree(shelf, ignore_errors=True)
