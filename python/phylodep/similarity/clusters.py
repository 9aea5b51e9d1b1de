"""Clusters the network of transfer with Infomap, and picks a language from each cluster."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from phylodep.caching import cached
from phylodep.errors import InputError
from phylodep.similarity.estimates import Estimate, extrapolate
from phylodep.similarity.matrix import TransferMatrix
from phylodep.training.walk import derive_seed

TEMPERATURES = [step / 200 for step in range(1, 201)]
_TRIALS = 10


@dataclass(frozen=True)
class Clustering:
    """The first two mappings have the languages in order of falling flow."""

    temperature: float
    flows: dict[str, float]
    representative_of: dict[str, str]
    own_scores: dict[str, float]

    @property
    def members(self) -> dict[str, list[str]]:
        """Of each representative's cluster."""
        members: dict[str, list[str]] = {}
        for language, representative in self.representative_of.items():
            members.setdefault(representative, []).append(language)
        return members

    @property
    def sizes(self) -> dict[str, int]:
        return {representative: len(members) for representative, members in self.members.items()}

    @property
    def representatives(self) -> list[str]:
        return list(self.members)

    @property
    def truth(self) -> Estimate:
        return extrapolate(self.own_scores, list(self.own_scores))

    @property
    def estimate(self) -> Estimate:
        return extrapolate(self.own_scores, self.sizes)

    @cached
    def error(self) -> float:
        return self.estimate.error(self.truth)


def require_infomap() -> None:
    if find_spec("infomap") is None:
        raise InputError("clustering needs Infomap: pip install '.[select]' in phylodep's folder")


def link_weights(matrix: TransferMatrix, temperature: float) -> NDArray[np.float64]:
    """A softmax of each row, as fractions of one. Self-links would make each language a cluster."""
    if not 0 < temperature < np.inf:
        raise InputError("the temperature must be above zero")
    scores = matrix.uas / 100 / temperature
    np.fill_diagonal(scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def cluster(
    matrix: TransferMatrix, temperature: float, *, k: int | None = None, seed: int = 0
) -> Clustering:
    """With `k`, into exactly so many clusters."""
    languages = matrix.languages
    if k is not None and not 1 <= k <= len(languages):
        raise InputError(f"k must be from 1 to {len(languages)}, the number of languages")
    modules, flows = _infomap(link_weights(matrix, temperature), k, seed)
    by_flow = sorted(modules, key=lambda number: (-flows[number], number))
    centres = {modules[number]: number for number in reversed(by_flow)}

    # Infomap takes k only as a preference. Surplus centres go by flow, and missing ones come by it.
    chosen = sorted(by_flow, key=lambda number: number not in centres.values())[: k or len(centres)]

    def representative(number: int) -> int:
        kept = [one for one in (number, centres[modules[number]]) if one in chosen]
        return kept[0] if kept else max(chosen, key=lambda one: matrix.uas[one, number])

    representative_of = {languages[n]: languages[representative(n)] for n in by_flow}
    named_flows = {languages[number]: flows[number] for number in by_flow}
    return Clustering(temperature, named_flows, representative_of, matrix.own_scores)


def search(matrix: TransferMatrix, *, k: int | None = None, seed: int = 0) -> list[Clustering]:
    """The clustering at each of the paper's temperatures."""
    return [cluster(matrix, temperature, k=k, seed=seed) for temperature in TEMPERATURES]


def best_of(
    matrix: TransferMatrix, curve: list[Clustering], k: int | None, seed: int
) -> Clustering:
    """With `k`, Infomap is asked for so many clusters only if no temperature gives them."""
    fitting = [clustering for clustering in curve if k in (None, len(clustering.members))]
    return _least_error(fitting or search(matrix, k=k, seed=seed))


def _least_error(clusterings: Iterable[Clustering]) -> Clustering:
    """The first, if several are as good."""
    return min(clusterings, key=lambda clustering: round(clustering.error, 9))


def _infomap(
    weights: NDArray[np.float64], k: int | None, seed: int
) -> tuple[dict[int, int], dict[int, float]]:
    """The module and the flow of each language, by its number."""
    require_infomap()
    import infomap

    network = infomap.Network()
    network.add_nodes(range(len(weights)))  # Or one with no weight on its links would vanish.
    sources, targets = np.nonzero(weights)
    network.add_links(np.column_stack([sources, targets, weights[sources, targets]]))
    result = infomap.run(
        network,
        directed=True,
        two_level=True,
        no_self_links=True,
        preferred_number_of_modules=k,
        num_trials=_TRIALS,
        seed=1 + derive_seed(seed) % 2**30,
        num_threads=1,  # With more, it hangs in a process that has forked since its last run.
    )
    nodes = list(result.nodes())
    return {n.node_id: n.module_id for n in nodes}, {n.node_id: n.flow for n in nodes}
