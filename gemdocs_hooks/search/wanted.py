"""A query as one source sees it: which terms count there, and how much."""

from math import exp, log

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import RAREST
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.terms import IDENTIFIER
from gemdocs_hooks.search.vectors import narrow, widen

UNSEEN_PASSAGES = 100
PAIR_WEIGHT, NAME_WEIGHT = 0.3, 0.2
OWN_NAME_WEIGHT, FILLER_WEIGHT = 2.0, 0.2
TYPED_WEIGHT = 1.5
TELLING_RARITY = 0.55
# Stems of how people ask, which docs use too seldom for their counts to show that they say little.
_FILLERS = {
    "about", "actual", "anyon", "best", "between", "can", "compar", "could", "differ", "do", "does",
    "doesnt", "dont", "exact", "explain", "fix", "help", "here", "how", "i", "im", "isnt", "just",
    "know", "let", "me", "mean", "my", "need", "ok", "our", "pleas", "possibl", "proper", "realli",
    "should", "show", "tell", "thank", "there", "these", "thing", "tri", "us", "versus", "vs",
    "want", "way", "we", "what", "whi", "which", "wont", "would", "and", "or",
}  # fmt: skip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.other_words import OtherWords


class Wanted:
    def __init__(self, query: Query, source: Segments) -> None:
        self.query = query
        self.source = source
        self.name_terms = {term for name in source.record["names"] for term in name}
        self._specificity: dict[str, float] = {}
        self._meaning: tuple[int, ...] = ()
        self._other_words: OtherWords | None = None
        self._typed_symbols: list[str] | None = None
        self.weights = {term: weight * self._share(term) for term, weight in query.weights.items()}

    @property
    def other_words(self) -> "OtherWords | None":
        """Phrasings say it in people's own words already, so docs that have them need none."""
        if self._other_words is None and not self.source.has_phrasings:
            from gemdocs_hooks.search.other_words import OtherWords

            self._other_words = OtherWords(self.query)
        return self._other_words

    @property
    def synonyms(self) -> dict[str, float]:
        return self.other_words.synonyms if self.other_words else {}

    @property
    def typed_symbols(self) -> list[str]:
        """The terms of the package's symbols that the prompt writes as code."""
        if self._typed_symbols is None:
            self._typed_symbols = self._read_symbols() if self.source.record["symbols"] else []
        return self._typed_symbols

    def other_technologies(self) -> set[str]:
        """The products and languages that the prompt names, but for the source itself."""
        word = self.query.lexicon.word
        return {term for term in self.query.all_terms if word(term).is_technology} - self.name_terms

    def _read_symbols(self) -> list[str]:
        from gemdocs_hooks.search.typed_names import term_of_name, typed_names

        own = " ".join([self.source.name, *self.source.record["import_names"]]).lower()
        names = [name for name in typed_names(self.query.text) if name.lower() not in own.split()]
        return list(filter(self.source.has_term, map(term_of_name, names)))

    def _share(self, term: str) -> float:
        if term in self.name_terms:
            return NAME_WEIGHT  # it says which docs are meant, but not which passage
        if self.source.has_phrasings:
            return 1.0
        if term in _FILLERS:
            return FILLER_WEIGHT
        return OWN_NAME_WEIGHT if self.is_own_name(term) else 1.0

    def is_own_name(self, term: str) -> bool:
        """Whether the source defines it, and it is no word that a prompt would have anyway."""
        word = self.query.lexicon.word(term)
        is_telling = term[0] == IDENTIFIER or (word.rarity > TELLING_RARITY and not word.is_english)
        return is_telling and term not in self.name_terms and self.source.prominence(term) > 0

    def specificity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        if term not in self._specificity:
            frequency = self.source.frequency(term)
            others = max(self.source.passage_count - frequency, 0) + UNSEEN_PASSAGES
            # A few passages cannot show which words are common, so ordinary talk stands in.
            ordinary = exp(-RAREST * self.query.lexicon.word(term).rarity) * UNSEEN_PASSAGES
            self._specificity[term] = log(1 + others / (frequency + ordinary + 0.5))
        return self._specificity[term]

    def keyword_scores(self, further: int) -> dict[int, float]:
        """By passage id. Up to `further` postings of a term are read beyond its weightiest."""
        weights = dict.fromkeys(self.typed_symbols, TYPED_WEIGHT) | self.weights | self.synonyms
        if self.source.has_phrasings:
            weights |= {pair: PAIR_WEIGHT * weight for pair, weight in self.query.pairs.items()}
        scores: dict[int, float] = {}
        so_far = scores.get
        for term, weight in weights.items():
            weight *= self.specificity(term) / 255
            for passages, impacts in self.source.postings(term, further):
                for passage, impact in zip(passages, impacts):  # noqa: B905 (equal as built)
                    scores[passage] = so_far(passage, 0.0) + weight * impact
        return scores

    def meaning(self) -> tuple[int, ...]:
        self._meaning = self._meaning or self._sum_of_vectors()
        return self._meaning

    def _sum_of_vectors(self) -> tuple[int, ...]:
        total = 0
        for term, weight in (self.weights | self.synonyms).items():
            if vector := self.query.lexicon.word(term).vector:
                total += widen(vector) * round(8 * weight * min(self.specificity(term), 6) ** 0.7)
        return tuple(narrow(total))
