"""What the tagger is to the rest of phylodep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from phylodep._core import Precision
from phylodep.arrays import Mask, Weights
from phylodep.components.component import Component, Extension, Part, Predictor, Request
from phylodep.components.lesson import Lesson
from phylodep.components.options import ParseOptions
from phylodep.components.registry import input_from
from phylodep.components.tagger.classes import BIAS, PROJECTION
from phylodep.components.tagger.predictor import STATES, TaggerPredictor
from phylodep.components.tagger.recipe import DEFAULT_TAGGER, TaggerRecipe
from phylodep.components.tagger.table import TaggerTable, counted, merged_tables
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import FEATS, TAG_CHANCES, UPOS
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.spelling import Affixes, Shapes, Spelling
from phylodep.inputs.tags import tags_and_features_in
from phylodep.store.parameters import FINEST, Parameter, Parameters, Vocabulary

_WORDS_THAT_SHOW_FEATURES = 100
_SHARE_THAT_SHOWS_FEATURES = 0.25


class Tagger(Component[TaggerRecipe]):
    name = "tagger"
    default_recipe = DEFAULT_TAGGER
    table_type = TaggerTable
    fills = (UPOS, FEATS)
    hands_on = (STATES, TAG_CHANCES)
    measure = "tags"
    coarseness = 0.45

    def __init__(self, recipe: TaggerRecipe) -> None:
        super().__init__(recipe)
        network, noise = recipe.network, recipe.noise
        # The first two have the names that stored models give to their weights.
        self.inputs = [
            Shapes(
                name="tags",
                width=network.tag_size,
                hidden=noise.tags,
                shows_capitals=recipe.capitals > 0,
            ),
            Affixes(
                name="features",
                width=network.feature_size,
                bits=recipe.affix_bits,
                hidden=noise.bundles,
                hidden_forms=noise.forms,
                all_hidden_forms=noise.all_forms,
                ignores_case=recipe.affixes_ignore_case,
            ),
            Spelling(
                width=network.character_size,
                lstm_width=network.spelling_width,
                coupled=network.coupled,
                hidden=noise.forms,
                all_hidden=noise.all_forms,
            ),
            *map(input_from, [*network.clues, *network.more_inputs]),
        ]

    def encoder(self, vocabulary: Vocabulary) -> EncoderPlan:
        outputs = {"classes": len(vocabulary["tags"]) + len(vocabulary["features"])}
        network = self.recipe.network
        return EncoderPlan(
            self.inputs, outputs, network.layers, network.width, coupled=network.coupled
        )

    def vector_width(self, name: str) -> int:
        return 2 * self.recipe.network.width

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return super().symbols(documents) | tags_and_features_in(documents)

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        classes = [*vocabulary["tags"], *(f"|{name}" for name in vocabulary["features"])]
        result = self.encoder(vocabulary).parameters(vocabulary)
        result[PROJECTION] = result[PROJECTION]._replace(symbols=classes, axis=1)
        result[BIAS] = Parameter((len(classes),), fineness=FINEST, symbols=classes)
        return result

    def examples(self, document: Document) -> Document:
        """A word's tag and features count only together, as blank features mean none."""
        is_guess = document.is_guessed(*self.fills)
        if is_guess.any():
            document = replace(
                document, guessed={**document.guessed, UPOS: is_guess, FEATS: is_guess}
            )
        return super().examples(document)

    def agreeing(self, examples: Mapping[str, Document]) -> list[str]:
        """A treebank that does not annotate features would teach that words have none."""
        shares = {
            code: np.count_nonzero(~one.is_missing(FEATS)) / max(1, one.word_count)
            for code, one in examples.items()
        }
        most = max(shares.values(), default=0)
        least = most / 2 if most > _SHARE_THAT_SHOWS_FEATURES else 0
        return [code for code, share in shares.items() if share >= least]

    def count(self, examples: Document) -> TaggerTable:
        return counted(examples)

    def merge(self, tables: Sequence[TaggerTable], *, is_language: bool) -> TaggerTable:
        return merged_tables(tables, is_language=is_language)

    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        from phylodep.components.tagger.network import train  # It loads DyNet.

        shouted = lesson.chance().hides("case", sentences=self.recipe.capitals)
        lesson = lesson._replace(seed=lesson.seed + 1, train=lesson.train.shouted(shouted))
        return train(
            self.recipe.noise.units, self.recipe.batch, self.encoder(part.vocabulary), part, lesson
        )

    def score(self, part: Part, gold: Document) -> float:
        """The mean of the accuracies of tags and of features."""
        scores = score(gold, part.predictor()(gold, Request()))
        return (scores.percent("upos") + scores.percent("features")) / 2

    def predictor(self, part: Part, precision: Precision) -> Predictor:
        return TaggerPredictor(self.encoder(part.vocabulary), part, precision)

    def extended(self, part: Part, extension: Extension) -> Part:
        """A few words show few of their language's features, so the old ones stay allowed."""
        extended = super().extended(part, extension)
        if extension.examples.word_count >= _WORDS_THAT_SHOW_FEATURES:
            return extended
        return replace(extended, table=self.merge([part.table, extended.table], is_language=True))

    def wanted(self, document: Document, options: ParseOptions) -> dict[str, Mask]:
        """A word that has a tag may rightly have no features, so it gets some only when asked."""
        if options.retag:
            return dict.fromkeys([UPOS, FEATS], np.ones(document.word_count, dtype=np.bool_))
        needs_tag = document.is_missing(UPOS)
        if FEATS in options.filled:
            return {UPOS: needs_tag, FEATS: document.is_missing(FEATS)}
        if not np.count_nonzero(needs_tag):
            return {}
        return {UPOS: needs_tag, FEATS: needs_tag & document.is_missing(FEATS)}
