"""Decides which segments a source needs, and writes those that do not exist yet."""

import os
from dataclasses import dataclass, replace

from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.phrasings import WHOLE_PAGE
from gemdocs_hooks.build.store.shelf import Shelf, digest_of
from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.table import Table
from gemdocs_hooks.search.terms import IDENTIFIER, terms

# Up to this share of a large source's pages may differ before its base is built again.
CHANGED_SHARE, SMALLEST_BASE = 0.1, 150
_NOT_NAMES = {"doc", "document", "js", "cli", "api", "the", "type", "core", "lib", "server", "my"}


def name_terms(*names: str) -> list[str]:
    """The terms by which a prompt may name a source."""
    found = dict.fromkeys(terms(" ".join(names).replace("/", " ")))
    return [t for t in found if t[0] != IDENTIFIER and t not in _NOT_NAMES and not t.isdigit()]


class AlteredPagesError(Exception):
    """Some stored pages are missing or altered, and must not reach the index."""


@dataclass(frozen=True)
class Indexer:
    folder: str
    lexicon: str
    """The lexicon's file name, which changes with gemdocs itself."""
    rebuild: bool

    def segments(
        self, shelf: Shelf, jobs: list[Job], names: list[str], before: list[str]
    ) -> list[str]:
        """File names: a base, and a second segment if only a few pages differ from `before`'s."""
        has_phrasings = any(job.phrasings.keys() - {WHOLE_PAGE} for job in jobs)
        recipe = digest_of(ascii((self.lexicon, str(shelf.folder), names, has_phrasings)).encode())
        summary = {"names": names, "phrasings": has_phrasings, "first": 0, "replaced": []}
        has_base = before and before[0].startswith(recipe[:8]) and not self.rebuild
        base = self._base_pages(before[0]) if has_base else {}
        changed = [job for job in jobs if job.signature not in base]
        replaced = sorted(
            base[signature] for signature in base.keys() - {j.signature for j in jobs}
        )
        if base and not changed and not replaced:
            return before[:1]
        if len(base) < SMALLEST_BASE or max(len(changed), len(replaced)) > CHANGED_SHARE * len(
            base
        ):
            return [self._segment(shelf, jobs, recipe, summary)]
        changed = [replace(job, number=len(base) + at) for at, job in enumerate(changed)]
        summary |= {"first": len(base), "replaced": replaced}
        return [before[0], self._segment(shelf, changed, recipe, summary)]

    def _segment(
        self, shelf: Shelf, jobs: list[Job], recipe: str, summary: dict[str, object]
    ) -> str:
        signatures = {job.signature: job.number for job in jobs}
        name = f"{recipe[:8]}-{digest_of(ascii((signatures, summary)).encode())}.segment"
        path = os.path.join(self.folder, name)
        if self.rebuild or not os.path.exists(path):
            from gemdocs_hooks.build.indexing.segment import write_segment

            if not all(shelf.is_intact(job.page) for job in jobs):
                raise AlteredPagesError
            write_segment(path, jobs, os.path.join(self.folder, self.lexicon), summary)
        return name

    def _base_pages(self, file: str) -> dict[str, int]:
        try:
            table = Table(os.path.join(self.folder, file))
        except DamagedIndexError:
            return {}
        try:
            return dict(fastjson.loads(table.get("!signatures").decode()))
        finally:
            table.close()
