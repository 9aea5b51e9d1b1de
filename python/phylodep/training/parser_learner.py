"""The parser, as a learner for the tree walk."""

import math
from dataclasses import dataclass

import numpy as np

from phylodep.arrays import Floats, Indices, Weights, indices
from phylodep.model.parser import Parser
from phylodep.model.recipe import Recipe
from phylodep.model.vocabulary import ROOT, Numberer, Vocabulary
from phylodep.model.weights import GATES, shapes
from phylodep.training.noise import add_noise
from phylodep.training.walk import Lesson
from phylodep.treebanks.corpus import Corpus
from phylodep.treebanks.scoring import label_of

# Batches are cut from pools of this many, sorted by length, which keeps the LSTM's steps wide.
_POOL_BATCHES = 8


@dataclass(frozen=True)
class ParserLearner:
    recipe: Recipe
    vocabulary: Vocabulary
    relations: list[str]  # Whose subtypes this node learns.

    def initial_weights(self, seed: int) -> Weights:
        random = np.random.default_rng(seed)
        return {
            name: _initial(name, shape, random)
            for name, shape in shapes(self.recipe.network, self.vocabulary).items()
        }

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        # Imported here, as the process that plans the run must not load DyNet.
        from phylodep.networks.optimiser import descend, seed_graph
        from phylodep.networks.parameters import Parameters
        from phylodep.networks.parser import Batch, ParserNetwork

        recipe, corpus = self.recipe, lesson.train
        random = np.random.default_rng(lesson.seed)
        words = Numberer(self.vocabulary)(corpus)
        words = add_noise(words, recipe.noise, self.vocabulary.tags, random)
        labels, relations = self._gold_relations(corpus)

        def batch_of(sentences: Indices) -> Batch:
            taken, places = words.take(sentences)
            return Batch(taken, corpus.heads[places], labels[places], relations[places])

        seed_graph(lesson.seed)
        parameters = Parameters(weights)
        network = ParserNetwork(parameters, recipe, self.vocabulary, self.relations)
        batches = _batches(corpus.lengths, recipe.batch, random)
        rates = np.linspace(*lesson.rates, len(batches), endpoint=False).tolist()
        return descend(
            parameters, network.backward, map(batch_of, batches), recipe.optimiser, rates
        )

    def score(self, weights: Weights, corpus: Corpus) -> float:
        return Parser(self.recipe.network, self.vocabulary, weights).score(corpus).las

    def _gold_relations(self, corpus: Corpus) -> tuple[Indices, Indices]:
        """Each word's label and relation. Whatever the file says, the root alone has the root's."""
        number = {name: number for number, name in enumerate(self.vocabulary.relations)}
        labels = corpus.relations.map(lambda name: number[label_of(name)])
        relations = corpus.relations.map(number.__getitem__)
        misnamed = labels == number[ROOT]
        for column in (labels, relations):
            column[misnamed] = number["dep"]
            column[corpus.heads == 0] = number[ROOT]
        return labels, relations


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    values = np.zeros(shape)
    if name.startswith("embedding."):
        # Features are summed, so each starts smaller.
        values = random.normal(0, 0.1 if name.endswith("features") else 0.5, shape)
    elif name.endswith(("forward.bias", "backward.bias")):
        np.split(values, GATES)[1][:] = 1  # The forget gate starts open.
    elif name.endswith((".input", ".recurrent", ".labels")) or name.startswith("projection."):
        values = random.normal(0, 1 / math.sqrt(2 * shape[0]), shape)
    return values.astype(np.float32)


def _batches(lengths: Indices, size: int, random: np.random.Generator) -> list[Indices]:
    """Shuffled batches of sentences of like length, with about as many words in each."""
    order = indices(random.permutation(len(lengths)))
    if size == 1:
        return list(order.reshape(-1, 1))
    batches: list[Indices] = []
    for pool in np.array_split(order, math.ceil(len(order) / (size * _POOL_BATCHES))):
        pool = pool[np.argsort(lengths[pool], kind="stable")]
        ends = np.cumsum(lengths[pool])
        shares = np.linspace(0, ends[-1], math.ceil(len(pool) / size), endpoint=False)
        batches += [part for part in np.split(pool, np.searchsorted(ends, shares)) if len(part)]
    return [batches[number] for number in random.permutation(len(batches))]
