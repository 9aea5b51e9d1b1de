"""What the tokeniser is to the rest of phylodep."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from phylodep._core import Precision
from phylodep.arrays import Mask, Weights
from phylodep.components.component import Component, Part, Table
from phylodep.components.lesson import Lesson
from phylodep.components.options import ParseOptions
from phylodep.components.recipe import Budget, Walk
from phylodep.components.tokeniser.boundaries import BoundaryFinder, scripts_taught_by
from phylodep.components.tokeniser.learning import boundary_f1, trained_table
from phylodep.components.tokeniser.multiwords import learn_expansions
from phylodep.components.tokeniser.passage import BOUNDARIES
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.documents.document import Document
from phylodep.documents.surface import Tokens
from phylodep.documents.symbols import FORM, MULTIWORD
from phylodep.inputs.spelling import Bits
from phylodep.store.parameters import Parameter, Parameters, Vocabulary

_Word = Annotated[str, Meta(pattern=r"\A\S+\Z")]
_WEIGHTS = "boundaries"


class TokeniserRecipe(Walk, frozen=True, kw_only=True):
    bits: Bits  # It has `2 ** bits` rows of weights.


class TokeniserTable(Table, frozen=True, kw_only=True):
    scripts: list[str]  # Which it has learned to split.
    expansions: dict[str, Annotated[list[_Word], Meta(min_length=2)]]  # Of multiword tokens.


class Tokeniser(Component[TokeniserRecipe]):
    """A linear model in numpy: it decides at every character, where an LSTM would cost too much."""

    name = "tokeniser"
    default_recipe = TokeniserRecipe(
        bits=17,
        rate=0.2,
        refining_rate=0.2,
        stage_steps=1000,
        budget=Budget(power=0.7, family=0.4, leaf=5, from_scratch=0.4, min_stages=1),
    )
    table_type = TokeniserTable
    fills = (FORM, MULTIWORD)
    measure = "F1"
    coarseness = 1.6

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        return {_WEIGHTS: Parameter((2**self.recipe.bits, BOUNDARIES))}

    def examples(self, document: Document) -> Document:
        """Whoever has annotated a sentence has seen its words."""
        return document

    def count(self, examples: Document) -> TokeniserTable:
        return TokeniserTable(
            scripts=scripts_taught_by(examples), expansions=learn_expansions(Tokens(examples))
        )

    def merge(self, tables: Sequence[TokeniserTable], *, is_language: bool) -> TokeniserTable:
        own = tables if is_language else []
        return TokeniserTable(
            scripts=sorted({script for table in tables for script in table.scripts}),
            expansions={token: words for table in own for token, words in table.expansions.items()},
        )

    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        table = trained_table(part.weights[_WEIGHTS], lesson, self.recipe.batch)
        return None if table is None else {_WEIGHTS: table}

    def score(self, part: Part, gold: Document) -> float:
        return boundary_f1(part.weights[_WEIGHTS], gold)

    def predictor(self, part: Part, precision: Precision) -> Splitter:
        finder = BoundaryFinder(
            part.weights[_WEIGHTS], part.table.scripts, is_borrowed=part.is_borrowed
        )
        return Splitter(finder, {} if part.is_borrowed else part.table.expansions)

    def is_taught_by(self, part: Part, examples: Document) -> bool:
        """With no `SpaceAfter=No` they show only multiword tokens, which a new language needs."""
        return part.is_borrowed or bool(scripts_taught_by(examples))

    def wanted(self, document: Document, options: ParseOptions) -> dict[str, Mask]:
        """It works on text, so a document that has words needs nothing of it."""
        return {}
