"""Turns a batch of pages into their share of a segment. Batches can run side by side."""

import re
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.anchors import Anchors, defined_names
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.labels import page_labels, page_names
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.indexing.weighing import Fields, Phrased, attach, weigh
from gemdocs_hooks.build.pages.outline import Outline, outline, without_links
from gemdocs_hooks.build.pages.passages import Passage, cut
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.segments import IMPACT_SHIFT, PAGE_SHIFT
from gemdocs_hooks.search.terms import chunks
from gemdocs_hooks.search.vectors import narrow, widen

MINOR_PAGE = re.compile(
    r"(^|/)(change-?logs?|changes|history|releases?|release-[\w-]+|contribut\w+|code.of.conduct"
    r"|[\w-]*(-tests|-evals|-automation|local-development))(/|$)",
    re.IGNORECASE,
)
MINOR_IMPACT = 0.7


@dataclass
class Share:
    entries: dict[str, bytes] = field(default_factory=dict)
    postings: dict[str, "array[int]"] = field(
        default_factory=lambda: defaultdict(partial(array, "Q"))
    )
    definitions: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    records: list[bytes] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)
    passages: int = 0
    centre: int = 0

    def absorb(self, later: "Share") -> None:
        """Take in all but its entries."""
        for term, postings in later.postings.items():
            self.postings[term] += postings
        for name, ids in later.definitions.items():
            self.definitions[name] += ids
        self.records += later.records
        self.spellings.update(later.spellings)
        self.passages += later.passages
        self.centre += later.centre


class Analyst:
    """Called with a batch, it gives that batch's share. One serves many batches."""

    def __init__(self, lexicon_file: str, saturation: float) -> None:
        self.words, self.saturation, self.share = Vocabulary(lexicon_file), saturation, Share()

    def __call__(self, jobs: list[Job]) -> Share:
        self.share = Share()
        for job in jobs:
            self._add_page(job)
        return self.share

    def close(self) -> None:
        self.words.lexicon.table.close()

    def _add_page(self, job: Job) -> None:
        share = self.share
        page = outline(read_text(job.file), job.page.title or job.page.path.rpartition("/")[2])
        passages = cut(page)[: (1 << PAGE_SHIFT) - 1]
        counts = Counter[str]()
        if not job.is_copy:
            counts = self._add_passages(job, page, passages)
            share.entries.setdefault(f"={job.page.digest}", b"%d" % job.number)
        record = json_bytes.dumps({
            "number": job.number,
            "path": job.page.path,
            "title": page.title,
            "citation": job.page.url or job.file,
            **page_labels(job.page.path, page, counts, self.words, job.tags, job.keywords),
            "passages": len(passages),
            "digest": job.page.digest,
            "fetched": job.page.fetched,
            "published": job.page.published,
            "is_copy": job.is_copy,
        })  # fmt: skip
        sections = [(s.trail, s.anchor, s.level, s.start) for s in page.sections]
        share.records.append(record)
        share.entries[f"&{job.number}"] = record
        share.entries[f"&{job.number}+"] = json_bytes.dumps(["\n".join(page.lines), sections])
        for name in page_names(job.page, job.aliases):
            share.entries[f"*{name}"] = b"%d" % job.number

    def _add_passages(self, job: Job, page: Outline, passages: list[Passage]) -> Counter[str]:
        """Gives how often the page uses each word, as written."""
        phrased = self._phrasings(job, page, passages)
        summary = self.words.terms(page.front_matter.get("description") or job.page.summary)
        path = self.words.terms(job.page.path.replace("/", " "))
        trails = [[self.words.terms(heading) for heading in s.trail] for s in page.sections]
        is_minor, written, place = bool(MINOR_PAGE.search(job.page.path)), Counter[str](), 0
        for at, passage in enumerate(passages):
            id = job.number << PAGE_SHIFT | at
            place = place + 1 if at and passages[at - 1].section == passage.section else 0
            *parents, heading = trails[passage.section]
            # A table's header is the same for every row, but a label above code says what it is.
            label = "" if passage.names or passage.lead.startswith("|") else passage.lead
            written.update(words := chunks(without_links(f"{label} {passage.text}")))
            trail = list(chain(path, *parents, () if at else summary))
            names = self.words.terms(" ".join(passage.names)) if passage.names else []
            fields = Fields(self.words.terms_of_chunks(words), heading, trail, names, phrased[at])
            vector = self._post(id, weigh(fields), MINOR_IMPACT if is_minor else 1.0)
            self.share.entries[f"#{id}"] = _card(passage, fields, place, is_minor, vector)
            self._store(id, page, passage)
        self.share.passages += len(passages)
        self.share.spellings.update(written)
        return written

    def _store(self, id: int, page: Outline, passage: Passage) -> None:
        section = page.sections[passage.section]
        stored = [section.trail, section.anchor, passage.lead, passage.text]
        self.share.entries[f"%{id}"] = json_bytes.dumps(stored)
        if passage.names:
            defined = defined_names(passage)
            for name in defined | {name.rpartition(".")[2] for name in defined}:
                self.share.definitions[name[:200]].append(id)

    def _post(self, id: int, weights: dict[str, float], scale: float) -> bytes:
        """Add a passage to its terms' postings. Gives its vector."""
        postings, saturation, vector_of = self.share.postings, self.saturation, self.words.vector
        scale, total = scale * 255, 0
        for term, weight in weights.items():
            impact = int(scale * weight / (weight + saturation)) or 1
            postings[term].append(impact << IMPACT_SHIFT | id)
            if " " not in term and (vector := vector_of(term)):
                total += vector * (impact >> 2)
        stored = narrow(total)
        self.share.centre += widen(stored)
        return stored

    def _phrasings(self, job: Job, page: Outline, passages: list[Passage]) -> list[Phrased]:
        if not job.phrasings:
            return [Phrased()] * len(passages)
        anchors, phrased = Anchors(page, passages), [Phrased() for _ in passages]
        for anchor, texts in job.phrasings.items():
            if found := anchors.find(anchor):
                words = [chunks(text) for text in texts]
                attach([*map(self.words.terms_of_chunks, words)], [phrased[at] for at in found])
                self.share.spellings.update(chain.from_iterable(words))
        return phrased


def _card(passage: Passage, fields: Fields, place: int, is_minor: bool, vector: bytes) -> bytes:
    """Six one-byte traits, the vector, and four lines of terms, as `search/rank.py` reads them."""
    size, has_code, defines = len(passage.text) // 8, "```" in passage.text, bool(fields.names)
    traits = (place, size, has_code, defines, is_minor, fields.phrased.count)
    # What a passage defines is its real heading, and the one above it is then part of the trail.
    lines = (
        fields.names or fields.heading,
        fields.trail + fields.heading * defines,
        fields.text,
        [term for term in fields.phrased.uses if " " not in term],
    )
    terms = " " + " \n ".join(map(" ".join, lines)) + " "
    return bytes([min(trait, 255) for trait in traits]) + vector + terms.encode()
