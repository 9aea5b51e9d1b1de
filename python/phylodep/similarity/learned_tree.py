"""A tree of languages from the transfer matrix."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep.phylogeny.tree import Tree
from phylodep.similarity.matrix import TransferMatrix

# Each node costs a round of training, so a group gets one only if it is this much tighter than
# the node above it.
_TIGHTER = 0.5


class _Group(NamedTuple):
    members: list[int]
    height: float
    parts: list["_Group"]


def learn_tree(matrix: TransferMatrix, others: Iterable[str] = ()) -> Tree:
    """Groups the languages that the same parsers do well on. `others` hang from the root."""
    top = _average_linkage(_distances(matrix))
    taken = {*matrix.languages, *others}
    names = itertools.chain(["World"], (f"group {number}" for number in itertools.count(1)))
    free_names = (name for name in names if name not in taken)
    root = next(free_names)
    parents: dict[str, str | None] = {root: None}

    pending = [(part, root, top.height) for part in top.parts]
    while pending:
        group, parent, height = pending.pop()
        if not group.parts:
            parents[matrix.languages[group.members[0]]] = parent
        elif group.height < _TIGHTER * height:
            parents[name := next(free_names)] = parent
            parent, height = name, group.height
        pending += [(part, parent, height) for part in group.parts]
    return Tree(parents | dict.fromkeys(sorted(taken - parents.keys()), root))


def _distances(matrix: TransferMatrix) -> NDArray[np.float64]:
    """One less the correlation of two columns. Rows would not do: a tiny language's is all low."""
    uas = matrix.uas.astype(np.float64)
    uas -= uas.mean(axis=1, keepdims=True)  # How good a parser is says nothing of its targets.
    uas -= uas.mean(axis=0)
    uas /= np.maximum(np.linalg.norm(uas, axis=0), 1e-9)
    return np.asarray(1 - uas.T @ uas)


def _average_linkage(distances: NDArray[np.float64]) -> _Group:
    groups = [_Group([number], 0, []) for number in range(len(distances))]
    between = distances.copy()
    np.fill_diagonal(between, np.inf)
    for _ in range(len(groups) - 1):
        kept, gone = divmod(int(between.argmin()), len(groups))
        parts = [groups[kept], groups[gone]]
        groups[kept] = _Group(parts[0].members + parts[1].members, between[kept, gone], parts)
        sizes = [len(part.members) for part in parts]
        between[kept] = between[:, kept] = np.average(between[[kept, gone]], 0, sizes)
        between[gone] = between[:, gone] = np.inf
    return max(groups, key=lambda group: len(group.members))
