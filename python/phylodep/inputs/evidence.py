"""What an input says of some words, as the networks take it. cpp/engine/words.hpp is the same."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from phylodep.arrays import Bytes, Floats, Indices, Mask, distinct, gather, indices


class Rows(NamedTuple):
    """A row of a table for each word."""

    of_word: Indices

    def take(self, words: Indices) -> "Rows":
        return Rows(self.of_word[words])


class Lists(NamedTuple):
    """A list of a table's rows for each word. Each distinct list stands once, and none is empty."""

    of_word: Indices  # The number of its list.
    starts: Indices  # Of the lists in `items`.
    items: Indices

    @staticmethod
    def of(of_word: Indices, lists: Sequence[Sequence[int]]) -> "Lists":
        items = indices([item for one in lists for item in one])
        return Lists(of_word, indices([0, *accumulate(map(len, lists))]), items)

    def take(self, words: Indices) -> "Lists":
        kept, of_word = distinct(self.of_word[words])
        starts, items = gather(self.starts, kept)
        return Lists(of_word, starts, self.items[items])

    def replaced(self, words: Mask, other: "Lists") -> "Lists":
        """With the other's lists for some of the words."""
        return Lists(
            indices(np.where(words, len(self.starts) - 1 + other.of_word, self.of_word)),
            indices(np.append(self.starts[:-1], len(self.items) + other.starts)),
            indices(np.append(self.items, other.items)),
        )


class Vectors(NamedTuple):
    """A vector for each word. Words may share one."""

    of_word: Indices  # Its row of `values`.
    values: Floats

    def take(self, words: Indices) -> "Vectors":
        kept, of_word = distinct(self.of_word[words])
        return Vectors(of_word, self.values[kept])


class PackedVectors(NamedTuple):
    """For training, where a whole sample would be large. Only a batch is turned into `Vectors`."""

    numbers: Bytes
    units: Floats  # What each word's numbers are multiplied by.

    def take(self, words: Indices) -> Vectors:
        values = self.numbers[words] * self.units[words, np.newaxis]
        return Vectors(indices(np.arange(len(words))), values)


Evidence = Rows | Lists | Vectors | PackedVectors


class Words(NamedTuple):
    """Sentences, with the evidence of each of an encoder's inputs."""

    starts: Indices
    evidence: Sequence[Evidence]

    def take(self, sentences: Indices) -> tuple["Words", Indices]:
        """Some sentences with only their own evidence, and where their words were."""
        starts, words = gather(self.starts, sentences)
        return Words(starts, [one.take(words) for one in self.evidence]), words
