"""Weighs one source's passages, and any text, by the words that they share with an error."""

from math import log, sqrt

from gemdocs_hooks.core.cards import Card, code_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import words_of
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.retrieval import read_query
from gemdocs_hooks.search.terms import IDENTIFIER, chunks
from gemdocs_hooks.search.vectors import cosine
from gemdocs_hooks.search.wanted import Wanted

HIGHEST_SPECIFICITY = 7.0
POPULARITY = 0.1
MOST_LOOKED_UP = 48
USUAL_LENGTH = 300
SHORTEST_STEM = 3


class Matcher:
    def __init__(self, index: Index, source: Segments, text: str) -> None:
        self.source = source
        self._muted = index.muted_pages(source)
        need = Need(text, is_certain=True)
        need.sources = [source.name]
        self._wanted = Wanted(read_query(index, need), source)
        self._worth: dict[str, float] = {}
        self._stems: dict[str, float] = {}
        for term, weight in self._wanted.weights.items():
            if source.has_term(term):  # the rest is the project's own names and data
                worth = min(weight, 1.0) * min(self._wanted.specificity(term), HIGHEST_SPECIFICITY)
                self._worth[code_of(term)] = worth
                if len(term) >= SHORTEST_STEM:
                    self._stems[" " + term.lstrip(IDENTIFIER).removesuffix("i")] = worth
        self._ranked: list[Hit] | None = None
        self.whole = sum(self._worth.values())

    def shared(self, hit: Hit) -> float:
        """The specificity of the shared words, summed."""
        return sum([value for code, value in self._worth.items() if code in hit.card.terms])

    def fit(self, text: str) -> float:
        """The same for a text, and less for a long one, which has more words by chance."""
        words = " " + " ".join(chunks(text.lower()))
        words += words.replace("_", " ").replace("-", " ").replace(".", " ")
        worth = sum([value for stem, value in self._stems.items() if stem in words])
        return worth / sqrt(max(len(text) / USUAL_LENGTH, 1.0))

    def fitting(self, leads: list[Lead]) -> list[Lead]:
        """Those whose name or doc has some of the words, the best first."""
        fits = {}
        for lead in leads:
            name = " ".join(words_of(lead.last_name))
            fits[lead] = self.fit(name) + self.fit(f"{name} {lead.opening}")
        return sorted(filter(fits.get, leads), key=fits.__getitem__, reverse=True)

    def ranked(self) -> list[Hit]:
        if self._ranked is None:
            hits = rank(self._wanted) if self._worth else []
            self._ranked = [hit for hit in hits if hit.card.page not in self._muted]
        return self._ranked

    def in_guides(self) -> list[Hit]:
        return [hit for hit in self.ranked() if not hit.card.is_symbol]

    def looked_up_in_guides(self) -> list[Hit]:
        """By keywords alone, which is enough for a name, and takes a third of the time."""
        scores = self._wanted.keyword_scores(0) if self.source.record["pages"] else {}
        hits = []
        for id in sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_LOOKED_UP]:
            card = self.source.card(id)
            if card and not card.is_symbol and card.page not in self._muted:
                hits.append(Hit(self.source, id, card))
        return hits

    def in_symbols(self) -> list[Hit]:
        return [hit for hit in self.ranked() if hit.card.is_symbol]

    def appeal(self, card: Card) -> float:
        """By the meaning of a symbol's doc, and by how often the other docs name it."""
        return cosine(self._wanted.meaning(), card.vector) + POPULARITY * log(1 + card.popularity)

    def heads(self, hit: Hit) -> bool:
        """Whether its heading has all the words."""
        return all(code in hit.card.heading for code in self._worth)
