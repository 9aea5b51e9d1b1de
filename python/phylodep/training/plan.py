"""Decides which nodes a run has, and what each component is given at each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from phylodep.components.component import Component
from phylodep.documents.document import Document
from phylodep.documents.symbols import GLOSSES
from phylodep.errors import InputError
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.tree import Tree
from phylodep.store.manifest import Manifest, Node, Training
from phylodep.store.parameters import merged
from phylodep.training.curriculum import Curriculum
from phylodep.training.data import TrainingSet
from phylodep.training.rehearsal.gloss_bank import GlossBank
from phylodep.training.rehearsal.showing import Rehearser
from phylodep.training.rehearsal.simulation import with_clues
from phylodep.training.walk import derive_seed


def places_of(tree: Tree, codes: Iterable[str]) -> dict[str, str]:
    """The node of each treebank. All those that have none are named at once."""
    finder = NodeFinder(tree)
    places = {code: finder.get(code) for code in codes}
    if missing := [code for code, node in places.items() if node is None]:
        others = f"\nNor have these: {', '.join(missing[1:])}." if missing[1:] else ""
        raise InputError(f"the treebank {finder.explain_missing(missing[0])}{others}")
    return {code: node for code, node in places.items() if node is not None}


def _give_leaves(tree: Tree, codes: Iterable[str]) -> tuple[Tree, dict[str, str]]:
    """Adds a leaf for each treebank that does not have one to itself."""
    places = places_of(tree, codes)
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
    """A component that no treebank has examples for is left out, with any that builds on it."""

    def __init__(
        self,
        sets: dict[str, TrainingSet],
        tree: Tree,
        components: Mapping[str, Component[Any]],
        seed: int,
        independent: bool = False,
    ) -> None:
        self.sets, self._seed = sets, seed
        self._tree, self._leaves = _give_leaves(tree, sets)
        self._pruned = self._tree.pruned(self._leaves.values())
        materials = {code: data.material for code, data in sets.items()}
        english = [materials[code] for code in sets if self._is_english(code)]
        self._gloss_bank = GlossBank(list(materials.values()), english)
        if any(one.recipe.rehearsal for one in components.values()):
            materials = {
                code: with_clues(one, derive_seed(seed, code)) for code, one in materials.items()
            }
        self._examples = {
            name: {code: one.examples(material) for code, material in materials.items()}
            for name, one in components.items()
        }
        idle = [one for name, one in components.items() if not any(self._examples[name].values())]
        self.components = {
            name: one
            for name, one in components.items()
            if one not in idle and not any(map(one.builds_on, idle))
        }
        self._counted: dict[tuple[str, str], Any] = {}
        documents = [data.material for data in sets.values()]
        self.manifest = Manifest(
            recipes={
                name: msgspec.to_builtins(one.recipe) for name, one in self.components.items()
            },
            seed=seed,
            independent=independent,
            tree=self._tree.parents,
            data={code: data.record(self._leaves[code]) for code, data in sets.items()},
            vocabulary=merged([one.symbols(documents) for one in self.components.values()]),
            nodes=self._nodes(independent),
        )
        self._below = self.manifest.treebanks_below()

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

    def curriculum(self, node: str, name: str, *, is_supported: bool = False) -> Curriculum:
        component, tree = self.components[name], self._pruned
        recipe, examples = component.recipe, self._examples[name]
        train = {self._leaves[code]: examples[code] for code in self._below[node]}
        dev = {
            self._leaves[code]: component.examples(self.sets[code].dev).without(GLOSSES)
            for code in self._below[node]
        }
        if (budget := recipe.budget) and budget.treebank is not None:
            if is_language(node) and tree.children[node]:
                pooled = component.agreeing(train)
                train = {node: Document.join([train[leaf] for leaf in pooled])}
                dev = {node: Document.join([dev[leaf] for leaf in pooled])}
                tree = Tree({node: None})
            elif self._refines_language(node):
                recipe = replace(recipe, budget=replace(budget, leaf=budget.treebank))
        is_root = self.manifest.nodes[node].parent is None
        rehearser = Rehearser(self._gloss_bank, has_tagger=is_supported)
        return Curriculum(recipe, tree, node, train, dev, self._seed, is_root, rehearser)

    def table(self, node: str, name: str) -> Any:
        """What a component counts in the treebanks below a node. Each is counted once."""
        component = self.components[name]
        for code in self._below[node]:
            if (code, name) not in self._counted:
                self._counted[code, name] = component.count(self._examples[name][code])
        tables = [self._counted[code, name] for code in self._below[node]]
        is_leaf = not self._pruned.children[node]
        return component.merge(tables, is_language=is_leaf or is_language(node))

    def _refines_language(self, node: str) -> bool:
        """Whether its parent is a language, which has already learned from its treebank."""
        parent = self.manifest.nodes[node].parent
        if parent is None or not is_language(parent):
            return False
        return set(self._below[node]) <= set(self._below[parent])

    def _is_english(self, code: str) -> bool:
        return "en" in self._tree.lineage(self._leaves[code])

    def _nodes(self, independent: bool) -> dict[str, Node]:
        alone = [[leaf] for leaf in self._leaves.values()]
        chains = alone if independent else self._pruned.chains()
        return {
            chain[-1]: Node(
                parent=None if independent else self._pruned.parents[chain[0]],
                stands_for=chain,
                parts={name: Training() for name in self.components},
            )
            for chain in chains
        }
