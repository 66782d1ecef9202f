"""The file format of the index: an immutable hash table on disk.

A look-up is two small reads whatever the size of the file, and checks the bucket that it read,
so damaged bytes are never served.

    magic, bucket count, file size
    for each bucket, and once more to end the last: offset, checksum
    the buckets; in each, entries of key size, value size, key, value

Numbers are unsigned and little-endian: 8 bytes for the file size, 2 for a key's, else 4. A
bucket's checksum starts from the count plus its number, so it also proves the bucket's place.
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

    def get(self, key: str) -> bytes:
        """The key's value, which is empty for an unknown key."""
        wanted = key.encode("utf-8", "replace")
        bucket = self._bucket(crc32(wanted) * self._buckets >> 32)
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
            if crc32(bucket, self._buckets + number) == _number(entry[4:8], "little"):
                return bucket
        raise self._damage("fails its checksum")

    def _damage(self, what: str) -> DamagedIndexError:
        cause = f"The index file {self.path} {what}."
        error = DamagedIndexError(cause, f"Run {command('reindex')}.")
        error.path = self.path
        return error
