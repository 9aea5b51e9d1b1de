"""Draws sentences from the languages below a node."""

from collections.abc import Mapping

import numpy as np

from phylodep import _core
from phylodep.arrays import Indices
from phylodep.errors import InputError
from phylodep.phylogeny.newick import TreeLike, read_tree


class TreeSampler:
    """`tree` is Newick, as text or in a file, and `sizes` gives its leaves' numbers of sentences.

    The schemes choose a language: `branch` is the paper's (a branch uniformly, then a language in
    it), `recursive` takes a branch at every level, `language` is uniform, and `square_root` follows
    the square root of the size. A sentence is then drawn uniformly, with replacement.
    """

    def __init__(
        self, tree: TreeLike, sizes: Mapping[str, int], seed: int = 0, scheme: str = "branch"
    ) -> None:
        if scheme not in _core.Scheme.__members__:
            raise InputError(f"scheme must be one of {', '.join(_core.Scheme.__members__)}")
        parents = read_tree(tree).parents
        self._names = list(parents)
        self._numbers = {name: number for number, name in enumerate(parents)}
        size_by_number = {self._number(name): size for name, size in sizes.items()}
        self._sampler = _core.TreeSampler(
            [-1 if parent is None else self._numbers[parent] for parent in parents.values()],
            [size_by_number.get(number, 0) for number in range(len(parents))],
            _core.Scheme[scheme],
            seed,
        )

    def draw(self, node: str, k: int) -> list[tuple[str, int]]:
        """`k` pairs of a language and the index of one of its sentences."""
        languages, sentences = self._sampler.draw(self._number(node), k)
        names = [self._names[language] for language in languages.tolist()]
        return list(zip(names, sentences.tolist(), strict=True))

    def draw_by_language(self, node: str, k: int) -> dict[str, Indices]:
        """As `draw`, with each language's sentences together."""
        languages, sentences = self._sampler.draw(self._number(node), k)
        return {self._names[drawn]: sentences[languages == drawn] for drawn in np.unique(languages)}

    def _number(self, node: str) -> int:
        if node not in self._numbers:
            raise InputError(f"the tree has no node named {node!r}")
        return self._numbers[node]
