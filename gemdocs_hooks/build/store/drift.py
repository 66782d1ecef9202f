"""How a shelf differs from its source and from its own catalogue, and mending that."""

from dataclasses import dataclass, replace

from gemdocs_hooks.build.origins.base import Planned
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
    is_private: bool = False
    """The error is that the source is at a private address, and was to use public ones only."""


def find_drift(
    shelf: Shelf,
    planned: Planned,
    *,
    check_404s: bool = True,
    check_hashes: bool = True,
    public_only: bool = False,
) -> Drift:
    """Compare, and write nothing. With neither check, the source is not consulted."""
    drift = _damage(shelf)
    if not (check_404s or check_hashes):
        return drift
    found = survey(shelf, planned, force=True, public_only=public_only)
    new, changed, gone = differences(shelf.pages, found.pages)
    return replace(
        drift,
        gone=gone if check_404s and not found.error else (),
        changed=changed if check_hashes else (),
        new=new,
        error=found.error or found.warning,
        is_private=found.is_private,
    )


def mend(
    shelf: Shelf, planned: Planned, *, clean_404s: bool = True, public_only: bool = False
) -> Changes:
    """Mend all that `find_drift` reports. Without `clean_404s`, pages gone upstream stay."""
    found = survey(shelf, planned, force=True, public_only=public_only)
    return apply(shelf, planned.source, found, remove=clean_404s)


def _damage(shelf: Shelf) -> Drift:
    missing = []
    altered = []
    for page in shelf.pages.values():
        if not shelf.file(page).exists():
            missing.append(page.path)
        elif not shelf.is_intact(page):
            altered.append(page.path)
    return Drift(missing=tuple(missing), altered=tuple(altered), orphans=tuple(shelf.orphans()))
