"""Toolbox's dictionaries, with the markers of MDF or those that FLEx exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from phylodep.clues.lexicons.record import Record
from phylodep.documents.interlinear.toolbox import read_fields
from phylodep.errors import InputError

_HEADWORDS = ("lx", "se")  # An entry and a subentry.
_OTHER_FORMS = re.compile(r"(va|a|lc)(_\w+)?")
_CATEGORY = re.compile(r"ps(_en\w*)?", re.IGNORECASE)
_GLOSS = re.compile(r"ge|g_en\w*", re.IGNORECASE)


@dataclass
class _Entry:
    forms: list[str]
    senses: list[list[str]] = field(default_factory=lambda: [["", ""]])  # Category and gloss.


def read(path: Path) -> Iterator[Record]:
    entries: list[_Entry] = []
    for marker, value, _ in read_fields(path):
        if marker in _HEADWORDS:
            entries.append(_Entry([value.strip()]))
        elif entries:
            _add(entries[-1], marker, value.strip())
    if not entries:
        raise InputError(f"{path} is not a dictionary: it has no \\lx field")
    for entry in entries:
        for category, gloss in entry.senses:
            forms = (form for form in entry.forms if form and "-" not in form[0] + form[-1])
            yield from (Record(form, category, entry.forms[0], gloss=gloss) for form in forms)


def _add(entry: _Entry, marker: str, value: str) -> None:
    """A part of speech holds for the glosses after it."""
    if _OTHER_FORMS.fullmatch(marker):
        entry.forms.append(value)
    elif _CATEGORY.fullmatch(marker):
        if entry.senses[-1][0]:
            entry.senses.append(["", ""])
        entry.senses[-1][0] = value
    elif _GLOSS.fullmatch(marker):
        entry.senses[-1][1] = entry.senses[-1][1] or value
