"""One pass over the sources, from stored pages to a published index. The caller holds the lock.

It uses no network: `fetching.py` has stored the remote sources' pages before.
"""

import os
import shutil
import time
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from filelock import Timeout

from gemdocs_hooks.build.fetching import (
    Refresher,
    delete_shelves,
    shelf_lock,
    sweep_after_kills,
    take_over_shelves,
)
from gemdocs_hooks.build.host import installs
from gemdocs_hooks.build.indexing.generation import Generation
from gemdocs_hooks.build.indexing.indexer import AlteredPagesError
from gemdocs_hooks.build.indexing.jobs import jobs_for
from gemdocs_hooks.build.indexing.phrasings import read_phrasings
from gemdocs_hooks.build.indexing.profiles import profile_of
from gemdocs_hooks.build.indexing.scope_tables import write_directory, write_roster
from gemdocs_hooks.build.plan import Planned
from gemdocs_hooks.build.source_records import added_record
from gemdocs_hooks.build.store.shelf import Page, Shelf
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core import keys, paths, scopes
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.freshness import earlier_indexes, folder_stamp
from gemdocs_hooks.core.records import Scope, SourceRecord
from gemdocs_hooks.core.reports import Progress, SourceChanges, SyncReport

WEEK = 7 * 24 * 3600


