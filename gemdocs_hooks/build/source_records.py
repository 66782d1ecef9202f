"""Describes each source for the hooks: its names, where it may speak, and how it is cited."""

import math
import os

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.indexing import naming
from gemdocs_hooks.build.indexing.packages import Indexed
from gemdocs_hooks.build.indexing.profiles import profile_of
from gemdocs_hooks.build.origins.base import shown
from gemdocs_hooks.build.plan import Planned
from gemdocs_hooks.build.store.refresh import is_stored_as
from gemdocs_hooks.build.store.shelf import CATALOGUE, Shelf
from gemdocs_hooks.core.dependencies import comparable
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.records import SourceRecord, Standing, Upkeep
from gemdocs_hooks.search.terms import terms


def added_record(
    planned: Planned, shelf: Shelf, segments: list[str], installs: list[str], folder_stamp: str
) -> SourceRecord:
    """`installs` are the packages that its pages say how to install."""
    profile = profile_of(planned.name)
    packages = [] if profile.names else _packages(planned, shelf, installs)
    version = planned.installed_version or shelf.version
    return {
        "name": planned.name,
        "version": version,
        "location": shown(planned.source.location),
        "project": planned.project,
        "shelf": planned.shelf_name,
        "cli": planned.cli,
        "standing": _standing(planned, packages),
        "model": profile.model,
        "names": naming.spoken_names(profile.names or [planned.name, *packages[:1]]),
        "packages": packages,
        "release": _release(planned, shelf),
        "import_names": sorted({*packages, *(name.replace("-", "_") for name in packages)}),
        "language": "",
        "used_in": "",
        "cited_as": _cited_as(planned, shelf),
        "segments": segments,
        "symbols": "",
        "pages": len(shelf.pages),
        "symbol_count": 0,
        "error": shelf.error,
        "upkeep": _upkeep(planned, shelf, folder_stamp),
    }


def _packages(planned: Planned, shelf: Shelf, installs: list[str]) -> list[str]:
    """Empty for docs that are no package's, such as a team's own."""
    declared = [name for name in (planned.package, shelf.learnt.get("package")) if name]
    found = [*map(comparable, declared), *naming.packages_installed_by(planned.name, installs)]
    return list(dict.fromkeys([*found, planned.name])) if found else []


def _standing(planned: Planned, packages: list[str]) -> Standing:
    if not packages:
        return "everywhere"
    return "dependency" if planned.project else "library"


def _release(planned: Planned, shelf: Shelf) -> str:
    if planned.installed_version or planned.package:
        return planned.installed_version or shelf.version
    return shelf.learnt.get("package_version", "")


def _cited_as(planned: Planned, shelf: Shelf) -> list[str]:
    """The model may open no file outside its workspace, and a package's path says more anyway."""
    location = planned.source.location
    if planned.installed_version:
        _, found, inside = location.rpartition(f"{os.sep}{planned.package}{os.sep}")
        return [location, f"{planned.package}/{inside}" if found else planned.package]
    return [str(shelf.folder), shown(location)]  # a page with no address of its own


def _upkeep(planned: Planned, shelf: Shelf, folder_stamp: str) -> Upkeep:
    source = planned.source
    is_as_asked = is_stored_as(shelf, source)
    due = shelf.stale_at(source.ttl_hours or 0) if is_as_asked or shelf.error else 0
    catalogue = str(planned.shelf / CATALOGUE)
    return {
        "due": None if due == math.inf or planned.is_local else due,
        "follows_ttl": source.ttl_hours is None and is_as_asked and not shelf.error,
        # The catalogue shows the next start what a killed sync stored but did not index.
        "watched": planned.watched | shelf.watched | {catalogue: stamp(catalogue)},
        "folder": source.location if planned.is_watched else "",
        "folder_stamp": folder_stamp,
    }


def installed_record(package: Package, used_in: str, root: str, indexed: Indexed) -> SourceRecord:
    name = naming.source_name_of(package.name)
    spoken = naming.spoken_names([package.name, *package.import_names[:3]])
    return {
        "name": name,
        "version": package.version,
        "location": str(package.root),
        "project": root,
        "shelf": "",
        "cli": "",
        "standing": "installed",
        "model": "library",
        "names": spoken + [terms(short) for short in indexed.short_names],
        "packages": list(dict.fromkeys([comparable(package.name), name])),
        "release": package.version,
        "import_names": list(package.import_names),
        "language": package.language,
        "used_in": used_in,
        "cited_as": ["", ""],
        "segments": [f"{indexed.stem}.segment"] if indexed.stem else [],
        "symbols": f"{indexed.stem}.symbols" if indexed.stem else "",
        "pages": indexed.pages,
        "symbol_count": indexed.symbols,
        "error": indexed.error,
        "upkeep": {
            "due": None,
            "follows_ttl": False,
            "watched": {},
            "folder": "",
            "folder_stamp": "",
        },
    }
