"""Looks for faults in the index, and for pages and labels that do no good."""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.api.pages import find_page
from gemdocs_hooks.api.searching import USUAL_LIMIT, best_pages, ranked
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.core.segments import PageRecord, Segments
    from gemdocs_hooks.search.index import Index

BROAD_SHARE, FEWEST_PAGES_TO_JUDGE, PAGES_FOR_A_HIT = 0.5, 10, 5


@dataclass(frozen=True)
class Verification:
    """How many pages were checked, and each problem with its remedy."""

    pages: int
    problems: list[str]


@dataclass(frozen=True)
class HitRates:
    """Of the queries, the share that a search finds and the share that the prompt hook answers."""

    queries: int
    found: float
    fired: float
    missed: list[str]


@dataclass(frozen=True)
class Audit:
    """What is worth mending. Pages are given by id."""

    unfindable_pages: list[str]
    empty_pages: list[str]
    dead_anchors: list[str]
    unused_tags: list[str]
    broad_tags: list[str]
    hit_rates: HitRates | None


def verify() -> Verification:
    """Check every byte of the index, and that it holds exactly the stored pages."""
    from pathlib import Path

    from gemdocs_hooks.build.generation import is_sound
    from gemdocs_hooks.build.shelf import Shelf
    from gemdocs_hooks.core import manifest
    from gemdocs_hooks.search.index import Index

    reindex, clean = paths.command("reindex"), paths.command("drift --clean")
    tables = [name for name in manifest.load()["stamps"] if not name.endswith(".schema")]
    if damaged := [file for file in map(manifest.index_file, tables) if not is_sound(file)]:
        return Verification(
            0, [f"{file} is damaged or missing. Run {reindex}." for file in damaged]
        )
    problems, count = [], 0
    with Index(os.getcwd()) as index:
        indexed = {s.name: {p["path"]: p["digest"] for p in s.pages()} for s in index.sources}
        for entry in index.entries:
            shelf, known = (
                Shelf(Path(paths.state("pages", entry["shelf"]))),
                indexed.get(entry["name"], {}),
            )
            count += len(shelf.pages)
            for path in sorted(shelf.pages.keys() | known.keys()):
                id, page = f"{entry['name']}/{path}", shelf.pages.get(path)
                if not page or not shelf.is_intact(page):
                    problems.append(f"The stored copy of {id} is missing or altered. Run {clean}.")
                elif page.digest != known.get(path):
                    problems.append(f"The index does not hold the stored {id}. Run {reindex}.")
    return Verification(count, problems)


def audit(queries: str | os.PathLike[str] | None = None) -> Audit:
    """`queries` is a file with a query on each line, and perhaps a tab and the right page's id."""
    from gemdocs_hooks.build.labels import tag_terms

    with open_index() as index:
        pages = [(source, page) for source in index.sources for page in source.pages()]
        tags = Counter(tag for _, page in pages for tag in page["tags"])
        broad = max(FEWEST_PAGES_TO_JUDGE, len(pages)) * BROAD_SHARE
        return Audit(
            [
                _id(s, page)
                for s, page in pages
                if page["passages"] and not _is_found(index, s, page)
            ],
            [_id(source, page) for source, page in pages if not page["passages"]],
            _dead_anchors(index),
            sorted(tag_terms().keys() - tags.keys()),
            sorted(tag for tag, count in tags.items() if count > broad),
            _hit_rates(index, os.fspath(queries)) if queries else None,
        )


def _id(source: "Segments", page: "PageRecord") -> str:
    return f"{source.name}/{page['path']}"


def _is_found(index: "Index", source: "Segments", page: "PageRecord") -> bool:
    """Whether a search of its source for its own title and keywords reaches it."""
    found = ranked(index, " ".join([page["title"], *page["keywords"][:5]]), USUAL_LIMIT, [source])
    return any(extract.page_number == page["number"] for _, extract in islice(found, USUAL_LIMIT))


def _dead_anchors(index: "Index") -> list[str]:
    from gemdocs_hooks.build.phrasings import read_phrasings
    from gemdocs_hooks.build.workspace import Workspace

    files = {planned.name: planned.phrasing_files for planned in Workspace(os.getcwd()).plans}
    dead = []
    for source in index.sources:
        dead += [f"{source.name}/{anchor}" for anchor in source.dead_anchors()]
        for path, anchors in read_phrasings(files.get(source.name, [])).items():
            if source.page_number(path) is None:
                dead += [f"{source.name}/{path}: {anchor}" for anchor in anchors]
    return sorted(dead)


def _hit_rates(index: "Index", file: str) -> HitRates:
    from gemdocs_hooks.core.files import read_text
    from gemdocs_hooks.search.verdicts import judge

    lines = [line.strip() for line in read_text(file).splitlines()] if os.path.isfile(file) else []
    if not (lines := [line for line in lines if line and not line.startswith("#")]):
        raise GemdocsError(f"{file} is not a file of queries.", "Put one query on each line.")
    missed, fired = [], 0
    for query, _, id in (line.partition("\t") for line in lines):
        found = [
            page.id for page in islice(best_pages(index, query, PAGES_FOR_A_HIT), PAGES_FOR_A_HIT)
        ]
        source, number = find_page(index, id) if id else (None, 0)
        if not (_id(source, source.page(number)) in found if source else found):
            missed.append(query)
        fired += any(verdict.fires for verdict in judge(index, query)[1])
    count = len(lines)
    return HitRates(count, round(1 - len(missed) / count, 3), round(fired / count, 3), missed)
