"""A parser's mean and deviation over all languages, from its scores on a few."""

import statistics
from collections.abc import Collection, Container, Iterable, Mapping
from typing import NamedTuple

from phylodep.errors import InputError


class Estimate(NamedTuple):
    mean: float
    deviation: float  # The sample's, as in the paper's tables.

    def error(self, truth: "Estimate") -> float:
        return abs(self.mean - truth.mean) + abs(self.deviation - truth.deviation)


def extrapolate(scores: Mapping[str, float], chosen: Mapping[str, int] | Iterable[str]) -> Estimate:
    """`chosen` says how many languages each stands for. In a plain list, each stands for one."""
    sizes = chosen if isinstance(chosen, Mapping) else dict.fromkeys(chosen, 1)
    require_scores(scores, sizes)
    filled = [scores[language] for language, size in sizes.items() for _ in range(size)]
    if not filled:
        raise InputError("no languages were chosen")
    return Estimate(statistics.fmean(filled), statistics.stdev(filled) if filled[1:] else 0.0)


def require_scores(scores: Container[str], languages: Collection[str]) -> None:
    if missing := [language for language in languages if language not in scores]:
        raise InputError(f"there is no score for {', '.join(missing)}")
