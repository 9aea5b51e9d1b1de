"""Hashes of many spans of a sequence at once. Stored weights depend on every constant here."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phylodep.arrays import Indices

Hashes = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15  # Odd, so it has an inverse. All arithmetic is modulo 2^64.
# As arrays, which numpy need not convert at each use.
_MULTIPLIER, _HALF = np.array(_BASE, dtype=np.uint64), np.array(32, dtype=np.uint64)


class SpanHasher:
    """A polynomial hash, so that a span costs two look-ups, whatever its length."""

    def __init__(self, items: ArrayLike) -> None:
        values = np.asarray(items, dtype=np.uint64) + 1
        self._sums = np.cumulative_sum(values * _powers(_BASE, len(values)), include_initial=True)
        self._inverses = _powers(pow(_BASE, -1, 2**64), len(values) + 1)

    def __call__(self, starts: Indices | slice, ends: Indices | slice) -> Hashes:
        hashes: Hashes = (self._sums[ends] - self._sums[starts]) * self._inverses[starts]
        return hashes


def rows_of(salt: int, parts: list[Hashes], bits: int) -> Indices:
    """The row for each combination of hashes, in a table of `2 ** bits`."""
    mixed: Hashes = np.array((salt + 1) * _BASE % 2**64, dtype=np.uint64)
    for part in parts:
        mixed = mixed ^ part
        mixed ^= mixed >> _HALF
        mixed *= _MULTIPLIER
    return (mixed >> np.uint64(64 - bits)).astype(np.int32)


def _powers(base: int, count: int) -> Hashes:
    return np.full(count, base, dtype=np.uint64).cumprod(dtype=np.uint64)
