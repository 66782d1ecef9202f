"""A table of text that repeats itself, as symbols do: sorted, and compressed a block at a time.

A hook waits for every byte that it unpacks, so the blocks are small. A sample of the whole table,
which zlib takes as its preset dictionary, lets them pack as tightly as large ones.
"""

from _bisect import bisect_right  # the compiled part alone, which is quicker to import
from os.path import commonprefix
from zlib import compressobj, decompressobj

from gemdocs_hooks.core import keys
from gemdocs_hooks.core.table import Table

BLOCK_BYTES = 1500
SAMPLED_BLOCKS, SAMPLED_BYTES = 40, 200
_SAMPLE = "sample"
_NO_HEADER = -15  # the table has checksums of its own
# UTF-8 has neither byte.
_BEFORE_KEY, _BEFORE_VALUE = b"\xff", b"\xfe"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class PackedTable:
    def __init__(self, path: str) -> None:
        self._table = Table(path)
        self._dividers = self._table.get(keys.SUMMARY).split(_BEFORE_KEY)
        self._sample = self._table.get(_SAMPLE)
        self._blocks: dict[int, bytes] = {}

    def get(self, key: str) -> str:
        """The key's value, which is empty for an unknown key."""
        wanted = key.encode("utf-8", "replace")
        block = self._block(max(bisect_right(self._dividers, wanted) - 1, 0))
        head = _BEFORE_KEY + wanted + _BEFORE_VALUE
        start = block.find(head)
        if start < 0:
            return ""
        end = block.find(_BEFORE_KEY, start + 1)
        return block[start + len(head) : end if end > 0 else None].decode()

    def close(self) -> None:
        self._table.close()

    def _block(self, number: int) -> bytes:
        if number not in self._blocks:
            stored = self._table.get(str(number))
            self._blocks[number] = decompressobj(_NO_HEADER, self._sample).decompress(stored)
        return self._blocks[number]


def packed_entries(entries: "Iterable[tuple[str, str]]") -> "Iterator[tuple[str, bytes]]":
    """What `write_table` needs to write a `PackedTable`. Of equal keys, the first counts."""
    values: dict[bytes, bytes] = {}
    for text, value in entries:
        values.setdefault(text.encode("utf-8", "replace"), value.encode("utf-8", "replace"))
    dividers: list[bytes] = []
    blocks: list[bytearray] = []
    previous = b""
    for key in sorted(values):
        if not blocks or len(blocks[-1]) + len(values[key]) > BLOCK_BYTES:
            dividers.append(_divider(previous, key))
            blocks.append(bytearray())
        blocks[-1] += _BEFORE_KEY + key + _BEFORE_VALUE + values.pop(key)
        previous = key
    sample = b"".join([b[:SAMPLED_BYTES] for b in blocks[:: 1 + len(blocks) // SAMPLED_BLOCKS]])
    yield keys.SUMMARY, _BEFORE_KEY.join(dividers)
    yield _SAMPLE, sample
    for number, block in enumerate(blocks):
        packer = compressobj(wbits=_NO_HEADER, zdict=sample)
        yield str(number), packer.compress(block) + packer.flush()


def _divider(last: bytes, first: bytes) -> bytes:
    """As little of a block's first key as sorts after the last key of the block before."""
    return first[: len(commonprefix([last, first])) + 1]  # noqa: RUF071 (they are no paths)
