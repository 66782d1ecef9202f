"""A table of text that repeats itself, as symbols do: sorted, and compressed a block at a time."""

from _bisect import bisect_right  # the compiled part alone, which is quicker to import
from zlib import compress, decompress

from gemdocs_hooks.core import keys
from gemdocs_hooks.core.table import Table

BLOCK_BYTES = 4000
# UTF-8 has neither byte.
_BEFORE_KEY, _BEFORE_VALUE = b"\xff", b"\xfe"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class PackedTable:
    def __init__(self, path: str) -> None:
        self._table = Table(path)
        self._first_keys = self._table.get(keys.SUMMARY).split(_BEFORE_KEY)
        self._blocks: dict[int, bytes] = {}

    def get(self, key: str) -> str:
        """The key's value, which is empty for an unknown key."""
        wanted = key.encode("utf-8", "replace")
        block = self._block(max(bisect_right(self._first_keys, wanted) - 1, 0))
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
            self._blocks[number] = decompress(stored) if stored else b""
        return self._blocks[number]


def packed_entries(entries: "Iterable[tuple[str, str]]") -> "Iterator[tuple[str, bytes]]":
    """What `write_table` needs to write a `PackedTable`. Of equal keys, the first counts."""
    values: dict[bytes, bytes] = {}
    for text, value in entries:
        values.setdefault(text.encode("utf-8", "replace"), value.encode("utf-8", "replace"))
    first_keys: list[bytes] = []
    blocks: list[bytearray] = []
    for key in sorted(values):
        if not blocks or len(blocks[-1]) + len(values[key]) > BLOCK_BYTES:
            first_keys.append(key)
            blocks.append(bytearray())
        blocks[-1] += _BEFORE_KEY + key + _BEFORE_VALUE + values.pop(key)
    yield keys.SUMMARY, _BEFORE_KEY.join(first_keys)
    for number, block in enumerate(blocks):
        yield str(number), compress(block)