class Sync:
    """`fetched` is what the fetching changed, by shelf. The `forced` folders are read whole."""

    def __init__(
        self,
        workspace: Workspace,
        fetched: dict[str, SourceChanges],
        *,
        rebuild: bool = False,
        forced: Collection[str] = (),
    ) -> None:
        self._workspace = workspace
        self._fetched = fetched
        self._forced = forced
        self._generation = Generation(workspace.cli, rebuild)
        self._indexer = self._generation.indexer
        before = list(self._generation.cli_docs)
        for key in scopes.scope_keys(workspace.project, ""):
            before += self._generation.records_before(key)
        self._before = {record["shelf"]: record for record in before}
        self._report = SyncReport([], workspace.notes)

    def publish(self, *, with_stack: bool = True, progress: Progress | None = None) -> SyncReport:
        """Without the stack, the project's dependencies stay as they were last indexed."""
        workspace = self._workspace
        take_over_shelves(workspace)
        with ThreadPoolExecutor(1) as pool:  # Node reads the schema while we index
            schema = pool.submit(self._read_schema)
            records = [self._index(self._in_use(planned)) for planned in workspace.plans]
            built = self._added_scopes([record for record in records if not record["cli"]])
            if with_stack and workspace.stack_root:
                built[scopes.STACK + workspace.stack_root] = self._stack(progress)
            self._note_schema(schema)
        cli_docs = [record for record in records if record["cli"]]
        settings = workspace.saved_settings
        self._generation.publish(cli_docs, built, settings, workspace.settings_stamp)
        self._tidy_up(cli_docs)
        return self._report

    def _read_schema(self) -> None:
        cli, generation = self._workspace.cli, self._generation
        if cli and not cli["schema"] and os.path.isdir(cli["path"]):
            key = (cli["path"], cli["identity"], generation.folder, generation.gemdocs)
            cli["schema"] = installs.cached_schema(*key)

    def _note_schema(self, reading: "Future[None]") -> None:
        try:
            reading.result()
        except GemdocsError as error:
            self._report.notes.append(f"The guard checks only syntax. {error}")

    def _added_scopes(self, records: list[SourceRecord]) -> dict[str, Scope]:
        workspace = self._workspace
        built = {scopes.USER: self._scope([r for r in records if not r["project"]])}
        if workspace.project:
            scope = self._scope([record for record in records if record["project"]])
            scope["watched"] = workspace.project_stamps
            scope["notices"] = workspace.requests
            built[scopes.PROJECT + workspace.project] = scope
        return built

    def _scope(self, records: list[SourceRecord]) -> Scope:
        roster = write_roster(self._indexer.folder, records)
        directory = write_directory(self._indexer, records)
        return {
            "roster": roster,
            "directory": directory,
            "watched": {},
            "missing": {},
            "notices": {},
        }

    def _stack(self, progress: Progress | None) -> Scope:
        from gemdocs_hooks.build.stack import index_stack

        scope, notes = index_stack(self._workspace.stack_root, self._indexer, progress)
        self._report.notes.extend(notes)
        return scope

    def _tidy_up(self, cli_docs: list[SourceRecord]) -> None:
        installs.remember(self._workspace.cli)
        sweep_after_kills(self._workspace)
        _remove_older_indexes()
        if any(record["segments"] for record in cli_docs):
            indexed = [record["shelf"] for record in self._generation.cli_docs]
            delete_shelves(self._workspace.outdated_cli_shelves(indexed))

    def _in_use(self, planned: Planned) -> Planned:
        fallback = planned.fallback
        return fallback if fallback and fallback.shelf_name in self._fetched else planned

    def _index(self, planned: Planned) -> SourceRecord:
        """The last good segments stay searchable whatever fails."""
        before = self._before.get(planned.shelf_name)
        files_stamp = folder_stamp(planned.source.location) if planned.is_watched else ""
        shelf, changes = self._stored(planned, before)
        segments = before["segments"] if before else []
        try:
            if shelf.pages:
                segments, lost = self._segments(planned, shelf, segments)
                changes = replace(changes, error=changes.error or lost)
        except GemdocsError as error:
            changes = replace(changes, error=changes.error or str(error))
        if not all(map(self._generation.has, segments)):
            segments = []
        record = added_record(planned, shelf, segments, self._installs(segments), files_stamp)
        record["error"] = changes.error or record["error"]
        self._report.sources.append(
            replace(changes, version=record["version"], pages=record["pages"])
        )
        return record

    def _stored(self, planned: Planned, before: SourceRecord | None) -> tuple[Shelf, SourceChanges]:
        """A local source is compared with its files now."""
        fetched = self._fetched.get(planned.shelf_name)
        if planned.is_local:
            # A package manager may give an upgraded file the size and time of the old one.
            is_upgraded = planned.installed_version not in ("", before["version"] if before else "")
            force = not fetched and (is_upgraded or planned.name in self._forced)
            # A download from before the install may hold the lock, and indexes when it ends.
            with suppress(Timeout), shelf_lock(planned.shelf, wait=not planned.follows):
                shelf = Shelf(planned.shelf)
                changes = Refresher(self._workspace).refresh(shelf, planned, force)
                return shelf, fetched or changes
        return Shelf(planned.shelf), fetched or SourceChanges(planned.name)

    def _segments(self, planned: Planned, shelf: Shelf, before: list[str]) -> tuple[list[str], str]:
        """Also gives what is wrong with the stored pages, if anything."""
        profile = profile_of(planned.name)
        phrasings = read_phrasings(profile.phrasing_files(planned.source.phrasings))

        def index(pages: list[Page]) -> list[str]:
            labels = self._workspace.settings.pages
            jobs = jobs_for(planned.name, shelf, pages, profile, phrasings, labels)
            return self._indexer.segments(shelf, jobs, before)

        try:
            return index(list(shelf.pages.values())), ""
        except AlteredPagesError:
            if planned.is_local:  # its files are at hand
                with shelf_lock(planned.shelf):
                    Refresher(self._workspace).refresh(shelf, planned, force=True)
        intact = [page for page in shelf.pages.values() if shelf.is_intact(page)]
        return index(intact), _loss(sorted(shelf.pages.keys() - {page.path for page in intact}))

    def _installs(self, segments: list[str]) -> list[str]:
        return (
            b" ".join(self._indexer.read(file, keys.INSTALLS) for file in segments).decode().split()
        )


def _remove_older_indexes() -> None:
    """Once no earlier copy of gemdocs has written there for a week."""
    for folder in earlier_indexes():
        if time.time() - os.path.getmtime(folder) > WEEK:
            shutil.rmtree(folder, ignore_errors=True)


def _loss(lost: list[str]) -> str:
    if not lost:
        return ""
    more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
    remedy = f"Run {paths.command('drift --clean')}."
    return f"The stored copy of {lost[0]}{more} is missing or altered. {remedy}"
