"""Brings stored pages up to date. It holds only each shelf's own lock, so that a slow server
keeps no other command waiting.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from gemdocs_hooks.build.plan import Planned, shelves_in
from gemdocs_hooks.build.store.drift import mend
from gemdocs_hooks.build.store.refresh import refresh
from gemdocs_hooks.build.store.shelf import CATALOGUE, Shelf, name_of_shelf
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import DRAFT_SUFFIX, make_folder, remove
from gemdocs_hooks.core.reports import Progress, SourceChanges


@contextmanager
def shelf_lock(shelf: Path, wait: bool = True) -> Iterator[None]:
    """Raises Timeout if another process is writing there, and we would not wait."""
    make_folder(paths.state("locks"))
    with FileLock(paths.state("locks", f"{shelf.parent.name}-{shelf.name}"), mode=0o600).acquire(
        blocking=wait
    ):
        yield


@dataclass
class Refresher:
    workspace: Workspace
    force: bool = False
    background: bool = False
    progress: Progress | None = None
    is_approved: bool = False
    """The user has just typed the source's location."""
    changes: dict[str, SourceChanges] = field(default_factory=dict)
    """By shelf."""

    def fetch(self, planned: Planned) -> None:
        """With the source's fallback, if it has no pages of its own."""
        # Whoever holds the lock may be waiting for a server.
        wait = not self.background and not self.workspace.settings.offline
        with suppress(Timeout), shelf_lock(planned.shelf, wait=wait or planned.is_local):
            shelf = Shelf(planned.shelf)
            first = self.refresh(shelf, planned, self.force)
            self.changes[planned.shelf_name] = first
            if planned.fallback and not shelf.pages:
                self._fall_back(planned.fallback, first.error)

    def _fall_back(self, fallback: Planned, reason: str) -> None:
        self.fetch(fallback)
        second = self.changes.get(fallback.shelf_name, SourceChanges(fallback.name))
        notes = [*second.notes, reason] if reason else second.notes
        self.changes[fallback.shelf_name] = replace(second, notes=notes)

    def refresh(self, shelf: Shelf, planned: Planned, force: bool) -> SourceChanges:
        settings = self.workspace.settings
        own_ttl = planned.source.ttl_hours
        progress = None if planned.is_local else self.progress
        return refresh(
            shelf,
            planned,
            ttl_hours=settings.ttl_hours if own_ttl is None else own_ttl,
            force=force,
            background=self.background,
            offline=settings.offline,
            public_only=not self.is_approved and self.workspace.approvals.is_public_only(planned),
            progress=partial(progress, planned.name) if progress else None,
        )

    def mend(self, planned: Planned, clean_404s: bool) -> None:
        public_only = self.workspace.approvals.is_public_only(planned)
        with shelf_lock(planned.shelf):
            shelf = Shelf(planned.shelf)
            found = mend(shelf, planned, clean_404s=clean_404s, public_only=public_only)
        self.changes[planned.shelf_name] = found


def delete_shelves(shelves: list[Path]) -> None:
    for shelf in shelves:
        shutil.rmtree(shelf, ignore_errors=True)


def take_over_shelves(workspace: Workspace) -> None:
    """Give a source that follows a version the shelf that is named after that one version."""
    for planned in workspace.plans:
        if not planned.follows:
            continue
        for shelf in shelves_in(planned.project, planned.name):
            if shelf != planned.shelf and _holds_its_release(shelf, planned):
                with suppress(Timeout), shelf_lock(planned.shelf, wait=False):
                    _move_shelf(shelf, planned.shelf)
                break


def _holds_its_release(shelf: Path, planned: Planned) -> bool:
    resolved = name_of_shelf(planned.project, planned.name, planned.source.location)
    if shelf.name == Path(resolved).name:
        return True
    if not planned.is_local:
        return False
    # It was named after whichever of the package's folders was taken for the docs.
    files = [page.url for page in Shelf(shelf).pages.values() if os.path.isabs(page.url)]
    return bool(files) and paths.is_within(os.path.realpath(files[0]), planned.local_paths[0])


def _move_shelf(shelf: Path, target: Path) -> None:
    if shelf.exists():  # or another process has moved it
        delete_shelves([target])
        shelf.rename(target)


def sweep_after_kills(workspace: Workspace) -> None:
    """Remove the drafts, and the half-filled shelves, of commands that were killed."""
    for draft in Path(paths.state()).glob(f"*{DRAFT_SUFFIX}"):
        remove(draft)
    for shelf in workspace.orphan_shelves():
        with suppress(Timeout), shelf_lock(shelf, wait=False):  # or an `add` is filling it now
            for draft in shelf.glob(f"*{DRAFT_SUFFIX}"):
                remove(draft)
            if not (shelf / CATALOGUE).exists():
                delete_shelves([shelf])
