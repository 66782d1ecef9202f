"""Adding, removing and listing sources."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api import syncing
from gemdocs_hooks.api.access import open_index, unknown, writing
from gemdocs_hooks.api.syncing import Progress, SourceChanges
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.build.detect import Dependency
    from gemdocs_hooks.build.settings import Source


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
    """The sources that count in this folder."""
    with open_index() as index:
        muted = index.settings["muted"]
        return [
            SourceInfo(
                e["name"],
                e["version"],
                e["location"],
                e["project"],
                e["pages"],
                e["name"] in muted,
                e["error"],
            )
            for e in index.entries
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
    from gemdocs_hooks.build import new_source
    from gemdocs_hooks.build.plan import plan_source
    from gemdocs_hooks.core.trust import is_trusted

    cwd = os.path.realpath(os.getcwd())
    root = (paths.project_root(cwd) or cwd) if project else ""
    options = {"include": list(include), "exclude": list(exclude), "ttl_hours": ttl_hours}
    with writing():
        name, source = new_source.describe(name, os.fspath(location), phrasings, root, options)
        if project and not (is_trusted(cwd) and is_trusted(root)):
            new_source.record(name, source, root)
            note = f"Nothing is fetched or used until Gemini CLI trusts {root} (see /permissions)."
            return SourceChanges(name, "", 0, [], [], [], [note], "")
        fetched = syncing.start(cwd).fetch(plan_source(name, source, root), False, False, progress)
        if not fetched.shelf.pages:
            _delete(fetched.shelf.folder)
            raise GemdocsError(fetched.changes.error, f"{name} was not added.")
        new_source.record(name, source, root)
        run = syncing.start(cwd)
        run.refresh_unstored()
        run.adopt(fetched)
        run.publish()
    return syncing.report(run, [fetched]).sources[0]


def remove_source(name: str, *, project: bool = False) -> None:
    """Forget a source and delete its stored pages. The user's own goes before a project's."""
    from gemdocs_hooks.build import settings_file
    from gemdocs_hooks.build.plan import plan_source
    from gemdocs_hooks.core.manifest import CLI_SOURCE

    name, root = name.lower(), paths.project_root(os.getcwd())
    with writing():
        owned: dict[str, dict[str, Source]] = (
            {} if project else {"": settings_file.user_settings().sources}
        )
        if root and name not in owned.get("", {}):
            owned[root] = settings_file.project_sources(root)
        owner = next((owner for owner, sources in owned.items() if name in sources), None)
        if owner is None and name == CLI_SOURCE:
            raise GemdocsError(
                f"{name} is built in.", f"To silence it, run {paths.command(f'mute {name}')}."
            )
        if owner is None:
            raise unknown(
                "source", name, [n for sources in owned.values() for n in sources], "sources"
            )
        with settings_file.editing(owner) as content:
            settings_file.forget(content["sources"], name)
        syncing.apply_settings()
        _delete(plan_source(name, owned[owner][name], owner).shelf)


def detect_sources() -> "list[Dependency]":
    """The installed dependencies of the project in this folder that ship docs."""
    from pathlib import Path

    from gemdocs_hooks.build.detect import dependencies_with_docs

    return dependencies_with_docs(Path(paths.project_root(os.getcwd()) or os.getcwd()))


def _delete(shelf: os.PathLike[str]) -> None:
    import shutil

    shutil.rmtree(shelf, ignore_errors=True)
