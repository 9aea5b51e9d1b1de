"""Trains and scores the tokeniser's weights."""

import numpy as np

from phylodep import _core
from phylodep._core import SENTENCE, WORD
from phylodep.arrays import Floats, indices
from phylodep.components.lesson import Lesson
from phylodep.components.tokeniser.boundaries import BoundaryFinder
from phylodep.components.tokeniser.examples import abbreviated, example_of, space_sentences
from phylodep.components.tokeniser.recipe import TokeniserRecipe
from phylodep.documents.document import Document
from phylodep.documents.scoring import same_spans
from phylodep.documents.surface import Tokens


def trained_weights(
    recipe: TokeniserRecipe, start: Floats, lexicon: _core.Lexicon | None, lesson: Lesson
) -> Floats | None:
    """One stage. Returns None if it diverged."""
    random = np.random.default_rng(lesson.seed)
    varied = lesson.train.shouted(lesson.chance().hides("case", sentences=recipe.capitals))
    passage, gold = abbreviated(*example_of(Tokens(varied)), recipe.abbreviations, random)
    space_sentences(passage, gold, random)
    order = indices(random.permutation(np.count_nonzero(gold == SENTENCE)))
    rates = np.linspace(*lesson.rates, len(order), endpoint=False, dtype=np.float32)
    weights = _core.trained_boundaries(
        start, passage.for_model(), lexicon, gold, order, rates, recipe.dropout
    )
    return weights if np.isfinite(weights).all() else None


def boundary_f1(finder: BoundaryFinder, gold: Document) -> float:
    """The mean of the F1 of words and that of sentences."""
    passage, truth = example_of(Tokens(gold))
    found, total = finder(passage), 0.0
    for least in (WORD, SENTENCE):
        expected, ours = (indices(np.flatnonzero(np.r_[least, b] >= least)) for b in (truth, found))
        total += 2 * same_spans(expected, ours).sum() / max(1, len(expected) + len(ours) - 2)
    return 100 * float(total) / 2
