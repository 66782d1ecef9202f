"""Reads a prompt's text as terms, with typos repaired and other languages put into English."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.terms import (
    IDENTIFIER,
    LONGEST_ACRONYM,
    chunk_terms,
    chunks,
    is_unspaced,
    script_runs,
)

MOST_UNKNOWN_WORDS = 20
LONGEST_UNSPACED_FORM, LONGEST_PREFIX, SHORTEST_PREFIX = 7, 14, 4
SHORTEST_REPAIRED, LONGEST_REPAIRED = 3, 29

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class WordReader:
    """It counts what it repaired, translated and had to leave out, since the gate weighs those.

    `is_indexed` says whether some docs have a term. Typos are repaired with the words of `source`.
    `names` are the sources'.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        is_indexed: "Callable[[str], bool]",
        source: Segments | None,
        names: "Callable[[], list[str]]",
    ) -> None:
        self._names = names
        self._words_of_names: set[str] | None = None
        self._lexicon = lexicon
        self._is_indexed = is_indexed
        self.source = source
        self.unknown_words = 0
        self.repairs: dict[str, str] = {}
        self.translated = 0
        self.untranslated = 0.0

    def with_spellings_of(self, source: Segments) -> "WordReader":
        def is_indexed(term: str) -> bool:
            return source.has_term(term) or self._is_indexed(term)

        return WordReader(self._lexicon, is_indexed, source, self._names)

    def terms(self, text: str) -> list[str]:
        terms = []
        for chunk in chunks(text):
            if chunk[0] == "@" and _is_source_file(chunk):
                continue  # what it imports is evidence, but its name is not in anyone's docs
            for run in [chunk] if chunk.isascii() else script_runs(chunk):
                terms += self._unspaced(run) if is_unspaced(run[0]) else self._spaced(run)
        return terms

    def _spaced(self, run: str) -> list[str]:
        terms = chunk_terms(run, self._lexicon.stem)
        word = run.lower().strip(".:")
        if not terms or not word.isalpha():
            return terms
        if terms[0][0] == IDENTIFIER and (name := self._source_name(word)):
            return [self._lexicon.stem(name)]
        return self._plain_word(run, word, terms)

    def _source_name(self, word: str) -> str:
        """FastAPI and NumPy look like identifiers, but say no more than "fastapi" and "numpy"."""
        if self._words_of_names is None:
            parts = " ".join(self._names()).replace("-", " ").split()
            self._words_of_names = {part.rstrip("0123456789") for part in parts}
        return next(filter(self._words_of_names.__contains__, (word, word.removesuffix("s"))), "")

    def _plain_word(self, run: str, word: str, terms: list[str]) -> list[str]:
        if self.unknown_words - self.translated == MOST_UNKNOWN_WORDS:
            return terms
        if run.isascii() and self._is_known(terms[0]):
            return terms
        self.unknown_words += 1
        english = self._translation(word)
        self.translated += bool(english)
        if run.isascii():
            return english or self._as_a_name(word) or self._repaired(word) or terms
        return english + self._foreign(terms, english)

    def _is_known(self, term: str) -> bool:
        known = self._lexicon.word(term)
        return bool(known.vector) or known.is_technology or self._is_indexed(term)

    def _foreign(self, terms: list[str], english: list[str]) -> list[str]:
        own = list(filter(self._is_indexed, terms))  # docs may be in that language
        self.untranslated += not english and not own
        return own

    def _unspaced(self, run: str) -> list[str]:
        """Longest match first, since nothing marks where a word ends."""
        terms = []
        at = 0
        while at < len(run):
            for end in range(min(len(run), at + LONGEST_UNSPACED_FORM), at, -1):
                if english := self._lexicon.translation(run[at:end]):
                    terms += english
                    self.translated += 1
                    break
            else:
                self.untranslated += 0.5  # a word there is about two characters
            at = end
        return terms + list(filter(self._is_indexed, chunk_terms(run)))

    def _translation(self, word: str) -> list[str]:
        ends = range(min(len(word), LONGEST_PREFIX), SHORTEST_PREFIX - 1, -1)
        forms = [word, *(word[:end] + "*" for end in ends)]
        return next(filter(None, map(self._lexicon.translation, forms)), [])

    def _as_a_name(self, word: str) -> list[str]:
        """An identifier or an acronym that was typed in other letter case: `useeffect`, `jwks`."""
        forms = [IDENTIFIER + word]
        if len(word) <= LONGEST_ACRONYM:
            forms += [word, self._lexicon.stem(word)]
        return list(filter(self._is_indexed, forms))[:1]

    def _repaired(self, word: str) -> list[str]:
        """The commonest word of the docs that is one slip away."""
        if not self.source or not SHORTEST_REPAIRED <= len(word) <= LONGEST_REPAIRED:
            return []
        found = []
        for length in range(len(word) - 1, len(word) + 2):
            for listed in self.source.spellings(word[0], length):
                if _is_one_slip(word, listed[:length].lower()):
                    found.append((int(listed[length + 1 :]), listed[:length]))
        if not found:
            return []
        self.repairs[word] = max(found)[1]
        return chunk_terms(self.repairs[word], self._lexicon.stem)


def _is_source_file(path: str) -> bool:
    from gemdocs_hooks.code.imports import language_of

    return bool(language_of(path.rstrip(".:")))


def _is_one_slip(typed: str, word: str) -> bool:
    """A letter was left out, added, changed, or swapped with its neighbour."""
    if typed[1] != word[1] and typed[-1] != word[-1]:
        return False
    # In a short word a changed letter more often makes another word than a typo.
    if len(typed) <= 5 and not set(typed) <= set(word):
        return False
    at = 0
    while at < min(len(typed), len(word)) and typed[at] == word[at]:
        at += 1
    rest, other = typed[at:], word[at:]
    is_swapped = rest[1:2] + rest[:1] + rest[2:] == other
    return is_swapped or rest[1:] == other[1:] or rest == other[1:] or rest[1:] == other
