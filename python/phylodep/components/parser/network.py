"""Trains the parser: DyNet's encoder, joined to the edge scorer and the loss in C++."""

from typing import NamedTuple

import numpy as np

from phylodep import _core
from phylodep.arrays import Indices, Weights, positions
from phylodep.components.component import Part
from phylodep.components.lesson import Lesson
from phylodep.components.parser.predictor import SCORER_ARRAYS, scorer_of
from phylodep.components.parser.recipe import ParserRecipe
from phylodep.components.parser.relations import Relations
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Words
from phylodep.networks import dy
from phylodep.networks.encoder import Encoder
from phylodep.networks.optimiser import Backward, descend
from phylodep.networks.parameters import GraphWeights, from_graph, to_graph, with_gradient

_FORBIDDEN = np.float32(-1e4)


class Batch(NamedTuple):
    words: Words
    heads: Indices
    labels: Indices
    relations: Indices


def train(recipe: ParserRecipe, plan: EncoderPlan, part: Part, lesson: Lesson) -> Weights | None:
    gold, relations = lesson.train, Relations(part.vocabulary)
    words = plan.reader(part.vocabulary)(gold, lesson.chance())
    labels, numbers = relations.gold(gold)

    def batch_of(sentences: Indices) -> Batch:
        taken, places = words.take(sentences)
        return Batch(taken, gold.heads[places], labels[places], numbers[places])

    def network(weights: GraphWeights) -> Backward:
        parser = ParserNetwork(
            weights, recipe, plan, relations.subtype_choices(part.table.relations)
        )
        return lambda sentences: parser.backward(batch_of(sentences))

    steps = lesson.steps(recipe.batch)
    return descend(part.weights, network, steps, lesson.seed, lesson.damping, recipe.optimiser)


class ParserNetwork:
    """Learns only the subtypes among `choices`, which `Relations.subtype_choices` gives."""

    def __init__(
        self,
        weights: GraphWeights,
        recipe: ParserRecipe,
        plan: EncoderPlan,
        choices: tuple[Indices, Indices],
    ) -> None:
        self.encoder = Encoder(weights, plan, recipe.noise.units)
        self._scorer = {name: weights.dense(name) for name in SCORER_ARRAYS if name in weights}
        self._weights = weights
        self._loss = _core.Loss[recipe.loss]
        self._reach = recipe.network.reach
        self._choices, self._choice_labels = choices
        self._subtypes = weights.table("subtypes") if len(self._choices) else None

    def backward(self, batch: Batch) -> float:
        """Adds the gradient of the batch's loss to the weights', and returns the loss."""
        as_heads, as_dependents = self.encoder(batch.words)
        scorer = scorer_of({name: self._weights.current(name) for name in self._scorer})
        loss, gradients = scorer.loss(
            self._loss,
            batch.words.starts,
            from_graph(as_heads),
            from_graph(as_dependents),
            batch.heads,
            batch.labels,
        )
        inputs = [as_heads, as_dependents, *self._scorer.values()]
        terms = [with_gradient(*pair) for pair in zip(inputs, gradients, strict=True)]
        if (subtype_loss := self._subtype_loss(batch, as_heads, as_dependents)) is not None:
            terms.append(subtype_loss)
            loss += subtype_loss.scalar_value()
        dy.esum(terms).backward()
        return loss

    def _subtype_loss(
        self, batch: Batch, as_heads: dy.Expression, as_dependents: dy.Expression
    ) -> dy.Expression | None:
        """Cross-entropy among the relations that share a gold arc's label."""
        words, gold = np.nonzero(batch.relations[:, np.newaxis] == self._choices)
        if not len(words):
            return None
        distances = batch.heads[words] - 1 - positions(batch.words.starts)[words]
        offset_rows = np.clip(distances, -self._reach, self._reach) + self._reach
        hidden = dy.rectify(
            dy.pick_batch_elems(as_heads, (words + distances).tolist())
            + dy.pick_batch_elems(as_dependents, words.tolist())
            + dy.pick_batch(self._scorer["scorer.offsets"], offset_rows.tolist(), 1)
        )
        rows = dy.lookup_batch(self._subtypes, self._choices.tolist())
        weights = dy.transpose(dy.reshape(rows, (*rows.dim()[0], len(self._choices)), 1))
        rivals = batch.labels[words, np.newaxis] == self._choice_labels
        mask = to_graph(np.where(rivals, np.float32(0), _FORBIDDEN))
        scores = weights * dy.concatenate([hidden, dy.ones(1, batch_size=len(words))]) + mask
        return dy.sum_batches(dy.pickneglogsoftmax_batch(scores, gold.tolist()))
