"""`Component`: all that the store, the tree walk and the pipeline know of a parser or a tagger."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np

from phylodep._core import Precision
from phylodep.arrays import Mask, Weights
from phylodep.components.lesson import Lesson
from phylodep.components.options import ParseOptions
from phylodep.components.recipe import PlainData, Walk
from phylodep.documents.document import Document
from phylodep.inputs.input import HandedOn, Input
from phylodep.store.parameters import Parameters, Vocabulary, carried_over, merged

RecipeType = TypeVar("RecipeType", bound=Walk)


class Request(NamedTuple):
    """What is asked of a predictor besides its columns."""

    threads: int = 1
    vectors: frozenset[str] = frozenset()  # Those of `hands_on` that someone needs.
    wanted: Mapping[str, Mask] = {}  # The words whose fields will be used. By default, all.
    is_constrained: bool = False  # The analysis must obey UD's rules, if that is its scheme.


# Gives the same words, with a prediction for every one of them. Several threads may share one.
Predictor = Callable[[Document, Request], Document]


class Table(PlainData, frozen=True, kw_only=True):
    """What a component counts in a node's data, and does not train. Its own is a subclass."""


@dataclass(frozen=True)
class Part:
    """One component at one node.

    Attributes:
        words: How many words of the language at hand it was trained on.
        is_borrowed: It serves a family, or a language that it never saw.
    """

    component: "Component[Any]"
    vocabulary: Vocabulary
    table: Any
    weights: Weights
    words: int = 0
    is_borrowed: bool = False

    def predictor(self, precision: Precision = Precision.float32) -> Predictor:
        return self.component.predictor(self, precision)


class Extension(NamedTuple):
    """What `adapt` asks a part to become."""

    examples: Document
    vocabulary: Vocabulary
    is_same_language: bool  # Whether the part was trained on it, under the same scheme.


class Component(ABC, Generic[RecipeType]):
    """One task, from its recipe to its predictions. docs/architecture.md shows how to add one.

    Attributes:
        name: In manifests, recipes and messages.
        default_recipe: Its type is also that of any other recipe for this component.
        table_type: What `count` gives.
        fills: The columns that it predicts.
        amends: The columns of earlier components in which it may revise a guess.
        hands_on: The vectors that it can leave in a document for later components.
        measure: What `score` gives, in a few letters.
        coarseness: The step by which `pack` rounds, as a share of a usual weight.
        inputs: The evidence that it reads, from which follow its needs and its symbols.
    """

    name: ClassVar[str]
    default_recipe: ClassVar[Walk]
    table_type: ClassVar[type[Table]] = Table
    fills: ClassVar[tuple[str, ...]]
    amends: ClassVar[tuple[str, ...]] = ()
    hands_on: ClassVar[tuple[str, ...]] = ()
    measure: ClassVar[str] = "score"
    coarseness: ClassVar[float] = 0.4

    inputs: Sequence[Input] = ()

    def __init__(self, recipe: RecipeType) -> None:
        self.recipe = recipe

    @property
    def needs(self) -> set[str]:
        """The columns that it reads."""
        return {name for one in self.inputs for name in one.needs}

    @property
    def needs_vectors(self) -> frozenset[str]:
        return frozenset(one.name for one in self.inputs if isinstance(one, HandedOn))

    def vectors_for(self, document: Document) -> frozenset[str]:
        """Those that it asks of earlier components, for this input."""
        return self.needs_vectors

    def prepared(self, document: Document, threads: int = 1, *, remember: bool = False) -> Document:
        """As `Input.prepared`, for all of its inputs."""
        for one in self.inputs:
            document = one.prepared(document, threads, remember=remember)
        return document

    def vector_width(self, name: str) -> int:
        """Of one of `hands_on`."""
        return 1

    def connect(self, earlier: Sequence["Component[Any]"]) -> None:
        """Gives each input that is handed on the width that it has in these components."""
        widths = {name: one.vector_width(name) for one in earlier for name in one.hands_on}
        self.inputs = [
            msgspec.structs.replace(one, width=widths.get(one.name, 1))
            if isinstance(one, HandedOn)
            else one
            for one in self.inputs
        ]

    def builds_on(self, other: "Component[Any]") -> bool:
        """Whether it reads the other's vectors, and so cannot do without it."""
        return not self.needs_vectors.isdisjoint(other.hands_on)

    def learns_from(self, other: "Component[Any]") -> bool:
        """Whether it trains after the other at every node, in a run that has both."""
        return self.builds_on(other)

    def informed(self, document: Document, other: Part) -> Document:
        """Some training sentences, with what it takes from one that it learns from."""
        predict, request = other.predictor(), Request(vectors=self.needs_vectors)
        found = [predict(block, request).vectors for block in document.blocks()]
        return document.with_vectors(
            {name: np.concatenate([one[name] for one in found]) for name in self.needs_vectors}
        )

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        """Those that it needs the model's vocabulary to have, for this training data."""
        return merged([one.symbols(documents) for one in self.inputs])

    @abstractmethod
    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        """Its arrays of weights, by name. They are the same at every node."""

    def examples(self, document: Document) -> Document:
        """The sentences that it can learn from, with no guess in the columns that it fills."""
        own = document.without_guesses(self.fills)
        return own.where(own.count(~own.is_missing(self.fills[0])) > 0)

    def agreeing(self, examples: Mapping[str, Document]) -> list[str]:
        """Those of one language's treebanks that it can learn from together."""
        return list(examples)

    def count(self, examples: Document) -> Any:
        """The table of one treebank."""
        return self.table_type()

    def merge(self, tables: Sequence[Any], *, is_language: bool) -> Any:
        """The table of a node, from those of its treebanks, of which the last counts most."""
        return self.table_type()

    @abstractmethod
    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        """One stage, in a process of its own. Returns None if training diverged."""

    @abstractmethod
    def score(self, part: Part, gold: Document) -> float:
        """On dev sentences, in percent. Higher is better."""

    @abstractmethod
    def predictor(self, part: Part, precision: Precision) -> Predictor:
        """Loads the part for use. This must not import DyNet."""

    def wanted(self, document: Document, options: ParseOptions) -> dict[str, Mask]:
        """By column, the words of an input that it should fill in. By default, the blank ones."""
        return {name: document.is_missing(name) for name in self.fills}

    def grown(self, vocabulary: Vocabulary, data: Document, *, is_other_scheme: bool) -> Vocabulary:
        """For `adapt`: with the symbols of new data. Old ones keep their numbers."""
        return merged([vocabulary, self.symbols([data])])

    def is_taught_by(self, part: Part, examples: Document) -> bool:
        """For `adapt`: whether these examples would do more than make the part forget."""
        return True

    def extended(self, part: Part, extension: Extension) -> Part:
        """What `adapt` starts to train from: the part, with room for a new language's symbols."""
        old, new = self.parameters(part.vocabulary), self.parameters(extension.vocabulary)
        tables = [part.table] if extension.is_same_language else []
        table = self.merge([*tables, self.count(extension.examples)], is_language=True)
        weights = carried_over(part.weights, old, new)
        return replace(
            part, vocabulary=extension.vocabulary, table=table, weights=weights, is_borrowed=False
        )
