"""Indexes installed packages where they are. Projects with the same package share its files."""

import gc
import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.kinds import ecosystem_named
from gemdocs_hooks.build.indexing.indexer import Indexer
from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.errors import DamagedIndexError

MOST_WORKERS = 4


@dataclass
class Indexed:
    """A package's files in the index, without their suffixes, or why it has none."""

    stem: str = ""
    pages: int = 0
    symbols: int = 0
    short_names: list[str] = field(default_factory=list)
    error: str = ""
    skipped: list[str] = field(default_factory=list)
    is_new: bool = False


class Neighbours:
    """Notes which other packages a reading depended on, since they are part of what it gave."""

    def __init__(self, package: Package) -> None:
        self._packages = [package]
        self.asked: dict[tuple[int, str], str] = {}

    def __call__(self, package: Package, import_name: str) -> Package | None:
        found = ecosystem_named(package.ecosystem).neighbour(package, import_name)
        if found and found not in self._packages:
            self._packages.append(found)
        self.asked[self._packages.index(package), import_name] = found.fingerprint if found else ""
        return found

    @property
    def answers(self) -> list[tuple[int, str, str]]:
        return [(asker, name, answer) for (asker, name), answer in self.asked.items()]

    def agree_with(self, answers: list[tuple[int, str, str]]) -> bool:
        for asker, import_name, answer in answers:
            found = self(self._packages[asker], import_name)
            if answer != (found.fingerprint if found else ""):
                return False
        return True


def key_of(package: Package, lexicon: str) -> str:
    identity = (lexicon, package.ecosystem, package.name, package.version, package.fingerprint)
    return digest_of(ascii(identity).encode())


def find_indexed(indexer: Indexer, package: Package) -> Indexed | None:
    """The files that some project has had built for this very content."""
    for file in sorted(Path(indexer.folder).glob(f"{key_of(package, indexer.lexicon)}-*.segment")):
        try:
            built = json_bytes.loads(indexer.read(file.name, keys.BUILT_FROM))
        except DamagedIndexError:
            continue
        if file.with_suffix(".symbols").exists() and Neighbours(package).agree_with(built["asked"]):
            return Indexed(file.stem, built["pages"], built["symbols"], built["short_names"])
    return None


def index_packages(indexer: Indexer, packages: list[Package]) -> Iterator[Indexed]:
    """In their order, and on all cores."""
    workers = min(os.cpu_count() or 1, len(packages), MOST_WORKERS)
    new_worker = partial(_Worker, indexer)
    if workers < 2:
        with closing(new_worker()) as worker:
            yield from map(worker, packages)
        return
    from gemdocs_hooks.build.workers import parallel_map

    yield from parallel_map(new_worker, packages, workers)


class _Worker:
    def __init__(self, indexer: Indexer) -> None:
        from gemdocs_hooks.build.indexing.package_segment import PackageWriter

        self._writer = PackageWriter(indexer)

    def __call__(self, package: Package) -> Indexed:
        try:
            return self._writer.write(package)
        except OSError as error:
            return Indexed(error=f"It could not be indexed: {error}.")
        except Exception as error:  # noqa: BLE001 (one odd package must not cost the others)
            return Indexed(error=f"It could not be read ({type(error).__name__}).")
        finally:
            gc.collect()  # workers do not collect by themselves

    def close(self) -> None:
        self._writer.close()
