"""The tagger, as a learner for the tree walk."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from phylodep.arrays import Indices, Weights
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import FEATS, FORM, UPOS
from phylodep.model.tagger import Classes, Tagger, with_affixes, with_shapes
from phylodep.store.recipe import TaggerRecipe
from phylodep.store.vocabulary import Numberer, Vocabulary
from phylodep.store.weights import shapes
from phylodep.training.learners.descent import random_weights, steps_of
from phylodep.training.learners.noise import add_noise
from phylodep.training.walk import Lesson


@dataclass(frozen=True)
class TaggerLearner:
    recipe: TaggerRecipe
    vocabulary: Vocabulary
    features: set[str]  # Those that this node's treebanks have.

    def initial_weights(self, seed: int) -> Weights:
        weights = random_weights(shapes(self.recipe, self.vocabulary), seed)
        # So that an affix that training never saw says nothing.
        weights["embedding.features"][:] = 0
        return weights

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        from phylodep.networks.optimiser import descend, seed_graph
        from phylodep.networks.parameters import Parameters
        from phylodep.networks.tagger import Batch, TaggerNetwork

        recipe, document = self.recipe, lesson.train.without_guesses([UPOS, FEATS])
        random = np.random.default_rng(lesson.seed)
        classes, gold = Classes(self.vocabulary, self.features), Numberer(self.vocabulary)(document)
        describe = partial(with_affixes, bits=recipe.affix_bits)
        words = add_noise(
            with_shapes(gold, document.column(FORM)), recipe.noise, [], random, describe
        )
        tag_rows = np.eye(len(classes.tags), dtype=np.bool_)
        bundle_rows = classes.marks(document.column(FEATS).values)

        def batch_of(sentences: Indices) -> Batch:
            taken, places = words.take(sentences)
            rows = tag_rows[gold.tags[places]], bundle_rows[gold.bundles[places]]
            return Batch(taken, np.hstack(rows))

        seed_graph(lesson.seed)
        parameters = Parameters(classes.narrowed(weights))
        network = TaggerNetwork(parameters, recipe, classes)
        batches, rates = steps_of(lesson, recipe.batch, random)
        trained = descend(parameters, network.backward, map(batch_of, batches), "adam", rates)
        return trained and classes.widened(trained, weights)

    def score(self, weights: Weights, document: Document) -> float:
        """The mean of the accuracies of tags and of features."""
        tagger = Tagger(self.recipe, self.vocabulary, weights, self.features)
        scores = score(document, tagger.tag(document))
        return (scores.percent("upos") + scores.percent("features")) / 2
