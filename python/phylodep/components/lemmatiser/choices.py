"""The edits and cases that a node chooses among, and the rows of weights that make up each."""

import zlib
from collections.abc import Sequence

import numpy as np

from phylodep.arrays import Indices, indices
from phylodep.components.lemmatiser.edits import Case, Edit, EditIndex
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
        self._beginnings = EditIndex(table.beginnings, at_end=False)
        self._ends = EditIndex(table.ends, at_end=True)
        cases = [(case.name, "") for case in Case]
        groups = [self._beginnings.edits, self._ends.edits, cases]
        self.edits: list[Edit] = [edit for group in groups for edit in group]
        self.first_end, self.first_case = len(groups[0]), len(groups[0]) + len(groups[1])
        names = (
            name
            for group, edits in enumerate(groups)
            for removed, added in edits
            for name in (f"{group}\t{removed}\t{added}", f"{group}-{removed}", f"{group}+{added}")
        )
        self.rows = indices([zlib.crc32(name.encode()) % 2**bits for name in names]).reshape(-1, 3)

    def fitting(self, forms: Sequence[str], of_word: Indices) -> Lists:
        """For each of some words in turn, three lists: of beginnings, of ends and of cases."""
        cases, lists = list(range(self.first_case, len(self.edits))), []
        for form in map(lowered, forms):
            ends = [self.first_end + number for number in self._ends.fitting(form)]
            lists += [self._beginnings.fitting(form), ends, cases]
        return Lists.of(
            indices((GROUPS * of_word[:, np.newaxis] + np.arange(GROUPS)).ravel()), lists
        )
