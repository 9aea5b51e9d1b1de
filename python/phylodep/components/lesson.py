"""What one stage of training is given, and how that is cut into steps."""

import math
from typing import NamedTuple

import numpy as np

from phylodep.arrays import Indices, indices
from phylodep.damping import Damping
from phylodep.documents.document import Document
from phylodep.inputs.input import Chance

# Batches are cut from pools of this many, sorted by length, which keeps the LSTM's steps wide.
_POOL_BATCHES = 8


class Lesson(NamedTuple):
    seed: int
    train: Document
    dev: Document | None
    rates: tuple[float, float]  # At its start and its end.
    damping: Damping = Damping()

    def chance(self) -> Chance:
        """For the inputs' noise."""
        return Chance(self.train, np.random.default_rng([self.seed, 1]))

    def steps(self, batch: int) -> list[tuple[Indices, float]]:
        """The sentences and the rate of each step, which has `batch` sentences on average."""
        batches = _batches(self.train.lengths, batch, np.random.default_rng(self.seed))
        rates = np.linspace(*self.rates, len(batches), endpoint=False).tolist()
        return list(zip(batches, rates, strict=True))


def _batches(lengths: Indices, size: int, random: "np.random.Generator") -> list[Indices]:
    """Shuffled batches of sentences of like length, with about as many words in each."""
    order = indices(random.permutation(len(lengths)))
    if size == 1:
        return list(order.reshape(-1, 1))
    batches: list[Indices] = []
    for pool in np.array_split(order, math.ceil(len(order) / (size * _POOL_BATCHES))):
        pool = pool[np.argsort(lengths[pool], kind="stable")]
        ends = np.cumsum(lengths[pool])
        shares = np.linspace(0, ends[-1], math.ceil(len(pool) / size), endpoint=False)
        batches += [part for part in np.split(pool, np.searchsorted(ends, shares)) if len(part)]
    return [batches[number] for number in random.permutation(len(batches))]
