"""The weights of a bidirectional LSTM."""

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Floats, Weights
from phylodep.store.parameters import Parameter, Parameters, Shape, by_fan_in

DIRECTIONS = ("forward", "backward")
LSTM_ARRAYS = ("input", "recurrent", "bias")
GATES = 4  # Input, forget, output and candidate, one block of columns after another.


def bilstm_parameters(name: str, inputs: int, width: int) -> Parameters:
    one_way = [
        Parameter((inputs, GATES * width), by_fan_in),
        Parameter((width, GATES * width), by_fan_in),
        Parameter((GATES * width,), _with_forget_gate_open, is_sensitive=True),
    ]
    return {
        f"{name}.{direction}.{array}": parameter
        for direction in DIRECTIONS
        for array, parameter in zip(LSTM_ARRAYS, one_way, strict=True)
    }


def bilstm_weights(name: str, weights: Weights) -> list[list[Floats]]:
    """In the order that the core takes them."""
    return [[weights[f"{name}.{way}.{array}"] for array in LSTM_ARRAYS] for way in DIRECTIONS]


def _with_forget_gate_open(random: "np.random.Generator", shape: Shape) -> NDArray[np.float64]:
    return np.repeat([0.0, 1.0, 0.0, 0.0], shape[0] // GATES)
