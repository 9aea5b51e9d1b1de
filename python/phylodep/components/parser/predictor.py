"""One node's parser, loaded into the C++ engine."""

from dataclasses import replace

import numpy as np

from phylodep import _core
from phylodep._core import NO_HEAD, NO_LABEL
from phylodep.arrays import Weights
from phylodep.components.component import Part, Request
from phylodep.components.parser.recipe import ParserRecipe
from phylodep.components.parser.relations import Relations
from phylodep.components.parser.rules import Rules
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import CONFIDENCE, DEPREL, FEATS, UPOS
from phylodep.inputs.encoder import EncoderPlan

PROBABILITY = "probability"  # Names the network's own for each word's arc, which runs high.
# In the order that `EdgeScorer` takes them. Only a screened scorer has the last.
SCORER_ARRAYS = ("scorer.root", "scorer.offsets", "scorer.labels", "scorer.bias", "scorer.screen")


class ParserPredictor:
    """Finds the best tree around the arcs that a document has."""

    def __init__(
        self, recipe: ParserRecipe, encoder: EncoderPlan, part: Part, precision: _core.Precision
    ) -> None:
        self._calibration, self._trained_words = recipe.calibration, part.words
        self._leans_on_tags = part.table.leans_on_tags
        self._read, self._relations = encoder.reader(part.vocabulary), Relations(part.vocabulary)
        weights = evened(part.weights) if precision == _core.Precision.int8 else part.weights
        # Subtypes are one language's own, so a relative gets plain labels.
        own_relations = set() if part.is_borrowed else set(part.table.relations)
        copulas = None if part.is_borrowed else part.table.copulas
        is_strict = part.is_borrowed or part.table.obeys_rules
        self._rules = Rules(self._relations, copulas, is_strict=is_strict)
        self._engine = _core.Parser(
            encoder.load(weights, precision),
            scorer_of(weights, precision),
            _core.Decoder[recipe.network.decoder],
            weights["subtypes"],
            *self._relations.subtype_choices(own_relations),
            self._rules.grammar,
        )

    def __call__(self, document: Document, request: Request) -> Document:
        given, kept = None, document.column(DEPREL)
        if np.count_nonzero(document.heads != NO_HEAD):
            given = document.heads, kept.map(self._relations.label_number)
        wants_chances = not request.vectors.isdisjoint([PROBABILITY, CONFIDENCE])
        kinds = self._rules.kinds_of(document) if request.is_constrained else None
        heads, numbers, probabilities = self._engine.parse(
            self._read(replace(document, guessed={}) if self._leans_on_tags else document, None),
            request.threads,
            given=given,
            kinds=kinds,
            confidences=wants_chances,
        )
        relations = Column(self._relations.names, numbers)
        if given:
            relations = relations.with_values(kept, ~kept.is_blank())
        parsed = replace(document, heads=heads, columns={**document.columns, DEPREL: relations})
        if kinds is not None and FEATS in request.wanted:
            parsed = parsed.with_columns({FEATS: self._rules.with_external_tags(parsed, kinds)})
        if not wants_chances:
            return parsed

        if given:
            probabilities[~kept.is_blank() & (given[1] == NO_LABEL)] = 0  # It knows no such label.
        own_tags = document.count(document.is_guessed(UPOS)) / document.lengths
        chances = self._calibration(
            probabilities, self._trained_words, own_tags.repeat(document.lengths)
        )
        return parsed.with_vectors({PROBABILITY: probabilities, CONFIDENCE: chances})


def scorer_of(
    weights: Weights, precision: _core.Precision = _core.Precision.float32
) -> _core.EdgeScorer:
    *arrays, screen = SCORER_ARRAYS
    root, offsets, labels, bias = (weights[name] for name in arrays)
    return _core.EdgeScorer(root, offsets, labels, bias, weights.get(screen), precision=precision)


def evened(weights: Weights) -> Weights:
    """The same function, with label weights of one size for all of the scorer's hidden units.

    Otherwise a few large ones set the step of 8-bit rounding, and cause most of its errors. A
    rectified unit can be scaled up before, and down after.
    """
    sizes = np.sqrt(np.square(weights["scorer.labels"]).mean(axis=1)) + np.float32(1e-6)
    inputs = "projection.head", "projection.dependent", "scorer.root", "scorer.offsets"
    factors = dict.fromkeys(inputs, sizes) | {
        "scorer.labels": 1 / sizes[:, np.newaxis],
        "scorer.screen": 1 / sizes,
        "subtypes": 1 / np.append(sizes, np.float32(1)),
    }
    return {name: one * factors[name] if name in factors else one for name, one in weights.items()}
