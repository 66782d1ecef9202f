"""Turns pages into their share of a segment."""

import re
from collections import Counter
from itertools import chain

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.anchors import Anchors, defined_names
from gemdocs_hooks.build.indexing.framing import as_quoted
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.labels import (
    is_minor_page,
    is_table_of_contents,
    page_keys,
    page_labels,
)
from gemdocs_hooks.build.indexing.repeats import without_repeats
from gemdocs_hooks.build.indexing.share import Poster, Share, Traits, packed
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.indexing.weighing import Fields, Phrased, attach
from gemdocs_hooks.build.pages.outline import Outline, outline, without_links
from gemdocs_hooks.build.pages.passages import Passage, cut
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.search.terms import chunks

OPENING_SIZE = 1200
_FRONT_PAGE = re.compile(r"(^|/)(readme|index|intro\w*|overview)$", re.IGNORECASE)
_INSTALL = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun) (?:install|i|add)|(?:pip[3x]?|conda|gem) install"
    r"|(?:uv|poetry|pdm|cargo) add|go get)(?: -[\w-]+)* [\"']?(@?[\w./-]+)"
)


class Analyst:
    """Called with a batch of pages, it gives that batch's share. One serves many batches."""

    def __init__(self, lexicon_file: str, saturation: float) -> None:
        self.words = Vocabulary(lexicon_file)
        self.poster = Poster(self.words, saturation)

    def __call__(self, jobs: list[Job]) -> Share:
        self.poster.share = Share()
        for job in jobs:
            self.add_page(job, read_text(job.file))
        return self.poster.share

    def close(self) -> None:
        self.words.close()

    def add_page(self, job: Job, markdown: str) -> None:
        share = self.poster.share
        page = outline(markdown, job.page.title or job.page.path.rpartition("/")[2])
        passages = without_repeats(cut(page, job.page.url))
        body = as_quoted("\n".join(page.lines))
        _disarm(page, passages)
        written = Counter[str]()
        if not job.is_copy:
            written = self._add_passages(job, page, passages)
            self._note_what_it_is(job, passages, body)
            share.entries.setdefault(keys.CONTENT + job.page.digest, b"%d" % job.number)
        labels = page_labels(job.page.path, page, written, self.words, job.tags, job.keywords)
        record = json_bytes.dumps(_record(job, page, len(passages)) | labels)
        sections = [(s.trail, s.anchor, s.level, s.start) for s in page.sections]
        share.records.append(record)
        share.entries[f"{keys.PAGE}{job.number}"] = record
        share.entries[f"{keys.BODY}{job.number}"] = packed([body, sections])
        share.entries |= dict.fromkeys(page_keys(job.page, job.aliases), b"%d" % job.number)

    def _add_passages(self, job: Job, page: Outline, passages: list[Passage]) -> Counter[str]:
        """Gives how often the page uses each word, as written."""
        phrased = self._phrasings(job, page, passages)
        summary = self.words.terms(page.front_matter.get("description") or job.page.summary)
        path = self.words.terms(job.page.path.replace("/", " "))
        trails = [list(map(self.words.terms, section.trail)) for section in page.sections]
        is_page_minor = job.is_minor or is_minor_page(job.page.path, page)
        written = Counter[str]()
        for at, (passage, place) in enumerate(zip(passages, _places(passages), strict=True)):
            *parents, heading = trails[passage.section]
            is_minor = is_page_minor or is_table_of_contents(page.sections[passage.section].trail)
            words = _words_of(passage)
            written.update(words)
            trail = list(chain(path, *parents, () if at else summary))
            names = self.words.terms(" ".join(passage.names))
            fields = Fields(self.words.terms_of_chunks(words), heading, trail, names, phrased[at])
            traits = Traits(place, passage.text, is_minor, phrased[at].count, depth=len(parents))
            traits.page_place = at
            traits.page_length = len(passages)
            self.poster.post(job.number + at, job.number, fields, traits)
            if not is_minor:
                self.poster.share.headed.update(heading, names, *parents)
        self._add_texts(job.number, page, passages)
        self.poster.share.spellings.update(written)
        return written

    def _add_texts(self, first_id: int, page: Outline, passages: list[Passage]) -> None:
        share = self.poster.share
        stored = []
        for id, passage in enumerate(passages, first_id):
            section = page.sections[passage.section]
            stored.append((section.trail, section.anchor, passage.lead, passage.text, ""))
            defined = defined_names(passage) if passage.names else set()
            for name in sorted(defined | {name.rpartition(".")[2] for name in defined}):
                share.definitions[name[:200]].append(id)
        share.add_texts(first_id, stored)

    def _note_what_it_is(self, job: Job, passages: list[Passage], body: str) -> None:
        share = self.poster.share
        if "install" in body or " add " in body or "go get" in body:
            share.installs.update(_INSTALL.findall(body))
        if _FRONT_PAGE.search(job.page.path):
            opening = without_links(" ".join(passage.text for passage in passages[:4]))
            share.openings.append((job.page.path.count("/"), opening[:OPENING_SIZE]))

    def _phrasings(self, job: Job, page: Outline, passages: list[Passage]) -> list[Phrased]:
        if not job.phrasings:
            return [Phrased()] * len(passages)
        anchors = Anchors(page, passages)
        phrased = [Phrased() for _ in passages]
        for anchor, texts in job.phrasings.items():
            if found := anchors.find(anchor):
                words = [chunks(text) for text in texts]
                attach([*map(self.words.terms_of_chunks, words)], [phrased[at] for at in found])
                self.poster.share.spellings.update(chain.from_iterable(words))
        return phrased


def _disarm(page: Outline, passages: list[Passage]) -> None:
    for section in page.sections:
        section.trail = list(map(as_quoted, section.trail))
        section.anchor = as_quoted(section.anchor)
    for passage in passages:
        passage.text = as_quoted(passage.text)
        passage.lead = passage.lead and as_quoted(passage.lead)


def _record(job: Job, page: Outline, passages: int) -> dict[str, object]:
    return {
        "number": job.number,
        "path": job.page.path,
        "title": as_quoted(page.title),
        "citation": job.page.url or job.file,
        "passages": passages,
        "digest": job.page.digest,
        "fetched": job.page.fetched,
        "published": job.page.published,
        "is_copy": job.is_copy,
    }


def _places(passages: list[Passage]) -> list[int]:
    """Each passage's place in its section."""
    places: list[int] = []
    for at, passage in enumerate(passages):
        continues = at > 0 and passages[at - 1].section == passage.section
        places.append(places[-1] + 1 if continues else 0)
    return places


def _words_of(passage: Passage) -> list[str]:
    # A table's header is the same for every row, but a label above code says what it is.
    label = "" if passage.names or passage.lead.startswith("|") else passage.lead
    return chunks(without_links(f"{label} {passage.text}"))
