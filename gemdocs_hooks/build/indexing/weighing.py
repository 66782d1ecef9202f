"""How much each term counts in a passage: BM25F over its text, headings and phrasings.

Lengths are compared with constants, not averages, so that no page depends on another.
"""

from collections import Counter
from dataclasses import dataclass, field

from gemdocs_hooks.search.terms import pairs

USUAL_TERMS, USUAL_PHRASINGS, LENGTH_SHARE = 45, 15, 0.5
HEADING_WEIGHT, TRAIL_WEIGHT, NAME_WEIGHT, PHRASING_WEIGHT = 2.0, 1.0, 2.0, 2.0
SATURATION, SATURATION_WITH_PHRASINGS = 1.5, 3.0
# A heading's phrasings mostly ask for what comes first under it.
PASSAGES_PER_ANCHOR, FADING = 12, 0.4


@dataclass(slots=True)
class Phrased:
    """How many phrasings a passage has, and how often they use each term and pair."""

    count: int = 0
    uses: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Fields:
    """A passage as terms."""

    text: list[str]
    heading: list[str]
    trail: list[str]
    names: list[str]
    phrased: Phrased


def attach(phrasings: list[list[str]], passages: list[Phrased]) -> None:
    """Share one anchor's phrasings among the passages that it names."""
    uses = Counter([term for terms in phrasings for term in terms + pairs(terms)])
    for later, passage in enumerate(passages[:PASSAGES_PER_ANCHOR]):
        passage.count += len(phrasings)
        share = (1 + later) ** -FADING
        so_far = passage.uses
        for term, count in uses.items():
            so_far[term] = so_far.get(term, 0.0) + count * share


def weigh(fields: Fields) -> dict[str, float]:
    unit = 1 / (1 - LENGTH_SHARE + LENGTH_SHARE * len(fields.text) / USUAL_TERMS)
    weights = {term: count * unit for term, count in Counter(fields.text).items()}
    short_fields = (fields.heading, fields.trail, fields.names)
    for terms, weight in zip(
        short_fields, (HEADING_WEIGHT, TRAIL_WEIGHT, NAME_WEIGHT), strict=True
    ):
        for term in terms:
            weights[term] = weights.get(term, 0.0) + weight
    length = 1 - LENGTH_SHARE + LENGTH_SHARE * fields.phrased.count / USUAL_PHRASINGS
    for term, count in fields.phrased.uses.items():
        weights[term] = weights.get(term, 0.0) + count * PHRASING_WEIGHT / length
    return weights
