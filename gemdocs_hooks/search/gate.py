"""Decides whether a prompt is about a source, from its words and from what a search finds.

A score alone cannot: "add a dark theme toggle" matches the CLI's docs well. The weights come from
`training/`. Signals from words alone screen out most prompts before any passage is ranked.
"""

from math import log

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import RAREST
from gemdocs_hooks.search.query import Query, probability
from gemdocs_hooks.search.rank import UNSEEN_PASSAGES, Hit, model_for
from gemdocs_hooks.search.terms import IDENTIFIER
from gemdocs_hooks.search.vectors import cosine

USUAL_THRESHOLD = 0.5
DEPENDENCY_BONUS = 0.5
TELLING_NAME = 0.5
LEADERS = 5
RARE = 0.9


def word_signals(query: Query, source: Segments) -> dict[str, float]:
    word, names = query.lexicon.word, source.name_terms
    frequency = {term: source.frequency(term) for term in query.weights}
    words = [term for term in frequency if term[0] != IDENTIFIER] or list(frequency)
    identifiers = [term for term in frequency if term[0] == IDENTIFIER]
    known_identifiers = [term for term in identifiers if frequency[term]]
    telling = {term: word(term).rarity ** 2 + 0.01 for term in words}
    # How much likelier each term is in these docs than in ordinary programming talk.
    affinity = {
        term: log((count + 0.3) / (source.passage_count + UNSEEN_PASSAGES))
        + RAREST * word(term).rarity
        for term, count in frequency.items()
    }
    unnamed = sorted([affinity[term] for term in words if frequency[term] and term not in names])
    technologies = {t for t in query.all_terms if word(t).is_technology and t not in names}
    return query.signals | {
        "named": max([word(term).rarity for term in names if term in query.all_terms] or [0]),
        "source_size": log(source.passage_count + 1),
        "known_share": sum([telling[term] for term in words if frequency[term]])
        / sum(telling.values()),
        "rare_known_words": log(1 + sum([telling[t] ** 2 for t in words if frequency[t]])),
        "strange_words": log(1 + sum([not frequency[t] and word(t).rarity > RARE for t in words])),
        "known_identifiers": log(1 + len(known_identifiers)),
        "unknown_identifiers": log(1 + len(identifiers) - len(known_identifiers)),
        "rare_identifier": max(
            [min(len(t), 20) / 20 for t in known_identifiers if word(t).rarity > RARE] or [0]
        ),
        "identifier_affinity": max([0, *map(affinity.__getitem__, known_identifiers)]),
        "best_affinity": max([0, *(affinity[term] for term in frequency if frequency[term])]),
        "unnamed_affinity": sum(unnamed[-3:]) / 3,
        "mean_affinity": sum([affinity[term] for term in words]) / len(words),
        "least_affinity": min([affinity[term] for term in words]),
        "technologies": log(1 + len(technologies)),
        "alien_technology": any(
            source.frequency(t) <= source.passage_count / 1000 for t in technologies
        ),
    }


def search_signals(query: Query, source: Segments, hits: list[Hit]) -> dict[str, float]:
    best, leaders = hits[0], hits[:LEADERS]
    found = "".join([hit.terms for hit in leaders])
    headings = "".join([hit.terms.partition("\n")[0] for hit in leaders])
    telling = {t: w * query.lexicon.word(t).rarity ** 2 for t, w in query.weights.items()}
    return {
        "score": log(
            1
            + max([hit.keyword_score for hit in leaders])
            / log(source.passage_count + UNSEEN_PASSAGES)
        ),
        "chance": best.chance,
        "meaning": max([hit.feature("meaning") for hit in leaders]),
        "covered": max([hit.feature("covered") for hit in leaders]),
        "pairs": max([hit.feature("pairs") for hit in leaders]),
        "covered_by_heading": best.feature("covered_by_heading"),
        "heading_asked": best.feature("heading_asked"),
        "popularity": best.feature("popularity"),
        "is_minor": best.feature("is_minor"),
        "centre": cosine(best.asked, source.centre),
        "matched": log(1 + sum([worth for t, worth in telling.items() if f" {t} " in best.terms])),
        "unmatched": log(1 + sum([worth for t, worth in telling.items() if f" {t} " not in found])),
        "defined": max(
            [w for t, w in telling.items() if t[0] == IDENTIFIER and f" {t} " in headings] or [0]
        ),
        "quoted": log(1 + _longest_quote(query.all_terms, found)),
    }


def _longest_quote(terms: list[str], found: str) -> int:
    """The most terms in a row that a passage also has in a row, as a pasted error does."""
    longest = 2
    for start in range(len(terms)):
        while (
            start + longest < len(terms) and " ".join(terms[start : start + longest + 1]) in found
        ):
            longest += 1
    return longest - 2


def passes_screen(query: Query, source: Segments, signals: dict[str, float]) -> bool:
    return _evaluate([query.lexicon.models["screens"][model_for(source)]], signals) >= 0


def confidence(query: Query, source: Segments, signals: dict[str, float]) -> float:
    """From 0 to 1. The weights are shifted so that one half is the point to fire at."""
    logit = _evaluate(query.lexicon.gate(model_for(source)), signals)
    if source.is_dependency:
        logit += DEPENDENCY_BONUS
    # Every library is one more chance of a false fire, so its odds are shared among them all.
    if model_for(source) == "library" and signals["named"] <= TELLING_NAME:
        logit -= log(max(1, query.source_count - 1))
    return probability(logit)


def _evaluate(layers: list[list[list[float]]], signals: dict[str, float]) -> float:
    """A small network: each row is a bias and then a weight for each input."""
    values = list(signals.values())
    for depth, rows in enumerate(layers):
        inputs = [1.0, *([max(value, 0.0) for value in values] if depth else values)]
        values = [sum(map(float.__mul__, row, inputs)) for row in rows]
    return values[0]
