"""Runs the nodes of a plan, each once its parent is done, longest remaining path first."""

import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import NamedTuple

from phylodep.errors import TrainingError
from phylodep.training.checkpoints import Checkpoints
from phylodep.training.plan import Plan
from phylodep.training.walk import Learner, Outcome, Task, best_score
from phylodep.training.workers import Workers

log = logging.getLogger(__name__)

# A task is what an interruption loses. This is about half a minute, or one stage if that is more.
_TASK_SENTENCES = 24_000
_ATTEMPTS = 3
# Stages that a node with no budget is expected to take.
_USUAL_STAGES = 20
# How often to look for workers that have joined a cluster.
_POLL_SECONDS = 5


class Progress(NamedTuple):
    """The state of a run after a task."""

    node: str
    stage: int
    stages: int | None
    dev_score: float | None
    words_per_second: float
    finished_nodes: int
    nodes: int


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        nodes: list[str],
        learner_for: Callable[[str], Learner],
        checkpoints: Checkpoints,
    ) -> None:
        self._plan = plan
        self._nodes = {name: checkpoints.manifest.nodes[name] for name in nodes}
        self._learner_for = learner_for
        self._checkpoints = checkpoints
        self._failures: Counter[str] = Counter()

    def run(self, workers: Workers, report: Callable[[Progress], None]) -> None:
        running: dict[Future[Outcome], str] = {}
        try:
            while ready := self._ready():
                waiting = [node for node in ready if node not in running.values()]
                for node in waiting[: max(0, workers.capacity() - len(running))]:
                    running[workers.submit(self._next_task(node))] = node
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    node = running.pop(future)
                    if outcome := self._outcome(node, future):
                        finished = self._plan.schedules[node].is_over(outcome.history)
                        self._checkpoints.save(node, outcome, finished=finished)
                        report(self._progress(node, outcome))
        finally:
            for future in running:
                future.cancel()

    def _ready(self) -> list[str]:
        """The unfinished nodes whose parents are finished, most urgent first."""
        below: dict[str | None, int] = Counter()
        path = {}
        for name, node in reversed(self._nodes.items()):
            schedule = self._plan.schedules[name]
            stages = schedule.stages - len(node.history) if schedule.stages else _USUAL_STAGES
            path[name] = stages * schedule.stage_sentences + below[name]
            below[node.parent] = max(below[node.parent], path[name])
        ready = [
            name
            for name, node in self._nodes.items()
            if not node.finished and (node.parent is None or self._nodes[node.parent].finished)
        ]
        return sorted(ready, key=lambda name: -path[name])

    def _next_task(self, name: str) -> Task:
        node, schedule = self._nodes[name], self._plan.schedules[name]
        done = len(node.history)
        count = min(max(1, _TASK_SENTENCES // schedule.stage_sentences), _USUAL_STAGES)
        stages = range(done, min(done + count, schedule.stages or done + count))
        source = name if done else node.parent
        return Task(
            self._learner_for(name),
            schedule,
            None if source is None else self._checkpoints.weights(source),
            node.history,
            self._plan.lessons(name, stages),
        )

    def _outcome(self, node: str, future: Future[Outcome]) -> Outcome | None:
        """None if the task is to be tried again."""
        try:
            outcome = future.result()
        except (Exception, CancelledError) as error:  # Each executor has its own for a lost worker.
            self._failures[node] += 1
            cause = str(error) or type(error).__name__
            if self._failures[node] == _ATTEMPTS:
                message = f"{node} failed {_ATTEMPTS} times ({cause}). The same command resumes."
                raise TrainingError(message) from error
            log.warning("%s: %s; trying again", node, cause)
            return None
        del self._failures[node]
        return outcome

    def _progress(self, node: str, outcome: Outcome) -> Progress:
        return Progress(
            node=node,
            stage=len(outcome.history),
            stages=self._plan.schedules[node].stages,
            dev_score=best_score(outcome.history),
            words_per_second=outcome.words_per_second,
            finished_nodes=sum(other.finished for other in self._nodes.values()),
            nodes=len(self._nodes),
        )
