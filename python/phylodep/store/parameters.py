"""What a component says of each of its arrays of weights, so that others need not know them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Weights

Shape = tuple[int, ...]
Initialiser = Callable[["np.random.Generator", Shape], NDArray[np.float64]]

# By the name of a list, such as "tags", its symbols. A symbol's number is its place there.
Vocabulary = dict[str, list[str]]
UNKNOWN = 0  # The number of the empty string, which stands for every symbol that a list lacks.

# For arrays that much depends on, and for those that also are small enough to cost nothing.
FINE, FINEST = 3, 6


def zeros(random: "np.random.Generator", shape: Shape) -> NDArray[np.float64]:
    return np.zeros(shape)


def normal(deviation: float) -> Initialiser:
    return lambda random, shape: random.normal(0, deviation, shape)


def by_fan_in(random: "np.random.Generator", shape: Shape) -> NDArray[np.float64]:
    """For a matrix, whose outputs then start at the same size however many inputs it has."""
    return random.normal(0, 1 / math.sqrt(2 * shape[0]), shape)


class Parameter(NamedTuple):
    """One array. Matrices are indexed [input, output].

    Attributes:
        start: Draws the values that training from scratch begins with.
        fineness: How many times more finely than usual `pack` rounds it.
        symbols: What the entries along `axis` stand for, if `adapt` may add to them.
        starts_as_unknown: An added symbol begins as the unknown one, and not as zeros.
        is_inherited: A node changes few of its rows, so it stores only those.
    """

    shape: Shape
    start: Initialiser = zeros
    fineness: float = 1
    symbols: Sequence[str] = ()
    axis: int = 0
    starts_as_unknown: bool = False
    is_inherited: bool = False


Parameters = dict[str, Parameter]


def initial_weights(parameters: Parameters, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    return {
        name: one.start(random, one.shape).astype(np.float32) for name, one in parameters.items()
    }


def carried_over(weights: Weights, old: Parameters, new: Parameters) -> Weights:
    """The weights for another vocabulary. Each symbol that both have keeps its own."""
    result = dict(weights)
    for name, parameter in new.items():
        if parameter.symbols and parameter.symbols != old[name].symbols:
            rows = weights[name].swapaxes(0, parameter.axis)
            known = dict(zip(old[name].symbols, rows, strict=True))
            fresh = rows[UNKNOWN] if parameter.starts_as_unknown else np.zeros_like(rows[0])
            chosen = np.stack([known.get(symbol, fresh) for symbol in parameter.symbols])
            result[name] = np.ascontiguousarray(chosen.swapaxes(0, parameter.axis))
    return result


def as_base(weights: Weights, old: Parameters, new: Parameters) -> Weights:
    """Those arrays that a leaf with another vocabulary can be packed as a difference from."""
    carried = carried_over(weights, old, new)
    return {name: array for name, array in carried.items() if array.shape == new[name].shape}


def merged(vocabularies: Sequence[Vocabulary]) -> Vocabulary:
    """All their symbols. Those of the first keep their numbers."""
    symbols: dict[str, dict[str, None]] = {}
    for vocabulary in vocabularies:
        for name, listed in vocabulary.items():
            symbols.setdefault(name, {}).update(dict.fromkeys(listed))
    return {name: list(listed) for name, listed in symbols.items()}


def differences(own: Vocabulary, common: Vocabulary) -> tuple[Vocabulary, Vocabulary]:
    """The lists that `own` has in place of the common ones, and what it adds to the others."""
    replaced, added = Vocabulary(), Vocabulary()
    for name, symbols in own.items():
        if name not in common or symbols[: len(common[name])] != common[name]:
            replaced[name] = symbols
        elif more := symbols[len(common[name]) :]:
            added[name] = more
    return replaced, added


def numbers_of(symbols: Sequence[str]) -> dict[str, int]:
    return {symbol: number for number, symbol in enumerate(symbols)}
