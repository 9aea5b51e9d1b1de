"""Spreads the stages of the root over several workers.

A stage is cut into rounds. In each, every shard trains from the same weights on its own sentences,
and their weights are averaged (local SGD; Stich 2019). The recipe fixes the number of shards, so
the result is the same on any number of workers.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from phylodep.arrays import Weights, indices
from phylodep.components.lesson import Lesson
from phylodep.documents.document import Document
from phylodep.training.walk import Learner, derive_seed

# For each shard. Fewer keep the shards closer, but each round starts a process for each.
_ROUND_SENTENCES = 4000


@dataclass(frozen=True)
class ShardedLearner:
    """It does no more than average: `submit` gives all else to the workers."""

    learner: Learner
    shards: int
    submit: Callable[[Callable[[], Any]], Future[Any]]

    def initial_weights(self, seed: int) -> Weights:
        return self.learner.initial_weights(seed)

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        for pieces in self._rounds(lesson):
            futures = [self.submit(partial(self.learner.train, weights, one)) for one in pieces]
            trained = [future.result() for future in futures]
            if any(one is None for one in trained):
                return None
            weights = {name: np.mean([one[name] for one in trained], axis=0) for name in weights}
        return weights

    def score(self, weights: Weights, document: Document) -> float:
        score: float = self.submit(partial(self.learner.score, weights, document)).result()
        return score

    def _rounds(self, lesson: Lesson) -> Iterator[list[Lesson]]:
        """For each round, the lesson of each shard."""
        order = indices(np.random.default_rng(lesson.seed).permutation(len(lesson.train)))
        rounds = math.ceil(len(order) / (self.shards * _ROUND_SENTENCES))
        rates = np.linspace(*lesson.rates, rounds + 1).tolist()
        for number, sentences in enumerate(np.array_split(order, rounds)):
            yield [
                Lesson(
                    derive_seed(lesson.seed, number, shard),
                    lesson.train.take(own),
                    None,
                    (rates[number], rates[number + 1]),
                    lesson.damping,
                )
                for shard, own in enumerate(np.array_split(sentences, self.shards))
                if len(own)
            ]
