"""One field of every word."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phylodep.arrays import Indices, Mask, distinct, indices, joined
from phylodep.writing.plain import composed

BLANK = "_"  # In place of a field that is not annotated.


class Column(NamedTuple):
    """Each distinct value is listed once, so that Python handles it once and not once a word.

    >>> Column.of(["to", "be", "to"])
    Column(values=['to', 'be'], indices=array([0, 1, 0], dtype=int32))
    """

    values: list[str]
    indices: Indices  # For each word, the place of its value.

    @staticmethod
    def of(by_word: Iterable[str]) -> "Column":
        places: dict[str, int] = {}
        numbers = [places.setdefault(value, len(places)) for value in by_word]
        return Column(list(places), indices(numbers))

    @staticmethod
    def blank(words: int) -> "Column":
        return Column([BLANK] if words else [], np.zeros(words, dtype=np.int32))

    @staticmethod
    def join(columns: Sequence["Column"]) -> "Column":
        """The words of one column after those of another."""
        places: dict[str, int] = {}
        parts = [one.map(lambda value: places.setdefault(value, len(places))) for one in columns]
        return Column(list(places), joined(parts, np.int32))

    def at(self, word: int) -> str:
        return self.values[int(self.indices[word])]

    def by_word(self) -> list[str]:
        return [self.values[value] for value in self.indices.tolist()]

    def counts(self) -> Counter[str]:
        """How many words have each value."""
        numbers = np.bincount(self.indices, minlength=len(self.values)).tolist()
        counts: Counter[str] = Counter()
        for value, number in zip(self.values, numbers, strict=True):
            counts[value] += number
        return +counts

    def take(self, words: Indices) -> "Column":
        """Some words, with only their own values."""
        kept, renumbered = distinct(self.indices[words])
        return Column([self.values[value] for value in kept.tolist()], renumbered)

    def map(self, number_of: Callable[[str], int]) -> Indices:
        """For every word, the number that a function gives to its value."""
        return np.fromiter(map(number_of, self.values), np.int32, len(self.values))[self.indices]

    def where(self, holds: Callable[[str], bool]) -> Mask:
        """The words whose value passes a test."""
        return self.map(holds).astype(np.bool_)

    def is_blank(self) -> Mask:
        if BLANK not in self.values or len(self.values) == 1:
            return np.full(len(self.indices), BLANK in self.values)
        return self.where(BLANK.__eq__)

    def renamed(self, rename: Callable[[str], str]) -> "Column":
        return Column.join([Column(list(map(rename, self.values)), self.indices)])

    def with_values(self, other: "Column", words: Mask) -> "Column":
        """With the other column's values for some of the words."""
        if (count := np.count_nonzero(words)) in (0, len(words)):
            return other if count else self
        places = np.arange(len(words)) + np.where(words, len(words), 0)
        return Column.join([self, other]).take(indices(places))

    def composed(self) -> str:
        """The values with composed accents, each followed by a line end."""
        return composed("\n".join([*self.values, ""]))

    def composed_values(self) -> list[str]:
        return self.composed().split("\n")[:-1]
