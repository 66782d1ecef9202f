"""Scores for a deliberate search, which must compare across sources and across queries."""

from collections.abc import Container

from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.prompt_words import WordReader
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.sentences import sentences
from gemdocs_hooks.search.terms import terms
from gemdocs_hooks.search.verdict import Verdict
from gemdocs_hooks.search.wanted import Wanted

# Chances fall a hundredfold down a list; this root makes them read as grades.
FLATTENING = 0.2
LONGEST_TITLE, BELOW_TITLE = 6, 0.95


def query_over(index: Index, text: str, sources: list[Segments]) -> Query:
    """A word that any of the sources has is no typo."""

    def is_indexed(term: str) -> bool:
        return any(_has_term(source, term) for source in sources)

    names = [source.name for source in sources]
    reader = WordReader(index.lexicon, is_indexed, None, names.copy)
    return Query(sentences(text, names), index.lexicon, reader)


def _has_term(source: Segments, term: str) -> bool:
    try:
        return source.has_term(term)
    except DamagedIndexError:
        return False  # ranking the source will meet the damage too, and report it


def coverage(query: Query, source: Segments) -> float:
    """How much of the query the source has words for. It is quick, and chooses among many."""
    known = [term for term in query.weights if source.has_term(term)]
    worth = sum([query.weights[term] * query.lexicon.word(term).rarity for term in known])
    wanted = Wanted(query, source)
    return worth + len(wanted.name_terms.intersection(known)) + sum(map(wanted.is_own_name, known))


def scored_hits(
    query: Query, source: Segments, within: Container[int] | None, limit: int
) -> list[tuple[float, Hit]]:
    """Scores from 0 to 1: how well the source fits the query, times the passage's place in it."""
    wanted = Wanted(query, source)
    hits = rank(wanted, within, extra=2 * limit + 1) if query.all_terms else []
    matching = [hit for hit in hits if hit.keyword_score]
    if not matching:
        return []
    fit = _fit(wanted, hits)
    named = _named_ids(query, source, matching)
    scored = []
    for hit in matching:
        score = fit * (hit.chance / matching[0].chance) ** FLATTENING
        # Someone who types a page's name wants that page, above any passage that mentions it.
        if hit.id in named:
            score = fit + (1 - fit) * score
        elif named:
            score *= BELOW_TITLE
        scored.append((score, hit))
    return scored


def _fit(wanted: Wanted, hits: list[Hit]) -> float:
    verdict = Verdict(Need(wanted.query.text), wanted, "everywhere")
    verdict.weigh(hits)
    signals = verdict.signals
    matched = signals["matched"] / (signals["matched"] + signals["unmatched"] or 1)
    return (2 * matched + signals["covered"] + verdict.confidence) / 4


def _named_ids(query: Query, source: Segments, hits: list[Hit]) -> set[int]:
    """The hits whose page or symbol has the query for its name."""
    if len(query.all_terms) > LONGEST_TITLE:
        return set()
    pages = {hit.card.page for hit in hits if not hit.card.is_symbol}
    titled = {page for page in pages if _is_title(query, source, page)}
    return {hit.id for hit in hits if hit.card.page in titled or _opens_named_symbol(query, hit)}


def _opens_named_symbol(query: Query, hit: Hit) -> bool:
    if not hit.card.is_symbol or hit.card.place or hit.features["heading_asked"] != 1:
        return False
    typed = query.text.strip().removesuffix("()")
    return f".{hit.source.passage(hit.id)['trail'][-1]}".endswith(f".{typed}")


def _is_title(query: Query, source: Segments, number: int) -> bool:
    page = source.page(number)
    file_name = page["path"].removesuffix("/index").rpartition("/")[2]
    return any(terms(name) == query.all_terms for name in (page["title"], file_name))
