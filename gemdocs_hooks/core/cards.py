"""A passage's card: the little that the ranker needs, so that it reads no text.

Terms are stored as codes of one character each. That is a third of their size, and finding a term,
or two in a row, is a search in a short string.
"""

from zlib import crc32

VECTOR_SIZE = 128
_TRAITS = 11
_VECTOR_START = 4 + _TRAITS
LEVELS = bytes([93, 107, 115, 120, 123, 125, 126, 128, 129, 130, 132, 134, 137, 141, 147, 159])
"""Symbols are many and short, so each number of their vectors is one of these, in half a byte."""
_BY_LOW_HALF = LEVELS * 16
_BY_HIGH_HALF = bytes(sorted(_BY_LOW_HALF))
# Clear of the line feed below, and of the surrogates and the byte order mark above.
_FIRST_CODE, _CODES = 0x20, 0xD7FF - 0x20


def code_of(term: str) -> str:
    return chr(_FIRST_CODE + crc32(term.encode("utf-8", "replace")) % _CODES)


class Card:
    __slots__ = (
        "defines", "depth", "has_code", "heading", "is_minor", "is_symbol", "name", "page",
        "page_length", "page_place", "place", "popularity", "siblings", "size", "terms", "text",
        "trail", "vector",
    )  # fmt: skip

    def __init__(self, stored: bytes) -> None:
        self.page = int.from_bytes(stored[:4], "little")
        (
            self.place,  # in its section, or its symbol's doc
            self.size,  # in units of 8 characters
            self.has_code,
            self.defines,
            self.is_minor,  # release notes, or a deprecated symbol
            self.popularity,  # how many phrasings it has, or how often docs name its symbol
            self.is_symbol,
            self.depth,  # of its section in the page, or of its symbol in the package
            self.siblings,  # the popularity of the class or module that its symbol is in
            self.page_place,  # how many passages its page has before it
            self.page_length,  # and in all
        ) = stored[4:_VECTOR_START]
        name_start = _VECTOR_START + (VECTOR_SIZE // 2 if self.is_symbol else VECTOR_SIZE)
        self.vector = stored[_VECTOR_START:name_start]
        if self.is_symbol:
            self.vector = self.vector.translate(_BY_LOW_HALF) + self.vector.translate(_BY_HIGH_HALF)
        name, _, terms = stored[name_start:].partition(b"\n")
        self.name = name.decode()
        """For a symbol, as in `Kiln.fire`, or for its parameter, as in `fire().cone`. Else ""."""
        self.terms = terms.decode("utf-16")
        self.heading, self.trail, self.text, _phrased = self.terms.split("\n")


def encode_card(
    page: int, traits: tuple[int, ...], vector: bytes, name: str, fields: list[str]
) -> bytes:
    """`traits` and `fields`, which are codes, come in the order in which `Card` reads them."""
    capped = bytes([min(trait, 255) for trait in traits])
    terms = "\n".join(fields).encode("utf-16")[2:]
    line = " ".join(name.split()).encode("utf-8", "replace") + b"\n"
    return page.to_bytes(4, "little") + capped + vector + line + terms
