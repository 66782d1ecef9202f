"""Looks for faults in the index, and for pages and labels that do no good."""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.api.pages import find_page, look_for_page, page_id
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

    from gemdocs_hooks.build.indexing.generation import is_sound
    from gemdocs_hooks.build.store.shelf import Shelf
    from gemdocs_hooks.core import manifest

    reindex, clean = paths.command("reindex"), paths.command("drift --clean")
    tables = [name for name in manifest.load()["stamps"] if not name.endswith(".schema")]
    if damaged := [file for file in map(manifest.index_file, tables) if not is_sound(file)]:
        return Verification(
            0, [f"{file} is damaged or missing. Run {reindex}." for file in damaged]
        )
    problems, count = [], 0
    with open_index() as index:
        indexed = {s.name: {p["path"]: p["digest"] for p in s.pages()} for s in index.sources}
        for entry in index.entries:
            shelf = Shelf(Path(paths.state("pages", entry["shelf"])))
            known = indexed.get(entry["name"], {})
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
    from gemdocs_hooks.build.indexing.labels import tag_terms

    with open_index() as index:
        pages = [(source, page) for source in index.sources for page in source.pages()]
        tags = Counter(tag for _, page in pages for tag in page["tags"])
        broad = max(FEWEST_PAGES_TO_JUDGE, len(pages)) * BROAD_SHARE
        written = [(source, page) for source, page in pages if page["passages"]]
        return Audit(
            unfindable_pages=[page_id(*page) for page in written if not _is_found(index, *page)],
            empty_pages=[page_id(source, page) for source, page in pages if not page["passages"]],
            dead_anchors=_dead_anchors(index),
            unused_tags=sorted(tag_terms().keys() - tags.keys()),
            broad_tags=sorted(tag for tag, count in tags.items() if count > broad),
            hit_rates=_hit_rates(index, queries) if queries else None,
        )


def _is_found(index: "Index", source: "Segments", page: "PageRecord") -> bool:
    """Whether a search of its source for its own title and keywords reaches it."""
    found = ranked(index, " ".join([page["title"], *page["keywords"][:5]]), USUAL_LIMIT, [source])
    return any(extract.page_number == page["number"] for _, extract in islice(found, USUAL_LIMIT))


def _dead_anchors(index: "Index") -> list[str]:
    from gemdocs_hooks.build.indexing.anchors import Anchors
    from gemdocs_hooks.build.indexing.phrasings import read_phrasings
    from gemdocs_hooks.build.pages.outline import outline
    from gemdocs_hooks.build.pages.passages import cut
    from gemdocs_hooks.build.workspace import Workspace

    files = {planned.name: planned.phrasing_files for planned in Workspace(os.getcwd()).plans}
    dead = []
    for source in index.sources:
        for path, anchors in read_phrasings(files.get(source.name, [])).items():
            lost = list(anchors)
            if (number := source.page_number(path)) is not None:
                page = outline(source.body(number)[0], source.page(number)["title"])
                places = Anchors(page, cut(page))
                lost = [anchor for anchor in anchors if not places.find(anchor)]
            dead += [f"{source.name}/{path}: {anchor}" for anchor in lost]
    return sorted(dead)


def _hit_rates(index: "Index", file: str | os.PathLike[str]) -> HitRates:
    from pathlib import Path

    from gemdocs_hooks.build.rows import read_rows
    from gemdocs_hooks.search.verdicts import judge

    if not (rows := list(read_rows(Path(file)))):
        raise GemdocsError(f"{file} holds no query.", "Put one query on each line.")
    missed, fired = [], 0
    for line, (query, *ids) in rows:
        head, _, tail = query.replace(";", ",").rpartition(",")
        if head and not ids and "/" in tail and look_for_page(index, tail.strip(' "')):
            raise GemdocsError(f"{file}, line {line}, ends in a page's id.", "Put a tab before it.")
        try:
            right = [find_page(index, id) for id in ids[:1] if id]
        except GemdocsError as error:
            raise type(error)(f"{file}, line {line}: {error.cause}", error.remedy) from None
        found = {page.id for page in best_pages(index, query, PAGES_FOR_A_HIT, index.sources)}
        if not found or any(page_id(s, s.page(number)) not in found for s, number in right):
            missed.append(query)
        fired += any(verdict.fires for verdict in judge(index, query)[1])
    count = len(rows)
    return HitRates(count, round(1 - len(missed) / count, 3), round(fired / count, 3), missed)
