"""Trains the tagger in DyNet. Its loss is the cross-entropy within each group of classes."""

import numpy as np

from phylodep.arrays import Indices, Weights
from phylodep.components.component import Part
from phylodep.components.lesson import Lesson
from phylodep.components.tagger.classes import BIAS, Classes
from phylodep.documents.symbols import FEATS, UPOS
from phylodep.inputs.encoder import EncoderPlan
from phylodep.networks.encoder import Encoder
from phylodep.networks.optimiser import Backward, descend
from phylodep.networks.parameters import GraphWeights, from_graph, with_gradient
from phylodep.store.parameters import UNKNOWN, numbers_of


def train(
    dropout: float, batch: int, plan: EncoderPlan, part: Part, lesson: Lesson
) -> Weights | None:
    classes, gold = Classes(part.vocabulary, part.table.features), lesson.train
    words = plan.reader(part.vocabulary)(gold, lesson.chance())
    numbers, bundles = numbers_of(classes.tags), gold.column(FEATS)
    tags = gold.column(UPOS).map(lambda tag: numbers.get(tag.upper(), UNKNOWN))
    tag_rows, bundle_rows = np.eye(len(numbers), dtype=np.bool_), classes.marks(bundles.values)

    def network(weights: GraphWeights) -> Backward:
        encoder, bias = Encoder(weights, plan, dropout), weights.dense(BIAS)

        def backward(sentences: Indices) -> float:
            taken, places = words.take(sentences)
            scores = encoder(taken)[0] + bias
            truth = np.hstack([tag_rows[tags[places]], bundle_rows[bundles.indices[places]]])
            gradient = classes.probabilities(from_graph(scores)) - truth
            gradient[tags[places] == UNKNOWN] = 0  # These words have no tag to learn from.
            with_gradient(scores, gradient).backward()
            return float(np.abs(gradient).sum())

        return backward

    start = classes.narrowed(part.weights)
    trained = descend(start, network, lesson.steps(batch), lesson.seed, lesson.damping)
    return trained and classes.widened(trained, part.weights)
