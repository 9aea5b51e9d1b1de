"""The sentences that each stage of one job is given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from phylodep.caching import cached
from phylodep.components.lesson import Lesson
from phylodep.components.recipe import Walk
from phylodep.damping import Damping
from phylodep.documents.document import Document
from phylodep.phylogeny.sampler import TreeSampler
from phylodep.phylogeny.tree import Tree
from phylodep.training.rehearsal.showing import Rehearser, with_some_glosses
from phylodep.training.walk import Schedule, derive_seed


@dataclass(frozen=True)
class Curriculum:
    """Draws from the leaves below a node.

    Attributes:
        train: The examples of each of those leaves.
        dev: Their dev sentences, of which there may be none.
        is_root: The node starts from scratch.
        rehearser: With one, the examples have simulated clues, and the lessons rehearse them.
    """

    recipe: Walk
    tree: Tree
    node: str
    train: Mapping[str, Document]
    dev: Mapping[str, Document]
    seed: int
    is_root: bool
    rehearser: Rehearser | None = None

    @property
    def sentences(self) -> int:
        return sum(map(len, self.train.values()))

    @property
    def is_leaf(self) -> bool:
        return self.node in self.train

    @cached
    def schedule(self) -> Schedule:
        return Schedule.of(self.recipe, self.sentences, is_root=self.is_root, is_leaf=self.is_leaf)

    def lessons(self, stages: range) -> Iterator[Lesson]:
        fixed_dev = self._dev_sample(0) if self.recipe.fixed_dev else None
        for stage in stages:
            seed = derive_seed(self.seed, self.node, stage)
            sample = self._sample(self.train, self.schedule.stage_sentences, seed, repeats=True)
            assert sample is not None
            if (shares := self.recipe.rehearsal) and self.rehearser:
                sample = self.rehearser(sample, shares, seed, is_leaf=self.is_leaf)
            elif shares:
                sample = with_some_glosses(sample, shares, seed)
            dev = fixed_dev if self.recipe.fixed_dev else self._dev_sample(stage)
            yield Lesson(seed, sample, dev, self.schedule.rates(stage), self._damping)

    @property
    def _damping(self) -> Damping:
        if self.is_root:
            return Damping(decay=self.recipe.decay)
        return Damping(epsilon=self.recipe.refining_epsilon)

    def _dev_sample(self, stage: int) -> Document | None:
        recipe = self.recipe
        sets = {
            leaf: self.train[leaf] if recipe.validate_on_train and not len(dev) else dev
            for leaf, dev in self.dev.items()
        }
        seed = derive_seed(self.seed, self.node, "dev", stage)
        return self._sample(sets, recipe.dev_sentences, seed, repeats=not recipe.fixed_dev)

    def _sample(
        self, sets: Mapping[str, Document], count: int, seed: int, *, repeats: bool
    ) -> Document | None:
        sizes = {leaf: len(document) for leaf, document in sets.items()}
        if not any(sizes.values()):
            return None
        sampler = TreeSampler(self.tree, sizes, seed, self.recipe.sampling)
        drawn = sampler.draw_by_language(self.node, count)
        return Document.join(
            [sets[leaf].take(ones if repeats else np.unique(ones)) for leaf, ones in drawn.items()]
        )
