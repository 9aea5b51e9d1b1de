"""`Input`, and the four kinds of it that both encoders can read."""

from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta, Struct

from phylodep import _core
from phylodep.arrays import Mask, Weights, indices
from phylodep.documents.document import Document
from phylodep.inputs.evidence import Evidence, Vectors
from phylodep.inputs.lstm import bilstm_parameters, bilstm_weights
from phylodep.store.parameters import FINE, Parameter, Parameters, Vocabulary, normal

Size = Annotated[int, Meta(ge=1, le=4096)]
Share = Annotated[float, Meta(ge=0, lt=1)]


class Chance:
    """Draws the words of a training sample from which an input hides its evidence.

    Inputs that give the same `topic` get the same draws, so that what one hides no other shows.
    """

    def __init__(self, document: Document, random: "np.random.Generator") -> None:
        self._lengths, self._random = document.lengths, random
        self._draws: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def hides(self, topic: str, *, words: float = 0, sentences: float = 0) -> Mask:
        """A share of the words, and all those of a share of the sentences."""
        if topic not in self._draws:
            by_sentence = np.repeat(self._random.random(len(self._lengths)), self._lengths)
            self._draws[topic] = self._random.random(len(by_sentence)), by_sentence
        by_word, by_sentence = self._draws[topic]
        return np.logical_or(by_word < words, by_sentence < sentences)


# From sentences to evidence. It gets a `Chance` only in training.
Reader = Callable[[Document, Chance | None], Evidence]


class Input(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag=True):
    """One kind of evidence about a word. Its fields are plain data, which a recipe stores.

    To add one, subclass one of the four kinds below: docs/architecture.md has an example.

    Attributes:
        name: Of its weights, which are `embedding.NAME`. No two inputs of an encoder share one.
        width: Of its vectors.
    """

    needs: ClassVar[tuple[str, ...]] = ()  # The columns that it reads.

    name: str
    width: Size

    @property
    def output_width(self) -> int:
        return self.width

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        """Those of some training data, which the model's vocabulary grows by."""
        return {}

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        return {}

    def prepared(self, document: Document, threads: int, *, remember: bool) -> Document:
        """With any costly work done, and left in the document's vectors under `name`.

        All components then share it, and training workers are spared it. With `remember`, the
        sentences will be seen again.
        """
        return document

    def reader(self, vocabulary: Vocabulary) -> Reader:
        raise NotImplementedError

    def layer(self, weights: Weights, precision: _core.Precision) -> _core.InputLayer:
        """For the C++ encoder. `networks.encoder` makes the same for DyNet's."""
        raise NotImplementedError


class IndexInput(Input, frozen=True, kw_only=True):
    """A row of a table: its reader gives `Rows`. By default each symbol of list `name` has one."""

    @property
    def table_name(self) -> str:
        return f"embedding.{self.name}"

    def table(self, vocabulary: Vocabulary) -> Parameter:
        symbols = vocabulary[self.name]
        return Parameter(
            (len(symbols), self.width), normal(0.5), symbols=symbols, starts_as_unknown=True
        )

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        return {self.table_name: self.table(vocabulary)}

    def layer(self, weights: Weights, precision: _core.Precision) -> _core.InputLayer:
        return _core.InputLayer.index(weights[self.table_name])


class BagInput(IndexInput, frozen=True, kw_only=True):
    """The sum of some rows: its reader gives `Lists`."""

    def table(self, vocabulary: Vocabulary) -> Parameter:
        symbols = vocabulary[self.name]
        return Parameter((len(symbols), self.width), normal(0.1), symbols=symbols)

    def layer(self, weights: Weights, precision: _core.Precision) -> _core.InputLayer:
        return _core.InputLayer.bag(weights[self.table_name])


class SequenceInput(IndexInput, frozen=True, kw_only=True):
    """The two last states of a BiLSTM over some rows: its reader gives `Lists`."""

    lstm_name: str
    lstm_width: Size  # In each direction.
    coupled: bool = False  # The LSTM has no forget gate of its own.

    @property
    def output_width(self) -> int:
        return 2 * self.lstm_width

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        lstm = bilstm_parameters(self.lstm_name, self.width, self.lstm_width, coupled=self.coupled)
        own = {self.table_name: self.table(vocabulary), **lstm}
        return {name: one._replace(fineness=max(FINE, one.fineness)) for name, one in own.items()}

    def layer(self, weights: Weights, precision: _core.Precision) -> _core.InputLayer:
        lstm = bilstm_weights(self.lstm_name, weights)
        return _core.InputLayer.sequence(weights[self.table_name], lstm, precision)


class DenseInput(Input, frozen=True, kw_only=True):
    """A vector that training does not change: its reader gives `Vectors`."""

    def layer(self, weights: Weights, precision: _core.Precision) -> _core.InputLayer:
        return _core.InputLayer.dense(self.width)


class HandedOn(DenseInput, frozen=True, kw_only=True):
    """The vectors that an earlier component has left in the document under `name`.

    Their width is that component's to say, and is filled in when the two are put together.
    """

    width: Size = 1

    def reader(self, vocabulary: Vocabulary) -> Reader:
        def read(document: Document, chance: Chance | None) -> Evidence:
            return Vectors(indices(np.arange(document.word_count)), document.vectors[self.name])

        return read
