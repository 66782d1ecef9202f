"""Indexes a project's installed dependencies, as one scope."""

from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.projects import find_dependencies
from gemdocs_hooks.build.indexing.indexer import Indexer
from gemdocs_hooks.build.indexing.naming import drop_others_names
from gemdocs_hooks.build.indexing.packages import Indexed, find_indexed, index_packages
from gemdocs_hooks.build.indexing.scope_tables import write_directory, write_roster
from gemdocs_hooks.build.source_records import installed_record
from gemdocs_hooks.core import journal
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.records import Scope
from gemdocs_hooks.core.reports import Progress

MOST_LOGGED_FILES = 20


def index_stack(root: str, indexer: Indexer, progress: Progress | None) -> tuple[Scope, list[str]]:
    """Gives the scope, and a few lines that say what was done."""
    found = find_dependencies(Path(root))
    indexed = _index(list(found.packages), indexer, progress)
    records = [
        installed_record(package, str(used_in), root, indexed[package])
        for package, used_in in found.packages.items()
    ]
    records.sort(key=lambda record: (record["name"], record["version"]))
    drop_others_names(records)
    scope: Scope = {
        "roster": write_roster(indexer.folder, records),
        "directory": write_directory(indexer, records),
        "watched": found.watched,
        "missing": {missing.name: missing.cause for missing in found.missing},
        "notices": {},
    }
    return scope, _summary(indexed, len(found.missing))


def _index(
    packages: list[Package], indexer: Indexer, progress: Progress | None
) -> dict[Package, Indexed]:
    known = {} if indexer.rebuild else {each: find_indexed(indexer, each) for each in packages}
    indexed = {package: found for package, found in known.items() if found}
    # The largest first, so that no core is left alone with it at the end.
    waiting = sorted(set(packages) - indexed.keys(), key=lambda p: (-len(p.files), p.name))
    try:
        results = index_packages(indexer, waiting) if waiting else ()
        for done, (package, result) in enumerate(zip(waiting, results, strict=True), 1):
            indexed[package] = result
            _log_skipped(package, result)
            if progress:
                progress("dependencies", done, len(waiting))
    except GemdocsError as error:
        return {package: indexed.get(package, Indexed(error=str(error))) for package in packages}
    return indexed


def _log_skipped(package: Package, result: Indexed) -> None:
    for skipped in result.skipped[:MOST_LOGGED_FILES]:
        journal.log("dependencies", f"{package.name} {package.version}: skipped {skipped}")
    if (more := len(result.skipped) - MOST_LOGGED_FILES) > 0:
        journal.log("dependencies", f"{package.name} {package.version}: skipped {more} more files")


def _summary(indexed: dict[Package, Indexed], missing: int) -> list[str]:
    if not indexed and not missing:
        return []
    with_docs = [result for result in indexed.values() if result.stem]
    new = sum(result.is_new for result in with_docs)
    line = f"Dependencies: {len(with_docs)} with docs ({new} newly indexed)"
    if without := len(indexed) - len(with_docs) + missing:
        return [f"{line}, {without} without. `gemdocs sources` says why."]
    return [f"{line}."]
