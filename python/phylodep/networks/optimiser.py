"""One stage of gradient descent, with a trainer of its own."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import dynet as dy
import numpy as np

from phylodep.arrays import Weights
from phylodep.networks.parameters import Parameters

Batch = TypeVar("Batch")

# A new Adam takes full steps before it has seen the gradients' variance.
_WARM_UP_STEPS = 10


def seed_graph(seed: int) -> None:
    dy.reset_random_seed(seed % (2**31 - 1) + 1)  # DyNet takes 0 for no seed.


def descend(
    parameters: Parameters,
    backward: Callable[[Batch], float],
    batches: Iterable[Batch],
    optimiser: str,
    rates: Sequence[float],
) -> Weights | None:
    """Takes a step for each batch and rate. Returns the new weights, or None if they diverged."""
    if optimiser == "adam":
        trainer = dy.AdamTrainer(parameters.collection, beta_2=0.99)
        warm_up = _WARM_UP_STEPS
    else:
        trainer = dy.AdadeltaTrainer(parameters.collection)
        warm_up = 1
    for step, (batch, rate) in enumerate(zip(batches, rates, strict=True), start=1):
        trainer.learning_rate = rate * min(1, step / warm_up)
        if not math.isfinite(backward(batch)):
            return None
        try:
            trainer.update()
        except RuntimeError as error:
            if "Magnitude of gradient is bad" not in str(error):
                raise
            return None
    weights = parameters.snapshot()
    return weights if all(np.isfinite(array).all() for array in weights.values()) else None
