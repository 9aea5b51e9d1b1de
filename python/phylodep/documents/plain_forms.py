"""The forms as the networks see them, which are the same however the text was typeset."""

from collections.abc import Callable

import numpy as np

from phylodep.arrays import Indices, Mask, indices
from phylodep.documents.column import Column
from phylodep.writing.plain import lowered, plain

# A shorter sentence in capitals may be no more than an acronym.
_LEAST_CAPITALS = 6


def plain_forms(forms: Column) -> Column:
    """A form that has nothing visible becomes a mark that no model knows."""
    values = plain("\n".join(forms.values)).split("\n") if forms.values else []
    return Column([one or "\ufffd" for one in values] if "" in values else values, forms.indices)


def in_capitals(forms: Column, starts: Indices) -> Mask:
    """The words of the sentences that are written all in capitals."""

    def has_word(holds: Callable[[str], bool]) -> Mask:
        found: Mask = np.logical_or.reduceat(forms.where(holds), starts[:-1])
        return found

    sentences = np.zeros(len(starts) - 1, dtype=np.bool_)
    if any(map(str.isupper, forms.values)):
        for one in np.flatnonzero(has_word(str.isupper) & ~has_word(str.islower)).tolist():
            words = forms.indices[starts[one] : starts[one + 1]].tolist()
            letters = [c for word in words for c in forms.values[word] if c.isalpha()]
            capitals = sum(map(str.isupper, letters))
            sentences[one] = capitals == len(letters) >= _LEAST_CAPITALS
    return sentences.repeat(np.diff(starts))


def in_ordinary_case(forms: Column, starts: Indices, capitals: Mask) -> Column:
    """With some sentences in lower case, but for their first letter."""
    if not np.count_nonzero(capitals):
        return forms
    is_first = np.zeros_like(capitals)
    is_first[starts[:-1]] = True
    words = np.flatnonzero(capitals)
    recased = Column.of(
        forms.at(word).capitalize() if is_first[word] else lowered(forms.at(word))
        for word in words.tolist()
    )
    numbers = forms.indices.copy()
    numbers[words] = len(forms.values) + recased.indices
    return Column(forms.values + recased.values, numbers).take(indices(np.arange(len(numbers))))
