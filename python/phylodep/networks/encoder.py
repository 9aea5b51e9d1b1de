"""From words to vectors in context. cpp/engine/encoder.cpp is the same computation, for parsing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from phylodep.arrays import distinct
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Lists, Rows, Vectors, Words
from phylodep.inputs.input import BagInput, IndexInput, Input, SequenceInput
from phylodep.inputs.pretrained import Pretrained
from phylodep.networks import dy
from phylodep.networks.lstm import BiLstm, Steps
from phylodep.networks.parameters import GraphWeights, to_graph


class Encoder:
    def __init__(self, weights: GraphWeights, plan: EncoderPlan, dropout: float) -> None:
        self._inputs = [_layer_for(one, weights) for one in plan.inputs]
        # Kept apart from the others, a pretrained encoder's wide vectors need no gradient.
        last = plan.inputs[-1]
        self._is_last_apart = isinstance(last, Pretrained) and all(plan.stacks)
        cuts = [-last.width] if self._is_last_apart else []
        self._stacks = [
            [BiLstm(weights, name, [] if depth else cuts) for depth, name in enumerate(stack)]
            for stack in plan.stacks
        ]
        self._projections = [weights.dense(name) for name in plan.projections]
        self._dropout = dropout

    def __call__(self, words: Words) -> list[dy.Expression]:
        """For each of the plan's outputs, a batch with a vector for every word."""
        pairs = zip(self._inputs, words.evidence, strict=True)
        vectors = [layer(evidence) for layer, evidence in pairs]
        apart = [vectors.pop()] if self._is_last_apart else []
        inputs = [dy.concatenate(vectors), *apart]
        ways = Steps.both_ways(words.starts)
        contexts = []
        for stack in self._stacks:
            states = inputs
            for layer in stack:
                states = [layer.states(list(map(self._drop, states)), ways)]
            contexts.append(self._drop(states[0]))
        return [
            projection * contexts[number % len(contexts)]
            for number, projection in enumerate(self._projections)
        ]

    def _drop(self, vectors: dy.Expression) -> dy.Expression:
        return dy.dropout(vectors, self._dropout) if self._dropout else vectors


def sums_of(table: dy.LookupParameters, bags: Lists) -> dy.Expression:
    """A batch with the sum of each word's rows. All the distinct bags take one product."""
    used, items = distinct(bags.items)
    sizes = np.diff(bags.starts)
    membership = np.zeros((len(sizes), len(used)), dtype=np.float32)
    np.add.at(membership, (np.repeat(np.arange(len(sizes)), sizes), items), 1)
    rows = dy.lookup_batch(table, used.tolist())
    sums = dy.reshape(rows, (*rows.dim()[0], len(used)), 1) * to_graph(membership)
    return dy.pick_batch_elems(sums, bags.of_word.tolist())


def _layer_for(one: Input, weights: GraphWeights) -> Callable[[Any], dy.Expression]:
    """A function from the input's evidence to a batch with a vector for every word."""
    if not isinstance(one, IndexInput):
        return _dense
    table = weights.table(one.table_name)
    if isinstance(one, BagInput):
        return partial(sums_of, table)
    if isinstance(one, SequenceInput):
        return partial(_summaries, table, BiLstm(weights, one.lstm_name))
    return partial(_rows, table)


def _rows(table: dy.LookupParameters, rows: Rows) -> dy.Expression:
    return dy.lookup_batch(table, rows.of_word.tolist())


def _summaries(table: dy.LookupParameters, lstm: BiLstm, sequences: Lists) -> dy.Expression:
    used, items = distinct(sequences.items)
    summaries = lstm.summaries(dy.lookup_batch(table, used.tolist()), items, sequences.starts)
    return dy.pick_batch_elems(summaries, sequences.of_word.tolist())


def _dense(vectors: Vectors) -> dy.Expression:
    return to_graph(vectors.values[vectors.of_word])
