"""What docs may say in place of a prompt's words: written synonyms, and neighbours in meaning."""

from gemdocs_hooks.search.query import MOST_TERMS, Query
from gemdocs_hooks.search.terms import pairs

MOST_SYNONYMS = 14
SYNONYM_WEIGHT, PHRASE_WEIGHT = 0.6, 1.6
NEIGHBOURS_SHARE = 0.55
_BETWEEN_WORDS = {"the", "a", "an", "my", "our", "its", "it", "this", "that", "all", "of", "their"}


class OtherWords:
    def __init__(self, query: Query) -> None:
        self._lexicon = query.lexicon
        sayings = _sayings(query)
        self._listed = {said: self._listed_for(said) for said in sayings}
        found: dict[str, float] = {}
        for said, weight in sayings.items():
            for term, share in self._listed[said].items():
                if term not in query.weights:
                    found[term] = max(found.get(term, 0.0), SYNONYM_WEIGHT * weight * share)
        self.synonyms = dict(sorted(found.items(), key=lambda pair: -pair[1])[:MOST_SYNONYMS])
        """The few that are worth searching for, with weights."""

    def stand_ins(self, terms: list[str]) -> dict[str, dict[str, float]]:
        """For each term, the others that may do its work, and how much of that each does."""
        found = {t: dict.fromkeys(self._lexicon.neighbours(t), NEIGHBOURS_SHARE) for t in terms}
        for said, others in self._listed.items():
            for other, share in others.items():
                for term in filter(found.__contains__, said.split()):
                    found[term][other] = max(found[term].get(other, 0.0), share)
        return found

    def _listed_for(self, said: str) -> dict[str, float]:
        listed = self._lexicon.synonyms(said)
        return {term: 1 / (1 + place / 2) for place, term in enumerate(listed)}


def _sayings(query: Query) -> dict[str, float]:
    """A rare word or a phrase says more surely what is meant than a common word does."""
    weights = query.weights
    sayings = {t: w * (0.4 + 0.8 * query.lexicon.word(t).rarity) for t, w in weights.items()}
    # "Rotate the labels" is listed as "rotate labels".
    kept = [term for term in query.all_terms if term in weights and term not in _BETWEEN_WORDS]
    for pair in pairs(kept[:MOST_TERMS]):
        sayings[pair] = PHRASE_WEIGHT * min([weights[term] for term in pair.split()])
    return sayings | {pair: PHRASE_WEIGHT * weight for pair, weight in query.pairs.items()}
