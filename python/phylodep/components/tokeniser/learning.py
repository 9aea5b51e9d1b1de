"""Trains and scores the tokeniser's weights: logistic regression on hashed features."""

import numpy as np

from phylodep.arrays import Floats, Indices, gather, indices
from phylodep.components.lesson import Lesson
from phylodep.components.tokeniser.boundaries import likeliest
from phylodep.components.tokeniser.features import feature_rows
from phylodep.components.tokeniser.multiwords import seams
from phylodep.components.tokeniser.passage import INSIDE, SENTENCE, TOKEN, WORD, Passage
from phylodep.documents.document import Document
from phylodep.documents.scoring import same_spans
from phylodep.documents.surface import Tokens

# Most places are plainly inside a word. Those with less error than this cost no update.
_NEGLIGIBLE = 0.01
# AdaGrad's first sum of squares, which keeps a slight error from taking a full step.
_FIRST_SQUARES = 0.1


def trained_table(start: Floats, lesson: Lesson, batch: int) -> Floats | None:
    """One stage of AdaGrad. Returns None if it diverged."""
    tokens = Tokens(lesson.train)
    passage, gold = _example(tokens)
    features = np.stack(list(feature_rows(passage, len(start).bit_length() - 1)))
    table, sentence_starts = start.copy(), tokens.sentence_starts
    squares = np.full(len(table), _FIRST_SQUARES, dtype=np.float32)
    for sentences, rate in lesson.steps(batch):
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
    return table if np.isfinite(table).all() else None


def boundary_f1(table: Floats, gold: Document) -> float:
    """The mean of the F1 of words and that of sentences."""
    passage, truth = _example(Tokens(gold))
    found, total = likeliest(table, passage), 0.0
    for least in (WORD, SENTENCE):
        expected, ours = (indices(np.flatnonzero(np.r_[least, b] >= least)) for b in (truth, found))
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
