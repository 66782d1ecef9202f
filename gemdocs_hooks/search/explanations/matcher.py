"""Weighs one source's passages, and any text, by the words that they share with an error.

A prompt's search also repairs typos, tries synonyms and runs a ranker that is fitted to questions.
An error needs none of that, and a failed run has no time for it.
"""

from math import log, sqrt

from gemdocs_hooks.core import keys
from gemdocs_hooks.core.cards import Card, code_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.terms import IDENTIFIER, chunk_terms, chunks, pairs
from gemdocs_hooks.search.vectors import cosine, narrow, widen

HIGHEST_SPECIFICITY = 7.0
UNSEEN_PASSAGES = 100
LEAST_SEARCHED = 1.5
MOST_TERMS = 24
MOST_FOUND = 36
USUAL_LENGTH = 300
SHORTEST_STEM = 3
LONGEST_ENDING = 6
LONGEST_CODE = 300

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.explanations.leads import Place


class Matcher:
    """`code` is the statement that failed."""

    def __init__(self, index: Index, source: Segments, text: str, code: str = "") -> None:
        self.source = source
        self._lexicon = index.lexicon
        self._muted = index.muted_pages(source)
        terms = self._terms(text)
        self._pairs = ["".join(map(code_of, pair.split())) for pair in pairs(terms)]
        worth = {term: self._specificity(term) for term in terms}
        worth = dict(sorted(worth.items(), key=lambda pair: -pair[1])[:MOST_TERMS])
        self.whole = sum(worth.values()) or 1.0
        self._worth = {code_of(term): value for term, value in worth.items()}
        self._stems = {}
        for term, value in worth.items():
            if len(term) >= SHORTEST_STEM:
                self._stems[" " + term.lstrip(IDENTIFIER).removesuffix("i")] = value
        self._in_code = set(map(code_of, self._terms(code[:LONGEST_CODE])))
        self._meaning = self._sum_of_vectors(worth)
        self._scores = self._keyword_scores(worth)
        self._top_score = max(self._scores.values(), default=0.0) or 1.0

    def found(self) -> "list[Place]":
        """The passages with the most of the words, the best first."""
        places = []
        for id in sorted(self._scores, key=self._scores.__getitem__, reverse=True)[:MOST_FOUND]:
            card = self.source.card(id)
            if card and card.page not in self._muted:
                places.append((id, card))
        return places

    def in_guides(self) -> "list[Place]":
        return [(id, card) for id, card in self.found() if not card.is_symbol]

    def keywords(self, id: int) -> float:
        """1 for the passage that has the words best."""
        return self._scores.get(id, 0.0) / self._top_score

    def meaning(self, card: Card) -> float:
        return cosine(self._meaning, card.vector)

    def shared(self, card: Card) -> float:
        """The specificity of the shared words, summed."""
        return sum([value for code, value in self._worth.items() if code in card.terms])

    def quoted_in(self, card: Card) -> float:
        """The share of the words that follow one another there as they do in the error."""
        return sum([pair in card.terms for pair in self._pairs]) / (len(self._pairs) + 2)

    def in_code(self, card: Card) -> float:
        return sum([code in card.terms for code in self._in_code]) / (len(self._in_code) + 2)

    def fit(self, text: str) -> float:
        """The same for a text, and less for a long one, which has more words by chance."""
        words = " " + " ".join(chunks(text.lower()))
        words += words.replace("_", " ").replace("-", " ").replace(".", " ")
        worth = sum([value for stem, value in self._stems.items() if stem in words])
        return worth / sqrt(max(len(text) / USUAL_LENGTH, 1.0))

    def heads(self, card: Card) -> bool:
        """Whether its heading has all the words."""
        return all(code in card.heading for code in self._worth)

    def _terms(self, text: str) -> list[str]:
        """Those that the docs have. The rest is the project's own names and data."""
        terms = [term for chunk in chunks(text) for term in chunk_terms(chunk, self._stem)]
        return list(filter(self.source.has_term, dict.fromkeys(terms)))

    def _stem(self, word: str) -> str:
        """Of a rare word the longest start that the docs have, which spares loading the stemmer."""
        if known := self._lexicon.table.get(keys.STEM + word):
            return known.decode()
        ends = range(len(word), max(len(word) - LONGEST_ENDING, SHORTEST_STEM), -1)
        return next((word[:end] for end in ends if self.source.has_term(word[:end])), word)

    def _specificity(self, term: str) -> float:
        """Less for a word that is common in these docs, or in ordinary talk."""
        passages = self.source.passage_count + UNSEEN_PASSAGES
        in_docs = min(log(passages / self.source.frequency(term)), HIGHEST_SPECIFICITY)
        return in_docs * min(2 * self._lexicon.word(term).rarity, 1.0)

    def _sum_of_vectors(self, worth: dict[str, float]) -> tuple[int, ...]:
        total = 0
        for term, value in worth.items():
            if vector := self._lexicon.word(term).vector:
                total += widen(vector) * round(4 * value)
        return tuple(narrow(total))

    def _keyword_scores(self, worth: dict[str, float]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term, value in worth.items():
            for ids, impacts in self.source.postings(term, 0) if value >= LEAST_SEARCHED else ():
                for id, impact in zip(ids, impacts, strict=True):
                    scores[id] = scores.get(id, 0.0) + value * impact
        return scores
