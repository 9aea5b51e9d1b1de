"""A bidirectional LSTM over many sequences at once, with no padding."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from phylodep.arrays import Indices, indices, positions, starts_of
from phylodep.inputs.lstm import DIRECTIONS, LSTM_ARRAYS
from phylodep.networks import dy
from phylodep.networks.parameters import GraphWeights

Pieces = Sequence[dy.Expression]


class Steps:
    """The order in which one direction visits sequences that are laid end to end.

    Step t takes item t of every sequence that has one, longest sequence first, so the sequences
    still running are always the first few of the step before.
    """

    def __init__(self, starts: Indices, *, reverse: bool) -> None:
        lengths = np.diff(starts)
        own_length = np.repeat(lengths, lengths)
        times = own_length - 1 - positions(starts) if reverse else positions(starts)
        self.items = indices(np.lexsort((-own_length, times)))
        self.starts: list[int] = starts_of(np.bincount(times)).tolist()
        self.rows = indices(np.argsort(self.items))  # Where each item's state ends up.
        self.last_rows = self.rows[starts[:-1] if reverse else starts[1:] - 1]

    @staticmethod
    def both_ways(starts: Indices) -> tuple["Steps", "Steps"]:
        return Steps(starts, reverse=False), Steps(starts, reverse=True)


class _Lstm:
    # Each gate has matrices of its own, as DyNet is slower at slicing than at smaller products.
    def __init__(self, weights: GraphWeights, name: str, cuts: Sequence[int]) -> None:
        of_input, *others = (f"{name}.{part}" for part in LSTM_ARRAYS)
        width, columns = weights.shape(others[0])
        self._input = weights.grid(of_input, columns // width, cuts)
        self._recurrent, self._bias = (weights.blocks(one, columns // width) for one in others)

    def __call__(self, inputs: Pieces, sources: list[int], steps: Steps) -> dy.Expression:
        """The states in the order of `steps`, whose nth item has the input `sources[n]`."""
        products = [
            dy.affine_transform([bias, *chain(*zip(weights, inputs, strict=True))])
            for bias, weights in zip(self._bias, self._input, strict=True)
        ]
        states: list[dy.Expression] = []
        hidden = cell = None
        running = 0
        for start, end in zip(steps.starts, steps.starts[1:], strict=False):
            gates = [dy.pick_batch_elems(product, sources[start:end]) for product in products]
            if end - start < running:
                survivors = list(range(end - start))
                hidden = dy.pick_batch_elems(hidden, survivors)
                cell = dy.pick_batch_elems(cell, survivors)
            if states:
                gates = [
                    dy.affine_transform([gate, weights, hidden])
                    for gate, weights in zip(gates, self._recurrent, strict=True)
                ]
            admit, *forget, emit, candidate = gates
            share, content = dy.logistic(admit), dy.tanh(candidate)
            if not states:
                cell = dy.cmult(share, content)
            elif forget:
                cell = dy.cmult(share, content) + dy.cmult(dy.logistic(forget[0]), cell)
            else:
                cell = cell + dy.cmult(share, content - cell)
            hidden = dy.cmult(dy.logistic(emit), dy.tanh(cell))
            states.append(hidden)
            running = end - start
        return dy.concatenate_to_batch(states)


class BiLstm:
    """Its inputs come in pieces, which are cut at `cuts`."""

    def __init__(self, weights: GraphWeights, name: str, cuts: Sequence[int] = ()) -> None:
        self._directions = [_Lstm(weights, f"{name}.{way}", cuts) for way in DIRECTIONS]

    def states(self, inputs: Pieces, ways: tuple[Steps, Steps]) -> dy.Expression:
        """For each item of `inputs`, the forward state and then the backward one."""
        return dy.concatenate(
            [
                dy.pick_batch_elems(lstm(inputs, steps.items.tolist(), steps), steps.rows.tolist())
                for lstm, steps in zip(self._directions, ways, strict=True)
            ]
        )

    def summaries(self, symbols: dy.Expression, items: Indices, starts: Indices) -> dy.Expression:
        """For each sequence, the last state of each direction. `items` index into `symbols`."""
        return dy.concatenate(
            [
                dy.pick_batch_elems(
                    lstm([symbols], items[steps.items].tolist(), steps), steps.last_rows.tolist()
                )
                for lstm, steps in zip(self._directions, Steps.both_ways(starts), strict=True)
            ]
        )
