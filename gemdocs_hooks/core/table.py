"""The file format of the index: an immutable hash table on disk.

A look-up is two small reads whatever the size of the file, and checks the bucket that it read,
so damaged bytes are never served.

    magic, bucket count, file size
    for each bucket, and once more to end the last: offset, checksum
    the buckets; in each, entries of key size, value size, key, value

Numbers are unsigned and little-endian: 8 bytes for the file size, 2 for a key's, else 4.
"""

import os
from zlib import crc32

from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.paths import command

MAGIC = b"gemdocs\n"
HEADER_SIZE = len(MAGIC) + 4 + 8
_number = int.from_bytes


class Table:
    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self._file = open(path, "rb", buffering=0)  # noqa: SIM115 (closed by `close`)
        except FileNotFoundError:
            raise self._damage("is missing") from None
        header = self._file.read(HEADER_SIZE)
        self._buckets = _number(header[8:12], "little")
        self._size = os.fstat(self._file.fileno()).st_size
        if header[:8] != MAGIC or not self._buckets or _number(header[12:], "little") != self._size:
            self.close()
            raise self._damage("is cut short or is not an index")
        self._seed = crc32(header)

    def get(self, key: str) -> bytes:
        """The key's value, which is empty for an unknown key."""
        wanted = key.encode("utf-8", "replace")
        bucket = self._bucket(crc32(wanted) % self._buckets)
        at = 0
        while at < len(bucket):
            value_start = at + 6 + _number(bucket[at : at + 2], "little")
            end = value_start + _number(bucket[at + 2 : at + 6], "little")
            if bucket[at + 6 : value_start] == wanted:
                return bucket[value_start:end]
            at = end
        return b""

    def check(self) -> None:
        """Read every bucket, and raise at the first damaged one."""
        for number in range(self._buckets):
            self._bucket(number)

    def close(self) -> None:
        self._file.close()

    def _bucket(self, number: int) -> bytes:
        file = self._file
        file.seek(HEADER_SIZE + 8 * number)
        entry = file.read(12)
        start, end = _number(entry[:4], "little"), _number(entry[8:], "little")
        if len(entry) == 12 and start <= end <= self._size:
            file.seek(start)
            bucket = file.read(end - start)
            if crc32(bucket, self._seed ^ number) == _number(entry[4:8], "little"):
                return bucket
        raise self._damage("fails its checksum")

    def _damage(self, what: str) -> DamagedIndexError:
        return DamagedIndexError(
            f"The index file {self.path} {what}.", f"Run {command('reindex')}."
        )


def encode_table(entries: dict[str, bytes]) -> list[bytes]:
    """The parts of a table's file, in order."""
    from array import array
    from itertools import accumulate
    from struct import Struct, pack

    count = len(entries) // 2 + 1
    buckets, sizes = [b""] * count, Struct("<HI").pack
    while entries:  # emptied as we go, so that memory holds each value once
        text, value = entries.popitem()
        key = text.encode("utf-8", "replace")
        buckets[crc32(key) % count] += sizes(len(key), len(value)) + key + value
    offsets = list(accumulate(map(len, buckets), initial=HEADER_SIZE + 8 * count + 4))
    header = MAGIC + pack("<IQ", count, offsets[-1])
    seed = crc32(header)
    directory = array("I", bytes(8 * count + 4))
    directory[::2] = array("I", offsets)
    directory[1::2] = array("I", [crc32(data, seed ^ at) for at, data in enumerate(buckets)])
    return [header, pack(f"<{len(directory)}I", *directory), *buckets]
