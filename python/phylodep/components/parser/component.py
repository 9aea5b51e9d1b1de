"""What the parser is to the rest of phylodep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from phylodep._core import Precision
from phylodep.arrays import Floats, Weights, indices
from phylodep.components.component import Component, Extension, Part, Predictor, Request, Table
from phylodep.components.inventory import Inventory, inventory_of, merged_inventories
from phylodep.components.lesson import Lesson
from phylodep.components.parser.predictor import PROBABILITY, SCORER_ARRAYS, ParserPredictor
from phylodep.components.parser.recipe import DEFAULT_PARSER, ParserRecipe
from phylodep.components.parser.relations import Relations, relations_in
from phylodep.components.parser.rules import obeys_rules
from phylodep.components.registry import input_from
from phylodep.documents.column import BLANK
from phylodep.documents.document import Document
from phylodep.documents.scoring import partial_las, score
from phylodep.documents.symbols import (
    CONFIDENCE,
    DEPREL,
    FEATS,
    HEAD,
    LEMMA,
    TAG_CHANCES,
    UD_LABELS,
    UPOS,
    label_of,
)
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.spelling import Spelling
from phylodep.inputs.tags import Features, Tags
from phylodep.store.parameters import FINEST, Parameter, Parameters, Vocabulary, by_fan_in

# A new label begins behind the old ones, by less the more often it is used.
_USES_OF_A_REAL_LABEL = 20
# Of its LAS with tags. On dev sets, a parser keeps more where its encoder knows the language.
_SHARE_WITHOUT_TAGS = 0.75


class ParserTable(Table, frozen=True, kw_only=True):
    relations: list[str]  # Whose subtypes it predicts. A family has none.
    copulas: Inventory = None  # The lemmas that may have the relation `cop`.
    obeys_rules: bool = False  # Its data is known to follow today's rules of UD.
    leans_on_tags: bool = False  # It could do without guessed tags, but does better with them.


class Parser(Component[ParserRecipe]):
    name = "parser"
    default_recipe = DEFAULT_PARSER
    table_type = ParserTable
    fills = (HEAD, DEPREL)
    amends = (FEATS,)  # With ExtPos, which follows from the tree.
    hands_on = (PROBABILITY, CONFIDENCE)
    measure = "LAS"
    coarseness = 0.38

    def __init__(self, recipe: ParserRecipe) -> None:
        super().__init__(recipe)
        network, noise = recipe.network, recipe.noise
        self.inputs = [
            Tags(
                width=network.tag_size,
                hidden=noise.tags,
                merged=noise.merged_tags,
                untagged=noise.untagged,
            ),
            Features(
                width=network.feature_size,
                hidden=noise.bundles,
                all_hidden=noise.all_bundles,
                untagged=noise.untagged,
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

    @property
    def encoder(self) -> EncoderPlan:
        network = self.recipe.network
        outputs = dict.fromkeys(["head", "dependent"], network.scorer_width)
        return EncoderPlan(
            self.inputs, outputs, network.layers, network.width, network.shared, network.coupled
        )

    def learns_from(self, other: Component[Any]) -> bool:
        return self.recipe.rehearsal is not None and TAG_CHANCES in other.hands_on

    def vectors_for(self, document: Document) -> frozenset[str]:
        """So that a parse, in which the tags are guesses, gives the same trees again."""
        has_guesses = UPOS in document.guessed and document.guessed[UPOS].any()
        is_needed = has_guesses and any(one.name == TAG_CHANCES for one in self.inputs)
        return self.needs_vectors | {TAG_CHANCES} if is_needed else self.needs_vectors

    def informed(self, document: Document, other: Part) -> Document:
        """With the tagger's guesses where there are no tags, as it will get them in use."""
        is_untagged = document.is_missing(UPOS)
        sentences = document.count(is_untagged) > 0
        if not sentences.any():
            return document
        is_taken = sentences.repeat(document.lengths)
        request = Request(wanted={UPOS: is_untagged[is_taken]})
        tagged = other.predictor()(document.where(sentences), request)
        places = indices(np.maximum(is_taken.cumsum() - 1, 0))
        columns = {
            name: document.column(name).with_values(tagged.column(name).take(places), is_untagged)
            for name in (UPOS, FEATS)
        }
        chances = tagged.vectors[TAG_CHANCES][places] * is_untagged[:, np.newaxis]
        return document.with_columns(columns).with_vectors({TAG_CHANCES: chances})

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return super().symbols(documents) | relations_in(documents)

    def parameters(self, vocabulary: Vocabulary) -> Parameters:
        relations, network = Relations(vocabulary), self.recipe.network
        width, labels = network.scorer_width, len(relations.labels)
        scorer = [
            Parameter((width,)),
            Parameter((2 * network.reach + 1, width)),
            Parameter((width, labels), by_fan_in),
            Parameter((labels,)),
        ]
        if network.screened:
            scorer.append(Parameter((width,), by_fan_in))
        own = dict(zip(SCORER_ARRAYS, scorer, strict=False))
        # Each row ends with its bias.
        own["subtypes"] = Parameter((len(relations.names), width + 1), symbols=relations.names)
        fine = {name: one._replace(fineness=FINEST) for name, one in own.items()}
        return self.encoder.parameters(vocabulary) | fine

    def count(self, examples: Document) -> ParserTable:
        relations = examples.column(DEPREL)
        is_copula = relations.where(lambda relation: label_of(relation) == "cop")
        copulas = inventory_of(examples.without_guesses([LEMMA]).column(LEMMA), is_copula)
        names = sorted(set(relations.values) - {BLANK})
        return ParserTable(relations=names, copulas=copulas, obeys_rules=obeys_rules(examples))

    def merge(self, tables: Sequence[ParserTable], *, is_language: bool) -> ParserTable:
        relations = {name for table in tables for name in table.relations}
        copulas = merged_inventories([table.copulas for table in tables], is_language=is_language)
        return ParserTable(
            relations=sorted(relations) if is_language else [],
            copulas=copulas,
            obeys_rules=all(table.obeys_rules for table in tables),
        )

    def train(self, part: Part, lesson: Lesson) -> Weights | None:
        from phylodep.components.parser.network import train  # It loads DyNet.

        return train(self.recipe, self.encoder, part, lesson)

    def score(self, part: Part, gold: Document) -> float:
        return score(gold, part.predictor()(gold.without(self.fills), Request())).las

    def predictor(self, part: Part, precision: Precision) -> Predictor:
        return ParserPredictor(self.recipe, self.encoder, part, precision)

    def grown(self, vocabulary: Vocabulary, data: Document, *, is_other_scheme: bool) -> Vocabulary:
        """UD's relations give way to those of another scheme."""
        grown = super().grown(vocabulary, data, is_other_scheme=is_other_scheme)
        leaves_ud = is_other_scheme and UD_LABELS.issuperset(vocabulary["labels"])
        return grown | relations_in([data]) if leaves_ud else grown

    def extended(self, part: Part, extension: Extension) -> Part:
        extended, shares = super().extended(part, extension), _old_labels_in_new(part, extension)
        labelling = {name: part.weights[name] @ shares for name in ("scorer.labels", "scorer.bias")}
        old, new = part.vocabulary["labels"], extension.vocabulary["labels"]
        if set(old) <= set(new):  # A new label would tie with the old one that it was made from.
            counts = extension.examples.column(DEPREL).renamed(label_of).counts()
            uses = np.array([max(1, counts[label]) for label in new[len(old) :]])
            labelling["scorer.bias"][len(old) :] += np.log(uses / (uses + _USES_OF_A_REAL_LABEL))
        leans = self.recipe.noise.untagged > 0 and _leans_on_tags(part, extension)
        table = msgspec.structs.replace(extended.table, leans_on_tags=leans)
        return replace(extended, weights=extended.weights | labelling, table=table)


