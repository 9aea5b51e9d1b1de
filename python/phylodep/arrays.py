"""Array types, and the index arithmetic of sequences that are laid end to end."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int32]
Floats = NDArray[np.float32]
Bytes = NDArray[np.int8]
Mask = NDArray[np.bool_]
Weights = dict[str, Floats]

Scalar = TypeVar("Scalar", bound=np.generic)


def indices(values: ArrayLike) -> Indices:
    return np.asarray(values, dtype=np.int32)


def joined(arrays: Sequence[NDArray[Scalar]], kind: type[Scalar]) -> NDArray[Scalar]:
    """As `np.concatenate`, also for no arrays."""
    return np.concatenate([np.zeros(0, dtype=kind), *arrays])


def starts_of(lengths: ArrayLike) -> Indices:
    """Where each sequence starts, and then where the last one ends."""
    sizes = indices(lengths)
    starts = np.zeros(len(sizes) + 1, dtype=np.int32)
    sizes.cumsum(out=starts[1:])
    return starts


def positions(starts: Indices) -> Indices:
    """The position of every item within its own sequence."""
    return indices(np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts)))


def gather(starts: Indices, chosen: Indices) -> tuple[Indices, Indices]:
    """Lays the chosen sequences end to end: their new starts, and where each item comes from."""
    lengths = starts[chosen + 1] - starts[chosen]
    new_starts = starts_of(lengths)
    return new_starts, np.repeat(starts[chosen], lengths) + positions(new_starts)


def distinct(values: Indices) -> tuple[Indices, Indices]:
    """The distinct values, and the index of each value among them."""
    kept, inverse = np.unique(values, return_inverse=True)
    return kept, indices(inverse)


def following(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """The value after each, and the first for the last. `np.roll` takes ten times as long."""
    return np.concatenate([values[1:], values[:1]])


def preceding(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """The value before each, and the last for the first."""
    return np.concatenate([values[-1:], values[:-1]])
