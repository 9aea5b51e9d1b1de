"""A job is one component at one node, from its first stage to its last."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from phylodep.arrays import Weights
from phylodep.components.component import Component, Part
from phylodep.components.lesson import Lesson
from phylodep.documents.document import Document
from phylodep.store.manifest import Training
from phylodep.store.parameters import initial_weights
from phylodep.training.curriculum import Curriculum
from phylodep.training.walk import Outcome, Task
from phylodep.training.workers import usable_cores

# A task is what an interruption loses. This is about half a minute, or one stage if that is more.
_TASK_SENTENCES = 24_000
# Of its inputs' vectors. Past this, a task takes no further stage.
_TASK_BYTES = 50e6
# Stages that a node with no budget is expected to take.
_USUAL_STAGES = 20


@dataclass(frozen=True)
class PartLearner:
    """A component as the walk sees it. `supports` are the finished parts that it learns from."""

    part: Part
    supports: Sequence[Part]

    def initial_weights(self, seed: int) -> Weights:
        return initial_weights(self.part.component.parameters(self.part.vocabulary), seed)

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        prepared = lesson._replace(train=self._with_vectors(lesson.train))
        return self.part.component.train(replace(self.part, weights=weights), prepared)

    def score(self, weights: Weights, document: Document) -> float:
        part = replace(self.part, weights=weights)
        return part.component.score(part, self._with_vectors(document))

    def _with_vectors(self, document: Document) -> Document:
        for support in self.supports:
            document = self.part.component.informed(document, support)
        return document


class Job(ABC):
    """A subclass says where it starts from, and keeps what it has learned.

    Args:
        parent: The job whose weights it starts from, if one has to finish first.
        supports: The jobs of the components that it learns from.
    """

    def __init__(
        self,
        component: Component[Any],
        curriculum: Curriculum,
        parent: "Job | None",
        supports: Sequence["Job"],
    ) -> None:
        self.component, self.curriculum, self.node = component, curriculum, curriculum.node
        self.supports = supports
        self.waits_for = [*supports, parent] if parent else supports

    def __str__(self) -> str:
        return f"the {self.component.name} of {self.node}"

    @property
    @abstractmethod
    def state(self) -> Training:
        """Its history, and whether it is finished."""

    @abstractmethod
    def part(self) -> Part:
        """With the best weights so far, or those that it starts from, which may be none."""

    @abstractmethod
    def save(self, outcome: Outcome, *, finished: bool) -> None: ...

    @property
    def is_ready(self) -> bool:
        return not self.state.finished and all(job.state.finished for job in self.waits_for)

    @property
    def sentences_left(self) -> int:
        schedule = self.curriculum.schedule
        left = schedule.stages - len(self.state.history) if schedule.stages else _USUAL_STAGES
        return left * schedule.stage_sentences

    def next_task(self) -> Task:
        schedule, history, part = self.curriculum.schedule, self.state.history, self.part()
        done = len(history)
        count = min(max(1, _TASK_SENTENCES // schedule.stage_sentences), _USUAL_STAGES)
        end = min(done + count, schedule.stages or done + count)
        lessons, size = [], 0
        for lesson in self.curriculum.lessons(range(done, end)):
            dev = None if lesson.dev is None else self._prepared(lesson.dev)
            lessons.append(lesson._replace(train=self._prepared(lesson.train), dev=dev))
            size += sum(rows.nbytes for rows in lessons[-1].train.vectors.values())
            if size >= _TASK_BYTES:
                break
        learner = PartLearner(replace(part, weights={}), [job.part() for job in self.supports])
        return Task(learner, schedule, part.weights or None, history, lessons)

    def _prepared(self, document: Document) -> Document:
        for job in (*self.supports, self):
            document = job.component.prepared(document, usable_cores(), remember=True)
        return document

    def finish_untrained(self) -> None:
        """For one with no examples, such as the lemmatiser of a treebank with no lemmas."""
        part = self.part()
        weights = part.weights or PartLearner(part, []).initial_weights(self.curriculum.seed)
        self.save(Outcome(weights, [], 0), finished=True)
