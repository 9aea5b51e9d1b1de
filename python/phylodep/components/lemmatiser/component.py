"""What the lemmatiser is to the rest of phylodep."""

from collections.abc import Sequence

from phylodep._core import Precision
from phylodep.arrays import Mask, Weights
from phylodep.components.component import Component, Part, Predictor, Request
from phylodep.components.lemmatiser.choices import EDIT_ROWS
from phylodep.components.lemmatiser.predictor import LemmaPredictor
from phylodep.components.lemmatiser.recipe import DEFAULT_LEMMATISER, LemmatiserRecipe
from phylodep.components.lemmatiser.table import LemmaTable, counted, merged_tables
from phylodep.components.lesson import Lesson
from phylodep.components.options import ParseOptions
from phylodep.components.tagger.predictor import STATES
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import LEMMA, UPOS
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.input import HandedOn
from phylodep.inputs.spelling import Affixes, Shapes
from phylodep.inputs.tags import Features, Tags
from phylodep.store.parameters import Parameter, Parameters, Vocabulary, normal


class Lemmatiser(Component[LemmatiserRecipe]):
    name = "lemmatiser"
    default_recipe = DEFAULT_LEMMATISER
    table_type = LemmaTable
    fills = (LEMMA,)
    measure = "lemmas"

    def __init__(self, recipe: LemmatiserRecipe) -> None:
        super().__init__(recipe)
        self.inputs = [
            HandedOn(name=STATES),
            Tags(width=recipe.tag_size, hidden=0.05),
            Features(width=recipe.tag_size, hidden=0.3),
            Shapes(width=recipe.tag_size),
            Affixes(width=recipe.affix_size, bits=recipe.affix_bits, hidden=recipe.hidden_affixes),
        ]

    @property
    def encoder(self) -> EncoderPlan:
        return EncoderPlan(self.inputs, {"edits": self.recipe.width})

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        edits = Parameter((2**self.recipe.edit_bits, self.recipe.width), normal(0.05))
        return self.encoder.parameters(vocabulary) | {EDIT_ROWS: edits}

    def count(self, examples: Document) -> LemmaTable:
        return counted(examples)

    def merge(self, tables: Sequence[LemmaTable], *, is_language: bool) -> LemmaTable:
        return merged_tables(tables, with_words=is_language)

    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        from phylodep.components.lemmatiser.network import train  # It loads DyNet.

        return train(self.recipe, self.encoder, part, lesson)

    def score(self, part: Part, gold: Document) -> float:
        return score(gold, part.predictor()(gold, Request())).percent("lemmas")

    def predictor(self, part: Part, precision: Precision) -> Predictor:
        return LemmaPredictor(self.encoder, self.recipe.edit_bits, part, precision)

    def wanted(self, document: Document, options: ParseOptions) -> dict[str, Mask]:
        """A blank lemma is filled in where the tagger fills in the tag, and elsewhere if asked."""
        words = document.is_missing(UPOS) | (options.retag or LEMMA in options.filled)
        if words.any():
            words &= document.is_missing(LEMMA) | (document.is_guessed(LEMMA) & options.retag)
        return {LEMMA: words}
