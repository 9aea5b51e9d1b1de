"""Decides which nodes a run has, and what each stage of each is given."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from phylodep.errors import InputError
from phylodep.model.manifest import Manifest, Node, TreebankRecord
from phylodep.model.recipe import Recipe
from phylodep.model.vocabulary import Vocabulary
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.sampler import TreeSampler
from phylodep.phylogeny.tree import Tree
from phylodep.training.data import TrainingSet
from phylodep.training.walk import Lesson, Schedule, derive_seed
from phylodep.treebanks.corpus import Corpus


def place(tree: Tree, codes: Iterable[str]) -> dict[str, str]:
    """The node of each treebank. All those that have none are named at once."""
    finder = NodeFinder(tree)
    places = {code: finder.get(code) for code in codes}
    if missing := [code for code, node in places.items() if node is None]:
        others = f"\nNor have these: {', '.join(missing[1:])}." if missing[1:] else ""
        raise InputError(f"the treebank {finder.explain_missing(missing[0])}{others}")
    return {code: node for code, node in places.items() if node is not None}


def _give_leaves(tree: Tree, codes: Iterable[str]) -> tuple[Tree, dict[str, str]]:
    """Adds a leaf for each treebank that does not have one to itself."""
    places = place(tree, codes)
    sharing = Counter(places.values())
    parents, leaves = dict(tree.parents), {}
    for code, node in places.items():
        leaf = node
        if sharing[node] > 1 or tree.children[node]:
            leaf = code
            while leaf in parents:
                leaf += "_main"
            parents[leaf] = node
        leaves[code] = leaf
    return Tree(parents), leaves


class Plan:
    def __init__(
        self, sets: dict[str, TrainingSet], tree: Tree, recipe: Recipe, seed: int, independent: bool
    ) -> None:
        self._tree, leaves = _give_leaves(tree, sets)
        self._sets = {leaves[code]: data for code, data in sets.items()}
        self._pruned = self._tree.pruned(self._sets)
        self._recipe, self._seed = recipe, seed
        self.manifest = Manifest(
            recipe=recipe,
            seed=seed,
            independent=independent,
            tree=self._tree.parents,
            data={code: _record(leaves[code], data) for code, data in sets.items()},
            vocabulary=Vocabulary.of(data.train for data in sets.values()),
            nodes=self._nodes(independent),
        )
        self.schedules = {name: self._schedule(name) for name in self.manifest.nodes}

    def nodes_for(self, only: Iterable[str] | None) -> list[str]:
        """The nodes on the paths to some languages, ancestors first. A family means all of it."""
        nodes = self.manifest.nodes
        if only is None:
            return list(nodes)
        finder = NodeFinder(self._tree)
        wanted: set[str] = set()
        for name in only:
            leaves = self._tree.leaves(finder.find(name))
            path = {node for leaf in leaves for node in self._tree.lineage(leaf)}
            found = {node for node in nodes if nodes[node].stands_for[0] in path}
            if not found:
                raise InputError(f"{name} has no training data, so it has no independent model")
            wanted |= found
        return [node for node in nodes if node in wanted]

    def lessons(self, node: str, stages: range) -> list[Lesson]:
        schedule, recipe = self.schedules[node], self._recipe
        below = {leaf: self._sets[leaf] for leaf in self._pruned.leaves(node)}
        train = {leaf: data.train for leaf, data in below.items()}
        dev = {
            leaf: data.train if recipe.validate_on_train and not len(data.dev) else data.dev
            for leaf, data in below.items()
        }

        def dev_sample(stage: int) -> Corpus | None:
            seed = derive_seed(self._seed, node, "dev", stage)
            return self._sample(node, dev, recipe.dev_sentences, seed, repeats=not recipe.fixed_dev)

        fixed_dev = dev_sample(0) if recipe.fixed_dev else None
        lessons = []
        for stage in stages:
            seed = derive_seed(self._seed, node, stage)
            sample = self._sample(node, train, schedule.stage_sentences, seed, repeats=True)
            assert sample is not None
            validation = fixed_dev if recipe.fixed_dev else dev_sample(stage)
            lessons.append(Lesson(seed, sample, validation, schedule.rates(stage)))
        return lessons

    def _sample(
        self, node: str, corpora: dict[str, Corpus], count: int, seed: int, *, repeats: bool
    ) -> Corpus | None:
        sizes = {leaf: len(corpus) for leaf, corpus in corpora.items()}
        if not any(sizes.values()):
            return None
        sampler = TreeSampler(self._pruned, sizes, seed, self._recipe.sampling)
        return Corpus.join(
            [
                corpora[leaf].take(sentences if repeats else np.unique(sentences))
                for leaf, sentences in sampler.draw_by_language(node, count).items()
            ]
        )

    def _nodes(self, independent: bool) -> dict[str, Node]:
        if independent:
            return {leaf: Node(None, [leaf], self._relations(leaf)) for leaf in self._sets}
        return {
            chain[-1]: Node(self._pruned.parents[chain[0]], chain, self._relations(chain[-1]))
            for chain in self._pruned.chains()
        }

    def _relations(self, node: str) -> list[str]:
        if node not in self._sets and not is_language(node):
            return []
        corpora = [self._sets[leaf].train for leaf in self._pruned.leaves(node)]
        return sorted({name for corpus in corpora for name in corpus.relations.values})

    def _schedule(self, node: str) -> Schedule:
        sentences = sum(len(self._sets[leaf].train) for leaf in self._pruned.leaves(node))
        is_root = self.manifest.nodes[node].parent is None
        return Schedule.of(self._recipe, sentences, is_root=is_root, is_leaf=node in self._sets)


def _record(leaf: str, data: TrainingSet) -> TreebankRecord:
    return TreebankRecord(
        leaf=leaf,
        sentences=len(data.train),
        words=data.train.words,
        dev_sentences=len(data.dev),
        trained_on_test=data.is_test_data,
        digest=f"{data.train.digest()[:32]}-{data.dev.digest()[:32]}",
    )
