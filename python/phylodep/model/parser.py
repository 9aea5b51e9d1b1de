"""One node's parser, loaded into the C++ engine."""

from collections.abc import Collection
from dataclasses import replace

from phylodep import _core
from phylodep.arrays import Floats, Weights
from phylodep.model.encoder import load_encoder
from phylodep.model.recipe import Network
from phylodep.model.vocabulary import Numberer, Vocabulary
from phylodep.model.weights import SCORER_PARTS
from phylodep.treebanks.corpus import Column, Corpus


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
        root, offsets, labels, bias = (weights[name] for name in SCORER_PARTS)
        self._engine = _core.Parser(
            load_encoder(network, weights, precision),
            _core.EdgeScorer(root, offsets, labels, bias, precision),
            _core.Decoder[network.decoder],
            weights["subtypes"],
            *vocabulary.subtype_choices(relations),
        )

    def parse(self, corpus: Corpus, threads: int = 1) -> Corpus:
        """The corpus with new heads and relations."""
        return self._parse(corpus, threads, confidences=False)[0]

    def parse_with_confidence(self, corpus: Corpus, threads: int = 1) -> tuple[Corpus, Floats]:
        """Also the probability that it gives to each word's head and label."""
        return self._parse(corpus, threads, confidences=True)

    def _parse(self, corpus: Corpus, threads: int, *, confidences: bool) -> tuple[Corpus, Floats]:
        words = self._number(corpus)
        heads, relations, sureness = self._engine.parse(words, threads, confidences=confidences)
        return replace(corpus, heads=heads, relations=Column(self._relations, relations)), sureness
