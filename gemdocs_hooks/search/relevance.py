"""Scores for a deliberate search, which must compare across sources and across queries."""

from collections.abc import Callable

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search import gate
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.terms import terms

# Chances fall a hundredfold down a list; this root makes them read as grades.
FLATTENING = 0.2
LONGEST_TITLE, BELOW_TITLE = 6, 0.95


def scored_hits(
    query: Query, source: Segments, pages: Callable[[int], bool] | None, limit: int
) -> list[tuple[float, Hit]]:
    """Scores from 0 to 1: how well the source fits the query, times the passage's place in it."""
    if not query.all_terms or not (hits := rank(query, source, pages, extra=2 * limit + 1)):
        return []
    signals = gate.word_signals(query, source) | gate.search_signals(query, source, hits)
    matched = signals["matched"] / (signals["matched"] + signals["unmatched"] or 1)
    fit = (2 * matched + signals["covered"] + gate.confidence(query, source, signals)) / 4
    matching = [hit for hit in hits if hit.keyword_score]
    named = {page for page in {hit.page for hit in matching} if _is_title(query, source, page)}
    scored = []
    for hit in matching:
        score = fit * (hit.chance / matching[0].chance) ** FLATTENING
        # Someone who types a page's name wants that page, above any passage that mentions it.
        if hit.page in named:
            score = fit + (1 - fit) * score
        elif named:
            score *= BELOW_TITLE
        scored.append((score, hit))
    return scored


def _is_title(query: Query, source: Segments, number: int) -> bool:
    if len(query.all_terms) > LONGEST_TITLE:
        return False
    page = source.page(number)
    file_name = page["path"].removesuffix("/index").rpartition("/")[2]
    return any(terms(name) == query.all_terms for name in (page["title"], file_name))
