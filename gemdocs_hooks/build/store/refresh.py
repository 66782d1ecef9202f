"""Brings a shelf in step with its source: survey it, then apply what was found."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.base import (
    HostBusyError,
    PageProgress,
    Planned,
    PrivateAddressError,
    Survey,
    Visit,
    label,
    shown,
)
from gemdocs_hooks.build.origins.kinds import origin_of
from gemdocs_hooks.build.store.moves import with_aliases
from gemdocs_hooks.build.store.shelf import Page, Shelf, Status, digest_of
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import SourceChanges


def refresh(
    shelf: Shelf,
    planned: Planned,
    *,
    ttl_hours: float,
    force: bool = False,
    background: bool = False,
    offline: bool = False,
    public_only: bool = False,
    progress: PageProgress | None = None,
) -> SourceChanges:
    """Update the shelf if it is due. A source's failure is returned, not raised."""
    is_due = force or _is_due(shelf, planned, ttl_hours, background, public_only)
    if not planned.is_local and not is_due:
        _sweep(shelf)
        return SourceChanges(planned.name)
    if not planned.is_local and offline:
        return _not_fetched(shelf, planned)
    found = survey_source(
        shelf,
        planned,
        force=force,
        fresh_since=_fresh_since(shelf, ttl_hours, force),
        public_only=public_only,
        progress=progress,
    )
    if not is_due and _is_unchanged(shelf, found):
        _sweep(shelf)
        return SourceChanges(planned.name, notes=_notes(found))
    return apply(shelf, planned, found)


def _is_due(
    shelf: Shelf, planned: Planned, ttl_hours: float, background: bool, public_only: bool
) -> bool:
    if shelf.is_private and not public_only:  # it has been approved since
        return True
    if time.time() >= shelf.stale_at(ttl_hours):
        return True
    if shelf.error:
        return not background  # only a background refresh backs off
    return not is_stored_as(shelf, planned.source)


def _fresh_since(shelf: Shelf, ttl_hours: float, force: bool) -> float:
    """A second try after a failure asks only for what the first one missed."""
    return time.time() - ttl_hours * 3600 if shelf.error and not force else math.inf


def _is_unchanged(shelf: Shelf, found: Survey) -> bool:
    return not shelf.error and found.pages == shelf.pages and found.learnt == shelf.learnt


def _not_fetched(shelf: Shelf, planned: Planned) -> SourceChanges:
    location = shown(planned.source.location)
    note = f"{location} was not fetched, since gemdocs is set to be offline."
    if shelf.pages:
        return SourceChanges(planned.name, notes=[note])
    return SourceChanges(planned.name, error=note)


def _notes(found: Survey) -> list[str]:
    return [*(f"Skipped {skipped}" for skipped in found.skipped), *found.notes]


def survey_source(
    shelf: Shelf,
    planned: Planned,
    *,
    force: bool,
    fresh_since: float = math.inf,
    public_only: bool = False,
    progress: PageProgress | None = None,
) -> Survey:
    """Find what the source holds now, and write nothing."""
    location, filters = _identity(planned.source)
    if shelf.status.location in (location, "") and shelf.pause():
        return _failed(HostBusyError("The source's host", shelf.pause()))
    shelf.expire_older_conversion()
    stored = shelf.pages if location == shelf.status.location else {}
    known = _in_order(shelf, stored, planned.is_local, force)
    visit = Visit(
        source=planned.source_to_read,
        known=known,
        stored=stored,
        validator=_validator(shelf, known, filters),
        learnt=shelf.learnt if stored else {},
        fresh_since=fresh_since,
        cwd=Path(planned.project) if planned.project else None,
        progress=progress or (lambda done, total: None),
        public_only=public_only,
        force=force,
        kept=shelf.pages.keys() if shelf.was_added_whole else (),
    )
    return _ask_origin(visit)


def _in_order(
    shelf: Shelf, stored: Mapping[str, Page], is_local: bool, force: bool
) -> dict[str, Page]:
    """The stored pages that need not be read again if their source has not changed."""
    if not is_local:
        return {path: page for path, page in stored.items() if shelf.is_intact(page)}
    if force:
        return {}
    # A local source is compared at every refresh, which must not cost a read of every page.
    names = shelf.file_names()
    return {path: page for path, page in stored.items() if page.file_name in names}


