"""The edits and cases that a node chooses among, and the rows of weights that make up each."""

import zlib
from collections.abc import Sequence

import numpy as np

from phylodep import _core
from phylodep.arrays import Floats, indices
from phylodep.components.lemmatiser.edits import NO_EDIT, Case, Edit, applied
from phylodep.components.lemmatiser.table import LemmaTable
from phylodep.inputs.evidence import Lists
from phylodep.writing.plain import lowered

EDIT_ROWS = "embedding.edits"
GROUPS = 3  # Of choices for each word: its beginning, its end and its case.


class Choices:
    """Numbers the beginnings, then the ends, then the cases.

    A choice's vector is the sum of three hashed rows: for the whole edit, for what it removes and
    for what it adds. So it means the same at every node, and like edits share what they learn.
    """

    def __init__(self, table: LemmaTable, bits: int) -> None:
        beginnings, ends = (
            list(dict.fromkeys([NO_EDIT, *edits])) for edits in (table.beginnings, table.ends)
        )
        groups = [beginnings, ends, [(case.name, "") for case in Case]]
        self.edits: list[Edit] = [edit for group in groups for edit in group]
        self._first_case = len(beginnings) + len(ends)
        self._index = _core.LemmaChoices(beginnings, ends, len(Case), table.lemmas)
        names = (
            name
            for group, edits in enumerate(groups)
            for removed, added in edits
            for name in (f"{group}\t{removed}\t{added}", f"{group}-{removed}", f"{group}+{added}")
        )
        self.rows = indices([zlib.crc32(name.encode()) % 2**bits for name in names]).reshape(-1, 3)

    def fitting(self, forms: Sequence[str]) -> Lists:
        """For each form in turn, three lists: of beginnings, of ends and of cases."""
        starts, items = self._index.fitting(list(map(lowered, forms)))
        return Lists(indices(np.arange(len(starts) - 1)), starts, items)

    def lemmas(self, forms: Sequence[str], words: Floats, vectors: Floats) -> list[str]:
        """Of some words, from a row of `words` for each, and one of `vectors` for each choice."""
        best = self._index.best(list(map(lowered, forms)), words, vectors)
        return [
            applied(form, self.edits[beginning], self.edits[end], case - self._first_case)
            for form, (beginning, end, case) in zip(forms, best, strict=True)
        ]
