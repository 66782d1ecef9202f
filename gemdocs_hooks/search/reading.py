"""Reads a prompt's text as terms, with typos repaired and other languages put into English."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.terms import chunk_terms, chunks, is_unspaced, script_runs, shortenings

MOST_UNKNOWN_WORDS = 20
LONGEST_UNSPACED_FORM, LONGEST_PREFIX, SHORTEST_PREFIX = 7, 14, 4


class Reader:
    """It counts what it repaired, translated and had to leave out, since the gate weighs those."""

    def __init__(self, lexicon: Lexicon, sources: list[Segments]) -> None:
        self._lexicon, self._sources = lexicon, sources
        self._unknown_words = 0
        self.repairs: dict[str, str] = {}
        self.translated, self.untranslated = 0, 0.0

    def terms(self, text: str) -> list[str]:
        terms = []
        for chunk in chunks(text):
            for run in [chunk] if chunk.isascii() else script_runs(chunk):
                terms += self._unspaced(run) if is_unspaced(run[0]) else self._spaced(run)
        return terms

    def _spaced(self, run: str) -> list[str]:
        terms, word = chunk_terms(run), run.lower().strip(".:")
        if not terms or not word.isalpha() or self._unknown_words == MOST_UNKNOWN_WORDS:
            return terms
        known = self._lexicon.word(terms[0])
        if run.isascii() and (known.vector or known.is_technology or self._is_indexed(terms[0])):
            return terms
        self._unknown_words += 1
        english = self._translation(word)
        self.translated += bool(english)
        if run.isascii():
            return english or self._repair(word) or terms
        own = [term for term in terms if self._is_indexed(term)]  # docs may be in that language
        self.untranslated += not english and not own
        return english + own

    def _unspaced(self, run: str) -> list[str]:
        """Longest match first, since nothing marks where a word ends."""
        terms, at = [], 0
        while at < len(run):
            for end in range(min(len(run), at + LONGEST_UNSPACED_FORM), at, -1):
                if english := self._lexicon.translation(run[at:end]):
                    terms += english
                    self.translated += 1
                    break
            else:
                self.untranslated += 0.5  # a word there is about two characters
            at = end
        return terms + [term for term in chunk_terms(run) if self._is_indexed(term)]

    def _is_indexed(self, term: str) -> bool:
        return any(source.frequency(term) for source in self._sources)

    def _translation(self, word: str) -> list[str]:
        ends = range(min(len(word), LONGEST_PREFIX), SHORTEST_PREFIX - 1, -1)
        forms = [word, *(word[:end] + "*" for end in ends)]
        return next(filter(None, map(self._lexicon.translation, forms)), [])

    def _repair(self, word: str) -> list[str]:
        """The commonest word of the docs that is one slip away."""
        keys = [word, *(shortenings(word) if len(word) > 3 else [])] if 2 < len(word) < 30 else []
        found = [hit for source in self._sources for key in keys for hit in source.spellings(key)]
        # In a short word a changed letter more often makes another word than a typo.
        found = [hit for hit in found if len(word) > 5 or set(word) <= set(hit[1].lower())]
        if not found:
            return []
        self.repairs[word] = max(found)[1]
        return chunk_terms(self.repairs[word])
