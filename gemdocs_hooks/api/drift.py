"""Where the stored pages differ from their sources, and mending that."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api import syncing
from gemdocs_hooks.api.locking import state_folder, writing
from gemdocs_hooks.api.messages import warn
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import DriftReport, SyncReport

if TYPE_CHECKING:
    from gemdocs_hooks.build.workspace import Workspace


class DriftError(GemdocsError):
    """A source could not be asked. `report` has what was found in the others."""

    def __init__(self, report: DriftReport) -> None:
        super().__init__(" ".join(report.errors), "Every stored page is kept.")
        self.report = report


@dataclass(frozen=True)
class RefreshReport:
    """The drift found, if it was looked for, and the sync that followed."""

    drift: DriftReport | None
    sync: SyncReport


def detect_drift(check_404s: bool = True, check_hashes: bool = True) -> DriftReport:
    """Compare the stored pages with their sources, and change nothing."""
    from gemdocs_hooks.build.workspace import Workspace

    return _raising(_detect(Workspace(os.getcwd()), check_404s, check_hashes))


def cleanup_drift(clean_404s: bool = True, dry_run: bool = True) -> DriftReport:
    """Mend drift, or with `dry_run` only report it. Without `clean_404s`, gone pages stay."""
    if dry_run:
        return detect_drift(check_404s=clean_404s)
    from gemdocs_hooks.build.fetching import Refresher, delete_shelves

    with state_folder():
        workspace = syncing.open_workspace(os.getcwd())
        found = _detect(workspace, clean_404s, True)
        refresher = Refresher(workspace)
        for planned in workspace.plans:
            if planned.is_local or not workspace.settings.offline:
                refresher.mend(planned, clean_404s)
    with writing():
        workspace, done = syncing.index_stored(workspace, refresher.changes)
        delete_shelves(workspace.orphan_shelves())
    _raising(found)
    syncing.raising_errors(workspace, done)
    return found


def refresh_index(check_drift: bool = False, cleanup_drift: bool = False) -> RefreshReport:
    """Sync, after looking for drift or mending it if asked."""
    drift = _mend(dry_run=not cleanup_drift) if check_drift or cleanup_drift else None
    return RefreshReport(drift, syncing.sync())


_mend = cleanup_drift  # the skill's name for a parameter hides the function


def _detect(workspace: "Workspace", check_404s: bool, check_hashes: bool) -> DriftReport:
    from gemdocs_hooks.build.store.drift import find_drift
    from gemdocs_hooks.build.store.shelf import Shelf

    orphans = [str(shelf) for shelf in workspace.orphan_shelves()]
    report = DriftReport(orphans=orphans, errors=list(workspace.errors))
    for request in workspace.requests.values():
        warn(request)
    for planned in workspace.plans:
        may_ask = planned.is_local or not workspace.settings.offline
        if not may_ask:
            warn(f"{planned.name} was not compared with its source: gemdocs is set to be offline.")
        find_drift(
            report,
            Shelf(planned.shelf),
            planned,
            check_404s=check_404s and may_ask,
            check_hashes=check_hashes and may_ask,
            public_only=workspace.approvals.is_public_only(planned),
        )
    return report


def _raising(report: DriftReport) -> DriftReport:
    if report.errors:
        raise DriftError(report)
    return report
