"""Lays a sentence out for SVG: words in a row, their arcs above, and any other gold arcs below."""

import itertools
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from phylodep._core import NO_HEAD
from phylodep.documents.column import BLANK
from phylodep.report.sentences import Arc, Sentence, Word

# In pixels. No font is at hand to measure with, so widths are generous guesses.
_LETTER, _SMALL_LETTER, _GAP, _MARGIN = 9.5, 6.6, 20, 12
_STOREY, _TITLE, _WORDS, _LINE = 22, 26, 40, 16
_LABEL_REACH = 150  # The label of a long arc stays within sight of its word.
_BROAD = range(0x0B80, 0x0E00)  # Tamil to Sinhala.


class Line(NamedTuple):
    """An arc."""

    path: str
    arrow: str
    label: str
    label_x: int
    label_y: int
    kind: str


class Diagram(NamedTuple):
    sentence: Sentence
    width: int
    height: int
    baseline: int
    centres: list[int]
    lines: list[Line]


def lay_out(sentence: Sentence) -> Diagram:
    words = sentence.words
    above = {word: word.arc for word in words if word.arc.head != NO_HEAD}
    below = {word: word.gold for word in words if word.gold}
    labels = {word: f"{word.arc.relation} {word.doubt}".strip(f" {BLANK}") for word in words}
    edges = list(itertools.accumulate(map(round, _slots(words, labels)), initial=_MARGIN))
    centres = [(left + right) // 2 for left, right in itertools.pairwise(edges)]
    if _is_right_to_left(words):
        centres = [edges[-1] + _MARGIN - centre for centre in centres]

    def line(word: Word, arc: Arc, base: int, storey: int, label: str, kind: str) -> Line:
        head = centres[arc.head - 1] if arc.head else None
        return _line(head, centres[word.number - 1], base, storey, label, kind)

    upper, lower = _storeys(above, len(words)), _storeys(below, len(words))
    top = _TITLE + _STOREY * max(upper.values(), default=0) + _STOREY // 2
    lines = [line(w, arc, top, -upper[w], labels[w], _kind(w)) for w, arc in above.items()]
    bottom = top + _WORDS + _LINE * any(word.gloss for word in words)
    lines += [line(w, arc, bottom, lower[w], arc.relation, "gold") for w, arc in below.items()]
    height = bottom + _STOREY * max(lower.values(), default=0) + _MARGIN
    height += _LINE * bool(sentence.translation)
    width = max(edges[-1], _MARGIN + round(_SMALL_LETTER * _width(sentence.translation))) + _MARGIN
    return Diagram(sentence, width, height, top + 18, centres, lines)


def _line(head: int | None, end: int, base: int, storey: int, label: str, kind: str) -> Line:
    """It leaves its head, runs along its storey, and ends at its word. Those above are negative."""
    level, out = base + _STOREY * storey, 1 if storey > 0 else -1
    path, middle = f"M{end} {level}", end
    if head is not None:
        way = 1 if end > head else -1
        # Arcs leave beside the arrow that arrives, and the higher ones nearer to it.
        start, x, y = head + way * (4 + 10 // (abs(storey) + 1)), 8 * way, 8 * out
        path = f"M{start} {base}V{level - y}q0 {y} {x} {y}H{end - x}q{x} 0 {x} {-y}"
        middle = end - way * min(abs(end - start) // 2, _LABEL_REACH)
    arrow = f"M{end} {base}l-3.5 {7 * out}h7z"
    return Line(f"{path}V{base + 5 * out}", arrow, label, middle, level + 4 + 8 * out, kind)


def _kind(word: Word) -> str:
    return "wrong" if word.gold else "doubtful" if word.doubt else "plain"


def _slots(words: list[Word], labels: dict[Word, str]) -> list[float]:
    """Wide enough for each word, and for the label of an arc between neighbours."""
    slots = [
        _GAP + max(_LETTER * _width(w.form), _SMALL_LETTER * max(_width(w.tag), _width(w.gloss)))
        for w in words
    ]
    for word in words:
        for arc, label in [(word.arc, labels[word]), (word.gold, word.gold and word.gold.relation)]:
            if arc and label and arc.head > 0 and abs(arc.head - word.number) == 1:
                room = (slots[word.number - 1] + slots[arc.head - 1]) / 2 - _GAP
                slots[word.number - 1] += 2 * max(0, _SMALL_LETTER * _width(label) - room)
    return slots


@lru_cache(maxsize=1 << 14)
def _width(text: str) -> float:
    """In Latin letters."""

    def of(character: str) -> float:
        if unicodedata.combining(character):
            return 0.3
        is_broad = unicodedata.east_asian_width(character) in "WF" or ord(character) in _BROAD
        return 1.8 if is_broad else 1

    return sum(map(of, text))


def _is_right_to_left(words: list[Word]) -> bool:
    classes = Counter(unicodedata.bidirectional(c) for word in words for c in word.form)
    return classes["R"] + classes["AL"] > classes["L"]


def _storeys(arcs: dict[Word, Arc], length: int) -> dict[Word, int]:
    """An arc runs above all the shorter ones that it overlaps, and the root's above its word's."""
    spans = {word: sorted([word.number, arc.head]) for word, arc in arcs.items() if arc.head}
    in_order = sorted(spans.items(), key=lambda item: item[1][1] - item[1][0])
    in_order += ((word, [word.number - 1, word.number + 1]) for word in arcs if word not in spans)
    storeys, heights = {}, [0] * (length + 1)  # Over the gap after each word.
    for word, (first, last) in in_order:
        storeys[word] = 1 + max(heights[first:last])
        heights[first:last] = [storeys[word]] * (last - first)
    return storeys
