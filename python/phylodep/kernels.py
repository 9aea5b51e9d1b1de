"""The decoders and the paper's loss, on numpy arrays.

Scores are indexed [dependent, head] or [dependent, head, label]. Position 0 is the root, so n words
make an array of n + 1 by n + 1. `heads` and `labels` have one entry for each of the words 1..n.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phylodep import _core
from phylodep.arrays import Floats, Indices, indices

Reals = NDArray[np.floating[Any]]


class Margins(NamedTuple):
    """By how much each word's gold arc leads its rivals. Entries with no rival are infinite."""

    over_heads: Reals  # [word - 1, head], against that head's best label
    over_labels: Reals  # [word - 1, label], under the gold head


def eisner(scores: ArrayLike) -> Indices:
    """The heads of the best projective tree with one root word. Minus infinity forbids an arc."""
    return _core.eisner(_arc_scores(scores))


def spanning_tree(scores: ArrayLike) -> Indices:
    """As `eisner`, but arcs may cross."""
    return _core.spanning_tree(_arc_scores(scores))


def margins(scores: ArrayLike, heads: ArrayLike, labels: ArrayLike | None = None) -> Margins:
    """Each word's margins over wrong heads and wrong labels."""
    return Margins(*_core.margins(*_labelled(scores, heads, labels)))


def hinge_loss(
    scores: ArrayLike, heads: ArrayLike, labels: ArrayLike | None = None
) -> tuple[float, Reals]:
    """The sum of max(0, 1 - margin)² over all margins, and its gradient, shaped like `scores`."""
    loss, gradient = _core.hinge_loss(*_labelled(scores, heads, labels))
    return loss, gradient.reshape(np.shape(scores))


def _reals(scores: ArrayLike) -> Reals:
    array = np.asarray(scores)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"scores must be real numbers, not {array.dtype}")
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def _arc_scores(scores: ArrayLike) -> Floats:
    array = _reals(scores)
    with np.errstate(over="ignore"):  # The core refuses what becomes infinitely high.
        return np.asarray(array.max(axis=2) if array.ndim == 3 else array, dtype=np.float32)


def _whole_numbers(values: ArrayLike, name: str) -> Indices:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if not np.array_equal(indices(array), array):
        raise ValueError(f"{name} are out of range")
    return indices(array)


def _labelled(
    scores: ArrayLike, heads: ArrayLike, labels: ArrayLike | None
) -> tuple[Reals, Indices, Indices]:
    array, gold_heads = _reals(scores), _whole_numbers(heads, "heads")
    if (labels is None) != (array.ndim == 2):
        raise ValueError("give scores of three dimensions with labels, or of two without")
    if labels is None:
        return array[..., np.newaxis], gold_heads, np.zeros_like(gold_heads)
    return array, gold_heads, _whole_numbers(labels, "labels")
