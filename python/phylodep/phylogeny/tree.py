"""A rooted tree of named nodes."""

from collections.abc import Collection, Iterator, Mapping

from phylodep.caching import cached
from phylodep.errors import InputError


class Tree:
    """Made from each node's parent. The root's is None, and parents come before their children."""

    def __init__(self, parents: Mapping[str, str | None]) -> None:
        self.parents: dict[str, str | None] = {}
        for node, parent in parents.items():
            if not (parent in self.parents if self.parents else parent is None):
                raise InputError(f"the tree's node {node!r} does not come after its parent")
            self.parents[node] = parent
        if not self.parents:
            raise InputError("the tree is empty")

    def __contains__(self, node: object) -> bool:
        return node in self.parents

    def __iter__(self) -> Iterator[str]:
        return iter(self.parents)

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def root(self) -> str:
        return next(iter(self))

    @cached
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {node: [] for node in self}
        for node, parent in self.parents.items():
            if parent is not None:
                children[parent].append(node)
        return children

    def lineage(self, node: str | None) -> Iterator[str]:
        """The node, then its ancestors up to the root."""
        while node is not None:
            yield node
            node = self.parents[node]

    def leaves(self, node: str) -> list[str]:
        return [leaf for leaf in self if not self.children[leaf] and node in self.lineage(leaf)]

    def pruned(self, leaves: Collection[str]) -> "Tree":
        """Just the paths down to `leaves`."""
        kept = {node for leaf in leaves for node in self.lineage(leaf)}
        return Tree({node: parent for node, parent in self.parents.items() if node in kept})

    def chains(self) -> list[list[str]]:
        """The nodes in runs of only children, each from the top down. Ancestors come first."""
        chains: dict[str, list[str]] = {}
        for node, parent in self.parents.items():
            is_only_child = parent is not None and len(self.children[parent]) == 1
            chains[node] = chains[parent] if parent is not None and is_only_child else []
            chains[node].append(node)
        return [chain for node, chain in chains.items() if chain[0] == node]
