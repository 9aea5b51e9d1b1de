"""Predicts a parser's score on every language from its scores on a few.

A score is taken to be a linear function of the language's traits, plus noise. The slopes have a
normal prior, so that the fit is sound even with fewer scores than traits.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from phylodep.similarity.traits import Traits, Values

COVERAGE = 0.9
# The deviation of the noise in the default parser's dev scores. It counts as one observation.
_USUAL_NOISE = 3.0
_MEAN_ERROR = math.sqrt(2 / math.pi)  # Of a standard normal variable.


class Interval(NamedTuple):
    """The truth is between `low` and `high` nine times in ten."""

    value: float
    low: float
    high: float


class Prediction(NamedTuple):
    mean: Interval
    deviation: float  # Between the languages.
    scores: dict[str, Interval]  # By language. One that was given has no width.


class Regression:
    def __init__(self, traits: Traits) -> None:
        self._traits = traits
        # Between the scores of any two languages, in units of the noise's variance.
        self._covariances = traits.points @ traits.points.T + np.eye(len(traits.languages))

    def expected_error(self, chosen: list[str]) -> float:
        """Of the mean that these languages predict, for a parser with the usual noise."""
        _, doubts = self._fit(self._traits.places(chosen))
        return _MEAN_ERROR * _USUAL_NOISE * math.sqrt(max(0, doubts.mean()))

    def error_by_chance(self, count: int) -> float:
        """The same for the plain mean of so many random languages."""
        everyone, variance = len(self._covariances), _spread(self._covariances)
        return _MEAN_ERROR * _USUAL_NOISE * math.sqrt(variance * (1 / count - 1 / everyone))

    def predict(self, scores: Mapping[str, float]) -> Prediction:
        """From percentages, for one or more of the languages."""
        places, given = self._traits.places(list(scores)), np.array(list(scores.values()))
        weights, doubts = self._fit(places)
        values, noise = (weights @ given).clip(0, 100), self._noise(places, given)
        reach = noise * _students_quantile((1 + COVERAGE) / 2, len(places))

        def interval(value: float, doubt: float) -> Interval:
            margin = reach * math.sqrt(max(0, doubt))
            return Interval(value, max(0.0, value - margin), min(100.0, value + margin))

        # Predictions lie closer together than true scores, by what is not known of each.
        unknown = noise**2 * _spread(doubts)
        intervals = map(interval, values.tolist(), doubts.diagonal().round(9))
        return Prediction(
            interval(float(values.mean()), doubts.mean().round(9)),
            math.sqrt(values.var(ddof=1) + max(0, unknown)),
            dict(zip(self._traits.languages, intervals, strict=True)),
        )

    def _fit(self, places: list[int]) -> tuple[Values, Values]:
        """Each language's weights for the known scores, and the covariances of their errors.

        This is ordinary kriging: the weights add up to one, as the level of the scores is unknown.
        """
        system = np.pad(self._covariances[np.ix_(places, places)], (0, 1), constant_values=1)
        system[-1, -1] = 0
        links = np.pad(self._covariances[places], ((0, 1), (0, 0)), constant_values=1)
        solution = np.asarray(np.linalg.solve(system, links), dtype=np.float64)
        return solution[:-1].T, self._covariances - links.T @ solution

    def _noise(self, places: list[int], given: Values) -> float:
        """Its deviation, by how badly the traits explain the known scores."""
        precision = np.linalg.inv(self._covariances[np.ix_(places, places)])
        centred = given - precision.sum(axis=0) @ given / precision.sum()
        return math.sqrt((centred @ precision @ centred + _USUAL_NOISE**2) / len(places))


def _spread(covariances: Values) -> float:
    """The expected sample variance of values that have these covariances and one mean."""
    count = len(covariances)
    return float(covariances.trace() - count * covariances.mean()) / (count - 1)


def _students_quantile(chance: float, freedom: int) -> float:
    """Student's t is a multiple of the tangent of an angle, whose density is a cosine's power."""
    edges = np.linspace(-math.pi / 2, math.pi / 2, 2001)
    masses = np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1)
    angle = np.interp(chance, masses.cumsum() / masses.sum(), edges[1:])
    return math.sqrt(freedom) * math.tan(angle)
