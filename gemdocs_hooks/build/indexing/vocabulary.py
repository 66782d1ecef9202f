"""The tokeniser and the lexicon with a memory, since docs use the same words over and over."""

from functools import cache
from itertools import chain

from gemdocs_hooks.core.cards import code_of
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.stems import stem
from gemdocs_hooks.search.terms import chunk_terms, chunks
from gemdocs_hooks.search.vectors import widen


class Vocabulary:
    def __init__(self, lexicon_file: str) -> None:
        self.lexicon = Lexicon(lexicon_file)
        self._stem = cache(stem)
        self._code = cache(code_of)
        self.chunk_terms = cache(self._read_chunk)
        self.vector = cache(self._read_vector)

    def terms(self, text: str) -> list[str]:
        return self.terms_of_chunks(chunks(text))

    def terms_of_chunks(self, words: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self.chunk_terms, words)))

    def codes(self, terms: list[str]) -> str:
        return "".join(map(self._code, terms))

    def close(self) -> None:
        self.lexicon.table.close()

    def _read_chunk(self, chunk: str) -> list[str]:
        return chunk_terms(chunk, self._stem)

    def _read_vector(self, term: str) -> int:
        stored = self.lexicon.word(term).vector if term.isalnum() else b""
        return widen(stored) if stored else 0
