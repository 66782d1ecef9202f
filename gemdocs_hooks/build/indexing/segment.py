"""Writes a segment from pages. `core/keys.py` says what it holds."""

import os
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing import telling
from gemdocs_hooks.build.indexing.analysis import Analyst
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.share import Share, next_free_id, packed
from gemdocs_hooks.build.indexing.table_writer import Entries, write_table
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.indexing.weighing import SATURATION, SATURATION_WITH_PHRASINGS
from gemdocs_hooks.core import keys
from gemdocs_hooks.search.prompt_words import LONGEST_REPAIRED
from gemdocs_hooks.search.vectors import narrow

# A hook reads only this many postings of a term, so its time does not grow with the source.
POSTINGS_READ = 320
SPELLINGS = 4000
BATCH_BYTES, BATCH_TERMS = 400_000, 20_000
PAGE_OVERHEAD = 1200  # a page, however short, takes as long as this many bytes more
FEW_BATCHES = 3  # as one, these need no merging
MOST_WORKERS = 8
MOST_INSTALLS = 300

Summary = dict[str, object]


def write_segment(path: str, jobs: list[Job], lexicon_file: str, summary: Summary) -> None:
    """`summary` says whether there are `phrasings`, the `first` id, and the `replaced` pages."""
    batches, end = _numbered_batches(jobs, int(str(summary["first"])))
    saturation = SATURATION_WITH_PHRASINGS if summary["phrasings"] else SATURATION
    shares = _shares(batches, lexicon_file, saturation)
    signatures = {job.signature: job.number for job in jobs}
    with closing(Vocabulary(lexicon_file)) as words:
        write_table(path, segment_entries(shares, words, summary | {"end": end}, signatures))


def segment_entries(
    shares: Iterable[Share], words: Vocabulary, summary: Summary, signatures: dict[str, int]
) -> Iterator[Entries]:
    """What concerns one page goes out at once; the rest is gathered over all pages."""
    shares = iter(shares)
    whole = next(shares)
    yield whole.entries.items()
    for share in shares:
        yield share.entries.items()
        whole.absorb(share)
    yield _about_the_source(whole, words, summary)
    yield [(keys.SIGNATURES, json_bytes.dumps(signatures))]
    yield _definitions(whole.definitions)
    yield _spellings(whole.spellings).items()
    postings = _postings(whole.postings)
    while batch := list(islice(postings, BATCH_TERMS)):
        yield batch


def _about_the_source(whole: Share, words: Vocabulary, summary: Summary) -> Entries:
    names = telling.own_names(whole, words)
    for term, prominence in names.items():
        yield keys.OWN_NAME + term, bytes([round(255 * prominence)])
    found = {
        "weights": telling.telling_terms(whole, names, words),
        "subject": telling.subject_terms(whole, words),
    }
    yield keys.TELLING_TERMS, packed(found)
    yield keys.INSTALLS, "\n".join(sorted(whole.installs)[:MOST_INSTALLS]).encode()
    yield keys.ALL_PAGES, zlib.compress(b"[%b]" % b",".join(whole.records), 1)
    counts = {"passages": whole.passages, "centre": narrow(whole.centre).hex()}
    yield keys.SUMMARY, json_bytes.dumps(summary | counts)


def _numbered_batches(jobs: list[Job], first_id: int) -> tuple[list[list[Job]], int]:
    """A page has fewer passages than bytes, so its ids can be set aside before it is read."""
    batches: list[list[Job]] = [[]]
    work = 0
    for job in jobs:
        if work > BATCH_BYTES:
            batches.append([])
            work = 0
        size = os.path.getsize(job.file)
        job.number = first_id
        first_id = next_free_id(first_id, size)
        batches[-1].append(job)
        work += size + PAGE_OVERHEAD
    return (batches if len(batches) > FEW_BATCHES else [jobs]), first_id


def _shares(batches: list[list[Job]], lexicon_file: str, saturation: float) -> Iterator[Share]:
    new_analyst = partial(Analyst, lexicon_file, saturation)
    workers = min(os.cpu_count() or 1, len(batches) // 2, MOST_WORKERS)
    if workers < 2:
        with closing(new_analyst()) as analyst:
            yield from map(analyst, batches)
        return
    from gemdocs_hooks.build.workers import parallel_map

    yield from parallel_map(new_analyst, batches, workers)


def _definitions(definitions: dict[str, list[int]]) -> Entries:
    for name, ids in definitions.items():
        yield keys.definitions(name), " ".join(map(str, ids)).encode()


def _postings(by_term: "dict[str, array[int]]") -> Iterator[tuple[str, bytes]]:
    while by_term:
        term, postings = by_term.popitem()
        count = len(postings).to_bytes(4, "little")
        if len(postings) > POSTINGS_READ:
            postings = array("Q", sorted(postings, reverse=True))
            yield keys.FURTHER_POSTINGS + term, count + _ids_then_impacts(postings[POSTINGS_READ:])
            del postings[POSTINGS_READ:]
        yield term, count + _ids_then_impacts(postings)


def _ids_then_impacts(postings: "array[int]") -> bytes:
    data = postings.tobytes()
    return array("I", data)[::2].tobytes() + data[4::8]


def _spellings(written: Counter[str]) -> dict[str, bytes]:
    """The commonest words, from which typos are repaired."""
    counts = Counter[str]()
    spelling: dict[str, str] = {}
    for word, count in written.most_common(10 * SPELLINGS):
        if 3 < len(word) <= LONGEST_REPAIRED and word.isascii() and word.isalpha():
            counts[word.lower()] += count
            spelling.setdefault(word.lower(), word)
    groups = defaultdict(list)
    for word, count in counts.most_common(SPELLINGS):
        if count > 1:
            groups[keys.spellings(word[0], len(word))].append(f"{spelling[word]}:{count}")
    return {key: " ".join(group).encode() for key, group in groups.items()}
