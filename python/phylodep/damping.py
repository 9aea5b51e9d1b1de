"""What holds back the weights in a stage of training."""

from typing import NamedTuple

ADAM_EPSILON = 1e-8


class Damping(NamedTuple):
    epsilon: float = ADAM_EPSILON  # Adam adds it to a gradient's size before it divides by that.
    decay: float = 0  # The share that every weight loses at each step, for each unit of the rate.
