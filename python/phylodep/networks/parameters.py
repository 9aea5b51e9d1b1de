"""Stored weights as DyNet's parameters, and numbers in and out of its graph.

A numpy array indexed [input, output] has the layout of DyNet's column-major (output, input) matrix,
and one indexed [word, unit] that of a batch of vectors. So nothing is ever transposed.
"""

from collections.abc import Callable, Sequence

import numpy as np

from phylodep import _core
from phylodep.arrays import Floats, Weights
from phylodep.networks import dy


def to_graph(rows: Floats) -> dy.Expression:
    """A batch with a vector for each row. This is DyNet's fastest way in."""
    return dy.inputTensorTranspose(rows.ravel().data, (rows.shape[1],), len(rows))


def from_graph(expression: dy.Expression) -> Floats:
    """A row for each vector of a batch, or each column of a matrix. The fastest way out."""
    return _core.floats(expression.vec_value()).reshape(-1, expression.dim()[0][0])


def with_gradient(expression: dy.Expression, gradient: Floats) -> dy.Expression:
    """A number that gives the expression this gradient: their dot product."""
    flat = dy.reshape(expression, (gradient.size,), 1)
    return dy.dot_product(flat, to_graph(gradient.reshape(1, -1)))


class GraphWeights:
    """Hands weights to DyNet on request. Those never requested pass through unchanged."""

    def __init__(self, weights: Weights) -> None:
        self.collection = dy.ParameterCollection()
        self._initial = weights
        self._readers: dict[str, Callable[[], Floats]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._initial

    def shape(self, name: str) -> tuple[int, ...]:
        return self._initial[name].shape

    def blocks(self, name: str, count: int) -> list[dy.Parameters]:
        """A matrix or a vector, cut by its outputs into equal blocks."""
        return [whole for (whole,) in self.grid(name, count, [])]

    def grid(self, name: str, count: int, cuts: Sequence[int]) -> list[list[dy.Parameters]]:
        """As `blocks`, with each block also cut by its inputs at these places."""
        grid = [
            [self.collection.parameters_from_numpy(piece.T) for piece in np.split(block, cuts)]
            for block in np.split(self._initial[name], count, axis=-1)
        ]
        self._readers[name] = lambda: np.hstack(
            [np.vstack([from_graph(piece) for piece in block]) for block in grid]
        )
        return grid

    def dense(self, name: str) -> dy.Parameters:
        return self.blocks(name, 1)[0]

    def table(self, name: str) -> dy.LookupParameters:
        """Rows that are updated only when they are used."""
        table = self.collection.lookup_parameters_from_numpy(self._initial[name])
        self._readers[name] = lambda: from_graph(table)
        return table

    def current(self, name: str) -> Floats:
        """An array that has been requested, as training has left it."""
        return self._readers[name]().reshape(self.shape(name))

    def snapshot(self) -> Weights:
        dy.renew_cg()
        return self._initial | {name: self.current(name) for name in self._readers}
