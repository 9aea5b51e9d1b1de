"""Decides which nodes a run has, and what each stage of each is given."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np

from phylodep.documents.document import Document
from phylodep.documents.symbols import FEATS, features_of
from phylodep.errors import InputError
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.sampler import TreeSampler
from phylodep.phylogeny.tree import Tree
from phylodep.store.manifest import Manifest, Node, Training, TreebankRecord
from phylodep.store.recipe import Part, Recipe, TaggerRecipe, TokeniserRecipe
from phylodep.store.vocabulary import Vocabulary, relations_of
from phylodep.tokeniser.boundaries import scripts_taught_by
from phylodep.training.data import TrainingSet
from phylodep.training.learners.parser import ParserLearner
from phylodep.training.learners.tagger import TaggerLearner
from phylodep.training.learners.tokeniser import TokeniserLearner
from phylodep.training.walk import Learner, Lesson, Schedule, derive_seed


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
        self,
        sets: dict[str, TrainingSet],
        tree: Tree,
        recipe: Recipe,
        seed: int,
        independent: bool = False,
        inherited: Vocabulary | None = None,
    ) -> None:
        """With an `inherited` vocabulary the inner nodes come trained, so none are merged."""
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
            vocabulary=inherited or Vocabulary.of(data.train for data in sets.values()),
            nodes=self._nodes(independent, inherited is not None),
        )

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

    def learner(self, node: str, part: Part) -> Learner:
        recipe, vocabulary = self._recipe.parts[part], self.manifest.vocabulary
        if isinstance(recipe, TokeniserRecipe):
            return TokeniserLearner(recipe)
        if isinstance(recipe, TaggerRecipe):
            leaves = self._pruned.leaves(node)
            records = [record for record in self.manifest.data.values() if record.leaf in leaves]
            return TaggerLearner(recipe, vocabulary, {f for r in records for f in r.features})
        return ParserLearner(self._recipe, vocabulary, self.manifest.nodes[node].relations)

    def schedule(self, node: str, part: Part) -> Schedule:
        sentences = sum(len(self._sets[leaf].train) for leaf in self._pruned.leaves(node))
        is_root = self.manifest.nodes[node].parent is None
        recipe = self._recipe.parts[part]
        return Schedule.of(recipe, sentences, is_root=is_root, is_leaf=node in self._sets)

    def lessons(self, node: str, part: Part, stages: range) -> list[Lesson]:
        schedule, recipe = self.schedule(node, part), self._recipe.parts[part]
        below = {leaf: self._sets[leaf] for leaf in self._pruned.leaves(node)}
        train = {leaf: data.train for leaf, data in below.items()}
        dev = {
            leaf: data.train if recipe.validate_on_train and not len(data.dev) else data.dev
            for leaf, data in below.items()
        }

        draw = partial(self._sample, node, recipe.sampling)

        def dev_sample(stage: int) -> Document | None:
            seed = derive_seed(self._seed, node, "dev", stage)
            return draw(dev, recipe.dev_sentences, seed, repeats=not recipe.fixed_dev)

        fixed_dev = dev_sample(0) if recipe.fixed_dev else None
        lessons = []
        for stage in stages:
            seed = derive_seed(self._seed, node, stage)
            sample = draw(train, schedule.stage_sentences, seed, repeats=True)
            assert sample is not None
            validation = fixed_dev if recipe.fixed_dev else dev_sample(stage)
            lessons.append(Lesson(seed, sample, validation, schedule.rates(stage)))
        return lessons

    def _sample(
        self,
        node: str,
        scheme: str,
        documents: dict[str, Document],
        count: int,
        seed: int,
        *,
        repeats: bool,
    ) -> Document | None:
        sizes = {leaf: len(document) for leaf, document in documents.items()}
        if not any(sizes.values()):
            return None
        sampler = TreeSampler(self._pruned, sizes, seed, scheme)
        return Document.join(
            [
                documents[leaf].take(sentences if repeats else np.unique(sentences))
                for leaf, sentences in sampler.draw_by_language(node, count).items()
            ]
        )

    def _nodes(self, independent: bool, is_inherited: bool) -> dict[str, Node]:
        singles: Iterable[str] = self._sets if independent else self._pruned if is_inherited else []
        chains = [[node] for node in singles] or self._pruned.chains()
        return {
            chain[-1]: Node(
                parent=None if independent else self._pruned.parents[chain[0]],
                stands_for=chain,
                relations=self._relations(chain[-1]),
                parts={part: Training() for part in self._recipe.parts},
            )
            for chain in chains
        }

    def _relations(self, node: str) -> list[str]:
        if node not in self._sets and not is_language(node):
            return []
        documents = [self._sets[leaf].train for leaf in self._pruned.leaves(node)]
        return sorted({name for document in documents for name in relations_of(document)})


def _record(leaf: str, data: TrainingSet) -> TreebankRecord:
    return TreebankRecord(
        leaf=leaf,
        sentences=len(data.train),
        words=data.train.word_count,
        dev_sentences=len(data.dev),
        trained_on_test=data.is_test_data,
        digest=f"{data.train.digest()[:32]}-{data.dev.digest()[:32]}",
        features=sorted(set().union(*map(features_of, data.train.column(FEATS).values))),
        scripts=scripts_taught_by(data.train),
    )
