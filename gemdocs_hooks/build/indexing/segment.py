"""Writes a segment from pages. `core/segments.py` describes what it holds."""

import os
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.analysis import Analyst, Share
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.table_writer import Entries, write_table
from gemdocs_hooks.build.indexing.weighing import SATURATION, SATURATION_WITH_PHRASINGS
from gemdocs_hooks.search.terms import shortenings
from gemdocs_hooks.search.vectors import narrow

# A hook reads only this many postings of a term, so its time does not grow with the source.
POSTINGS_READ = 320
SPELLINGS = 4000
BATCH_BYTES, BATCH_TERMS = 400_000, 20_000
PAGE_OVERHEAD = 1200  # a page, however short, takes as long as this many bytes more
FEW_BATCHES = 3  # as one, these need no merging
MOST_WORKERS = 8


def write_segment(
    path: str, jobs: list[Job], lexicon_file: str, summary: dict[str, object]
) -> None:
    write_table(path, _batches(jobs, lexicon_file, summary))


def _batches(jobs: list[Job], lexicon_file: str, summary: dict[str, object]) -> Iterator[Entries]:
    """What concerns one page goes out at once; the rest is gathered over all pages."""
    saturation = SATURATION_WITH_PHRASINGS if summary["phrasings"] else SATURATION
    shares = _shares(jobs, lexicon_file, saturation)
    whole = next(shares)
    yield whole.entries.items()
    for share in shares:
        yield share.entries.items()
        whole.absorb(share)
    postings = _postings(whole.postings)
    while batch := list(islice(postings, BATCH_TERMS)):
        yield batch
    yield (
        (f"^{name}", " ".join(map(str, ids)).encode()) for name, ids in whole.definitions.items()
    )
    yield _spellings(whole.spellings).items()
    counts = {"passages": whole.passages, "centre": narrow(whole.centre).hex()}
    yield [
        ("!pages", b"[%b]" % b",".join(whole.records)),
        ("!signatures", json_bytes.dumps({job.signature: job.number for job in jobs})),
        ("!", json_bytes.dumps(summary | counts)),
    ]


def _shares(jobs: list[Job], lexicon_file: str, saturation: float) -> Iterator[Share]:
    batches: list[list[Job]] = [[]]
    size = 0
    for job in jobs:
        if size > BATCH_BYTES:
            batches, size = [*batches, []], 0
        batches[-1].append(job)
        size += os.path.getsize(job.file) + PAGE_OVERHEAD
    new_analyst = partial(Analyst, lexicon_file, saturation)
    workers = min(os.cpu_count() or 1, len(batches) // 2, MOST_WORKERS)
    if workers < 2:
        with closing(new_analyst()) as analyst:
            yield from map(analyst, batches if len(batches) > FEW_BATCHES else [jobs])
        return
    from gemdocs_hooks.build.workers import parallel_map

    yield from parallel_map(new_analyst, batches, workers)


def _postings(by_term: "dict[str, array[int]]") -> Iterator[tuple[str, bytes]]:
    while by_term:
        term, postings = by_term.popitem()
        count = len(postings).to_bytes(8, "little")
        if len(postings) > POSTINGS_READ:
            postings = array("Q", sorted(postings, reverse=True))
            yield "+" + term, count + postings[POSTINGS_READ:].tobytes()
            del postings[POSTINGS_READ:]
        yield term, count + postings.tobytes()


def _spellings(written: Counter[str]) -> dict[str, bytes]:
    """Typo neighbours of the commonest words. Where two share one, the commoner wins."""
    counts, spelling = Counter[str](), dict[str, str]()
    for word, count in written.most_common(10 * SPELLINGS):
        if 3 < len(word) < 30 and word.isascii() and word.isalpha():
            counts[word.lower()] += count
            spelling.setdefault(word.lower(), word)
    entries: dict[str, bytes] = {}
    for word, count in reversed(counts.most_common(SPELLINGS)):
        if count > 1:
            keys = [f"~{key}" for key in (word, *shortenings(word))]
            entries |= dict.fromkeys(keys, f"{count} {spelling[word]}".encode())
    return entries
