"""What the tagger chooses among."""

import itertools
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.arrays import Floats, Indices, Mask, Weights, indices
from phylodep.documents.column import BLANK, Column
from phylodep.documents.symbols import attribute_of, features_of
from phylodep.store.parameters import Vocabulary

PROJECTION, BIAS = "projection.classes", "classes.bias"
_WORDS_AT_ONCE = 10_000  # The core refuses an array as large as a whole stage of training.


class Classes:
    """The tags and some features, in groups from which a word takes one at most.

    The tags are the first group, and each attribute's values another. Taking none scores zero.
    """

    def __init__(self, vocabulary: Vocabulary, features: Collection[str]) -> None:
        self.tags = vocabulary["tags"]
        allowed = set(features)
        numbers = [n for n, name in enumerate(vocabulary["features"]) if name in allowed]
        numbers.sort(key=lambda number: attribute_of(vocabulary["features"][number]))
        self.features = [vocabulary["features"][number] for number in numbers]
        self._columns = indices([*range(len(self.tags)), *(len(self.tags) + n for n in numbers)])
        groups = itertools.groupby(self.features, attribute_of)
        self._sizes = [len(self.tags), *(len(list(values)) for _, values in groups)]
        self._starts = np.cumulative_sum(indices(self._sizes[:-1]), include_initial=True)
        self._attributes = indices(np.arange(len(self._sizes) - 1).repeat(self._sizes[1:]))

    def narrowed(self, weights: Weights) -> Weights:
        """With the outputs of these classes alone."""
        return weights | {
            name: weights[name].take(self._columns, axis=-1) for name in (PROJECTION, BIAS)
        }

    def widened(self, narrow: Weights, whole: Weights) -> Weights:
        """Undoes `narrowed`, with the other outputs from `whole`."""
        outputs = {name: whole[name].copy() for name in (PROJECTION, BIAS)}
        for name, array in outputs.items():
            array[..., self._columns] = narrow[name]
        return narrow | outputs

    def marks(self, bundles: list[str]) -> NDArray[np.bool_]:
        """For each bundle, a row that says which of the features it has."""
        numbers = {name: number for number, name in enumerate(self.features)}
        rows = np.zeros((len(bundles), len(numbers)), dtype=np.bool_)
        for row, bundle in zip(rows, bundles, strict=True):
            row[[numbers[name] for name in features_of(bundle) if name in numbers]] = True
        return rows

    def probabilities(self, scores: Floats) -> Floats:
        """A softmax within each group."""
        tops = np.maximum(np.maximum.reduceat(scores, self._starts, axis=1), 0)
        powers = np.exp(scores - np.repeat(tops, self._sizes, axis=1))
        totals = np.add.reduceat(powers, self._starts, axis=1) + np.exp(-tops)
        return np.asarray(powers / np.repeat(totals, self._sizes, axis=1), dtype=np.float32)

    def best_features(self, scores: Floats, fits: Mask, tags: Indices) -> Column:
        """Each word's bundle, from its scores for all the classes. `fits` is by tag and feature."""
        if len(tags) > _WORDS_AT_ONCE:
            runs = (slice(n, n + _WORDS_AT_ONCE) for n in range(0, len(tags), _WORDS_AT_ONCE))
            return Column.join([self.best_features(scores[run], fits, tags[run]) for run in runs])
        bundles, of_word = _core.best_bundles(scores, self._attributes, fits, tags)
        names = (sorted((self.features[one] for one in taken), key=str.lower) for taken in bundles)
        return Column(["|".join(features) or BLANK for features in names], of_word)