def _leans_on_tags(part: Part, extension: Extension) -> bool:
    """Whether a large parser gets little from its encoder in the new language.

    The tagger then learns more from a few sentences than the parser does, and is worth reading.
    """
    if extension.is_same_language and part.table.leans_on_tags:
        return True
    gold, parse = extension.examples, part.predictor()
    tagged = part.component.prepared(gold.without([HEAD, DEPREL]), remember=True)
    with_tags, without = (
        partial_las(gold, parse(one, Request())) for one in (tagged, tagged.without([UPOS, FEATS]))
    )
    return without < _SHARE_WITHOUT_TAGS * with_tags


def _old_labels_in_new(part: Part, extension: Extension) -> Floats:
    """A matrix of old labels by new ones, each of whose columns adds up to one.

    A new label begins as the mean of those that the old parser gives to its arcs, as a few
    sentences move these weights too little to learn a label from nothing.
    """
    old, new = Relations(part.vocabulary), extension.vocabulary["labels"]
    given = extension.examples.column(DEPREL).renamed(label_of)
    unlabelled = part.component.prepared(extension.examples.without([DEPREL]), remember=True)
    old_numbers = part.predictor()(unlabelled, Request()).column(DEPREL).map(old.label_number)
    shares = np.zeros((len(old.labels), len(new)), dtype=np.float32)
    for column, label in zip(shares.T, new, strict=True):
        if label in old.labels:
            column[old.label_number(label)] = 1
        elif (words := given.where(label.__eq__)).any():
            np.add.at(column, old_numbers[words], 1)
        else:
            column[:] = 1
    return np.asarray(shares / shares.sum(axis=0), dtype=np.float32)
