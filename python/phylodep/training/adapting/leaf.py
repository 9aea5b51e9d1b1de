"""Trains a leaf from its origin, in memory: the one that is kept, or a fold that scores it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from phylodep.components.component import Component, Part
from phylodep.documents.document import Document
from phylodep.phylogeny.tree import Tree
from phylodep.store.manifest import Training
from phylodep.training.adapting.origin import Origin
from phylodep.training.curriculum import Curriculum
from phylodep.training.data import TrainingSet
from phylodep.training.jobs import Job
from phylodep.training.walk import Outcome

# Both were chosen on dev sets: see `kept_share`.
_ENOUGH_WORDS = 300
_LEAST_SHARE = 0.3


class LeafJob(Job):
    """Keeps `share` of the way from its starting weights to those that it has learned."""

    def __init__(
        self, start: Part, curriculum: Curriculum, supports: Sequence[Job], share: float
    ) -> None:
        super().__init__(start.component, curriculum, None, supports)
        self._start, self._latest, self._share, self._state = start, start, share, Training()

    @property
    def state(self) -> Training:
        return self._state

    def part(self) -> Part:
        return self._latest

    def save(self, outcome: Outcome, *, finished: bool) -> None:
        before, after = self._start.weights, outcome.weights
        if finished and outcome.history:
            after = {
                name: self._share * after[name] + (1 - self._share) * before[name] for name in after
            }
        self._latest = replace(self._start, weights=after)
        self._state = Training(outcome.history, finished=finished)


def leaf_jobs(
    name: str, data: TrainingSet, origin: Origin, seed: int, components: Collection[str]
) -> dict[str, Job]:
    """By component. `name` is for progress reports, and with `seed` settles all that is random."""
    jobs: dict[str, Job] = {}
    for component in (origin.components[one] for one in origin.components if one in components):
        examples = component.examples(data.material)
        start = origin.extended(component.name, examples, seed)
        is_new = component.name not in origin.parts
        is_moot = is_new or not len(examples)
        is_taught = is_moot or component.is_taught_by(origin.parts[component.name], examples)
        if not is_taught or component.name in origin.frozen:
            examples = Document.join([])
        curriculum = leaf_curriculum(name, component, examples, data.dev, seed, is_new=is_new)
        supports = [job for job in jobs.values() if component.builds_on(job.component)]
        is_worth_keeping = origin.keeps_scheme and not is_new
        share = kept_share(examples.word_count, origin.own_words) if is_worth_keeping else 1
        jobs[component.name] = LeafJob(start, curriculum, supports, share)
    return jobs


def leaf_curriculum(
    name: str,
    component: Component[Any],
    examples: Document,
    dev: Document,
    seed: int,
    *,
    is_new: bool = False,
) -> Curriculum:
    rate = component.recipe.adapting_rate or component.recipe.refining_rate
    recipe = msgspec.structs.replace(component.recipe, refining_rate=rate)
    sets = {name: examples}, {name: component.examples(dev)}
    return Curriculum(recipe, Tree({name: None}), name, *sets, seed, is_new)


def kept_share(new_words: int, own_words: int) -> float:
    """How much of what it has learned a leaf keeps, from 0 to 1.

    Training on a sentence or two makes a network forget more than it learns. It also undoes what
    many words of the same language have taught, so the new ones count by their share of all.
    """
    trust = min(1, math.sqrt(new_words / _ENOUGH_WORDS))
    return trust * max(_LEAST_SHARE, new_words / max(1, new_words + own_words))
