"""Meaning vectors: a text's vector is the weighted sum of its words' vectors.

A vector is held as one big integer with 32 bits for each dimension, so that Python adds and
scales all dimensions in one step, at the speed of C.
"""

from math import dist, hypot

DIMENSIONS = 128
_SIZE = 4 * DIMENSIONS
_ONES = int.from_bytes(b"\1\0\0\0" * DIMENSIONS, "little")
_SIGNS = _ONES << 31
_UNIT = 127


def widen(stored: bytes) -> int:
    """A stored vector, one byte for each dimension with 128 for zero, ready for arithmetic."""
    lanes = bytearray(_SIZE)
    lanes[::4] = stored
    return int.from_bytes(lanes, "little") - 128 * _ONES


def narrow(total: int) -> bytes:
    """A sum of vectors, scaled to unit length and ready for storing."""
    signed = ((total + _SIGNS) ^ _SIGNS).to_bytes(_SIZE, "little")
    length = hypot(*memoryview(signed).cast("i")) or 1
    scaled = total * int((_UNIT << 24) / length) + _SIGNS + (_ONES << 23)
    return scaled.to_bytes(_SIZE, "little")[3::4]


def cosine(first: tuple[int, ...], second: bytes) -> float:
    """Of two narrowed vectors. The first is a tuple, which `dist` need not copy at each call."""
    return 1 - (dist(first, second) / _UNIT) ** 2 / 2
