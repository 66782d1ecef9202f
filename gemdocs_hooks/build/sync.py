"""One pass from the settings to a published index. Whoever calls it holds the lock."""

import math
import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from gemdocs_hooks.build import installs
from gemdocs_hooks.build.drift import mend
from gemdocs_hooks.build.generation import Generation
from gemdocs_hooks.build.indexer import AlteredPagesError, Indexer, name_terms
from gemdocs_hooks.build.jobs import jobs_for
from gemdocs_hooks.build.plan import Planned
from gemdocs_hooks.build.refresh import Changes, refresh
from gemdocs_hooks.build.shelf import Shelf
from gemdocs_hooks.build.sources.base import label
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.freshness import folder_stamp

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import Entry

Progress = Callable[[str, int, int], None]


@dataclass
class Held:
    """A source during a sync."""

    planned: Planned
    shelf: Shelf
    changes: Changes = field(default_factory=Changes)
    folder_stamp: str = ""
    entry: "Entry | None" = None

    def note(self, *notes: str) -> None:
        self.changes = replace(self.changes, notes=(*self.changes.notes, *notes))


class Sync:
    def __init__(self, workspace: Workspace, *, rebuild: bool = False) -> None:
        self.workspace, self.settings = workspace, workspace.settings
        self._generation = Generation(workspace.cli, rebuild)
        self._indexer = Indexer(self._generation.folder, self._generation.lexicon, rebuild)
        self.notes = list(workspace.notes)
        self.held = [Held(planned, Shelf(planned.shelf)) for planned in workspace.plans]

    def refresh(
        self,
        names: Collection[str] | None = None,
        *,
        remote: bool,
        force: bool = False,
        background: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Bring the stored pages of the local sources, or of the remote ones, up to date."""
        for at, held in enumerate(self.held):
            if held.planned.is_local == remote or (names and held.planned.name not in names):
                continue
            planned: Planned | None = held.planned
            while planned:
                fresh = self.held[at] = self.fetch(planned, force, background, progress)
                if planned is not held.planned:
                    fresh.note(held.changes.error)
                held, planned = fresh, None if fresh.shelf.pages else planned.fallback

    def refresh_unstored(self) -> None:
        """Read the local sources that have no stored pages yet."""
        for at, held in enumerate(self.held):
            if held.planned.is_local and not held.shelf.pages:
                self.held[at] = self.fetch(held.planned, False, False, None)

    def mend(self, clean_404s: bool) -> None:
        for held in self.held:
            if (planned := held.planned).is_local or not self.settings.offline:
                held.changes = mend(
                    held.shelf, planned.source, clean_404s=clean_404s, cwd=planned.npm_folder
                )

    def adopt(self, fetched: Held) -> None:
        """Index a source that was fetched already, and report what that changed."""
        name = fetched.planned.shelf_name
        self.held = [fetched if held.planned.shelf_name == name else held for held in self.held]

    def fetch(
        self, planned: Planned, force: bool, background: bool, progress: Progress | None
    ) -> Held:
        held, source = Held(planned, Shelf(planned.shelf)), planned.source
        if planned.is_local and not planned.installed_version:
            held.folder_stamp = folder_stamp(source.location)
        before = self._entry_before(planned)
        # A package manager may give an upgraded file the size and time of the old one.
        is_upgraded = planned.installed_version not in ("", before["version"] if before else "")
        held.changes = refresh(
            held.shelf,
            source,
            ttl_hours=self.settings.ttl_hours if source.ttl_hours is None else source.ttl_hours,
            force=force or is_upgraded,
            background=background,
            offline=self.settings.offline,
            cwd=planned.npm_folder,
            progress=partial(progress, planned.name) if progress and not planned.is_local else None,
        )
        return held

    def publish(self) -> None:
        generation, cli = self._generation, self.workspace.cli
        with ThreadPoolExecutor(1) as pool:  # Node reads the schema while we index
            schema = None
            if cli and not cli["schema"] and os.path.isdir(cli["path"]):
                key = (cli["path"], cli["identity"], generation.folder, generation.gemdocs)
                schema = pool.submit(installs.cached_schema, *key)
            for held in self.held:
                held.entry = held.entry or self._index(held)
            try:
                if cli and schema:
                    cli["schema"] = schema.result()
            except GemdocsError as error:
                self.notes.append(f"The guard is off. {error}")
        entries = [held.entry for held in self.held if held.entry]
        generation.publish(entries, self.workspace)
        installs.remember(cli)

    def _entry_before(self, planned: Planned) -> "Entry | None":
        return next((e for e in self._generation.entries if e["shelf"] == planned.shelf_name), None)

    def _index(self, held: Held) -> "Entry":
        planned, shelf, source = held.planned, held.shelf, held.planned.source
        before = self._entry_before(planned)
        segments = before["segments"] if before else []
        try:
            segments = self._segments(held, segments) if shelf.pages else []
        except GemdocsError as error:  # the last good segments stay searchable
            held.changes = replace(held.changes, error=str(error))
            segments = segments if all(map(self._generation.has, segments)) else []
        due = math.inf if planned.is_local else shelf.stale_at(source.ttl_hours or 0)
        is_watched = planned.is_local and not planned.installed_version
        return {
            "name": planned.name,
            "version": planned.installed_version or shelf.version,
            "location": label(source.location),
            "shelf": planned.shelf_name,
            "project": planned.project,
            "cli": planned.cli,
            "package": planned.package,
            "segments": segments,
            "pages": len(shelf.pages),
            "error": held.changes.error or shelf.error,
            "due": None if due == math.inf else due,
            "follows_ttl": source.ttl_hours is None and bool(shelf.pages) and not shelf.error,
            "watched": planned.watched,
            "folder": source.location if is_watched else "",
            "folder_stamp": held.folder_stamp or (before["folder_stamp"] if before else ""),
        }

    def _segments(self, held: Held, before: list[str]) -> list[str]:
        planned, shelf = held.planned, held.shelf
        names = (
            ["gemini"]
            if planned.name == manifests.CLI_SOURCE
            else name_terms(planned.name, planned.package)
        )
        pages, files = list(shelf.pages.values()), planned.phrasing_files
        try:
            jobs = jobs_for(planned.name, shelf, pages, files, self.settings.pages)
            return self._indexer.segments(shelf, jobs, names, before)
        except AlteredPagesError:
            intact = [page for page in pages if shelf.is_intact(page)]
        lost = sorted(shelf.pages.keys() - {page.path for page in intact})
        remedy = f"Run {paths.command('drift --clean')}."
        held.note(*(f"The stored copy of {path} is missing or altered. {remedy}" for path in lost))
        jobs = jobs_for(planned.name, shelf, intact, files, self.settings.pages)
        return self._indexer.segments(shelf, jobs, names, before)
