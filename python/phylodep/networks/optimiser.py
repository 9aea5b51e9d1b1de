"""One stage of gradient descent, with a trainer of its own."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from phylodep.arrays import Indices, Weights
from phylodep.damping import Damping
from phylodep.networks import dy
from phylodep.networks.parameters import GraphWeights

# Adds to the weights' gradient that of some sentences' loss, and returns a measure of the loss.
Backward = Callable[[Indices], float]

# A new Adam takes full steps before it has seen the gradients' variance.
_WARM_UP_STEPS = 10


def descend(
    weights: Weights,
    network: Callable[[GraphWeights], Backward],
    steps: Iterable[tuple[Indices, float]],
    seed: int,
    damping: Damping,
    optimiser: str = "adam",
) -> Weights | None:
    """Returns the new weights, or None if they diverged.

    Args:
        weights: To start from.
        network: Takes the weights that it needs into the graph.
        steps: The sentences and the learning rate of each.
        seed: For dropout.
        damping: What holds the weights back.
        optimiser: "adam" or "adadelta".
    """
    dy.reset_random_seed(seed % (2**31 - 1) + 1)  # DyNet takes 0 for no seed.
    in_graph = GraphWeights(weights)
    backward = network(in_graph)
    if optimiser == "adam":
        trainer = dy.AdamTrainer(in_graph.collection, beta_2=0.99, eps=damping.epsilon)
        warm_up = _WARM_UP_STEPS
    else:
        trainer, warm_up = dy.AdadeltaTrainer(in_graph.collection), 1
    for step, (sentences, rate) in enumerate(steps, start=1):
        trainer.learning_rate = rate * min(1, step / warm_up)
        in_graph.collection.set_weight_decay(rate * damping.decay)
        dy.renew_cg()
        if not math.isfinite(backward(sentences)):
            return None
        try:
            trainer.update()
        except RuntimeError as error:
            if "Magnitude of gradient is bad" not in str(error):
                raise
            return None
    trained = in_graph.snapshot()
    return trained if all(np.isfinite(array).all() for array in trained.values()) else None
