"""Searches, with the hooks' own tokeniser, ranker and gate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from gemdocs_hooks.api.access import listed, open_index
from gemdocs_hooks.api.pages import Document, document, find_page, pages_filed_under, sources_named
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.core.segments import Segments
    from gemdocs_hooks.search.extracts import Extract
    from gemdocs_hooks.search.index import Index

USUAL_LIMIT = 25
PASSAGES_PER_PAGE = 8
Item = TypeVar("Item")


@dataclass(frozen=True)
class Result:
    """A passage. `id` is its page's, and `score` runs from 0 to 1."""

    id: str
    title: str
    source: str
    version: str
    headings: list[str]
    citation: str
    score: float
    markdown: str


@dataclass(frozen=True)
class SourceVerdict:
    """What the gate made of one source, and that source's best passages."""

    source: str
    fires: bool
    confidence: float
    signals: dict[str, float]
    passages: list[Result]


@dataclass(frozen=True)
class Explanation:
    """How a prompt is read, and the `context` that a new conversation would get for it."""

    terms: dict[str, float]
    repairs: dict[str, str]
    threshold: float
    verdicts: list[SourceVerdict]
    context: str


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
        found = ranked(index, query, limit, sources_named(index, source), tag, category)
        best = _first(limit, found)
        return [_result(extract, score) for score, extract in best if score >= min_score]


def find_document(query: str, limit: int = 10) -> list[Document]:
    """The pages that best answer a question."""
    with open_index() as index:
        return best_pages(index, query, limit, index.sources)


def search_by_keywords(keywords: Iterable[str], limit: int = USUAL_LIMIT) -> list[Document]:
    """The pages that best match some keywords."""
    return find_document(" ".join(listed(keywords)), limit)


def related(id: str, limit: int = 10) -> list[Document]:
    """The pages of the same source that are nearest in subject to this one."""
    with open_index() as index:
        source, number = find_page(index, id)
        page = document(source, source.page(number))
        near = best_pages(index, " ".join([page.title, *page.keywords]), limit + 1, [source])
        return _first(limit, (other for other in near if other.id != page.id))


def why(prompt: str) -> Explanation:
    """What the prompt hook would do with a prompt, and why."""
    from gemdocs_hooks.search.extracts import Extract, choose, render
    from gemdocs_hooks.search.verdicts import judge, wanted_hits

    with open_index() as index:
        query, verdicts = judge(index, prompt, thorough=True)
        chosen = choose(wanted_hits(verdicts), index.settings["budget"])
        explained = [
            SourceVerdict(
                verdict.source.name,
                verdict.fires,
                round(verdict.confidence, 3),
                {name: round(float(value), 2) for name, value in verdict.signals.items()},
                [_result(Extract(hit), hit.chance) for hit in verdict.hits[:5]],
            )
            for verdict in verdicts
        ]
    terms = {term: round(weight, 2) for term, weight in query.weights.items()}
    context = render(chosen) if chosen else ""
    return Explanation(terms, query.repairs, index.settings["threshold"], explained, context)


def best_pages(index: "Index", text: str, limit: int, sources: "list[Segments]") -> list[Document]:
    """Each page scores as its best passage does."""

    def pages() -> Iterator[Document]:
        seen, passages = set(), limit * PASSAGES_PER_PAGE
        for score, extract in ranked(index, text, passages, sources):
            if (key := (extract.source.name, extract.page_number)) not in seen:
                seen.add(key)
                yield document(extract.source, extract.page, round(score, 3))

    return _first(limit, pages())


def ranked(
    index: "Index",
    text: str,
    limit: int,
    sources: "list[Segments]",
    tag: str = "",
    category: str = "",
) -> "Iterator[tuple[float, Extract]]":
    """Passages of all sources in one order. Repeated text counts once."""
    from gemdocs_hooks.search.extracts import Extract
    from gemdocs_hooks.search.query import Query
    from gemdocs_hooks.search.relevance import scored_hits

    query, scored = Query(text, index.lexicon, sources), []
    for source in sources:
        pages = None
        if tag or category:
            filed = set(map(source.ranked_as, pages_filed_under(source, tag, category)))
            pages = filed.__contains__
        scored += scored_hits(query, source, pages, limit)
    seen = set()
    for score, hit in sorted(scored, key=lambda pair: -pair[0]):
        if (extract := Extract(hit)).identity not in seen:
            seen.add(extract.identity)
            yield score, extract


def _first(limit: int, items: Iterable[Item]) -> list[Item]:
    if limit < 0:
        raise GemdocsError(f"The limit is {limit}.", "Give a number, 0 or more.")
    return [item for _, item in zip(range(limit), items, strict=False)]


def _result(extract: "Extract", score: float) -> Result:
    page = document(extract.source, extract.page)
    place = (page.id, page.title, page.source, page.version, extract.trail, extract.citation)
    return Result(*place, round(score, 3), extract.markdown)
