"""What is known of words before any docs are read: stems, meanings, votes and translations."""

from gemdocs_hooks.core import keys
from gemdocs_hooks.core.table import Table
from gemdocs_hooks.search import stems
from gemdocs_hooks.search.models import Models

WEIGHT_STEP = 1 / 100
RARITY_STEP = 1 / 250
RAREST = 9.5  # a rarity of 1 is one use in e to this power of ordinary prompts
TECHNOLOGY, ENGLISH = 1, 2


class Word:
    """A term, or a pair of terms, in the lexicon.

    `topical` is its vote that a prompt is about Gemini CLI, and `asking` that a prompt wants a
    library's docs. `needing` is its vote that a change to code takes a feature of a library, and is
    no plain edit. `rarity` runs from 0 to 1, for a term that ordinary programming talk never uses.
    """

    __slots__ = ("asking", "is_english", "is_technology", "needing", "rarity", "topical", "vector")

    def __init__(self, stored: bytes) -> None:
        self.topical = int.from_bytes(stored[:2], "little", signed=True) * WEIGHT_STEP
        self.asking = int.from_bytes(stored[2:4], "little", signed=True) * WEIGHT_STEP
        self.needing = int.from_bytes(stored[4:6], "little", signed=True) * WEIGHT_STEP
        self.rarity = stored[6] * RARITY_STEP if stored else 1.0
        kinds = stored[7] if stored else 0
        self.is_technology = bool(kinds & TECHNOLOGY)
        self.is_english = bool(kinds & ENGLISH)
        self.vector = stored[8:]


def encode_word(votes: list[float], rarity: float, kinds: int) -> bytes:
    """A word as `Word` reads it, but for its vector, which follows."""
    stored = [round(vote / WEIGHT_STEP).to_bytes(2, "little", signed=True) for vote in votes]
    return b"".join([*stored, bytes([round(rarity / RARITY_STEP), kinds])])


class Lexicon:
    def __init__(self, path: str) -> None:
        self.table = Table(path)
        self.models = Models(self.table)
        self._words: dict[str, Word] = {}
        self._synonyms: dict[str, list[str]] = {}

    def word(self, term: str) -> Word:
        if term not in self._words:
            self._words[term] = Word(self.table.get(term))
        return self._words[term]

    def stem(self, word: str) -> str:
        return self.table.get(keys.STEM + word).decode() or stems.stem(word)

    def synonyms(self, said: str) -> list[str]:
        """The terms that docs use for what people say with this term or pair."""
        if said not in self._synonyms:
            self._synonyms[said] = self.table.get(keys.SYNONYMS + said).decode().split()
        return self._synonyms[said]

    def neighbours(self, term: str) -> list[str]:
        """The terms that are nearest to it in meaning."""
        return self.table.get(keys.NEIGHBOURS + term).decode().split()

    def translation(self, form: str) -> list[str]:
        """The English terms for a word, or for a word's start that ends in `*`."""
        return self.table.get(keys.TRANSLATION + form).decode().split()
