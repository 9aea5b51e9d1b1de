"""What the tokeniser sees around the place after each character. Stored weights depend on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylodep.arrays import Indices, indices
from phylodep.characters import CharacterKind, lower_case
from phylodep.components.tokeniser.passage import NONE, Passage
from phylodep.hashing import Hashes, SpanHasher, rows_of

# A run counts only so far, which bounds how much of the text a decision depends on.
_LONGEST_RUN = 24
REACH = 3 * _LONGEST_RUN

# From and to which character, where the place is 0.
_CHARACTER_WINDOWS = [
    *((start, start + 1) for start in range(-2, 2)),
    *((start, start + 2) for start in range(-3, 2)),
    *((start, start + 3) for start in range(-3, 1)),
]
_KIND_WINDOWS = [(-1, 1), (-2, 1), (-1, 2), (-2, 2), (-3, 3)]


def feature_rows(passage: Passage, bits: int) -> Iterator[Indices]:
    """For each kind of feature, its row in the table of weights at every place."""
    context = _Context(passage)
    left, right = context.run_before(0), context.run_after(0)
    farther_left, farther_right = context.run_before(1), context.run_after(1)
    before, after = context.kinds(-1, 0), context.kinds(0, 1)
    features = [
        [before],
        [after],
        *([context.characters(*window)] for window in _CHARACTER_WINDOWS),
        *([context.kinds(*window)] for window in _KIND_WINDOWS),
        [context.characters(-1, 0), after],
        [before, context.characters(0, 1)],
        [left.text, after],
        [before, right.text],
        [left.text, right.text],
        [farther_left.text, left.text],
        [right.text, farther_right.text],
        [left.shape, right.shape],
        [farther_left.shape, left.text, right.shape],
        [left.shape, right.text, farther_right.shape],
        [farther_left.shape, left.shape, right.shape, farther_right.shape],
    ]
    is_spaced = (passage.gaps != NONE).astype(np.uint64)
    for number, parts in enumerate(features):
        yield rows_of(number, [is_spaced, *parts], bits)


class _Run(NamedTuple):
    text: Hashes
    shape: Hashes  # The kinds at its ends, and its length up to four.


class _Context:
    """A run is a stretch of spaced letters, a stretch of digits, or any other single character."""

    def __init__(self, passage: Passage) -> None:
        def padded(values: Indices, filler: int) -> Indices:
            margin = np.full(REACH, filler, dtype=values.dtype)
            return np.concatenate([margin, values, margin])

        kinds = padded(passage.kinds, CharacterKind.SPACE)
        is_spaced = padded(passage.gaps, NONE) != NONE
        self._count = len(passage)
        self._kinds = 2 * kinds + is_spaced
        self._hash_kinds = SpanHasher(self._kinds)
        self._hash_text = SpanHasher(2 * padded(lower_case(passage.codes), 0) + is_spaced)

        is_letter = (kinds <= CharacterKind.UNCASED) | (kinds == CharacterKind.MARK)
        is_digit = kinds == CharacterKind.DIGIT
        goes_on = ~is_spaced[:-1] & (is_letter[:-1] & is_letter[1:] | is_digit[:-1] & is_digit[1:])
        is_start = np.append([True], ~goes_on)
        starts = indices(np.append(np.flatnonzero(is_start), [len(kinds)]))
        runs, here = np.cumsum(is_start) - 1, np.arange(len(kinds))
        self._run_starts = indices(np.maximum(starts[runs], here + 1 - _LONGEST_RUN))
        self._run_ends = indices(np.minimum(starts[runs + 1], here + _LONGEST_RUN))
        self._places = indices(REACH + 1 + np.arange(self._count))

    def characters(self, start: int, end: int) -> Hashes:
        return self._hash_text(self._shifted(start), self._shifted(end))

    def kinds(self, start: int, end: int) -> Hashes:
        return self._hash_kinds(self._shifted(start), self._shifted(end))

    def run_before(self, skipped: int) -> _Run:
        ends = self._places
        for _ in range(skipped):
            ends = self._run_starts[ends - 1]
        return self._run(self._run_starts[ends - 1], ends)

    def run_after(self, skipped: int) -> _Run:
        starts = self._places
        for _ in range(skipped):
            starts = self._run_ends[starts]
        return self._run(starts, self._run_ends[starts])

    def _shifted(self, distance: int) -> slice:
        return slice(REACH + 1 + distance, REACH + 1 + distance + self._count)

    def _run(self, starts: Indices, ends: Indices) -> _Run:
        shape = (self._kinds[starts] << 16) + (self._kinds[ends - 1] << 8)
        shape += np.minimum(ends - starts, 4)
        return _Run(self._hash_text(starts, ends), shape.astype(np.uint64))
