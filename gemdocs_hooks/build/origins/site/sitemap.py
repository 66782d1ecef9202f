"""Sitemaps and sitemap indexes."""

import re
from typing import NamedTuple
from xml.parsers import expat

MAX_ENTRIES = 200_000
MAX_NESTING = 50
TOO_MANY = f"it lists more than the limit of {MAX_ENTRIES:,} addresses"

_ROOT = re.compile(r"(?:\s|<[?!][^>]*>|\]>)*+<(?:\w+:)?(?:urlset|sitemapindex)\b")

_PLAIN = re.compile(r"\s*+(?:https?://\S++\s*+)++")


class Sitemap(NamedTuple):
    pages: list[tuple[str, str]]  # address and <lastmod>
    sitemaps: list[tuple[str, str]]


def is_xml(text: str) -> bool:
    return bool(_ROOT.match(text))


def read(text: str, may_be_plain: bool) -> Sitemap | None:
    """None if it is no sitemap. A plain one is a text with one address to a line."""
    if is_xml(text):
        return parse(text)
    if not may_be_plain or not _PLAIN.fullmatch(text):
        return None
    pages = [(address, "") for address in text.split()]
    if len(pages) > MAX_ENTRIES:
        raise ValueError(TOO_MANY)
    return Sitemap(pages, [])


def parse(text: str) -> Sitemap:
    """Raises ValueError, naming the cause, unless the whole file is in order."""
    handler = _Handler()
    parser = expat.ParserCreate()
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.characters
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"its XML is broken ({error})") from None
    return handler.found


class _Handler:
    def __init__(self) -> None:
        self.found = Sitemap([], [])
        self._trail: list[str] = []
        self._fields: dict[str, list[str]] = {}

    def start(self, name: str, attributes: object) -> None:
        self._trail.append(name.rpartition(":")[2])
        if len(self._trail) > MAX_NESTING:
            raise ValueError(f"its XML is nested past the limit of {MAX_NESTING}")

    def characters(self, data: str) -> None:
        if len(self._trail) == 3:
            self._fields.setdefault(self._trail[2], []).append(data)

    def end(self, name: str) -> None:
        closed = self._trail.pop()
        if len(self._trail) != 1:
            return
        address = "".join(self._fields.get("loc", ())).strip()
        date = "".join(self._fields.get("lastmod", ())).strip()
        self._fields.clear()
        if address and closed == "url":
            self.found.pages.append((address, date))
        elif address and closed == "sitemap":
            self.found.sitemaps.append((address, date))
        if len(self.found.pages) + len(self.found.sitemaps) > MAX_ENTRIES:
            raise ValueError(TOO_MANY)


def _refuse_doctype(*declaration: object) -> None:
    raise ValueError("it has a DTD, which no sitemap needs")
