"""One node's tagger: what it reads, what it chooses among, and its run on the C++ engine."""

import itertools
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.arrays import Floats, Weights, indices
from phylodep.characters import Kind, codes_of, kinds_of
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FEATS, FORM, UPOS, attribute_of, features_of
from phylodep.hashing import SpanHasher, rows_of
from phylodep.model.encoder import load_encoder
from phylodep.store.recipe import TaggerRecipe
from phylodep.store.vocabulary import UNKNOWN, Numberer, Vocabulary, Words
from phylodep.store.weights import CLASS_PARTS

_PREFIXES = (1, 2, 3)
_SUFFIXES = (1, 2, 3, 4, 99)  # The last is the whole form.


def with_shapes(words: Words, forms: Column) -> Words:
    """Puts the kinds of each word's first and last character in place of its tag."""
    ends = kinds_of(
        codes_of("".join(form[0] + form[-1] for form in forms.composed().split("\n")[:-1]))
    )
    return words._replace(tags=(1 + ends[::2] * len(Kind) + ends[1::2])[words.forms])


def with_affixes(words: Words, bits: int) -> Words:
    """Puts each form's hashed prefixes and suffixes in place of its features."""
    starts, ends = words.character_starts[:-1], words.character_starts[1:]
    spans = [(starts, np.minimum(ends, starts + length)) for length in _PREFIXES]
    spans += [(np.maximum(starts, ends - length), ends) for length in _SUFFIXES]
    hashed = SpanHasher(words.characters)
    rows = [rows_of(number, [hashed(*span)], bits) for number, span in enumerate(spans)]
    return words._replace(
        bundles=words.forms,
        feature_starts=indices(np.arange(len(starts) + 1) * len(spans)),
        features=np.column_stack(rows).ravel(),
    )


class Classes:
    """The tags and some features, in groups from which a word takes one at most.

    The tags are the first group, and each attribute's values another. Taking none scores zero.
    """

    def __init__(self, vocabulary: Vocabulary, features: Collection[str]) -> None:
        self.tags = vocabulary.tags
        numbers = [n for n, name in enumerate(vocabulary.features) if name in features]
        numbers.sort(key=lambda number: attribute_of(vocabulary.features[number]))
        self.features = [vocabulary.features[number] for number in numbers]
        self._columns = indices([*range(len(self.tags)), *(len(self.tags) + n for n in numbers)])
        groups = itertools.groupby(self.features, attribute_of)
        self._sizes = [len(self.tags), *(len(list(values)) for _, values in groups)]
        self._starts = np.cumulative_sum(indices(self._sizes[:-1]), include_initial=True)

    def narrowed(self, weights: Weights) -> Weights:
        """With the outputs of these classes alone."""
        return weights | {name: weights[name].take(self._columns, axis=-1) for name in CLASS_PARTS}

    def widened(self, narrow: Weights, whole: Weights) -> Weights:
        """Undoes `narrowed`, with the other outputs from `whole`."""
        outputs = {name: whole[name].copy() for name in CLASS_PARTS}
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

    def best(self, scores: Floats) -> tuple[Column, Column]:
        """Each word's tag and bundle of features."""
        tag_scores, feature_scores = np.split(scores, [len(self.tags)], axis=1)
        tag_scores[:, UNKNOWN] = -np.inf
        tags = Column(["X", *self.tags[1:]], indices(tag_scores.argmax(axis=1)))

        # Few features score above zero, so only those are sorted to find the best of each group.
        words, columns = np.nonzero(feature_scores > 0)
        groups = np.searchsorted(self._starts, columns + len(self.tags), side="right")
        order = np.lexsort((-feature_scores[words, columns], groups, words))
        _, firsts = np.unique((words * (len(self._sizes) + 1) + groups)[order], return_index=True)
        taken = np.zeros((len(scores), len(self.features) + 1), dtype=np.bool_)
        taken[words[order[firsts]], columns[order[firsts]]] = True
        return tags, self._bundles(taken)

    def _bundles(self, taken: NDArray[np.bool_]) -> Column:
        packed = np.packbits(taken, axis=1)
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        names = (itertools.compress(self.features, row) for row in taken[firsts].tolist())
        bundles = ["|".join(sorted(features, key=str.lower)) or "_" for features in names]
        return Column(bundles, indices(numbers))


class Tagger:
    """Predicts features only from among `features`. Several threads may share one."""

    def __init__(
        self,
        recipe: TaggerRecipe,
        vocabulary: Vocabulary,
        weights: Weights,
        features: Collection[str],
        precision: _core.Precision = _core.Precision.float32,
    ) -> None:
        self._number, self._affix_bits = Numberer(vocabulary), recipe.affix_bits
        self._classes = Classes(vocabulary, features)
        weights = self._classes.narrowed(weights)
        self._encoder = load_encoder(recipe.network, weights, precision)
        self._bias = weights["classes.bias"]

    def tag(self, document: Document, threads: int = 1) -> Document:
        """The document with new tags and features, which depend on its forms alone."""
        words = with_affixes(
            with_shapes(self._number(document), document.column(FORM)), self._affix_bits
        )
        (scores,) = self._encoder.encode(words, threads)
        scores += self._bias
        tags, bundles = self._classes.best(scores)
        return document.with_columns({UPOS: tags, FEATS: bundles})
