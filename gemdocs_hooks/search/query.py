"""A prompt as weighted terms, and what its words alone tell the gate."""

from math import exp, log, sqrt

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.reading import Reader
from gemdocs_hooks.search.sentences import sentences
from gemdocs_hooks.search.terms import IDENTIFIER, pairs

MOST_TERMS = 32
MOST_SYNONYMS = 12
ASIDE_WEIGHT = 0.35
TOPIC_WEIGHT = 0.6
IDENTIFIER_WEIGHT = 0.6
START = "^"


def probability(logit: float) -> float:
    return 1 / (1 + exp(-max(logit, -50)))


def gate_features(terms: list[str]) -> set[str]:
    """What votes in the gate: terms, and neighbouring terms. The first word says much."""
    return {*terms, *pairs([START, *terms])}


class Query:
    """`topic` holds terms of what was just answered, for a follow-up to lean on."""

    def __init__(
        self, prompt: str, lexicon: Lexicon, sources: list[Segments], topic: tuple[str, ...] = ()
    ) -> None:
        self.lexicon, reader = lexicon, Reader(lexicon, sources)
        self.repairs, self.source_count = reader.repairs, len(sources)
        names = [name for source in sources for name in source.name_terms]
        read = [(reader.terms(text), asks) for text, asks in sentences(prompt, names)]
        self.sentences = [(terms, asks) for terms, asks in read if terms]
        self.all_terms = [term for terms, _ in self.sentences for term in terms]
        self.topicality = [self.vote(terms, "topical") for terms, _ in self.sentences]

        weights = dict.fromkeys(topic, TOPIC_WEIGHT)
        self.pairs: dict[str, float] = {}
        for (terms, asks), topicality in zip(self.sentences, self.topicality, strict=True):
            weight = max(1.0 if asks else ASIDE_WEIGHT, probability(topicality))
            self.pairs |= dict.fromkeys(pairs(terms), weight)
            for term in terms:
                share = IDENTIFIER_WEIGHT if term[0] == IDENTIFIER else 1.0
                weights[term] = max(weights.get(term, 0.0), weight * share)
        telling = sorted(weights, key=lambda term: -weights[term] * lexicon.word(term).rarity)
        self.weights = {term: weights[term] for term in telling[:MOST_TERMS]}
        self.pairs = dict(sorted(self.pairs.items(), key=lambda pair: -pair[1])[:MOST_TERMS])
        self.signals = self._signals(prompt, reader) if self.all_terms else {}

    def _signals(self, prompt: str, reader: Reader) -> dict[str, float]:
        """What the gate can tell from the words, whatever the source."""
        asked = [term for terms, asks in self.sentences if asks for term in terms]
        votes = [self.lexicon.word(feature).topical for feature in gate_features(self.all_terms)]
        is_single = len(self.sentences) == 1
        return {
            "topical": self.topicality[0] if is_single else self.vote(self.all_terms, "topical"),
            "most_topical": max(self.topicality),
            "ask_topical": self.topicality[0] if is_single else self.vote(asked, "topical"),
            "strongest_vote": max(votes),
            "strongest_veto": min(votes),
            "vetoes": log(1 - sum([vote for vote in votes if vote < 0])),
            "asking": self.vote(asked, "asking"),
            "is_question": "?" in prompt[-400:] or "？" in prompt[-400:],
            "length": log(len(self.all_terms)),
            "sentences": log(len(self.sentences)),
            "repaired": len(self.repairs) / len(self.all_terms),
            "translated": reader.translated / len(self.all_terms),
            "untranslated": reader.untranslated / (reader.untranslated + len(self.all_terms)),
        }

    def vote(self, terms: list[str], question: str) -> float:
        """The logit that a linear model over these terms gives: `topical` or `asking`."""
        features = gate_features(terms)
        total = sum([getattr(self.lexicon.word(feature), question) for feature in features])
        return float(total / sqrt(len(features) or 1) + self.lexicon.models["biases"][question])

    def synonyms(self) -> dict[str, float]:
        """Terms that docs may use in place of the prompt's, with weights."""
        found: dict[str, float] = {}
        for said, weight in (self.weights | self.pairs).items():
            for place, term in enumerate(self.lexicon.synonyms(said)):
                if term not in self.weights:
                    found[term] = max(found.get(term, 0.0), weight / (1 + place / 2))
        return dict(sorted(found.items(), key=lambda pair: -pair[1])[:MOST_SYNONYMS])
