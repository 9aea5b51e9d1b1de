"""The tokeniser, as a learner for the tree walk: logistic regression on hashed features."""

from dataclasses import dataclass

import numpy as np

from phylodep.arrays import Indices, Weights, gather, indices
from phylodep.documents.document import Document
from phylodep.documents.scoring import same_spans
from phylodep.documents.surface import Tokens
from phylodep.store.recipe import TokeniserRecipe
from phylodep.tokeniser.boundaries import likeliest
from phylodep.tokeniser.features import feature_rows
from phylodep.tokeniser.multiwords import seams
from phylodep.tokeniser.passage import BOUNDARIES, INSIDE, SENTENCE, TOKEN, WORD, Passage
from phylodep.training.learners.descent import steps_of
from phylodep.training.walk import Lesson

# Most places are plainly inside a word. Those with less error than this cost no update.
_NEGLIGIBLE = 0.01
# AdaGrad's first sum of squares, which keeps a slight error from taking a full step.
_FIRST_SQUARES = 0.1


@dataclass(frozen=True)
class TokeniserLearner:
    recipe: TokeniserRecipe

    def initial_weights(self, seed: int) -> Weights:
        return {"boundaries": np.zeros((2**self.recipe.bits, BOUNDARIES), dtype=np.float32)}

    def train(self, weights: Weights, lesson: Lesson) -> Weights | None:
        tokens = Tokens(lesson.train)
        passage, gold = _example(tokens)
        features = np.stack(list(feature_rows(passage, self.recipe.bits)))
        table, sentence_starts = weights["boundaries"].copy(), tokens.sentence_starts
        squares = np.full(len(table), _FIRST_SQUARES, dtype=np.float32)

        random = np.random.default_rng(lesson.seed)
        for sentences, rate in zip(*steps_of(lesson, self.recipe.batch, random), strict=True):
            _, places = gather(sentence_starts, sentences)
            rows = features.take(places, axis=1)
            scores = table.take(rows, axis=0).sum(axis=0)
            errors = np.exp(scores - scores.max(axis=1, keepdims=True))
            errors /= errors.sum(axis=1, keepdims=True)
            errors[np.arange(len(places)), gold[places]] -= 1

            is_wrong = errors.min(axis=1) < -_NEGLIGIBLE
            touched, members = np.unique(rows[:, is_wrong], return_inverse=True)
            spread = np.tile(errors[is_wrong].T, len(rows))
            gradient = np.column_stack([np.bincount(members.ravel(), part) for part in spread])
            squares[touched] += np.square(gradient).sum(axis=1)
            table[touched] -= rate * gradient / np.sqrt(squares[touched, np.newaxis])
        return {"boundaries": table} if np.isfinite(table).all() else None

    def score(self, weights: Weights, document: Document) -> float:
        """The mean of the F1 of words and that of sentences."""
        passage, gold = _example(Tokens(document))
        found = likeliest(weights["boundaries"], passage)
        total = 0.0
        for least in (WORD, SENTENCE):
            expected, ours = (
                indices(np.flatnonzero(np.r_[least, b] >= least)) for b in (gold, found)
            )
            total += 2 * same_spans(expected, ours).sum() / max(1, len(expected) + len(ours) - 2)
        return 100 * float(total) / 2


def _example(tokens: Tokens) -> tuple[Passage, Indices]:
    """The text, and what truly ends after each of its characters."""
    ends = np.full(tokens.starts[-1] + 1, INSIDE, dtype=np.int32)
    for number, form, words in tokens.multiwords():
        if form.split() == [form]:
            ends[tokens.starts[number] + indices(list(seams(form, words)))] = WORD
    ends[tokens.starts] = TOKEN
    ends[tokens.sentence_starts] = SENTENCE
    return Passage.of(tokens.text()), ends[1:]
