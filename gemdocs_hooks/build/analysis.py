"""Turns a batch of pages into their share of a segment. Batches can run side by side."""

import re
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain

import orjson

from gemdocs_hooks.build.anchors import Anchors, defined_names
from gemdocs_hooks.build.jobs import Job
from gemdocs_hooks.build.labels import page_labels, page_names
from gemdocs_hooks.build.outline import Outline, outline
from gemdocs_hooks.build.passages import Passage, cut, without_links
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.core.segments import PAGE_SHIFT
from gemdocs_hooks.search.lexicon import Lexicon
from gemdocs_hooks.search.terms import chunk_terms, chunks, pairs
from gemdocs_hooks.search.vectors import narrow, widen

# BM25F. Lengths are compared with constants, not averages, so that no page depends on another.
USUAL_TERMS, USUAL_PHRASINGS, LENGTH_SHARE = 45, 15, 0.5
HEADING_WEIGHT, TRAIL_WEIGHT, NAME_WEIGHT, PHRASING_WEIGHT = 2.0, 1.0, 2.0, 2.0
SATURATION, SATURATION_WITH_PHRASINGS = 1.5, 3.0
IMPACT_SHIFT = 56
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
    dead_anchors: list[str] = field(default_factory=list)
    passages: int = 0
    centre: int = 0


def analyse(jobs: list[Job], lexicon_file: str, saturation: float) -> Share:
    analyst = _Analyst(Lexicon(lexicon_file), saturation)
    for job in jobs:
        analyst.add_page(job)
    analyst.lexicon.table.close()
    return analyst.share


_chunk_terms = lru_cache(200_000)(chunk_terms)


class _Analyst:
    def __init__(self, lexicon: Lexicon, saturation: float) -> None:
        self.lexicon, self.saturation, self.share = lexicon, saturation, Share()
        self._vector = lru_cache(None)(self._read_vector)

    def add_page(self, job: Job) -> None:
        share = self.share
        page = outline(read_text(job.file), job.page.title or job.page.path.rpartition("/")[2])
        passages = cut(page)[: (1 << PAGE_SHIFT) - 1]
        counts = Counter[str]()
        if not job.is_copy:
            counts = self._add_passages(job, page, passages)
        record = orjson.dumps({
            "number": job.number,
            "path": job.page.path,
            "title": page.title,
            "citation": job.page.url or job.file,
            **page_labels(job.page.path, page, counts, self.lexicon, job.tags, job.keywords),
            "passages": len(passages),
            "digest": job.page.digest,
            "fetched": job.page.fetched,
            "published": job.page.published,
            "is_copy": job.is_copy,
        })  # fmt: skip
        sections = [(s.trail, s.anchor, s.level, s.start) for s in page.sections]
        share.records.append(record)
        share.entries[f"&{job.number}"] = record
        share.entries[f"&{job.number}+"] = orjson.dumps(["\n".join(page.lines), sections])
        for name in page_names(job.page, job.aliases):
            share.entries[f"*{name}"] = b"%d" % job.number

    def _add_passages(self, job: Job, page: Outline, passages: list[Passage]) -> Counter[str]:
        """Gives how often the page uses each word, as written."""
        asked = self._phrasings(job, page, passages)
        summary = page.front_matter.get("description") or job.page.summary
        path_terms = self._terms(job.page.path.replace("/", " "))
        trails = [[self._terms(heading) for heading in s.trail] for s in page.sections]
        is_minor, written, place = bool(MINOR_PAGE.search(job.page.path)), Counter[str](), 0
        for at, passage in enumerate(passages):
            id = job.number << PAGE_SHIFT | at
            place = place + 1 if at and passages[at - 1].section == passage.section else 0
            section, (*parents, heading) = page.sections[passage.section], trails[passage.section]
            words = chunks(without_links(passage.text))
            written.update(words)
            text = list(chain.from_iterable(map(_chunk_terms, words)))
            trail = list(chain(path_terms, *parents, self._terms(summary) if not at else ()))
            names = self._terms(" ".join(passage.names))

            unit = 1 / (1 - LENGTH_SHARE + LENGTH_SHARE * len(text) / USUAL_TERMS)
            weights = {term: count * unit for term, count in Counter(text).items()}
            for terms, weight in (
                (heading, HEADING_WEIGHT),
                (trail, TRAIL_WEIGHT),
                (names, NAME_WEIGHT),
            ):
                for term in terms:
                    weights[term] = weights.get(term, 0.0) + weight
            phrasings, phrased = asked.get(at, (0, {}))
            unit = PHRASING_WEIGHT / (1 - LENGTH_SHARE + LENGTH_SHARE * phrasings / USUAL_PHRASINGS)
            for term, count in phrased.items():
                weights[term] = weights.get(term, 0.0) + count * unit

            vector = self._post(id, weights, MINOR_IMPACT if is_minor else 1.0)
            traits = (
                place,
                len(passage.text) // 8,
                "```" in passage.text,
                bool(names),
                is_minor,
                phrasings,
            )
            lines = (
                names or heading,
                trail + heading * bool(names),
                text,
                [t for t in phrased if " " not in t],
            )
            card = "\n".join([f" {' '.join(terms)} " for terms in lines]).encode()
            self.share.entries[f"#{id}"] = bytes([min(t, 255) for t in traits]) + vector + card
            stored = [section.trail, section.anchor, passage.lead, passage.text]
            self.share.entries[f"%{id}"] = orjson.dumps(stored)
            defined = defined_names(passage)
            for name in defined | {name.rpartition(".")[2] for name in defined}:
                self.share.definitions[name[:200]].append(id)
        self.share.passages += len(passages)
        self.share.spellings.update(written)
        return written

    def _post(self, id: int, weights: dict[str, float], scale: float) -> bytes:
        """Add a passage to its terms' postings. Gives its vector."""
        postings, saturation, vector_of, total = (
            self.share.postings,
            self.saturation,
            self._vector,
            0,
        )
        scale *= 255
        for term, weight in weights.items():
            impact = int(scale * weight / (weight + saturation)) or 1
            postings[term].append(impact << IMPACT_SHIFT | id)
            if vector := vector_of(term):
                total += vector * (impact >> 2)
        stored = narrow(total)
        self.share.centre += widen(stored)
        return stored

    def _phrasings(
        self, job: Job, page: Outline, passages: list[Passage]
    ) -> dict[int, tuple[int, dict[str, float]]]:
        """For each passage that has phrasings: how many, and their terms and pairs, counted."""
        asked: dict[int, tuple[int, dict[str, float]]] = {}
        anchors = Anchors(page, passages) if job.phrasings else None
        for anchor, texts in job.phrasings.items():
            if not (found := anchors.find(anchor) if anchors else []):
                self.share.dead_anchors.append(f"{job.page.path}: {anchor}")
            counts = Counter[str]()
            for terms in map(self._terms, texts):
                counts.update(terms + pairs(terms))
            self.share.spellings.update(chunks(" ".join(texts)))
            # A heading's phrasings mostly ask for what comes first under it.
            for later, at in enumerate(found[:12]):
                number, weights = asked.get(at, (0, {}))
                share = (1 + later) ** -0.4
                for term, count in counts.items():
                    weights[term] = weights.get(term, 0.0) + count * share
                asked[at] = number + len(texts), weights
        return asked

    def _read_vector(self, term: str) -> int:
        stored = b"" if " " in term else self.lexicon.word(term).vector
        return widen(stored) if stored else 0

    @staticmethod
    def _terms(text: str) -> list[str]:
        return list(chain.from_iterable(map(_chunk_terms, chunks(text))))
