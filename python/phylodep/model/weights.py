"""The names and shapes of a parser's weights. Matrices are indexed [input, output]."""

import numpy as np

from phylodep.arrays import Weights
from phylodep.model.recipe import Network
from phylodep.model.vocabulary import Vocabulary

Shapes = dict[str, tuple[int, ...]]

DIRECTIONS = ("forward", "backward")
LSTM_PARTS = ("input", "recurrent", "bias")
GATES = 4  # Input, forget, output and candidate, one block of columns after another.
PROJECTIONS = ("projection.head", "projection.dependent")
SCORER_PARTS = ("scorer.root", "scorer.offsets", "scorer.labels", "scorer.bias")


def stacks(network: Network) -> list[list[str]]:
    """The names of the sentence BiLSTMs: one stack for both projections, or one for each."""
    roles = ["context"] if network.shared else ["head", "dependent"]
    return [[f"{role}.{layer}" for layer in range(network.layers)] for role in roles]


def shapes(network: Network, vocabulary: Vocabulary) -> Shapes:
    word_width = network.tag_size + network.feature_size + 2 * network.spelling_width
    hidden, labels = network.scorer_width, len(vocabulary.labels)
    result: Shapes = {
        "embedding.tags": (len(vocabulary.tags), network.tag_size),
        "embedding.features": (len(vocabulary.features), network.feature_size),
        "embedding.characters": (len(vocabulary.characters), network.character_size),
    }
    result |= _bilstm("spelling", network.character_size, network.spelling_width)
    for stack in stacks(network):
        for layer, name in enumerate(stack):
            result |= _bilstm(name, 2 * network.width if layer else word_width, network.width)
    result |= dict.fromkeys(PROJECTIONS, (2 * network.width, hidden))
    scorer = [(hidden,), (2 * network.reach + 1, hidden), (hidden, labels), (labels,)]
    result |= zip(SCORER_PARTS, scorer, strict=True)
    result["subtypes"] = (len(vocabulary.relations), hidden + 1)  # Each row ends with its bias.
    return result


def average(models: list[Weights]) -> Weights:
    if len(models) == 1:
        return models[0]
    return {name: np.mean([weights[name] for weights in models], axis=0) for name in models[0]}


def _bilstm(name: str, inputs: int, width: int) -> Shapes:
    parts = [(inputs, GATES * width), (width, GATES * width), (GATES * width,)]
    return {
        f"{name}.{direction}.{part}": shape
        for direction in DIRECTIONS
        for part, shape in zip(LSTM_PARTS, parts, strict=True)
    }