def _validator(shelf: Shelf, known: Mapping[str, Page], filters: str) -> str:
    """It stands for the source only while every page is in order, and the filters are the same."""
    is_whole = bool(known) and len(known) == len(shelf.pages)
    return shelf.status.validator if is_whole and filters == shelf.status.filters else ""


def _ask_origin(visit: Visit) -> Survey:
    location = visit.source.location
    try:
        found = origin_of(location).survey(visit)
    except GemdocsError as error:
        return _failed(error)
    except OSError as error:
        return Survey(error=label(f"{shown(location)} cannot be read: {error}."))
    if not found.pages and not found.error:
        why = "Check its `include` and `exclude`."
        if found.skipped:
            why = f"{found.skipped[0]}. Try the docs' package, repository or site instead."
        found.error = f"No page of {shown(location)} is left to store. {why}"
    return found


def _failed(error: GemdocsError) -> Survey:
    wait = error.seconds if isinstance(error, HostBusyError) else 0.0
    is_private = isinstance(error, PrivateAddressError)
    return Survey(error=str(error), retry_after=wait, is_private=is_private)


def apply(shelf: Shelf, planned: Planned, found: Survey, *, remove: bool = True) -> SourceChanges:
    """Store a survey. Pages that it lacks are removed only if it has no error."""
    if shelf.damage and found.error:  # the user may still mend the catalogue, so it is left alone
        return SourceChanges(
            planned.name, notes=_notes(found), error=f"{found.error} {shelf.error}"
        )
    before = shelf.pages
    if shelf.damage:
        found.notes.append(f"Its catalogue was replaced, since {shelf.damage}.")
    try:
        _store(shelf, planned.source, found, is_complete=remove and not found.error)
    except OSError as error:
        found.error = (
            f"Pages cannot be stored in {shelf.folder}: {error.strerror}. "
            "Make room there, or make it writable."
        )
    _sweep(shelf)
    added, changed, removed = map(planned.page_ids, differences(before, shelf.pages))
    return SourceChanges(
        planned.name,
        added=added,
        changed=changed,
        removed=removed,
        notes=_notes(found),
        error=found.error,
    )


def _store(shelf: Shelf, source: Source, found: Survey, is_complete: bool) -> None:
    status = _status(shelf, found)
    if not found.pages:
        shelf.store(shelf.pages, {}, status, is_private=found.is_private)
        return
    location, filters = _identity(source)
    status = replace(
        status,
        location=location,
        filters=filters,
        version=found.version,
        pinned=found.pinned,
        validator=found.validator if is_complete else "",
    )
    pages = found.pages if is_complete else shelf.pages | found.pages
    shelf.store(with_aliases(shelf.pages, pages), found.texts, status)


def _status(shelf: Shelf, found: Survey) -> Status:
    """The shelf's status, with how this try went."""
    error = found.error or found.warning
    return replace(
        shelf.status,
        learnt=shelf.learnt | found.learnt if found.error else found.learnt,
        tried=time.time(),
        error=error,
        failures=shelf.status.failures + 1 if error else 0,
        retry_after=found.retry_after,
    )


def _sweep(shelf: Shelf) -> None:
    with suppress(OSError):  # what is left now goes at the next refresh
        shelf.sweep()


def differences(
    before: Mapping[str, Page], after: Mapping[str, Page]
) -> tuple[list[str], list[str], list[str]]:
    """The paths added, changed and removed."""
    added = after.keys() - before.keys()
    removed = before.keys() - after.keys()
    kept = before.keys() & after.keys()
    changed = [path for path in kept if before[path].digest != after[path].digest]
    return sorted(added), sorted(changed), sorted(removed)


def is_stored_as(shelf: Shelf, source: Source) -> bool:
    """Whether the shelf was filled from this location with these filters."""
    return (shelf.status.location, shelf.status.filters) == _identity(source)


def _identity(source: Source) -> tuple[str, str]:
    filters = ascii((source.include, source.exclude))
    return digest_of(ascii(source.location).encode()), digest_of(filters.encode())
