"""Brings a shelf in step with its source: survey it, then apply what was found."""

import math
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from posixpath import basename

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.base import (
    HostBusyError,
    Progress,
    Skipped,
    SourceKind,
    Survey,
    Visit,
    label,
    shown,
)
from gemdocs_hooks.build.origins.location import kind_of
from gemdocs_hooks.build.store.shelf import Page, Shelf, Status, digest_of
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.paths import command

# Imported when needed: a folder must not pay for the libraries that a site needs.
_MODULES = {"folder": "folder", "npm": "npm", "git": "git", "web": "site.surveying"}
_NAMES_IN_ANY_FOLDER = ("index", "readme", "overview", "introduction")


@dataclass(frozen=True)
class Changes:
    """What a refresh did, by page path. With an `error`, no page was removed."""

    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    error: str = ""


def refresh(
    shelf: Shelf,
    source: Source,
    *,
    ttl_hours: float,
    force: bool = False,
    background: bool = False,
    offline: bool = False,
    cwd: Path | None = None,
    progress: Progress | None = None,
) -> Changes:
    """Update the shelf if it is due. A source's failure is returned, not raised."""
    kind, status = kind_of(source.location), shelf.status
    same = is_stored_as(shelf, source)
    resting = time.time() < shelf.stale_at(ttl_hours)
    if kind != "folder" and not force and resting and (background if status.error else same):
        return Changes()
    if kind != "folder" and offline:
        note = f"{shown(source.location)} was not fetched, since gemdocs is set to be offline."
        return Changes(notes=(note,)) if shelf.pages else Changes(error=note)
    # A second try after a failure asks only for what the first one missed.
    fresh_since = time.time() - ttl_hours * 3600 if status.error and not force else math.inf
    found = survey(shelf, source, force=force, fresh_since=fresh_since, cwd=cwd, progress=progress)
    if kind == "folder" and same and resting and not status.error and found.pages == shelf.pages:
        with suppress(OSError):  # a read-only shelf that is up to date is no failure
            shelf.sweep()
        return Changes(skipped=tuple(found.skipped), notes=tuple(found.notes))
    return apply(shelf, source, found, wary=kind == "web" and same and not force)


def survey(
    shelf: Shelf,
    source: Source,
    *,
    force: bool,
    fresh_since: float = math.inf,
    cwd: Path | None = None,
    progress: Progress | None = None,
) -> Survey:
    """Find what the source holds now, and write nothing."""
    kind, status = kind_of(source.location), shelf.status
    location, filters = _identity(source)
    if status.location in (location, "") and (pause := shelf.pause()):
        return _failed(HostBusyError("The source's host", pause))
    stored = shelf.pages if location == status.location else {}
    if kind != "folder":
        known = {path: page for path, page in stored.items() if shelf.is_intact(page)}
    else:
        names = set() if force else shelf.file_names()
        known = {path: page for path, page in stored.items() if page.file_name in names}
    whole = bool(known) and len(known) == len(stored) and filters == status.filters
    visit = Visit(
        source,
        known,
        stored,
        status.validator if whole else "",
        status.learnt if stored else {},
        fresh_since,
        cwd,
        progress or (lambda done, total: None),
    )
    module: SourceKind = import_module(f"gemdocs_hooks.build.origins.{_MODULES[kind]}")
    try:
        found = module.survey(visit)
    except GemdocsError as error:
        return _failed(error)
    except OSError as error:
        return Survey(error=label(f"{shown(source.location)} cannot be read: {error}."))
    if not found.pages and not found.error:
        why = f"{found.skipped[0]}." if found.skipped else "Check its `include` and `exclude`."
        found.error = f"No page of {shown(source.location)} is left to store. {why}"
    return found


