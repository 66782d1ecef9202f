"""Searches, with the hooks' own tokeniser and ranker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from gemdocs_hooks.api import pages
from gemdocs_hooks.api.access import all_sources, open_index
from gemdocs_hooks.api.messages import one_or_more
from gemdocs_hooks.api.pages import Document
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.search.extracts import Extract
    from gemdocs_hooks.search.index import Index
    from gemdocs_hooks.search.query import Query

USUAL_LIMIT = 25
PASSAGES_PER_PAGE = 8
MOST_SOURCES_RANKED = 12
Item = TypeVar("Item")


@dataclass(frozen=True)
class Result:
    """A passage. `id` is its page's or its symbol's, and `score` runs from 0 to 1."""

    id: str
    title: str
    source: str
    version: str
    headings: list[str]
    citation: str
    score: float
    markdown: str


def search(
    query: str,
    limit: int = USUAL_LIMIT,
    *,
    min_score: float = 0.0,
    source: str = "",
    tag: str = "",
    category: str = "",
) -> list[Result]:
    """The passages that best match keywords or a question. No gate or mute applies."""
    with open_index() as index:
        found = ranked(index, query, limit, pages.sources_named(index, source), tag, category)
        best = _first(limit, found)
        return [result_of(extract, score) for score, extract in best if score >= min_score]


def find_document(query: str, limit: int = 10) -> list[Document]:
    """The pages and symbols that best answer a question."""
    with open_index() as index:
        return best_pages(index, query, limit, all_sources(index))


def search_by_keywords(keywords: Iterable[str], limit: int = USUAL_LIMIT) -> list[Document]:
    """The pages that best match some keywords."""
    return find_document(" ".join(one_or_more(keywords)), limit)


def related(id: str, limit: int = 10) -> list[Document]:
    """The pages of the same source that are nearest in subject to this one."""
    page = pages.resolve_doc_id(id)
    with open_index() as index:
        sources = pages.sources_named(index, page.source)
        near = best_pages(index, " ".join([page.title, *page.keywords]), limit + 1, sources)
        return _first(limit, (other for other in near if other.id != page.id))


def best_pages(index: "Index", text: str, limit: int, sources: "list[Segments]") -> list[Document]:
    """Each page scores as its best passage does."""

    def distinct() -> Iterator[Document]:
        seen = set()
        for score, extract in ranked(index, text, limit * PASSAGES_PER_PAGE, sources):
            if extract.page_id not in seen:
                seen.add(extract.page_id)
                yield _document(extract, round(score, 3))

    return _first(limit, distinct())


def ranked(
    index: "Index",
    text: str,
    limit: int,
    sources: "list[Segments]",
    tag: str = "",
    category: str = "",
) -> "Iterator[tuple[float, Extract]]":
    """Passages of all sources in one order. Repeated text counts once."""
    from gemdocs_hooks.search.extracts import Extract, caveat
    from gemdocs_hooks.search.relevance import scored_hits

    scored = []
    most = len(sources) if tag or category else MOST_SOURCES_RANKED
    for source, query in _likeliest(index, text, sources)[:most]:
        try:
            scored += scored_hits(query, source, _passages_filed(source, tag, category), limit)
        except DamagedIndexError as error:
            index.set_aside(error)
    if index.damage and not scored:
        raise index.damage[0]
    seen = set()
    for score, hit in sorted(scored, key=lambda pair: -pair[0]):
        extract = Extract(hit, caveat(index, hit.source.record))
        if extract.identity not in seen:
            seen.add(extract.identity)
            yield score, extract


def _likeliest(
    index: "Index", text: str, sources: "list[Segments]"
) -> "list[tuple[Segments, Query]]":
    from gemdocs_hooks.search.relevance import coverage, query_over

    found = []
    typed = query_over(index, text, sources)
    for source in sources:
        try:
            query = typed.as_read_by(source)
            found.append((coverage(query, source), source, query))
        except DamagedIndexError as error:
            index.set_aside(error)
    found.sort(key=lambda each: -each[0])
    return [(source, query) for _, source, query in found]


def _passages_filed(source: "Segments", tag: str, category: str) -> set[int] | None:
    if not tag and not category:
        return None
    filed = pages.pages_filed_under(source, tag, category)
    return {id for page in filed for id in source.passage_ids(page)}


def _first(limit: int, items: Iterable[Item]) -> list[Item]:
    if limit < 0:
        raise GemdocsError(f"The limit is {limit}.", "Give a number, 0 or more.")
    return [item for _, item in zip(range(limit), items, strict=False)]


def _document(extract: "Extract", score: float | None = None) -> Document:
    if extract.is_symbol:
        return pages.symbol_document(extract.source, extract.page_id, extract.url, score)
    return pages.page_document(extract.source, extract.source.page(extract.page_number), score)


def result_of(extract: "Extract", score: float) -> Result:
    page = _document(extract)
    return Result(
        id=page.id,
        title=page.title,
        source=page.source,
        version=page.version,
        headings=extract.trail,
        citation=f"{extract.citation} ({extract.caveat})" if extract.caveat else extract.citation,
        score=round(score, 3),
        markdown=extract.markdown,
    )
