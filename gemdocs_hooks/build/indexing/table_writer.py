"""Writes the tables that `core/table.py` reads, with only a small share in memory at a time."""

import gc
import marshal
import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import accumulate
from struct import Struct, pack
from tempfile import SpooledTemporaryFile
from typing import IO
from zlib import crc32

from gemdocs_hooks.core.files import publish
from gemdocs_hooks.core.table import HEADER_SIZE, MAGIC

# A key's bucket rises with its checksum, so the checksum's top bits name a run of buckets.
RUN_BITS = 4
IN_MEMORY = 4_000_000
_sizes = Struct("<HI").pack

Entries = Iterable[tuple[str, bytes]]


def write_table(path: str, batches: Iterable[Entries]) -> None:
    was_collecting = gc.isenabled()
    gc.disable()  # a build makes no cycles to speak of, and looking for them takes a tenth of it
    try:
        publish(path, encode_table(batches, os.path.dirname(path)))
    finally:
        if was_collecting:
            gc.enable()


def encode_table(batches: Iterable[Entries], folder: str | None = None) -> Iterator[bytes]:
    """A table's file, in parts. Of two entries with one key, the first counts.

    What does not fit in memory waits in nameless files in `folder`.
    """
    with ExitStack() as stack:
        body, *runs = (
            stack.enter_context(SpooledTemporaryFile(IN_MEMORY, dir=folder))
            for _ in range(1 + (1 << RUN_BITS))
        )
        entries = sum(_sort_into(runs, batch) for batch in batches)
        per_run = (entries >> RUN_BITS) // 2 + 1
        count = per_run << RUN_BITS
        sizes, checksums = array("I"), array("I")
        for run in runs:
            buckets = _buckets(run, count, per_run)
            checksums.extend(map(crc32, buckets, range(count + len(sizes), 2 * count)))
            sizes.extend(map(len, buckets))
            body.write(b"".join(buckets))
        offsets = array("I", accumulate(sizes, initial=HEADER_SIZE + 8 * count + 4))
        directory = array("I", bytes(8 * count + 4))
        directory[::2], directory[1::2] = offsets, checksums
        yield MAGIC + pack(f"<IQ{len(directory)}I", count, offsets[-1], *directory)
        body.seek(0)
        yield from iter(partial(body.read, IN_MEMORY), b"")


def _sort_into(runs: "list[SpooledTemporaryFile[bytes]]", batch: Entries) -> int:
    """Gives the number of entries."""
    groups: list[list[tuple[int, bytes]]] = [[] for _ in runs]
    for text, value in batch:
        key = text.encode("utf-8", "replace")
        checksum = crc32(key)
        groups[checksum >> 32 - RUN_BITS].append(
            (checksum, _sizes(len(key), len(value)) + key + value)
        )
    for run, group in zip(runs, groups, strict=True):
        data = marshal.dumps(group, 2)
        run.write(pack("<I", len(data)) + data)
    return sum(map(len, groups))


def _buckets(run: IO[bytes], count: int, per_run: int) -> list[bytes]:
    buckets = [b""] * per_run
    run.seek(0)
    while size := int.from_bytes(run.read(4), "little"):
        for checksum, entry in marshal.loads(run.read(size)):
            buckets[(checksum * count >> 32) % per_run] += entry
    run.close()
    return buckets
