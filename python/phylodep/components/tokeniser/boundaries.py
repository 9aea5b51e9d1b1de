"""Decides what ends after each character: a linear model, within rules for what it cannot know."""

import numpy as np

from phylodep import _core
from phylodep._core import INSIDE, SENTENCE, TOKEN, WORD
from phylodep.arrays import Floats, Indices
from phylodep.components.tokeniser import limits as rules
from phylodep.components.tokeniser.abbreviations import Abbreviations
from phylodep.components.tokeniser.lines import mark_lines
from phylodep.components.tokeniser.passage import NONE, PARAGRAPH, Passage
from phylodep.components.tokeniser.prose import Prose
from phylodep.components.tokeniser.sentence_ends import doubt_bare_ends, settle_quotes, settle_stops
from phylodep.components.tokeniser.table import TokeniserTable


class BoundaryFinder:
    """One node's model, with what it counted.

    Args:
        weights: For each hashed feature, a row of scores as cpp/split/chain.hpp has them.
        lexicon: None for a model from before the features that use one.
        is_borrowed: It is a relative's, and so is not trusted with the habits of its own language.
    """

    def __init__(
        self,
        weights: Floats,
        lexicon: _core.Lexicon | None,
        table: TokeniserTable,
        *,
        is_borrowed: bool,
    ) -> None:
        self._weights, self._lexicon, self._is_borrowed = weights, lexicon, is_borrowed
        self.scripts = rules.Scripts(table.scripts)
        # A treebank that shows no spacing still shows where its words begin and end.
        self._knows_only_words = not table.scripts and not is_borrowed
        own = TokeniserTable(scripts=[]) if is_borrowed else table
        self._abbreviations, self._letters = (
            Abbreviations(own.lexicon, own.abbreviations),
            own.letters,
        )
        self._splits_letters = table.splits_letters and not is_borrowed
        self._most_in_word = INSIDE if is_borrowed else WORD

    def __call__(self, whole: Passage, named_letters: str = "") -> Indices:
        """`named_letters` are marks that are letters of the language wherever they touch one."""
        prose = Prose(whole)
        passage = prose.passage
        letters = self.scripts.letters_of(passage)
        stops, inner_stops = self._abbreviations.stops(passage)
        limits = self._limits(passage, letters, inner_stops, named_letters)
        seen = passage.for_model()
        scores = _core.boundary_scores(self._weights, seen, self._lexicon, limits.most)
        scores[(passage.gaps != NONE) | self._is_borrowed, WORD] = -np.inf
        doubt_bare_ends(passage, letters, scores)
        found = _core.best_boundaries(scores, limits.least, limits.most)

        settle_stops(passage, found, stops)
        settle_quotes(passage, found)
        found = prose.widened(found, limits.most)
        found[whole.gaps == PARAGRAPH] = SENTENCE
        mark_lines(whole, found)
        return found

    def _limits(
        self, passage: Passage, letters: rules.Letters, inner_stops: list[int], named_letters: str
    ) -> rules.Limits:
        limits = rules.Limits(len(passage))
        if np.count_nonzero(letters.is_foreign):
            rules.limit_foreign(passage, letters, limits, knows_words=self._knows_only_words)
        if not self._splits_letters:
            limits.at_most(INSIDE, rules.between_letters(passage, letters.kinds))
        if self._is_borrowed:  # A relative's model never joins across a space.
            limits.at_least(TOKEN, passage.gaps != NONE)
        rules.limit_marks(passage, letters, limits)
        rules.limit_sentences(passage, letters, limits)
        rules.limit_numbers_and_handles(passage, limits)
        if inner_stops:
            limits.at_most(TOKEN, inner_stops)
        if any(self._letters):
            rules.limit_own_letters(passage, letters, limits, self._letters, self._most_in_word)
        if named_letters:
            rules.limit_own_letters(passage, letters, limits, (named_letters,) * 3, INSIDE)
        rules.limit_clusters(passage, limits, self._most_in_word)
        return limits
