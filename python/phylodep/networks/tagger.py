"""The tagger's loss: cross-entropy within each group of classes."""

from typing import NamedTuple

import dynet as dy
import numpy as np
from numpy.typing import NDArray

from phylodep.model.recipe import TaggerRecipe
from phylodep.model.tagger import Classes
from phylodep.model.vocabulary import Words
from phylodep.networks.encoder import Encoder
from phylodep.networks.parameters import Parameters, from_graph, with_gradient


class Batch(NamedTuple):
    words: Words
    gold: NDArray[np.bool_]  # Indexed [word, class].


class TaggerNetwork:
    def __init__(self, parameters: Parameters, recipe: TaggerRecipe, classes: Classes) -> None:
        self._encoder = Encoder(parameters, recipe.network, recipe.noise.units)
        self._bias = parameters.dense("classes.bias")
        self._classes = classes

    def backward(self, batch: Batch) -> float:
        """Adds the gradient of the loss to the parameters'. Returns the expected errors."""
        dy.renew_cg()
        scores = self._encoder(batch.words)[0] + self._bias
        gradient = self._classes.probabilities(from_graph(scores)) - batch.gold
        with_gradient(scores, gradient).backward()
        return float(np.abs(gradient).sum())
