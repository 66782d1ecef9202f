"""A few bytes that stand for a stored page's text, to compare the next reply with."""

import heapq
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from gemdocs_hooks.build.origins.site.steady_text import heading_of, steady_words

PHRASES = 8
SAMPLED = 1200  # characters, from the middle, where a site puts nothing around its pages
SEARCHED = 100_000
CHECKPOINTS = 16


class Sketch(NamedTuple):
    size: int
    heading: str  # a checksum, or "" if it has none
    phrases: str  # checksums of pairs of words, joined by dots
    checkpoints: str  # two hex digits for each sixteenth, of all the text up to there

    @classmethod
    def of(cls, text: str) -> "Sketch":
        text = text.rstrip()
        start = max(len(text) - SAMPLED, 0) // 2
        phrases = heapq.nsmallest(PHRASES, _phrases(text[start : start + SAMPLED]))
        heading = heading_checksum(heading_of(text))
        return cls(len(text), heading, ".".join(phrases), _checkpoints(text, len(text)))

    def resembles(self, text: str) -> bool:
        """Whether the text has at least half of the sketched one."""
        sampled = set(self.phrases.split("."))
        return len(sampled & _phrases(text[:SEARCHED])) * 2 >= len(sampled)

    def begins_with(self, text: str) -> bool:
        """Whether the text is the sketched one without its end."""
        text = text.rstrip()
        is_shorter = len(text) < self.size
        return is_shorter and self.checkpoints.startswith(_checkpoints(text, self.size))


def heading_checksum(heading: str) -> str:
    words = steady_words(heading)
    return _checksum(" ".join(words)) if words else ""


def pack_sketches(sketches: dict[str, Sketch]) -> str:
    """Sketches by digest, as one text for the catalogue."""
    rows = [",".join(map(str, (digest, *sketch))) for digest, sketch in sorted(sketches.items())]
    return " ".join(rows)


def unpack_sketches(packed: str) -> dict[str, Sketch]:
    """A damaged row is left out, and its page is then fetched whole."""
    sketches = {}
    for row in packed.split():
        match row.split(","):
            case [digest, size, heading, phrases, checkpoints] if size.isdecimal():
                sketches[digest] = Sketch(int(size), heading, phrases, checkpoints)
    return sketches


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def _phrases(text: str) -> set[str]:
    return {_checksum(f"{first} {second}") for first, second in pairwise(steady_words(text))}


def _checkpoints(text: str, whole_size: int) -> str:
    """Those that the text reaches, if it is the start of one of that size."""
    ends = [whole_size * step // CHECKPOINTS for step in range(CHECKPOINTS + 1)]
    checkpoints = ""
    checksum = 0
    for start, end in pairwise(ends):
        if end > len(text):
            break
        checksum = crc32(text[start:end].encode(errors="replace"), checksum)
        checkpoints += f"{checksum % 256:02x}"
    return checkpoints
