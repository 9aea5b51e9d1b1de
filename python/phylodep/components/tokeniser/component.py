"""What the tokeniser is to the rest of phylodep."""

from collections.abc import Sequence

from phylodep._core import INSIDE, SENTENCE, Lexicon, Precision
from phylodep.arrays import Floats, Mask, Weights
from phylodep.components.component import Component, Part
from phylodep.components.lesson import Lesson
from phylodep.components.options import ParseOptions
from phylodep.components.tokeniser.boundaries import BoundaryFinder
from phylodep.components.tokeniser.learning import boundary_f1, trained_weights
from phylodep.components.tokeniser.multiwords import Multiwords
from phylodep.components.tokeniser.recipe import DEFAULT_TOKENISER, TokeniserRecipe
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.components.tokeniser.table import (
    TokeniserTable,
    counted,
    merged_tables,
    scripts_taught_by,
)
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM, MULTIWORD
from phylodep.store.parameters import Parameter, Parameters, Vocabulary

_WEIGHTS = "boundaries"


class Tokeniser(Component[TokeniserRecipe]):
    """A linear model: it decides at every character, where an LSTM would cost too much."""

    name = "tokeniser"
    default_recipe = DEFAULT_TOKENISER
    table_type = TokeniserTable
    fills = (FORM, MULTIWORD)
    measure = "F1"
    coarseness = 1.0

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        return {_WEIGHTS: Parameter((2**self.recipe.bits, SENTENCE + 1))}

    def examples(self, document: Document) -> Document:
        """Whoever has annotated a sentence has seen its words."""
        return document

    def count(self, examples: Document) -> TokeniserTable:
        return counted(examples)

    def merge(self, tables: Sequence[TokeniserTable], *, is_language: bool) -> TokeniserTable:
        return merged_tables(tables, is_language=is_language)

    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        weights = trained_weights(self.recipe, *self._model(part), lesson)
        return None if weights is None else {_WEIGHTS: weights}

    def score(self, part: Part, gold: Document) -> float:
        return boundary_f1(self._finder(part), gold)

    def predictor(self, part: Part, precision: Precision) -> Splitter:
        return Splitter(self._finder(part), Multiwords() if part.is_borrowed else part.table)

    def is_taught_by(self, part: Part, examples: Document) -> bool:
        """With no `SpaceAfter=No` they show only multiword tokens, which a new language needs."""
        return part.is_borrowed or bool(scripts_taught_by(examples))

    def wanted(self, document: Document, options: ParseOptions) -> dict[str, Mask]:
        """It works on text, so a document that has words needs nothing of it."""
        return {}

    def _model(self, part: Part) -> tuple[Floats, Lexicon | None]:
        weights = part.weights[_WEIGHTS]
        if self.recipe.uses_words:
            return weights, part.table.loaded_lexicon()
        # Here the first column is the score of no boundary, which the others are measured from.
        return weights - weights[:, [INSIDE]], None

    def _finder(self, part: Part) -> BoundaryFinder:
        return BoundaryFinder(*self._model(part), part.table, is_borrowed=part.is_borrowed)
