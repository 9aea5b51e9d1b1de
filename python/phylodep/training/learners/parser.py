"""The parser, as a learner for the tree walk."""

from dataclasses import dataclass

import numpy as np

from phylodep._core import NO_LABEL
from phylodep.arrays import Indices, Weights
from phylodep.documents.column import BLANK
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import DEPREL, label_of
from phylodep.model.parser import Parser
from phylodep.store.recipe import Recipe
from phylodep.store.vocabulary import ROOT, Numberer, Vocabulary
from phylodep.store.weights import shapes
from phylodep.training.learners.descent import random_weights, steps_of
from phylodep.training.learners.noise import add_noise
from phylodep.training.walk import Lesson


@dataclass(frozen=True)
class ParserLearner:
    recipe: Recipe
    vocabulary: Vocabulary
    relations: list[str]  # Whose subtypes this node learns.

    def initial_weights(self, seed: int) -> Weights:
        return random_weights(shapes(self.recipe, self.vocabulary), seed)

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        from phylodep.networks.optimiser import descend, seed_graph
        from phylodep.networks.parameters import Parameters
        from phylodep.networks.parser import Batch, ParserNetwork

        recipe, document = self.recipe, lesson.train
        random = np.random.default_rng(lesson.seed)
        words = Numberer(self.vocabulary)(document)
        words = add_noise(words, recipe.noise, self.vocabulary.tags, random)
        labels, relations = self._gold_relations(document)

        def batch_of(sentences: Indices) -> Batch:
            taken, places = words.take(sentences)
            return Batch(taken, document.heads[places], labels[places], relations[places])

        seed_graph(lesson.seed)
        parameters = Parameters(weights)
        network = ParserNetwork(parameters, recipe, self.vocabulary, self.relations)
        batches, rates = steps_of(lesson, recipe.batch, random)
        return descend(
            parameters, network.backward, map(batch_of, batches), recipe.optimiser, rates
        )

    def score(self, weights: Weights, document: Document) -> float:
        parser = Parser(self.recipe.network, self.vocabulary, weights)
        return score(document, parser.parse(document)).las

    def _gold_relations(self, document: Document) -> tuple[Indices, Indices]:
        """Each word's label and relation. Whatever the file says, the root alone has the root's."""
        number = {name: number for number, name in enumerate(self.vocabulary.relations)}
        number[BLANK] = NO_LABEL
        labels = document.column(DEPREL).map(lambda name: number[label_of(name)])
        relations = document.column(DEPREL).map(number.__getitem__)
        misnamed = labels == number[ROOT]
        for column in (labels, relations):
            column[misnamed] = number["dep"]
            column[document.heads == 0] = number[ROOT]
        return labels, relations
