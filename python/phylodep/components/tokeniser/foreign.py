"""Text in a script that has no spaces, and that a model was not trained to split."""

import numpy as np

from phylodep._core import CharacterKind
from phylodep.components.tokeniser.limits import Scripts
from phylodep.components.tokeniser.passage import Passage

# So many letters are more than a quoted word.
_LONGEST_QUOTATION = 12
_NEARLY_ALL = 0.8


def unsplittable(passage: Passage, scripts: Scripts) -> list[int]:
    """The places of its letters."""
    if not np.count_nonzero(passage.kinds == CharacterKind.UNSPACED):
        return []
    letters = scripts.letters_of(passage)
    return np.flatnonzero(letters.is_foreign & (letters.kinds == CharacterKind.UNSPACED)).tolist()


def is_mostly_unsplittable(passage: Passage, places: list[int]) -> bool:
    letters = np.count_nonzero(passage.kinds <= CharacterKind.MARK)
    return len(places) > max(_LONGEST_QUOTATION, _NEARLY_ALL * letters)