def apply(
    shelf: Shelf, source: Source, found: Survey, *, wary: bool = False, remove: bool = True
) -> Changes:
    """Store a survey. When `wary`, a source that has lost half its pages must say so twice."""
    before, doubted = shelf.pages, ""
    if wary and not found.error and len(found.pages) * 2 < len(before):
        doubted = digest_of("\n".join(sorted(found.pages)).encode())
        if doubted != shelf.status.doubted:
            found.error = (
                f"{shown(source.location)} has {len(found.pages)} pages where it had "
                f"{len(before)}, so none was removed. If that is right, run "
                f"{command('sync --force')} or wait for the next refresh."
            )
    try:
        if found.pages:
            complete = remove and not found.error
            pages = _with_aliases(before, found.pages if complete else before | found.pages)
            status = _status(shelf.status, source, found, complete)
            shelf.store(pages, found.texts, replace(status, doubted="" if complete else doubted))
        else:
            shelf.record_failure(found.error, found.retry_after)
    except OSError as error:
        found.error = (
            f"Pages cannot be stored in {shelf.folder}: {error.strerror}. "
            "Make room there, or make it writable."
        )
    with suppress(OSError):  # what is left now goes at the next refresh
        shelf.sweep()
    after = shelf.pages
    return Changes(
        *differences(before, after), tuple(found.skipped), tuple(found.notes), found.error
    )


def differences(
    before: Mapping[str, Page], after: Mapping[str, Page]
) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The paths added, changed and removed."""
    changed = (p for p in before.keys() & after.keys() if before[p].digest != after[p].digest)
    added, removed = after.keys() - before.keys(), before.keys() - after.keys()
    return tuple(sorted(added)), tuple(sorted(changed)), tuple(sorted(removed))


def is_stored_as(shelf: Shelf, source: Source) -> bool:
    """Whether the shelf was filled from this location with these filters."""
    return (shelf.status.location, shelf.status.filters) == _identity(source)


def _identity(source: Source) -> tuple[str, str]:
    filters = ascii((source.include, source.exclude))
    return digest_of(ascii(source.location).encode()), digest_of(filters.encode())


def _failed(error: GemdocsError) -> Survey:
    wait = error.seconds if isinstance(error, HostBusyError) else 0.0
    return Survey(error=str(error), retry_after=wait)


def _status(last: Status, source: Source, found: Survey, complete: bool) -> Status:
    error = found.error or found.warning
    return Status(
        *_identity(source),
        version=found.version,
        pinned=found.pinned,
        validator=found.validator if complete else "",
        learnt=found.learnt,
        tried=time.time(),
        error=error,
        failures=last.failures + 1 if error else 0,
        retry_after=found.retry_after,
    )


def _with_aliases(before: Mapping[str, Page], after: Mapping[str, Page]) -> dict[str, Page]:
    """Give each page the paths that it had before, however it moved."""
    former = {path: set(page.aliases) for path, page in after.items()}
    redirected = {alias: path for path, page in after.items() for alias in page.aliases}
    newcomers = {page.digest: path for path, page in after.items() if path not in before}
    refiled = _refiled(before.keys() - after.keys(), after.keys() - before.keys())
    for path, page in before.items():
        moved = redirected.get(path) or newcomers.get(page.digest) or refiled.get(path)
        if heir := path if path in after else moved:
            former[heir] |= {path, *page.aliases}
    pages = dict(after)
    for path, page in after.items():
        aliases = tuple(sorted(alias for alias in former[path] if alias not in after))
        if aliases != page.aliases:
            pages[path] = replace(page, aliases=aliases)
    return pages


def _refiled(gone: set[str], new: set[str]) -> dict[str, str]:
    """The new path of each page that changed folders, where its name alone leaves no doubt."""
    old_paths, new_paths = ({basename(path): path for path in paths} for paths in (gone, new))
    uses = Counter(map(basename, gone | new))
    return {
        old_paths[name]: new_paths[name]
        for name in old_paths.keys() & new_paths.keys()
        if uses[name] == 2 and name.lower() not in _NAMES_IN_ANY_FOLDER
    }
