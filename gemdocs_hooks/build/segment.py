"""Writes a segment from pages. `core/segments.py` describes what it holds."""

import os
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import orjson

from gemdocs_hooks.build.analysis import IMPACT_SHIFT, Analyst, Share
from gemdocs_hooks.build.jobs import Job
from gemdocs_hooks.build.weighing import SATURATION, SATURATION_WITH_PHRASINGS
from gemdocs_hooks.core.files import publish
from gemdocs_hooks.core.table import encode_table
from gemdocs_hooks.search.terms import shortenings
from gemdocs_hooks.search.vectors import narrow

# A hook reads only this many postings of a term, so its time does not grow with the source.
POSTINGS_READ = 320
SPELLINGS = 4000
BATCH_BYTES = 400_000
MOST_WORKERS = 8


def write_segment(
    path: str, jobs: list[Job], lexicon_file: str, summary: dict[str, object]
) -> None:
    saturation = SATURATION_WITH_PHRASINGS if summary["phrasings"] else SATURATION
    whole = Share()
    for share in _shares(jobs, lexicon_file, saturation):
        whole.entries |= share.entries
        for term, postings in share.postings.items():
            whole.postings[term] += postings
        for name, ids in share.definitions.items():
            whole.definitions[name] += ids
        whole.records += share.records
        whole.spellings.update(share.spellings)
        whole.passages += share.passages
        whole.centre += share.centre

    entries = whole.entries
    while whole.postings:
        term, postings = whole.postings.popitem()
        count = len(postings).to_bytes(8, "little")
        if len(postings) > POSTINGS_READ:
            postings = array("Q", sorted(postings, reverse=True))
            entries["+" + term] = count + _split(postings[POSTINGS_READ:])
            del postings[POSTINGS_READ:]
        entries[term] = count + _split(postings)
    entries |= {
        f"^{name}": " ".join(map(str, ids)).encode() for name, ids in whole.definitions.items()
    }
    entries |= _spellings(whole.spellings)
    entries["!pages"] = b"[%b]" % b",".join(whole.records)
    entries["!signatures"] = orjson.dumps({job.signature: job.number for job in jobs})
    counts = {"passages": whole.passages, "centre": narrow(whole.centre).hex()}
    entries["!"] = orjson.dumps(summary | counts)
    publish(path, *encode_table(entries))


def _shares(jobs: list[Job], lexicon_file: str, saturation: float) -> Iterator[Share]:
    batches: list[list[Job]] = [[]]
    size = 0
    for job in jobs:
        if size > BATCH_BYTES:
            batches, size = [*batches, []], 0
        batches[-1].append(job)
        size += os.path.getsize(job.file)
    new_analyst = partial(Analyst, lexicon_file, saturation)
    workers = min(os.cpu_count() or 1, len(batches) // 2, MOST_WORKERS)
    if workers < 2:
        with closing(new_analyst()) as analyst:
            yield analyst(jobs)
        return
    from gemdocs_hooks.build.workers import parallel_map

    yield from parallel_map(new_analyst, batches, workers)


def _split(postings: "array[int]") -> bytes:
    """Each posting holds its impact in the top byte; the reader wants ids, and then impacts."""
    ids = bytearray(postings)
    impacts = ids[IMPACT_SHIFT // 8 :: 8]
    ids[IMPACT_SHIFT // 8 :: 8] = bytes(len(postings))
    return bytes(ids + impacts)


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
