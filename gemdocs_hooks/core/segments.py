"""Reads one source's segments: a base, and perhaps a small one with the pages changed since."""

import os
from zlib import decompress

from gemdocs_hooks.core import fastjson, keys
from gemdocs_hooks.core.cards import Card
from gemdocs_hooks.core.table import Table

BLOCK_SIZE = 8
"""This many passages are compressed together. A page starts a new block."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from gemdocs_hooks.core.records import PageRecord, SourceRecord

    class StoredPassage(TypedDict):
        trail: list[str]
        anchor: str
        lead: str
        text: str
        file: str
        """For a symbol's doc, where the package declares it; its name is then the trail."""


class Segments:
    def __init__(self, folder: str, record: "SourceRecord") -> None:
        self.record = record
        self.name = record["name"]
        self.tables = [Table(os.path.join(folder, file)) for file in record["segments"]]
        summaries = [fastjson.loads(table.get(keys.SUMMARY).decode()) for table in self.tables]
        self.passage_count: int = sum([summary["passages"] for summary in summaries])
        self.centre = bytes.fromhex(summaries[0]["centre"])
        self.has_phrasings: bool = any(summary["phrasings"] for summary in summaries)
        self.replaced_pages: set[int] = set(summaries[-1]["replaced"])
        self._first_new_id: int = summaries[-1]["first"]
        self._values: dict[str, list[bytes]] = {}
        self._block: Any = None
        self._block_number = -1

    @property
    def label(self) -> str:
        return f"{self.name} {self.record['version']}".strip()

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        return sum([int.from_bytes(stored[:4], "little") for stored in self._stored(term)])

    def has_term(self, term: str) -> bool:
        return bool(self._stored(term))

    def postings(self, term: str, further: int) -> list[tuple[memoryview, bytes]]:
        """Runs of passage ids, each with the term's impact on those passages, up to 255.

        They hold the weightiest postings, and up to `further` of the others.
        """
        runs = [_postings_run(stored) for stored in self._stored(term)]
        if further:
            for stored in self._stored(keys.FURTHER_POSTINGS + term):
                ids, impacts = _postings_run(stored)
                runs.append((ids[:further], impacts[:further]))
        return runs

    def card(self, id: int) -> Card | None:
        """None if there is no such passage, or its page has been replaced."""
        stored = self._table_of(id).get(f"{keys.CARD}{id}")
        card = Card(stored) if stored else None
        return card if card and card.page not in self.replaced_pages else None

    def passage(self, id: int) -> "StoredPassage":
        number, place = divmod(id, BLOCK_SIZE)
        if number != self._block_number:  # passages are mostly read beside their neighbours
            self._block = self._unpacked(id, f"{keys.PASSAGES}{number}")
            self._block_number = number
        trail, anchor, lead, text, file = self._block[place]
        return {"trail": trail, "anchor": anchor, "lead": lead, "text": text, "file": file}

    def page(self, number: int) -> "PageRecord":
        stored = self._table_of(number).get(f"{keys.PAGE}{number}")
        record: PageRecord = fastjson.loads(stored.decode())
        return record

    def body(self, number: int) -> tuple[str, list[tuple[list[str], str, int, int]]]:
        """A page's text, and each section's trail, anchor, level and first line."""
        text, sections = self._unpacked(number, f"{keys.BODY}{number}")
        return text, sections

    def page_number(self, name: str) -> int | None:
        """By a page's path or else, in any letter case, by an alias or its address's slug."""
        stored = self._stored(keys.PATH + name) + self._stored(keys.ALIAS + name.lower())
        return self._first_current(stored)

    def ranked_as(self, page: "PageRecord") -> int:
        """The number under which a page's passages are found: a copy has none of its own."""
        twin = self._first_current(self._stored(keys.CONTENT + page["digest"]))
        return twin if page["is_copy"] and twin is not None else page["number"]

    def passage_ids(self, page: "PageRecord") -> range:
        first = self.ranked_as(page)
        return range(first, first + page["passages"])

    def all_passage_ids(self) -> list[int]:
        """Of its pages, then of its symbols, which follow on block by block."""
        ids = [id for page in self.pages() if not page["is_copy"] for id in self.passage_ids(page)]
        summary = fastjson.loads(self.tables[0].get(keys.SUMMARY).decode())
        return ids + list(filter(self.card, range(*summary.get("symbol_ids", [0]))))

    def pages(self) -> "list[PageRecord]":
        current = []
        for stored in self._stored(keys.ALL_PAGES):
            pages = fastjson.loads(decompress(stored).decode())
            current += [page for page in pages if page["number"] not in self.replaced_pages]
        return sorted(current, key=lambda page: page["path"])

    def definitions(self, name: str) -> list[tuple[int, Card]]:
        ids = map(int, b" ".join(self._stored(keys.definitions(name))).split())
        return [(id, card) for id in ids if (card := self.card(id))]

    def prominence(self, term: str) -> float:
        """From 0, for a term that is none of the source's own names, to 1."""
        return max([stored[0] for stored in self._stored(keys.OWN_NAME + term)], default=0) / 255

    def spellings(self, initial: str, length: int) -> list[str]:
        """Words as the docs write them, each followed by a colon and its count."""
        return b" ".join(self._stored(keys.spellings(initial, length))).decode().split()

    def close(self) -> None:
        for table in self.tables:
            table.close()

    def _stored(self, key: str) -> list[bytes]:
        if key not in self._values:
            self._values[key] = [value for table in self.tables if (value := table.get(key))]
        return self._values[key]

    def _first_current(self, stored: list[bytes]) -> int | None:
        return next((n for n in map(int, stored) if n not in self.replaced_pages), None)

    def _table_of(self, id: int) -> Table:
        return self.tables[-1 if id >= self._first_new_id else 0]

    def _unpacked(self, id: int, key: str) -> "Any":
        return fastjson.loads(decompress(self._table_of(id).get(key)).decode())


def _postings_run(stored: bytes) -> tuple[memoryview, bytes]:
    """Stored are the number of passages with the term, then 4 bytes for each id, then impacts."""
    impacts_start = 4 + (len(stored) - 4) // 5 * 4
    return memoryview(stored[4:impacts_start]).cast("I"), stored[impacts_start:]
