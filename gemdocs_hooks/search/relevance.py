"""Scores for a deliberate search, which must compare across sources and across queries."""

from collections.abc import Callable

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search import gate
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank

# Chances fall a hundredfold down a list; this root makes them read as grades.
FLATTENING = 0.2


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
    return [(fit * (hit.chance / matching[0].chance) ** FLATTENING, hit) for hit in matching]
