"""The shape of an encoder, which the C++ engine and DyNet both build from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from phylodep import _core
from phylodep.arrays import Weights
from phylodep.documents.document import Document
from phylodep.inputs.evidence import Words
from phylodep.inputs.input import Chance, Input
from phylodep.inputs.lstm import bilstm_parameters, bilstm_weights
from phylodep.store.parameters import FINE, Parameter, Parameters, Vocabulary, by_fan_in


@dataclass(frozen=True)
class EncoderPlan:
    """A word's inputs side by side, then stacks of BiLSTMs, then a matrix for each output.

    Attributes:
        inputs: In the order in which their vectors stand.
        outputs: The name and the width of each. Its matrix is `projection.NAME`.
        layers: Of each stack. With none, every word is encoded on its own.
        width: Of the LSTMs, in each direction.
        is_shared: There is one stack for all the outputs, and not one for each.
        coupled: The LSTMs have no forget gate of their own.
    """

    inputs: Sequence[Input]
    outputs: dict[str, int]
    layers: int = 0
    width: int = 0
    is_shared: bool = True
    coupled: bool = False

    @property
    def stacks(self) -> list[list[str]]:
        """The names of the BiLSTMs."""
        roles = ["context"] if self.is_shared else self.outputs
        return [[f"{role}.{layer}" for layer in range(self.layers)] for role in roles]

    @property
    def projections(self) -> list[str]:
        return [f"projection.{output}" for output in self.outputs]

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        result: Parameters = {}
        for one in self.inputs:
            result |= one.parameters(vocabulary)
        for stack in self.stacks:
            width = sum(one.output_width for one in self.inputs)
            for name in stack:
                result |= bilstm_parameters(name, width, self.width, coupled=self.coupled)
                width = 2 * self.width
        for name, outputs in zip(self.projections, self.outputs.values(), strict=True):
            result[name] = Parameter((width, outputs), by_fan_in, fineness=FINE)
        return result

    def reader(self, vocabulary: Vocabulary) -> Callable[[Document, Chance | None], Words]:
        readers = [one.reader(vocabulary) for one in self.inputs]
        return lambda document, chance: Words(
            document.starts, [read(document, chance) for read in readers]
        )

    def load(
        self, weights: Weights, precision: _core.Precision = _core.Precision.float32
    ) -> _core.Encoder:
        """Into the C++ engine, whose `encode` gives a (words, width) array for each output."""
        return _core.Encoder(
            [one.layer(weights, precision) for one in self.inputs],
            [[bilstm_weights(name, weights) for name in stack] for stack in self.stacks],
            [weights[name] for name in self.projections],
            precision,
        )
