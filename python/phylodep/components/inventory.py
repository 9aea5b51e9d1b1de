"""The closed lists of a language, such as its auxiliaries, as far as its data shows them."""

from collections.abc import Sequence

import numpy as np

from phylodep.arrays import Mask, indices
from phylodep.documents.column import BLANK, Column
from phylodep.writing.plain import composed

# None where the data does not show the whole list, and then anything is allowed.
Inventory = list[str] | None

_LEAST_USES = 30
# The share of uses that are of an item seen once is the chance of a new one (Good 1953).
_MOST_NOVELTY = 0.1


def inventory_of(column: Column, words: Mask) -> Inventory:
    """The values that some words have, the commonest first."""
    counts = column.take(indices(np.flatnonzero(words))).renamed(composed).counts()
    del counts[BLANK]
    singles = sum(count == 1 for count in counts.values())
    is_closed = counts.total() >= _LEAST_USES and singles <= _MOST_NOVELTY * counts.total()
    return [item for item, _ in counts.most_common()] if is_closed else None


def merged_inventories(inventories: Sequence[Inventory], *, is_language: bool) -> Inventory:
    """A family has none."""
    if not is_language or None in inventories or not inventories:
        return None
    return list(dict.fromkeys(item for one in inventories for item in one or ()))
