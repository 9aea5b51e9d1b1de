"""A job is one part of one node, from its first stage to its last."""

from collections.abc import Iterable
from dataclasses import dataclass

from phylodep.caching import cached
from phylodep.store.manifest import Training
from phylodep.store.recipe import Part
from phylodep.training.checkpoints import Checkpoints
from phylodep.training.plan import Plan
from phylodep.training.walk import Outcome, Schedule, Task

# A task is what an interruption loses. This is about half a minute, or one stage if that is more.
_TASK_SENTENCES = 24_000
# Stages that a node with no budget is expected to take.
_USUAL_STAGES = 20


@dataclass(frozen=True, eq=False)
class Job:
    plan: Plan
    checkpoints: Checkpoints
    node: str
    part: Part
    parent: "Job | None"

    def __str__(self) -> str:
        return f"the {self.part} of {self.node}"

    @cached
    def schedule(self) -> Schedule:
        return self.plan.schedule(self.node, self.part)

    @property
    def state(self) -> Training:
        return self.checkpoints.manifest.nodes[self.node].parts[self.part]

    @property
    def is_ready(self) -> bool:
        return not self.state.finished and (self.parent is None or self.parent.state.finished)

    @property
    def sentences_left(self) -> int:
        stages = self.schedule.stages
        left = stages - len(self.state.history) if stages else _USUAL_STAGES
        return left * self.schedule.stage_sentences

    def next_task(self) -> Task:
        schedule, history = self.schedule, self.state.history
        done = len(history)
        count = min(max(1, _TASK_SENTENCES // schedule.stage_sentences), _USUAL_STAGES)
        stages = range(done, min(done + count, schedule.stages or done + count))
        source = self if done else self.parent
        return Task(
            self.plan.learner(self.node, self.part),
            schedule,
            None if source is None else self.checkpoints.weights(source.node, self.part),
            history,
            self.plan.lessons(self.node, self.part, stages),
        )

    def save(self, outcome: Outcome) -> None:
        finished = self.schedule.is_over(outcome.history)
        self.checkpoints.save(self.node, self.part, outcome, finished=finished)


def jobs_of(
    plan: Plan, checkpoints: Checkpoints, nodes: list[str], parts: Iterable[Part]
) -> list[Job]:
    """`nodes` has ancestors first, and so has the result."""
    jobs: dict[tuple[str | None, Part], Job] = {}
    for part in parts:
        for node in nodes:
            parent = jobs.get((plan.manifest.nodes[node].parent, part))
            jobs[node, part] = Job(plan, checkpoints, node, part, parent)
    return list(jobs.values())
