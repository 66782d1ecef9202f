"""A prompt as weighted terms, and what its words alone tell the gate."""

from math import exp, log, sqrt

from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.prompt_words import WordReader
from gemdocs_hooks.search.terms import IDENTIFIER, pairs

MOST_TERMS = 32
ASIDE_WEIGHT = 0.35
TOPIC_WEIGHT = 0.6
IDENTIFIER_WEIGHT = 0.6
START = "^"
ANY_NAME = "^name"
SECOND_PERSON = ("you", "your", "yourself", "youv", "youll")
_SIGNS_OF_AN_ERROR = ("Error", "Exception", "Warning", "ERR", "error:", "warning:")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from gemdocs_hooks.core.segments import Segments


def probability(logit: float) -> float:
    return 1 / (1 + exp(-max(logit, -50)))


def gate_features(terms: list[str]) -> list[str]:
    """What votes in the gate: terms, and neighbouring terms. The first word says much."""
    return list(dict.fromkeys([*terms, *pairs([START, *terms])]))


def unnamed(terms: list[str], name_terms: "Collection[str]") -> list[str]:
    """With one term for any library's name, so "make X retry" and "run X" vote alike for each X."""
    found: list[str] = []
    for term in terms:
        if term not in name_terms:
            found.append(term)
        elif found[-1:] != [ANY_NAME]:
            found.append(ANY_NAME)
    return found


class Query:
    """`sentences` come with whether each asks. `topic` has terms for a follow-up to lean on."""

    def __init__(
        self,
        sentences: list[tuple[str, bool]],
        lexicon: Lexicon,
        reader: WordReader,
        topic: "Sequence[str]" = (),
    ) -> None:
        self.lexicon = lexicon
        self._said = sentences
        self.reader = reader
        self.text = " ".join([text for text, _ in sentences])
        read = [(reader.terms(text), asks) for text, asks in sentences]
        self.sentences = [(terms, asks) for terms, asks in read if terms]
        self.all_terms = [term for terms, _ in self.sentences for term in terms]
        self.topicality = [self.vote(terms, "topical") for terms, _ in self.sentences]
        self.weights: dict[str, float] = dict.fromkeys(topic, TOPIC_WEIGHT)
        self.pairs: dict[str, float] = {}
        self._weigh()
        self._signals: dict[str, float] = {}

    def as_read_by(self, source: "Segments") -> "Query":
        """With the words that no docs had repaired from this source's."""
        if source is self.reader.source or not self.reader.unknown_words:
            return self
        query = Query(self._said, self.lexicon, self.reader.with_spellings_of(source))
        return query if query.all_terms else self

    def _weigh(self) -> None:
        weights = self.weights
        for (terms, asks), topicality in zip(self.sentences, self.topicality, strict=True):
            weight = max(1.0 if asks else ASIDE_WEIGHT, probability(topicality))
            self.pairs |= dict.fromkeys(pairs(terms), weight)
            for term in terms:
                share = IDENTIFIER_WEIGHT if term[0] == IDENTIFIER else 1.0
                weights[term] = max(weights.get(term, 0.0), weight * share)
        telling = sorted(weights, key=lambda term: -weights[term] * self.lexicon.word(term).rarity)
        self.weights = {term: weights[term] for term in telling[:MOST_TERMS]}
        self.pairs = dict(sorted(self.pairs.items(), key=lambda pair: -pair[1])[:MOST_TERMS])

    @property
    def asked_terms(self) -> list[str]:
        return [term for terms, asks in self.sentences if asks for term in terms]

    @property
    def signals(self) -> dict[str, float]:
        """What the gate can tell from the words, whatever the source."""
        self._signals = self._signals or self.signals_without(())
        return self._signals

    def signals_without(self, voteless: "Collection[str]") -> dict[str, float]:
        """The same, where some terms say nothing for Gemini CLI."""
        topicality = self.topicality
        if voteless:
            topicality = [self.vote(terms, "topical", voteless) for terms, _ in self.sentences]
        votes = self._votes(self.all_terms, "topical", voteless)
        untranslated, length = self.reader.untranslated, len(self.all_terms)
        return {
            "topical": self._logit(votes, "topical"),
            "most_topical": max(topicality),
            "ask_topical": self.vote(self.asked_terms, "topical", voteless),
            "impersonal": self.vote(self.all_terms, "topical", (*voteless, *SECOND_PERSON)),
            "addresses_the_agent": any(term in self.all_terms for term in SECOND_PERSON),
            "strongest_vote": max(votes),
            "third_vote": sorted(votes)[-3:][0],
            "strongest_veto": min(votes),
            "vetoes": log(1 - sum([vote for vote in votes if vote < 0])),
            "is_question": "?" in self.text[-400:] or "？" in self.text[-400:],
            "puts_a_question": any(
                asks and said.endswith(("?", "？")) for said, asks in self._said
            ),
            "has_error": any(sign in self.text for sign in _SIGNS_OF_AN_ERROR),
            "length": log(length),
            "sentences": log(len(self.sentences)),
            "repaired": len(self.reader.repairs) / length,
            "translated": self.reader.translated / length,
            "untranslated": untranslated / (untranslated + length),
        }

    def vote(self, terms: list[str], question: str, voteless: "Collection[str]" = ()) -> float:
        """The logit that a linear model over these terms gives. `Word` lists the questions."""
        return self._logit(self._votes(terms, question, voteless), question)

    def _votes(self, terms: list[str], question: str, voteless: "Collection[str]") -> list[float]:
        features = gate_features(terms)
        votes = [getattr(self.lexicon.word(feature), question) for feature in features]
        silenced = set(voteless).intersection(terms)
        for at, feature in enumerate(features if silenced else ()):
            if not silenced.isdisjoint(feature.split()):
                votes[at] = min(votes[at], 0.0)
        return votes

    def _logit(self, votes: list[float], question: str) -> float:
        return sum(votes) / sqrt(len(votes) or 1) + self.lexicon.models.constant(question)
