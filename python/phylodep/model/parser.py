"""One node's weights, loaded into the C++ engine."""

from collections.abc import Collection

from phylodep import _core
from phylodep.arrays import Floats, Indices, Weights
from phylodep.model.recipe import Network
from phylodep.model.vocabulary import Numberer, Vocabulary
from phylodep.model.weights import DIRECTIONS, LSTM_PARTS, PROJECTIONS, SCORER_PARTS, stacks
from phylodep.treebanks.corpus import Column, Corpus
from phylodep.treebanks.scoring import Scores, score


def load_encoder(
    network: Network, weights: Weights, precision: _core.Precision = _core.Precision.float32
) -> _core.Encoder:
    def bilstm(name: str) -> list[list[Floats]]:
        return [[weights[f"{name}.{way}.{part}"] for part in LSTM_PARTS] for way in DIRECTIONS]

    return _core.Encoder(
        tags=weights["embedding.tags"],
        features=weights["embedding.features"],
        characters=weights["embedding.characters"],
        spelling=bilstm("spelling"),
        stacks=[[bilstm(name) for name in stack] for stack in stacks(network)],
        projections=[weights[name] for name in PROJECTIONS],
        precision=precision,
    )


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

    def parse(self, corpus: Corpus, threads: int = 1) -> tuple[Indices, Column]:
        """The head and the relation of every word."""
        heads, relations = self._engine.parse(self._number(corpus), threads)
        return heads, Column(self._relations, relations)

    def score(self, gold: Corpus, threads: int = 1) -> Scores:
        return score(gold, *self.parse(gold, threads))
