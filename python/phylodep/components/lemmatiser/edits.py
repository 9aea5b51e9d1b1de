"""How a form becomes its lemma: an edit at its beginning, one at its end, and a choice of case.

The edits work in lower case. `Ungeheuern` needs nothing at the beginning, ("n", "") at the end and
a capital; Welsh `gathod` needs ("g", "c"), ("od", "") and lower case.
"""

from enum import IntEnum

from phylodep.writing.plain import lowered

Edit = tuple[str, str]  # What is taken away, and what is put in its place.
NO_EDIT: Edit = ("", "")

LONGEST_EDIT = 10  # A lemma that needs more is irregular.
_LONGEST_FORM = 50  # Beyond it, a form is no word but an address or the like.


class Case(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    AS_WRITTEN = 2  # The letters that stay keep their case, as in `iPhones` and `NATO`.


def edits_between(form: str, lemma: str) -> tuple[Edit, Edit] | None:
    """Those at the beginning and at the end, around the longest stretch that the two share."""
    form, lemma = lowered(form), lowered(lemma)
    if form == lemma:
        return NO_EDIT, NO_EDIT
    if max(len(form), len(lemma)) > _LONGEST_FORM:
        return None
    for length in range(min(len(form), len(lemma)), 0, -1):
        for start in range(len(form) - length + 1):
            if (place := lemma.find(form[start : start + length])) >= 0:
                edits = (
                    (form[:start], lemma[:place]),
                    (form[start + length :], lemma[place + length :]),
                )
                is_regular = all(len(side) <= LONGEST_EDIT for edit in edits for side in edit)
                return edits if is_regular else None
    return None


def applied(form: str, beginning: Edit, end: Edit, case: int) -> str:
    """The form itself, if the two edits would overlap."""
    stem = form[len(beginning[0]) : len(form) - len(end[0])] or form
    lemma = beginning[1] + stem + end[1]
    if case == Case.AS_WRITTEN:
        return lemma
    return lowered(lemma) if case == Case.LOWER else lemma.capitalize()
