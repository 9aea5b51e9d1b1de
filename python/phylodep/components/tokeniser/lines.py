"""Headings and the items of lists, which show where sentences end by their lines alone."""

import re
from typing import NamedTuple

import numpy as np

from phylodep._core import SENTENCE, TOKEN, CharacterKind
from phylodep.arrays import Indices
from phylodep.components.tokeniser.passage import LINE, NONE, PARAGRAPH, Passage

_MARKER = re.compile(
    r"(?P<heading>#{1,6})|(?P<bullet>[•‣◦▪▫●○■□►▸·・])|[-–—*+]"
    r"|\(?(?:\d{1,3}(?:\.\d{1,2})*|[^\W\d_]|[ivx]{2,4})[.)、]|\d{1,2}(?:\.\d{1,2})+"
)
_RULE = re.compile(r"([-=_*~])\1{2,}")

# In seen characters. A longer line is not told from the wrapped lines of a paragraph.
LONGEST_TITLE = 50
# No rule reads farther into a line, so that where a block of the text ends changes nothing.
LONGEST_LINE = 120


class _Line(NamedTuple):
    start: int
    end: int
    marker: re.Match[str] | None  # What may be a bullet, a number or a heading's mark.


def mark_lines(passage: Passage, boundaries: Indices) -> None:
    """Makes each heading and item begin a sentence, which takes in its marker."""
    ends = np.flatnonzero(passage.gaps >= LINE) + 1
    limits = zip([0, *ends[:-1].tolist()], ends.tolist(), strict=False)
    lines = [_Line(start, end, _marker(passage, start, end)) for start, end in limits]
    was_item = False
    for line, next_line in zip(lines, [*lines[1:], None], strict=False):
        if passage.gaps[line.end - 1] == PARAGRAPH:
            next_line = None
        is_fresh = line.start == 0 or boundaries[line.start - 1] == SENTENCE
        was_item = line.marker is not None and (
            is_fresh or was_item or _is_item(passage, line, next_line)
        )
        if line.marker and was_item:
            boundaries[line.start - 1] = SENTENCE
            inner = slice(line.start, line.marker.end())
            boundaries[inner] = np.minimum(boundaries[inner], TOKEN)
            boundaries[inner.stop - 1] = TOKEN
        if next_line and _ends_with_line(passage, line, next_line, was_item, is_fresh):
            boundaries[line.end - 1] = SENTENCE


def _marker(passage: Passage, start: int, end: int) -> re.Match[str] | None:
    found = _MARKER.match(passage.seen, start, end - 1)
    if found is None or np.count_nonzero(passage.gaps[start : found.end() - 1]):
        return None
    is_apart = passage.gaps[found.end() - 1] != NONE or found["bullet"]
    return found if is_apart or passage.kinds[found.end()] == CharacterKind.UNSPACED else None


def _is_item(passage: Passage, line: _Line, next_line: _Line | None) -> bool:
    """A wrapped paragraph may also have a dash or a number at the start of a line."""
    assert line.marker
    is_plain_marker = line.marker["heading"] or line.marker["bullet"]
    follows_colon = passage.seen[line.start - 1] in ":："
    return bool(is_plain_marker or follows_colon or (next_line and next_line.marker))


def _ends_with_line(
    passage: Passage, line: _Line, next_line: _Line, is_item: bool, is_fresh: bool
) -> bool:
    length = line.end - line.start
    if any(_RULE.fullmatch(passage.seen, one.start, one.end) for one in (line, next_line)):
        return True
    if line.marker and line.marker["heading"]:
        return length <= LONGEST_LINE
    if passage.kinds[next_line.start] == CharacterKind.LOWER or passage.seen[line.end - 1] in ",-":
        return False
    if length > LONGEST_TITLE:
        return False
    if is_item:
        return bool(
            passage.ends[line.end - 1] + 2 >= passage.begins[next_line.start]
        )  # Not indented.
    return is_fresh and 2 * length < min(next_line.end - next_line.start, LONGEST_LINE)
