"""Runs jobs, each once those that it waits for are done, longest remaining path first."""

import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import NamedTuple

from phylodep.errors import TrainingError
from phylodep.training.jobs import Job
from phylodep.training.walk import Outcome, best_score
from phylodep.training.workers import Workers

log = logging.getLogger(__name__)

_ATTEMPTS = 3
# How often to look for workers that have joined a cluster.
_POLL_SECONDS = 5


class Progress(NamedTuple):
    """The state of a run after a task. A job is one component at one node."""

    node: str
    part: str  # The component.
    measure: str  # What its `dev_score` is.
    stage: int
    stages: int | None
    dev_score: float | None
    words_per_second: float
    finished_jobs: int
    jobs: int


class Scheduler:
    def __init__(self, jobs: list[Job]) -> None:
        """Each job comes after all that it waits for."""
        self._jobs = jobs
        self._failures: Counter[Job] = Counter()

    def run(self, workers: Workers, report: Callable[[Progress], None] | None) -> None:
        running: dict[Future[Outcome], Job] = {}
        try:
            while ready := self._ready():
                if idle := next((job for job in ready if not job.curriculum.sentences), None):
                    idle.finish_untrained()
                    continue
                capacity = workers.capacity()
                for job in ready:
                    busy = sum(one.curriculum.schedule.shards for one in running.values())
                    if busy < capacity and job not in running.values():
                        running[workers.submit(job.next_task())] = job
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    job = running.pop(future)
                    if outcome := self._outcome(job, future):
                        job.save(outcome, finished=job.curriculum.schedule.is_over(outcome.history))
                        if report:
                            report(self._progress(job, outcome))
        finally:
            for future in running:
                future.cancel()

    def _ready(self) -> list[Job]:
        """The unfinished jobs that need wait no longer, most urgent first."""
        below: Counter[Job] = Counter()
        path = {}
        for job in reversed(self._jobs):
            path[job] = job.sentences_left + below[job]
            for earlier in job.waits_for:
                below[earlier] = max(below[earlier], path[job])
        return sorted((job for job in self._jobs if job.is_ready), key=lambda job: -path[job])

    def _outcome(self, job: Job, future: Future[Outcome]) -> Outcome | None:
        """None if the task is to be tried again."""
        try:
            outcome = future.result()
        except (Exception, CancelledError) as error:  # Each executor has its own for a lost worker.
            self._failures[job] += 1
            cause = str(error) or type(error).__name__
            if self._failures[job] == _ATTEMPTS:
                message = f"{job} failed {_ATTEMPTS} times ({cause}). The same command resumes."
                raise TrainingError(message) from error
            log.warning("%s: %s; trying again", job, cause)
            return None
        del self._failures[job]
        return outcome

    def _progress(self, job: Job, outcome: Outcome) -> Progress:
        return Progress(
            node=job.node,
            part=job.component.name,
            measure=job.component.measure,
            stage=len(outcome.history),
            stages=job.curriculum.schedule.stages,
            dev_score=best_score(outcome.history),
            words_per_second=outcome.words_per_second,
            finished_jobs=sum(other.state.finished for other in self._jobs),
            jobs=len(self._jobs),
        )
