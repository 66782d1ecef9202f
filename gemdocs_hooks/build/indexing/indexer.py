"""Decides which segments a source needs, and writes those that do not exist yet."""

import os
from contextlib import closing
from dataclasses import dataclass

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.phrasings import WHOLE_PAGE
from gemdocs_hooks.build.store.shelf import Shelf, digest_of
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.table import Table

# Up to this share of a large source's pages may differ before its base is built again.
CHANGED_SHARE, SMALLEST_BASE = 0.1, 150


class AlteredPagesError(Exception):
    """Some stored pages are missing or altered, and must not reach the index."""


@dataclass(frozen=True)
class Indexer:
    folder: str
    lexicon: str
    """The lexicon's file name, which changes with gemdocs itself."""
    rebuild: bool

    @property
    def lexicon_file(self) -> str:
        return os.path.join(self.folder, self.lexicon)

    def segments(self, shelf: Shelf, jobs: list[Job], before: list[str]) -> list[str]:
        """File names: a base, and a second segment if only a few pages differ from `before`'s."""
        has_phrasings = any(job.phrasings.keys() - {WHOLE_PAGE} for job in jobs)
        recipe = digest_of(ascii((self.lexicon, str(shelf.folder), has_phrasings)).encode())[:8]
        summary: dict[str, object] = {"phrasings": has_phrasings, "first": 0, "replaced": []}
        base = self._base_pages(before, recipe)
        changed = [job for job in jobs if job.signature not in base]
        replaced = sorted(map(base.__getitem__, base.keys() - {job.signature for job in jobs}))
        differing = max(len(changed), len(replaced))
        if base and not differing:
            return before[:1]
        if len(base) < SMALLEST_BASE or differing > CHANGED_SHARE * len(base):
            return [self._segment(shelf, jobs, recipe, summary)]
        first = json_bytes.loads(self.read(before[0], keys.SUMMARY))["end"]
        summary |= {"first": first, "replaced": replaced}
        return [before[0], self._segment(shelf, changed, recipe, summary)]

    def read(self, file: str, key: str) -> bytes:
        with closing(Table(os.path.join(self.folder, file))) as table:
            return table.get(key)

    def _segment(
        self, shelf: Shelf, jobs: list[Job], recipe: str, summary: dict[str, object]
    ) -> str:
        signatures = [job.signature for job in jobs]
        name = f"{recipe}-{digest_of(ascii((signatures, summary)).encode())}.segment"
        path = os.path.join(self.folder, name)
        if self.rebuild or not os.path.exists(path):
            from gemdocs_hooks.build.indexing.segment import write_segment

            if not all(shelf.is_intact(job.page) for job in jobs):
                raise AlteredPagesError
            write_segment(path, jobs, self.lexicon_file, summary)
        return name

    def _base_pages(self, before: list[str], recipe: str) -> dict[str, int]:
        if self.rebuild or not before or not before[0].startswith(recipe):
            return {}
        try:
            return dict(json_bytes.loads(self.read(before[0], keys.SIGNATURES)))
        except DamagedIndexError:
            return {}
