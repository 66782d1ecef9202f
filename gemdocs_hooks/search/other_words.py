"""What docs may say in place of a prompt's words: written synonyms, and neighbours in meaning."""

from gemdocs_hooks.search.query import MOST_TERMS, Query
from gemdocs_hooks.search.terms import pairs

MOST_SYNONYMS = 14
PHRASE_WEIGHT = 1.6
NEIGHBOURS_SHARE = 0.55
_BETWEEN_WORDS = {"the", "a", "an", "my", "our", "its", "it", "this", "that", "all", "of", "their"}


def synonyms(query: Query) -> dict[str, float]:
    """The few that are worth searching for, with weights."""
    found: dict[str, float] = {}
    for said, weight in _sayings(query).items():
        for term, share in _listed_for(query, said).items():
            if term not in query.weights:
                found[term] = max(found.get(term, 0.0), weight * share)
    return dict(sorted(found.items(), key=lambda pair: -pair[1])[:MOST_SYNONYMS])


def stand_ins(query: Query, terms: list[str]) -> dict[str, dict[str, float]]:
    """For each of these terms, the others that may do its work, and how much of that each does."""
    found = {t: dict.fromkeys(query.lexicon.neighbours(t), NEIGHBOURS_SHARE) for t in terms}
    for said in _sayings(query):
        for other, share in _listed_for(query, said).items():
            for term in filter(found.__contains__, said.split()):
                found[term][other] = max(found[term].get(other, 0.0), share)
    return found


def _listed_for(query: Query, said: str) -> dict[str, float]:
    return {term: 1 / (1 + place / 2) for place, term in enumerate(query.lexicon.synonyms(said))}


def _sayings(query: Query) -> dict[str, float]:
    """A rare word or a phrase says more surely what is meant than a common word does."""
    weights = query.weights
    sayings = {t: w * (0.4 + 0.8 * query.lexicon.word(t).rarity) for t, w in weights.items()}
    # "Rotate the labels" is listed as "rotate labels".
    kept = [term for term in query.all_terms if term in weights and term not in _BETWEEN_WORDS]
    for pair in pairs(kept[:MOST_TERMS]):
        sayings[pair] = PHRASE_WEIGHT * min([weights[term] for term in pair.split()])
    return sayings | {pair: PHRASE_WEIGHT * weight for pair, weight in query.pairs.items()}
