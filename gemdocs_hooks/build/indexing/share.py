"""What some pages or symbols add to a segment. Shares can be made side by side, then merged."""

import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.indexing.weighing import Fields, weigh
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.cards import LEVELS, VECTOR_SIZE, encode_card
from gemdocs_hooks.core.segments import BLOCK_SIZE
from gemdocs_hooks.search.vectors import narrow, widen

IMPACT_SHIFT = 32
MINOR_IMPACT = 0.7
_NEAREST_LEVEL = bytes(min(range(16), key=lambda at: abs(LEVELS[at] - n)) for n in range(256))


@dataclass(slots=True)
class Traits:
    """What a card says of a passage beside its terms. `core/cards.py` explains each."""

    place: int
    text: str
    is_minor: bool
    popularity: int
    is_symbol: bool = False
    depth: int = 0
    siblings: int = 0
    page_place: int = 0
    page_length: int = 0
    name: str = ""


@dataclass
class Share:
    entries: dict[str, bytes] = field(default_factory=dict)
    postings: dict[str, "array[int]"] = field(
        default_factory=lambda: defaultdict(partial(array, "Q"))
    )
    definitions: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    headed: set[str] = field(default_factory=set)
    """The terms of headings, and of what list items and rows define."""
    prominence: dict[str, float] = field(default_factory=dict)
    """Of symbols' names."""
    records: list[bytes] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)
    installs: set[str] = field(default_factory=set)
    """The packages that the pages say how to install."""
    openings: list[tuple[int, str]] = field(default_factory=list)
    """How each front page begins, with its depth."""
    passages: int = 0
    centre: int = 0

    def absorb(self, later: "Share") -> None:
        """Take in all that a later share of pages has but its entries."""
        for term, postings in later.postings.items():
            self.postings[term] += postings
        for name, ids in later.definitions.items():
            self.definitions[name] += ids
        self.headed |= later.headed
        self.records += later.records
        self.spellings.update(later.spellings)
        self.installs |= later.installs
        self.openings += later.openings
        self.passages += later.passages
        self.centre += later.centre

    def add_texts(self, first_id: int, passages: Sequence[object]) -> None:
        """Each is a trail, anchor, lead, text and file, as `Segments.passage` reads them."""
        for start in range(0, len(passages), BLOCK_SIZE):
            key = f"{keys.PASSAGES}{(first_id + start) // BLOCK_SIZE}"
            self.entries[key] = packed(passages[start : start + BLOCK_SIZE])


class Poster:
    """Adds passages to a share's postings, and writes their cards."""

    def __init__(self, words: Vocabulary, saturation: float) -> None:
        self.words = words
        self.saturation = saturation
        self.share = Share()

    def post(self, id: int, page: int, fields: Fields, traits: Traits) -> None:
        vector = self._post_terms(id, weigh(fields), MINOR_IMPACT if traits.is_minor else 1.0)
        defines = bool(fields.names)
        numbers = (
            traits.place, len(traits.text) // 8, "```" in traits.text, defines, traits.is_minor,
            traits.popularity, traits.is_symbol, traits.depth, traits.siblings, traits.page_place,
            traits.page_length,
        )  # fmt: skip
        # What a passage defines is its real heading, and the one above it joins the trail.
        heading = fields.names or fields.heading
        trail = fields.trail + fields.heading if defines else fields.trail
        phrased = [term for term in fields.phrased.uses if " " not in term]
        codes = list(map(self.words.codes, (heading, trail, fields.text, phrased)))
        stored_vector = halved(vector) if traits.is_symbol else vector
        card = encode_card(page, numbers, stored_vector, traits.name, codes)
        self.share.entries[f"{keys.CARD}{id}"] = card
        self.share.passages += 1

    def _post_terms(self, id: int, weights: dict[str, float], scale: float) -> bytes:
        """Gives the passage's vector."""
        postings = self.share.postings
        saturation = self.saturation
        vector_of = self.words.vector
        scale *= 255
        total = 0
        for term, weight in weights.items():
            impact = int(scale * weight / (weight + saturation)) or 1
            postings[term].append(impact << IMPACT_SHIFT | id)
            if " " not in term and (vector := vector_of(term)):
                total += vector * (impact >> 2)
        stored = narrow(total)
        self.share.centre += widen(stored)
        return stored


def halved(vector: bytes) -> bytes:
    """The first half of the numbers go in the bytes' low halves, and the rest in the high ones."""
    levels = vector.translate(_NEAREST_LEVEL)
    size = VECTOR_SIZE // 2
    return (int.from_bytes(levels[:size]) | int.from_bytes(levels[size:]) << 4).to_bytes(size)


def packed(value: object) -> bytes:
    return zlib.compress(json_bytes.dumps(value), 1)


def next_free_id(first_id: int, most_passages: int) -> int:
    """Where the next page starts: in a block of its own."""
    return first_id + (most_passages // BLOCK_SIZE + 1) * BLOCK_SIZE
