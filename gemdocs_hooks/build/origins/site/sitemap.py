"""Sitemaps and sitemap indexes."""

import re
from typing import NamedTuple
from xml.parsers import expat

MAX_ENTRIES = 200_000
MAX_NESTING = 50
TOO_MANY = f"it lists more than the limit of {MAX_ENTRIES:,} addresses"

_ROOT = re.compile(r"(?:\s|<[?!][^>]*>|\]>)*+<(?:\w+:)?(?:urlset|sitemapindex)\b")


class Sitemap(NamedTuple):
    pages: list[tuple[str, str]]  # address and <lastmod>
    sitemaps: list[tuple[str, str]]


def is_sitemap(text: str) -> bool:
    return bool(_ROOT.match(text))


def parse(text: str) -> Sitemap:
    """Raises ValueError, naming the cause, unless the whole file is in order."""
    found = Sitemap([], [])
    trail: list[str] = []
    fields: dict[str, list[str]] = {}

    def start(name: str, attributes: object) -> None:
        trail.append(name.rpartition(":")[2])
        if len(trail) > MAX_NESTING:
            raise ValueError(f"its XML is nested past the limit of {MAX_NESTING}")

    def characters(data: str) -> None:
        if len(trail) == 3:
            fields.setdefault(trail[2], []).append(data)

    def end(name: str) -> None:
        closed = trail.pop()
        if len(trail) != 1:
            return
        address, date = ("".join(fields.get(key, ())).strip() for key in ("loc", "lastmod"))
        fields.clear()
        if address and closed in ("url", "sitemap"):
            (found.pages if closed == "url" else found.sitemaps).append((address, date))
        if len(found.pages) + len(found.sitemaps) > MAX_ENTRIES:
            raise ValueError(TOO_MANY)

    def refuse(*declaration: object) -> None:
        raise ValueError("it has a DTD, which no sitemap needs")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, refuse
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"its XML is broken ({error})") from None
    return found
