"""Looks for faults in the index, and for pages and labels that do no good."""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import all_sources, open_index
from gemdocs_hooks.api.pages import find_page, look_for_page, page_id
from gemdocs_hooks.api.searching import USUAL_LIMIT, best_pages, ranked
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.core.records import PageRecord, SourceRecord
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.search.index import Index

BROAD_SHARE = 0.5
FEWEST_PAGES_TO_JUDGE = 10
PAGES_FOR_A_HIT = 5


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
    if problems := _damaged_tables():
        return Verification(0, problems)
    with open_index() as index:
        stored = [record for record in index.records() if record["shelf"]]
        problems = [problem for record in stored for problem in _differences(index, record)]
    return Verification(sum(record["pages"] for record in stored), problems)


def _damaged_tables() -> list[str]:
    from gemdocs_hooks.build.indexing.generation import TABLES, is_sound, known_stamps
    from gemdocs_hooks.core import manifest

    problems = []
    for file in map(manifest.index_file, known_stamps(manifest.load())):
        if file.endswith(TABLES) and not is_sound(file):
            problems.append(f"{file} is damaged or missing. Run {paths.command('reindex')}.")
    return problems


def _differences(index: "Index", record: "SourceRecord") -> list[str]:
    from pathlib import Path

    from gemdocs_hooks.build.store.shelf import Shelf

    source = index.open(record)
    indexed = {page["path"]: page["digest"] for page in source.pages()} if source else {}
    shelf = Shelf(Path(paths.state("pages", record["shelf"])))
    problems = []
    for path in sorted(shelf.pages.keys() | indexed.keys()):
        id = f"{record['name']}/{path}"
        page = shelf.pages.get(path)
        if not page or not shelf.is_intact(page):
            remedy = f"Run {paths.command('drift --clean')}."
            problems.append(f"The stored copy of {id} is missing or altered. {remedy}")
        elif page.digest != indexed.get(path):
            remedy = f"Run {paths.command('reindex')}."
            problems.append(f"The index does not hold the stored {id}. {remedy}")
    return problems


def audit(queries: str | os.PathLike[str] | None = None) -> Audit:
    """`queries` is a file with a query on each line, and perhaps a tab and the right page's id."""
    with open_index() as index:
        added = _added_sources(index)
        pages = [(source, page) for source in added for page in source.pages()]
        unused_tags, broad_tags = _useless_tags([page for _, page in pages])
        return Audit(
            unfindable_pages=[page_id(*page) for page in pages if _is_unfindable(index, *page)],
            empty_pages=[page_id(source, page) for source, page in pages if not page["passages"]],
            dead_anchors=_dead_anchors(added),
            unused_tags=unused_tags,
            broad_tags=broad_tags,
            hit_rates=_hit_rates(index, queries) if queries else None,
        )


def _added_sources(index: "Index") -> "list[Segments]":
    return [source for source in all_sources(index) if source.record["shelf"]]


def _useless_tags(pages: "list[PageRecord]") -> tuple[list[str], list[str]]:
    """Those that no page has, and those that most have."""
    from gemdocs_hooks.build.indexing.labels import tag_terms

    uses = Counter(tag for page in pages for tag in page["tags"])
    broad = max(FEWEST_PAGES_TO_JUDGE, len(pages)) * BROAD_SHARE
    return sorted(tag_terms().keys() - uses.keys()), sorted(t for t in uses if uses[t] > broad)


def _is_unfindable(index: "Index", source: "Segments", page: "PageRecord") -> bool:
    """Whether a search of its source for its own title and keywords misses it."""
    found = ranked(index, " ".join([page["title"], *page["keywords"][:5]]), USUAL_LIMIT, [source])
    numbers = (extract.page_number for _, extract in islice(found, USUAL_LIMIT))
    return bool(page["passages"]) and page["number"] not in numbers


def _dead_anchors(sources: "list[Segments]") -> list[str]:
    from gemdocs_hooks.build.indexing.phrasings import read_phrasings
    from gemdocs_hooks.build.indexing.profiles import profile_of
    from gemdocs_hooks.build.workspace import Workspace

    own = {planned.name: planned.source.phrasings for planned in Workspace(os.getcwd()).plans}
    dead = []
    for source in sources:
        files = profile_of(source.name).phrasing_files(own.get(source.name))
        for path, anchors in read_phrasings(files).items():
            lost = _unmatched(source, path, list(anchors))
            dead += [f"{source.name}/{path}: {anchor}" for anchor in lost]
    return sorted(dead)


def _unmatched(source: "Segments", path: str, anchors: list[str]) -> list[str]:
    from gemdocs_hooks.build.indexing.anchors import Anchors
    from gemdocs_hooks.build.pages.outline import outline
    from gemdocs_hooks.build.pages.passages import cut

    number = source.page_number(path)
    if number is None:
        return anchors
    record = source.page(number)
    page = outline(source.body(number)[0], record["title"])
    places = Anchors(page, cut(page, record["citation"]))
    return [anchor for anchor in anchors if not places.find(anchor)]


def _hit_rates(index: "Index", file: str | os.PathLike[str]) -> HitRates:
    from pathlib import Path

    from gemdocs_hooks.build.rows import read_rows
    from gemdocs_hooks.search.need import Need
    from gemdocs_hooks.search.retrieval import retrieve

    rows = list(read_rows(Path(file)))
    if not rows:
        raise GemdocsError(f"{file} holds no query.", "Put one query on each line.")
    missed = []
    fired = 0
    for line, (query, *ids) in rows:
        right = _right_page(index, query, ids, f"{file}, line {line}")
        found = {page.id for page in best_pages(index, query, PAGES_FOR_A_HIT, all_sources(index))}
        if not found or not found.issuperset(right):
            missed.append(query)
        fired += bool(retrieve(index, Need(query)).extracts)
    count = len(rows)
    return HitRates(count, round(1 - len(missed) / count, 3), round(fired / count, 3), missed)


def _right_page(index: "Index", query: str, ids: list[str], place: str) -> list[str]:
    """The id that a line of the file gives, if any."""
    head, _, tail = query.replace(";", ",").rpartition(",")
    if head and not ids and "/" in tail and look_for_page(index, tail.strip(' "')):
        raise GemdocsError(f"{place}, ends in a page's id.", "Put a tab before it.")
    try:
        found = [find_page(index, id) for id in ids[:1] if id]
    except GemdocsError as error:
        raise type(error)(f"{place}: {error.cause}", error.remedy) from None
    return [page_id(source, source.page(number)) for source, number in found]
