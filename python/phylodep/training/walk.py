"""Algorithm 1 of Dehouck & Denis (2019) at one node, for any learner.

A node trains in stages. A stage is kept if it beats the best dev score so far, and otherwise
discarded. Each is a function of the kept weights, its sample and its seed alone, so a run gives
the same weights however it is cut into tasks, spread over workers or interrupted.
"""

import hashlib
import itertools
import math
import operator
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from phylodep.arrays import Weights
from phylodep.components.lesson import Lesson
from phylodep.components.recipe import Walk
from phylodep.documents.document import Document
from phylodep.errors import InputError
from phylodep.store.manifest import Stage


def checked_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) < 2**63:
        raise InputError("the seed must be a whole number from 0 to 2^63 - 1")
    return int(seed)


def derive_seed(*parts: int | str) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:8])


class Learner(Protocol):
    def initial_weights(self, seed: int) -> Weights: ...

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        """Returns None if training diverged."""

    def score(self, weights: Weights, document: Document) -> float:
        """Higher is better."""


@dataclass(frozen=True)
class Schedule:
    """How long and how fast a node trains."""

    stage_sentences: int
    stages: int | None  # With no limit, the rate stays as it is.
    rate: float
    reboots: int
    shards: int = 1

    @staticmethod
    def of(recipe: Walk, sentences: int, *, is_root: bool, is_leaf: bool) -> "Schedule":
        rate = recipe.rate if is_root else recipe.refining_rate
        shards = recipe.shards if is_root else 1
        if (budget := recipe.budget) is None:
            return Schedule(recipe.stage_steps * recipe.batch, None, rate, recipe.reboots, shards)
        factor = (budget.leaf if is_leaf else budget.family) + is_root * budget.from_scratch
        steps = max(1.0, factor * sentences**budget.power)
        stages = max(budget.min_stages, math.ceil(steps / recipe.stage_steps))
        each = math.ceil(steps / stages) * recipe.batch
        return Schedule(each, stages, rate, recipe.reboots, shards)

    def rates(self, stage: int) -> tuple[float, float]:
        fall = self.rate / self.stages if self.stages else 0
        return self.rate - stage * fall, self.rate - (stage + 1) * fall

    def is_over(self, history: Sequence[Stage]) -> bool:
        discarded = list(itertools.takewhile(lambda stage: not stage.kept, reversed(history)))
        return len(discarded) >= self.reboots or len(history) == self.stages


class Outcome(NamedTuple):
    weights: Weights
    history: list[Stage]
    words_per_second: float


@dataclass(frozen=True)
class Task:
    """Some stages of one node, with all that they need: a worker shares no disk."""

    learner: Learner
    schedule: Schedule
    weights: Weights | None  # None at the start of a node with no parent.
    history: list[Stage]
    lessons: list[Lesson]

    def __call__(self) -> Outcome:
        weights = self.weights or self.learner.initial_weights(self.lessons[0].seed)
        history = list(self.history)
        started = time.perf_counter()
        for lesson in self.lessons:
            trained = self.learner.train(weights, lesson)
            score = None
            if trained is not None and lesson.dev is not None:
                score = self.learner.score(trained, lesson.dev)
            best = best_score(history)
            is_better = score is None or best is None or score > best
            if trained is not None and is_better:
                weights = trained
            history.append(Stage(lesson.train.word_count, score, kept=weights is trained))
            if self.schedule.is_over(history):
                break
        words = sum(stage.words for stage in history[len(self.history) :])
        return Outcome(weights, history, words / (time.perf_counter() - started))


def best_score(history: Sequence[Stage]) -> float | None:
    return max((stage.score for stage in history if stage.score is not None), default=None)
