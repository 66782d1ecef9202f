"""A prompt as weighted terms, with typos repaired and other languages translated."""

from math import exp, log, sqrt

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.sentences import sentences
from gemdocs_hooks.search.terms import (
    IDENTIFIER,
    chunk_terms,
    chunks,
    is_unspaced,
    pairs,
    script_runs,
    shortenings,
)

MOST_TERMS = 32
MOST_UNKNOWN_WORDS = 12
ASIDE_WEIGHT = 0.35
TOPIC_WEIGHT = 0.6
IDENTIFIER_WEIGHT = 0.6
LONGEST_FORM = 7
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
        self.lexicon, self._sources = lexicon, sources
        self.repairs: dict[str, str] = {}
        self._unknown_words_left, self._untranslated = MOST_UNKNOWN_WORDS, 0.0
        names = [name for source in sources for name in source.name_terms]
        read = [(self._terms(text), asks) for text, asks in sentences(prompt, names)]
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
        self.signals = self._signals(prompt) if self.all_terms else {}

    def _signals(self, prompt: str) -> dict[str, float]:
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
            "untranslated": self._untranslated / (self._untranslated + len(self.all_terms)),
        }

    def vote(self, terms: list[str], question: str) -> float:
        """The logit that a linear model over these terms gives: `topical` or `asking`."""
        features = gate_features(terms)
        total = sum([getattr(self.lexicon.word(feature), question) for feature in features])
        return float(total / sqrt(len(features) or 1) + self.lexicon.models["biases"][question])

    def _terms(self, text: str) -> list[str]:
        terms = []
        for chunk in chunks(text):
            for run in [chunk] if chunk.isascii() else script_runs(chunk):
                terms += self._run_terms(run)
        return terms

    def _run_terms(self, run: str) -> list[str]:
        terms = chunk_terms(run)
        if not terms or is_unspaced(run[0]):
            return self._translate_unspaced(run) + [
                term for term in terms if self._is_indexed(term)
            ]
        word = run.lower().strip(".:")
        if not word.isalpha() or (run.isascii() and self._is_english(terms[0])):
            return terms
        if self._unknown_words_left <= 0:
            return terms
        self._unknown_words_left -= 1
        is_indexed = self._is_indexed(terms[0])
        if is_indexed and run.isascii():
            return terms
        if english := self._translate(word):
            return english + terms * is_indexed
        if run.isascii():
            return (len(word) > 2 and self._repair(word)) or terms
        self._untranslated += not is_indexed
        return terms * is_indexed

    def _is_english(self, term: str) -> bool:
        word = self.lexicon.word(term)
        return word.is_technology or bool(word.vector)

    def _is_indexed(self, term: str) -> bool:
        return any(source.frequency(term) for source in self._sources)

    def _translate(self, word: str) -> list[str]:
        forms = [word, *(word[:end] + "*" for end in range(min(len(word), 14), 3, -1))]
        return next(filter(None, map(self.lexicon.translation, forms)), [])

    def _translate_unspaced(self, run: str) -> list[str]:
        """Longest match first, since nothing marks where a word ends."""
        terms, at = [], 0
        while at < len(run):
            for end in range(min(len(run), at + LONGEST_FORM), at, -1):
                if english := self.lexicon.translation(run[at:end]):
                    terms += english
                    break
            else:
                self._untranslated += 0.5  # a word there is about two characters
            at = end
        return terms

    def _repair(self, word: str) -> list[str]:
        """The commonest word of the docs that is one slip away."""
        keys = [word, *(shortenings(word) if 3 < len(word) < 30 else [])]
        found = [hit for source in self._sources for key in keys for hit in source.spellings(key)]
        # In a short word a changed letter more often makes another word than a typo.
        found = [hit for hit in found if len(word) > 5 or set(word) <= set(hit[1].lower())]
        if not found:
            return []
        self.repairs[word] = max(found)[1]
        return chunk_terms(self.repairs[word])
