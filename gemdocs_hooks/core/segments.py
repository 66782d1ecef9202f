"""Reads one source's segments: a base, and perhaps a small one with the pages changed since.

A passage's id is its page's number, shifted, plus its place in the page. Keys of a segment:

    TERM     how many passages hold it, then impact and id, in 8 bytes, where it weighs most
    +TERM    the same for the other passages, which only a deliberate search reads
    #ID      the passage's card: what the ranker needs        %ID   the passage itself
    &NUMBER  a page's record       &NUMBER+  its text and sections       *NAME  a page's number
    =DIGEST  the number of the page that ranks for this content
    ^NAME    the ids of the passages that define a setting, flag or command
    ~WORD    for a word, or a word less one letter: how common it is, and its spelling
    !        counts and names      !pages    every page's record
    !signatures    what each page was built from, for the next sync to compare
"""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.table import Table

PAGE_SHIFT, IMPACT_SHIFT = 20, 56

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from gemdocs_hooks.core.manifest import Entry

    class PageRecord(TypedDict):
        number: int
        path: str
        title: str
        citation: str
        category: str
        tags: list[str]
        keywords: list[str]
        passages: int
        digest: str
        fetched: float
        published: str
        is_copy: bool


class Segments:
    def __init__(self, folder: str, entry: "Entry", cwd: str) -> None:
        installed = os.path.join(cwd, "node_modules", entry["package"])
        self.is_dependency = bool(entry["project"]) or os.path.isdir(installed)
        self.entry, self.name = entry, entry["name"]
        self.tables = [Table(os.path.join(folder, file)) for file in entry["segments"]]
        summaries = [fastjson.loads(table.get("!").decode()) for table in self.tables]
        self.passage_count: int = sum(summary["passages"] for summary in summaries)
        self.name_terms: list[str] = summaries[0]["names"]
        self.centre = bytes.fromhex(summaries[0]["centre"])
        self.has_phrasings: bool = any(summary["phrasings"] for summary in summaries)
        self.replaced_pages: set[int] = set(summaries[-1]["replaced"])
        self._first_new_page: int = summaries[-1]["first"]
        self._values: dict[str, list[bytes]] = {}

    @property
    def label(self) -> str:
        return f"{self.name} {self.entry['version']}".strip()

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        return sum([int.from_bytes(stored[:8], "little") for stored in self._stored(term)])

    def postings(self, term: str, further: int) -> list[tuple[memoryview, bytearray]]:
        """Runs of passage ids, each with the term's impact on those passages, up to 255.

        They hold the weightiest postings, and up to `further` of the others.
        """
        others = (
            [stored[: 8 + 8 * further] for stored in self._stored("+" + term)] if further else []
        )
        runs = []
        for stored in self._stored(term) + others:
            ids = bytearray(stored[8:])
            impacts = ids[IMPACT_SHIFT // 8 :: 8]
            ids[IMPACT_SHIFT // 8 :: 8] = bytes(len(impacts))
            runs.append((memoryview(ids).cast("Q"), impacts))
        return runs

    def card(self, passage: int) -> bytes:
        return self._table_of(passage >> PAGE_SHIFT).get(f"#{passage}")

    def passage(self, passage: int) -> tuple[list[str], str, str, str]:
        """Its heading trail, anchor, lead and text."""
        trail, anchor, lead, text = self._json(passage >> PAGE_SHIFT, f"%{passage}")
        return trail, anchor, lead, text

    def page(self, number: int) -> "PageRecord":
        record: PageRecord = self._json(number, f"&{number}")
        return record

    def body(self, number: int) -> tuple[str, list[tuple[list[str], str, int, int]]]:
        """A page's text, and each section's trail, anchor, level and first line."""
        text, sections = self._json(number, f"&{number}+")
        return text, sections

    def page_number(self, name: str) -> int | None:
        """By a page's path or else, in any letter case, by an alias or its address's slug."""
        stored = self._stored("*" + name) + self._stored("*?" + name.lower())
        numbers = map(int, stored)
        return next((n for n in numbers if n not in self.replaced_pages), None)

    def ranked_as(self, page: "PageRecord") -> int:
        """The number under which a page's passages are found: a copy has none of its own."""
        twins = map(int, self._stored("=" + page["digest"]) if page["is_copy"] else [])
        return next((n for n in twins if n not in self.replaced_pages), page["number"])

    def pages(self) -> "list[PageRecord]":
        every = [
            page for stored in self._stored("!pages") for page in fastjson.loads(stored.decode())
        ]
        current = [page for page in every if page["number"] not in self.replaced_pages]
        return sorted(current, key=lambda page: page["path"])

    def definitions(self, name: str) -> list[int]:
        ids = [int(id) for stored in self._stored("^" + name) for id in stored.split()]
        return [id for id in ids if id >> PAGE_SHIFT not in self.replaced_pages]

    def spellings(self, key: str) -> list[tuple[int, str]]:
        found = [stored.decode().partition(" ") for stored in self._stored("~" + key)]
        return [(int(count), term) for count, _, term in found]

    def close(self) -> None:
        for table in self.tables:
            table.close()

    def _stored(self, key: str) -> list[bytes]:
        if key not in self._values:
            self._values[key] = [value for table in self.tables if (value := table.get(key))]
        return self._values[key]

    def _table_of(self, page: int) -> Table:
        return self.tables[-1 if page >= self._first_new_page else 0]

    def _json(self, page: int, key: str) -> "Any":
        return fastjson.loads(self._table_of(page).get(key).decode())
