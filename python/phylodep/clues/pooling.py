"""Improves a tagger's guesses over a whole text, which it tags a sentence at a time.

A model learns little from its own guesses as they are. So each word's tags are pooled with those of
the words that share its form, its affixes or its neighbours.
"""

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Floats, Indices, following, preceding
from phylodep.documents.column import Column

# These were chosen on dev sets.
_ROUNDS = 2
_SHARE_OF_FORM = 0.7  # Of a word's own scores, which gives way to its form's mean.
_WEIGHT_OF_SPELLING, _WEIGHT_OF_NEIGHBOUR = 0.35, 0.75
_PULL_OF_TEXT = 3  # A group's shares of the tags are drawn to the text's, as if by so many words.

Rows = NDArray[np.floating]  # One for each word, with a column for each tag.


def pooled(forms: Column, chances: Rows) -> Floats:
    """Better chances of the tags, for all the words of a text."""
    numbers = forms.indices
    counts = np.bincount(numbers)[numbers, np.newaxis]
    scores = np.log(chances + 1e-5)
    scores += _SHARE_OF_FORM * (_sums(scores, numbers) / counts - scores)
    spellings = [
        forms.renamed(part).indices
        for part in (
            lambda form: form[-2:],
            lambda form: form[-3:],
            lambda form: form[:2],
            lambda form: form[: max(4, len(form) * 3 // 5)],  # Something like a stem.
        )
    ]
    neighbours = preceding(numbers), following(numbers)
    for _ in range(_ROUNDS):
        votes = [_WEIGHT_OF_SPELLING * _votes(chances / counts, groups) for groups in spellings]
        votes += [_WEIGHT_OF_NEIGHBOUR * _votes(chances, groups) for groups in neighbours]
        total = scores + np.sum(votes, axis=0) / np.sqrt(counts)  # A common form speaks for itself.
        powers = np.exp(total - total.max(axis=1, keepdims=True))
        chances = powers / powers.sum(axis=1, keepdims=True)
    return chances.astype(np.float32)


def _votes(shares: Rows, groups: Indices) -> Rows:
    """The log of how much likelier each tag is among the others of a word's group than anywhere."""
    overall = shares.sum(axis=0) / shares.sum() + 1e-4
    others = np.maximum(_sums(shares, groups) - shares, 0) + _PULL_OF_TEXT * overall
    votes: Rows = np.log(others / others.sum(axis=1, keepdims=True) / overall)
    return votes


def _sums(rows: Rows, groups: Indices) -> Rows:
    """For each word, the sum of the rows of its group."""
    return np.column_stack([np.bincount(groups, own) for own in rows.T]).astype(rows.dtype)[groups]
