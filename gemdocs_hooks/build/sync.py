"""One pass from the settings to a published index. Whoever calls it holds the lock."""

import math
import os
import shutil
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from gemdocs_hooks.build.host import installs
from gemdocs_hooks.build.indexing.generation import Generation
from gemdocs_hooks.build.indexing.indexer import AlteredPagesError, Indexer, name_terms
from gemdocs_hooks.build.indexing.jobs import jobs_for
from gemdocs_hooks.build.origins.base import shown
from gemdocs_hooks.build.plan import Planned
from gemdocs_hooks.build.store.drift import mend
from gemdocs_hooks.build.store.refresh import Changes, is_stored_as, refresh
from gemdocs_hooks.build.store.shelf import CATALOGUE, Page, Shelf
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.freshness import folder_stamp
from gemdocs_hooks.core.progress import Progress

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import Entry


@dataclass
class Held:
    """A source during a sync."""

    planned: Planned
    shelf: Shelf
    changes: Changes = field(default_factory=Changes)
    is_read: bool = False
    folder_stamp: str = ""
    entry: "Entry | None" = None

    def fail(self, error: str) -> None:
        self.changes = replace(self.changes, error=self.changes.error or error)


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
            fetch = partial(self.fetch, force=force, background=background, progress=progress)
            first = self.held[at] = fetch(held.planned)
            if held.planned.fallback and not first.shelf.pages:
                second = self.held[at] = fetch(held.planned.fallback)
                notes = (*second.changes.notes, *filter(None, [first.changes.error]))
                second.changes = replace(second.changes, notes=notes)

    def mend(self, clean_404s: bool) -> None:
        for held in self.held:
            if (planned := held.planned).is_local or not self.settings.offline:
                held.changes = mend(held.shelf, planned, clean_404s=clean_404s)

    def adopt(self, fetched: Held) -> None:
        """Index a source that was fetched already, and report what that changed."""
        name = fetched.planned.shelf_name
        self.held = [fetched if held.planned.shelf_name == name else held for held in self.held]

    def fetch(
        self,
        planned: Planned,
        *,
        force: bool = False,
        background: bool = False,
        progress: Progress | None = None,
    ) -> Held:
        held, source = Held(planned, Shelf(planned.shelf), is_read=True), planned.source
        if planned.is_watched:
            held.folder_stamp = folder_stamp(source.location)
        held.changes = refresh(
            held.shelf,
            planned,
            ttl_hours=self.settings.ttl_hours if source.ttl_hours is None else source.ttl_hours,
            # A package manager may give an upgraded file the size and time of the old one.
            force=force or self._is_upgraded(planned),
            background=background,
            offline=self.settings.offline,
            progress=partial(progress, planned.name) if progress and not planned.is_local else None,
        )
        return held

    def publish(self) -> None:
        generation, cli = self._generation, self.workspace.cli
        for at, held in enumerate(self.held):
            # Whatever the command, an install's version never goes on another version's pages.
            planned = held.planned
            is_behind = not is_stored_as(held.shelf, planned.source) or self._is_upgraded(planned)
            if planned.is_local and is_behind and not held.is_read:
                self.held[at] = self.fetch(planned)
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
        if any(entry["cli"] and entry["segments"] for entry in entries):
            indexed = [entry["shelf"] for entry in generation.entries]
            for shelf in self.workspace.outdated_cli_shelves(indexed):
                shutil.rmtree(shelf, ignore_errors=True)

    def _entry_before(self, planned: Planned) -> "Entry | None":
        return next((e for e in self._generation.entries if e["shelf"] == planned.shelf_name), None)

    def _is_upgraded(self, planned: Planned) -> bool:
        before = self._entry_before(planned)
        return planned.installed_version not in ("", before["version"] if before else "")

    def _index(self, held: Held) -> "Entry":
        planned, source, before = (
            held.planned,
            held.planned.source,
            self._entry_before(held.planned),
        )
        segments = before["segments"] if before else []
        try:
            segments = self._segments(held, segments) if held.shelf.pages else segments
        except GemdocsError as error:  # the last good segments stay searchable
            held.fail(str(error))
        shelf, catalogue = held.shelf, str(planned.shelf / CATALOGUE)
        is_as_asked = is_stored_as(shelf, source)
        due = shelf.stale_at(source.ttl_hours or 0) if is_as_asked or shelf.error else 0
        return {
            "name": planned.name,
            "version": planned.installed_version or shelf.version,
            "location": shown(source.location),
            "shelf": planned.shelf_name,
            "project": planned.project,
            "cli": planned.cli,
            "package": planned.package or planned.name,
            "segments": segments if all(map(self._generation.has, segments)) else [],
            "pages": len(shelf.pages),
            "error": held.changes.error or shelf.error,
            "due": None if due == math.inf or planned.is_local else due,
            "follows_ttl": source.ttl_hours is None and is_as_asked and not shelf.error,
            # The catalogue shows the next start what a killed sync stored but did not index.
            "watched": planned.watched | {catalogue: stamp(catalogue)},
            "folder": source.location if planned.is_watched else "",
            "folder_stamp": held.folder_stamp or (before["folder_stamp"] if before else ""),
        }

    def _segments(self, held: Held, before: list[str]) -> list[str]:
        planned = held.planned
        is_cli = planned.name == manifests.CLI_SOURCE
        names = ["gemini"] if is_cli else name_terms(planned.name, planned.package)

        def index(pages: list[Page]) -> list[str]:
            labels = self.settings.pages
            jobs = jobs_for(planned.name, held.shelf, pages, planned.phrasing_files, labels)
            return self._indexer.segments(held.shelf, jobs, names, before)

        try:
            return index(list(held.shelf.pages.values()))
        except AlteredPagesError:
            if planned.is_local:  # its files are at hand
                held.shelf = self.fetch(planned, force=True).shelf
        pages = held.shelf.pages
        intact = [page for page in pages.values() if held.shelf.is_intact(page)]
        if lost := sorted(pages.keys() - {page.path for page in intact}):
            more = f" and {len(lost) - 1} more" if lost[1:] else ""
            remedy = f"Run {paths.command('drift --clean')}."
            held.fail(f"The stored copy of {lost[0]}{more} is missing or altered. {remedy}")
        return index(intact)
