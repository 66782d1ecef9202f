"""How a shelf differs from its source and from its own catalogue, and mending that."""

from gemdocs_hooks.build.origins.base import Planned
from gemdocs_hooks.build.store.refresh import apply, differences, survey_source
from gemdocs_hooks.build.store.shelf import Shelf
from gemdocs_hooks.core.reports import DriftReport, SourceChanges


def _add_damage(report: DriftReport, shelf: Shelf, planned: Planned) -> None:
    """Compare the shelf's files with its catalogue."""
    for page in shelf.pages.values():
        if not shelf.file(page).exists():
            report.missing.extend(planned.page_ids([page.path]))
        elif not shelf.is_intact(page):
            report.altered.extend(planned.page_ids([page.path]))
    report.orphans.extend(str(shelf.folder / name) for name in shelf.orphans())


def find_drift(
    report: DriftReport,
    shelf: Shelf,
    planned: Planned,
    *,
    check_404s: bool = True,
    check_hashes: bool = True,
    public_only: bool = False,
) -> None:
    """Add a source's drift to the report. With neither check, the source is not consulted."""
    _add_damage(report, shelf, planned)
    if not (check_404s or check_hashes):
        return
    found = survey_source(shelf, planned, force=True, public_only=public_only)
    new, changed, gone = map(planned.page_ids, differences(shelf.pages, found.pages))
    report.new.extend(new)
    if check_hashes:
        report.changed.extend(changed)
    if check_404s and not found.error:
        report.gone.extend(gone)
    if error := found.error or found.warning:
        report.errors.append(f"{planned.name}: {error}")


def mend(
    shelf: Shelf, planned: Planned, *, clean_404s: bool = True, public_only: bool = False
) -> SourceChanges:
    """Mend all that `find_drift` reports. Without `clean_404s`, pages gone upstream stay."""
    found = survey_source(shelf, planned, force=True, public_only=public_only)
    return apply(shelf, planned, found, remove=clean_404s)
