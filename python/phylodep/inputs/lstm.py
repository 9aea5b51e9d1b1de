"""The weights of a bidirectional LSTM."""

import numpy as np

from phylodep.arrays import Floats, Weights
from phylodep.store.parameters import FINEST, Parameter, Parameters, by_fan_in

DIRECTIONS = ("forward", "backward")
LSTM_ARRAYS = ("input", "recurrent", "bias")


def bilstm_parameters(name: str, inputs: int, width: int, *, coupled: bool = False) -> Parameters:
    """The columns are a block for each gate: input, forget, output and candidate.

    A `coupled` LSTM forgets as much as it admits, and so has no block for that. It takes a quarter
    less work, and is as accurate (Greff et al. 2017).
    """
    # Either way, a cell begins by keeping most of what it has.
    biases = [-1.0, 0.0, 0.0] if coupled else [0.0, 1.0, 0.0, 0.0]
    columns = len(biases) * width
    one_way = [
        Parameter((inputs, columns), by_fan_in),
        Parameter((width, columns), by_fan_in),
        Parameter((columns,), lambda random, shape: np.repeat(biases, width), fineness=FINEST),
    ]
    return {
        f"{name}.{direction}.{array}": parameter
        for direction in DIRECTIONS
        for array, parameter in zip(LSTM_ARRAYS, one_way, strict=True)
    }


def bilstm_weights(name: str, weights: Weights) -> list[list[Floats]]:
    """In the order that the core takes them."""
    return [[weights[f"{name}.{way}.{array}"] for array in LSTM_ARRAYS] for way in DIRECTIONS]
