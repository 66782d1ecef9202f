"""How a shelf differs from its source and from its own catalogue, and mending that."""

from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.store.refresh import Changes, apply, differences, survey
from gemdocs_hooks.build.store.shelf import Shelf


@dataclass(frozen=True)
class Drift:
    """Page paths, except that `orphans` are file names. After an `error`, `gone` is empty."""

    gone: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    new: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    altered: tuple[str, ...] = ()
    orphans: tuple[str, ...] = ()
    error: str = ""


def find_drift(
    shelf: Shelf,
    source: Source,
    *,
    check_404s: bool = True,
    check_hashes: bool = True,
    cwd: Path | None = None,
) -> Drift:
    """Compare, and write nothing. With neither check, the source is not consulted."""
    damaged = [page for page in shelf.pages.values() if not shelf.is_intact(page)]
    missing = tuple(page.path for page in damaged if not shelf.file(page).exists())
    altered = tuple(page.path for page in damaged if shelf.file(page).exists())
    orphans = tuple(shelf.orphans())
    if not (check_404s or check_hashes):
        return Drift(missing=missing, altered=altered, orphans=orphans)
    found = survey(shelf, source, force=True, cwd=cwd)
    new, changed, gone = differences(shelf.pages, found.pages)
    return Drift(
        gone if check_404s and not found.error else (),
        changed if check_hashes else (),
        new,
        missing,
        altered,
        orphans,
        found.error or found.warning,
    )


def mend(
    shelf: Shelf, source: Source, *, clean_404s: bool = True, cwd: Path | None = None
) -> Changes:
    """Mend all that `find_drift` reports. Without `clean_404s`, pages gone upstream stay."""
    return apply(shelf, source, survey(shelf, source, force=True, cwd=cwd), remove=clean_404s)
