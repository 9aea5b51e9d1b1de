"""Turns the network's probabilities into chances of being right."""

import math

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Floats
from phylodep.components.recipe import Count, PlainData

# A slope and a shift of the log-odds: for given tags, and then for the tagger's.
Scaling = tuple[tuple[float, float], tuple[float, float]]

_SUREST = 1 - 1e-6


class Calibration(PlainData, frozen=True, kw_only=True):
    """Platt scaling. The network is too sure of itself, the more so with little data.

    bench/confidence.py fits these on dev sets. Models from before format 3 stored none, and get
    the defaults, which must therefore stay: a new fit belongs in a recipe.
    """

    unseen: Scaling = ((0.65, -0.64), (0.4, -2.16))
    little_data: Scaling = ((0.6, -0.62), (0.39, -1.56))
    much_data: Scaling = ((0.62, -0.23), (0.43, -0.42))
    little_words: Count = 300
    many_words: Count = 20_000

    def __call__(self, probabilities: Floats, words: int, own_tags: NDArray[np.float64]) -> Floats:
        """For a parser trained on so many words. `own_tags` is each word's sentence's share."""
        rows = np.array(self.little_data if words else self.unseen)
        if words:
            rows += self.plenty(words) * (np.array(self.much_data) - rows)
        slope, shift = (rows[0] + np.outer(own_tags, rows[1] - rows[0])).T
        chances = 1 / (1 + np.exp(-slope * log_odds(probabilities) - shift))
        return np.asarray(chances * (probabilities > 0), dtype=np.float32)

    def plenty(self, words: int) -> float:
        """From 0 for little training data to 1 for much."""
        return float(
            np.interp(math.log(words), np.log([self.little_words, self.many_words]), [0, 1])
        )


def log_odds(probabilities: Floats) -> Floats:
    bounded = np.clip(probabilities, 1 - _SUREST, _SUREST)
    return np.asarray(np.log(bounded / (1 - bounded)), dtype=np.float32)
