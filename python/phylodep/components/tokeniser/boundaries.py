"""Decides what ends after each character: a linear model, within rules for what it cannot know."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from phylodep._core import Gap
from phylodep.arrays import Floats, Indices, following, indices, preceding
from phylodep.characters import UNSPACED_SCRIPTS, CharacterKind, CharacterTable, script_of
from phylodep.components.tokeniser.features import feature_rows
from phylodep.components.tokeniser.passage import (
    BOUNDARIES,
    INSIDE,
    NONE,
    PARAGRAPH,
    SENTENCE,
    TOKEN,
    WORD,
    Passage,
)
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM

_JOINER = ord("\u200d")
_LEAST_SHARE_OF_LETTERS = 0.01
# So many letters with no space are more than a quoted word.
_LONGEST_QUOTATION = 12


def scripts_taught_by(document: Document) -> list[str]:
    """Those whose spacing a treebank shows. With no `SpaceAfter=No` it shows none."""
    joined = np.mean(document.gaps == Gap.NO_SPACE)
    letters: Counter[str] = Counter()
    for character, count in Counter(document.column(FORM).composed()).items():
        letters[script_of(character)] += count
    del letters[""]
    return sorted(
        script
        for script, count in letters.items()
        if count >= _LEAST_SHARE_OF_LETTERS * letters.total()
        and joined > (0.5 if script in UNSPACED_SCRIPTS else 0)
    )


def likeliest(table: Floats, passage: Passage) -> Indices:
    """By the model alone. `table` has a power of two of rows, and a column for each boundary."""
    scores = np.zeros((len(passage), BOUNDARIES), dtype=np.float32)
    for rows in feature_rows(passage, len(table).bit_length() - 1):
        scores += table.take(rows, axis=0)
    return indices(scores.argmax(axis=1))


class BoundaryFinder:
    """A borrowed model is not trusted with its own language's habits: it never splits a run of
    letters in a spaced script, and never joins across a space."""

    def __init__(self, table: Floats, scripts: Collection[str], *, is_borrowed: bool) -> None:
        self._table, self._is_borrowed = table, is_borrowed
        # A treebank that shows no spacing still shows where its multiword tokens come apart.
        self._knows_only_seams = not scripts and not is_borrowed
        self._is_foreign = CharacterTable(lambda letter: script_of(letter) not in {"", *scripts})

    def __call__(self, passage: Passage) -> Indices:
        found = likeliest(self._table, passage)
        kinds, is_foreign = self._letters(passage)
        next_kinds, is_spaced = following(kinds), passage.gaps != NONE
        by_foreign = is_foreign | following(is_foreign)
        most, fewest = np.maximum(kinds, next_kinds), np.minimum(kinds, next_kinds)
        by_punctuation = (most > CharacterKind.DIGIT) & (fewest <= CharacterKind.UNSPACED)

        found[is_spaced & (found == WORD)] = TOKEN
        must_end = by_foreign & (is_spaced | by_punctuation) | is_spaced & self._is_borrowed
        found[must_end] = np.maximum(found[must_end], TOKEN)
        opens_sentence = following(is_foreign) & (next_kinds != CharacterKind.LOWER)
        found[is_spaced & (kinds == CharacterKind.STOP) & opens_sentence] = SENTENCE

        must_join = by_foreign & (most <= CharacterKind.UNSPACED)
        must_join |= self._is_borrowed & (most < CharacterKind.UNSPACED)
        must_join &= ~(self._knows_only_seams & (found == WORD))
        must_join |= (following(passage.kinds) == CharacterKind.MARK) | (passage.codes == _JOINER)
        found[must_join & ~is_spaced] = INSIDE
        return found

    def unsplittable(self, passage: Passage) -> list[int]:
        """The letters of an unknown script with no spaces, where they are more than quoted."""
        kinds, is_foreign = self._letters(passage)
        is_stuck = is_foreign & (kinds == CharacterKind.UNSPACED)
        if not is_stuck.any():
            return []
        ends_run = ~is_stuck | (passage.gaps != NONE)
        runs, paragraphs = (
            np.cumulative_sum(ends[:-1], include_initial=True)
            for ends in (ends_run, passage.gaps == PARAGRAPH)
        )
        is_long = np.bincount(runs, is_stuck) > _LONGEST_QUOTATION
        letters = np.bincount(paragraphs, kinds < CharacterKind.MARK)
        is_most = 2 * np.bincount(paragraphs, is_stuck) > letters
        return np.flatnonzero(is_stuck & (is_long[runs] | is_most[paragraphs])).tolist()

    def _letters(self, passage: Passage) -> tuple[Indices, NDArray[np.bool_]]:
        """Each character's kind and whether its script is unknown. A mark counts as its base."""
        opens_text = preceding(passage.kinds) == CharacterKind.SPACE
        is_base = (passage.kinds != CharacterKind.MARK) | opens_text
        bases = np.maximum.accumulate(np.arange(len(passage)) * is_base)
        return passage.kinds[bases], self._is_foreign(passage.codes[bases]).astype(np.bool_)
