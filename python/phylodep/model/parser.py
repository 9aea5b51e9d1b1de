"""One node's parser, loaded into the C++ engine."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from phylodep import _core
from phylodep._core import NO_LABEL
from phylodep.arrays import Floats, Weights
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, label_of
from phylodep.model.encoder import load_encoder
from phylodep.store.recipe import Network
from phylodep.store.vocabulary import Numberer, Vocabulary
from phylodep.store.weights import SCORER_PARTS


class Parser:
    """Predicts subtypes only from among `relations`. Several threads may share one."""

    def __init__(
        self,
        network: Network,
        vocabulary: Vocabulary,
        weights: Weights,
        relations: Collection[str] = (),
        precision: _core.Precision = _core.Precision.float32,
    ) -> None:
        self._number = Numberer(vocabulary)
        self._relations = vocabulary.relations
        self._labels = {label: number for number, label in enumerate(vocabulary.labels)}
        if precision == _core.Precision.int8:
            weights = evened(weights)
        root, offsets, labels, bias = (weights[name] for name in SCORER_PARTS)
        self._engine = _core.Parser(
            load_encoder(network, weights, precision),
            _core.EdgeScorer(root, offsets, labels, bias, precision),
            _core.Decoder[network.decoder],
            weights["subtypes"],
            *vocabulary.subtype_choices(relations),
        )

    def parse(self, document: Document, threads: int = 1) -> Document:
        """The document with new heads and relations."""
        return self.complete(document, threads, keep_arcs=False, probabilities=False)[0]

    def complete(
        self, document: Document, threads: int = 1, *, keep_arcs: bool, probabilities: bool = True
    ) -> tuple[Document, Floats]:
        """As `parse`, around the document's own arcs if asked.

        Also gives the network's probability of each word's head and label, which runs high.
        """
        words, given = self._number(document), None
        if keep_arcs:
            labels = document.column(DEPREL).map(
                lambda name: self._labels.get(label_of(name), NO_LABEL)
            )
            given = document.heads, labels
        heads, numbers, chances = self._engine.parse(
            words, threads, given=given, confidences=probabilities
        )
        relations = Column(self._relations, numbers)
        if given:
            is_kept = ~document.column(DEPREL).is_blank()
            relations = relations.with_values(document.column(DEPREL), is_kept)
            if probabilities:
                chances[np.flatnonzero(is_kept & (labels == NO_LABEL))] = (
                    0  # It knows no such label.
                )
        return replace(document.with_columns({DEPREL: relations}), heads=heads), chances


def evened(weights: Weights) -> Weights:
    """The same function, with label weights of one size for all of the scorer's hidden units.

    Otherwise a few large ones set the step of 8-bit rounding, and cause most of its errors. A
    rectified unit can be scaled up before, and down after.
    """
    sizes = np.sqrt(np.square(weights["scorer.labels"]).mean(axis=1)) + np.float32(1e-6)
    inputs = "projection.head", "projection.dependent", "scorer.root", "scorer.offsets"
    return (weights | {name: weights[name] * sizes for name in inputs}) | {
        "scorer.labels": weights["scorer.labels"] / sizes[:, np.newaxis],
        "subtypes": weights["subtypes"] / np.append(sizes, np.float32(1)),
    }
