"""Toolbox's texts: records of `\\marker value` lines, whose tiers are aligned by column."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from phylodep.documents.interlinear.tiers import TierChoice
from phylodep.documents.interlinear.utterance import Utterance, Word, word_of, word_starts
from phylodep.documents.source import Source, with_line_feeds
from phylodep.errors import InputError

_FIELD = re.compile(r"\\(\S+)[ \t]?(.*)")
_TOKEN = re.compile(r"[^ \t]+")
# Releases of Toolbox differ in what they count as a column.
_WIDTHS: list[Callable[[str], int]] = [
    lambda character: len(character.encode()),
    lambda character: 1,
    lambda character: not unicodedata.combining(character),
]
_TIMES = ("ELANBegin", "ELANEnd")  # In seconds.


class Field(NamedTuple):
    marker: str
    value: str
    line: int


Tiers = dict[str, str | None]


def read_fields(path: Path) -> list[Field]:
    """A line with no marker goes on from the one before."""
    with Source.open_text(path) as source:
        text = with_line_feeds("".join(source.blocks(1 << 20))).removeprefix("\ufeff")
    found: list[tuple[str, list[str], int]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if field := _FIELD.match(line):
            found.append((field[1], [field[2].rstrip()], number))
        elif found and line.strip():
            found[-1][1].append(line.strip())
    return [Field(marker, " ".join(lines), number) for marker, lines, number in found]


def read(path: Path, choice: TierChoice) -> list[Utterance]:
    fields = read_fields(path)
    names = [field.marker for field in fields if field.value]
    if "lx" in names:
        raise InputError(f"{path} is a dictionary: give it as --lexicon")
    choice.check_names(field.marker for field in fields)
    roles = "text", "morphemes", "gloss", "pos", "translation", "speaker"
    tiers = {role: choice.tier(role, names) for role in roles}
    tiers["words"] = choice.tier("words", names, _tier_above(fields, tiers) or tiers["text"])
    tiers["reference"] = choice.tier("reference", (field.marker for field in fields))
    if not tiers["words"] and not tiers["morphemes"]:
        raise choice.refuse_textless(names)

    utterances, title = [], ""
    for record in _runs(fields, {"id", tiers["reference"] or tiers["text"] or tiers["words"]}):
        if record[0].marker == "id":
            title = record[0].value
        utterances.append(_utterance(record, tiers))
        utterances[-1].title = title
    return utterances


def _tier_above(fields: list[Field], tiers: Tiers) -> str | None:
    """The one that the morphemes stand under."""
    above = Counter(a.marker for a, b in pairwise(fields) if b.marker == tiers["morphemes"])
    commonest = next((marker for marker, _ in above.most_common()), None)
    return None if commonest in ("id", "ref", *tiers.values()) else commonest


def _runs(fields: list[Field], openers: set[str | None]) -> Iterator[list[Field]]:
    starts = [n for n, field in enumerate(fields) if not n or field.marker in openers]
    return (fields[start:end] for start, end in pairwise([*starts, len(fields)]))


def _utterance(record: list[Field], tiers: Tiers) -> Utterance:
    def whole(marker: str | None) -> str:
        return " ".join(field.value for field in record if field.marker == marker)

    utterance = Utterance(
        f"line {record[0].line}",
        transcription=whole(tiers["text"]),
        translations={"": whole(tiers["translation"])},
        reference=whole(tiers["reference"]),
        speaker=whole(tiers["speaker"]),
    )
    start, end = map(whole, _TIMES)
    if re.fullmatch(r"(\d{1,9}(\.\d+)? ){2}", f"{start} {end} "):
        utterance.times = str(round(1000 * float(start))), str(round(1000 * float(end)))
    for block in _blocks(record, tiers):
        utterance.words += _words(block, tiers, utterance)
    return utterance


def _blocks(record: list[Field], tiers: Tiers) -> list[dict[str | None, str]]:
    """A long sentence is wrapped into several, each with a line of every tier."""
    aligned = {tiers[role] for role in ("text", "words", "morphemes", "gloss", "pos")}
    blocks: list[dict[str | None, str]] = [{}]
    for marker, value, _ in record:
        if marker in aligned and value:
            if marker in blocks[-1]:
                blocks.append({})
            blocks[-1][marker] = value
    return blocks


def _words(block: dict[str | None, str], tiers: Tiers, utterance: Utterance) -> list[Word]:
    words = block.get(tiers["words"]) or block.get(tiers["text"], "")
    morphemes = block.get(tiers["morphemes"], "")
    forms, units = _TOKEN.findall(words), _TOKEN.findall(morphemes)

    def labels(role: str, above: str) -> list[str]:
        """One for each token of the line above."""
        line, count = block.get(tiers[role], ""), len(_TOKEN.findall(above))
        cells = _by_column(above, line) or [[token] for token in _TOKEN.findall(line)]
        if [] in cells and any(cell[1:] for cell in cells):  # One may have slid into its neighbour.
            utterance.set_aside(tiers[role] or "", line)
            return [""] * count
        return list(utterance.matched(tiers[role] or "", list(map(" ".join, cells)), count))

    if not units:
        rows = zip(forms, labels("gloss", words), labels("pos", words), strict=True)
        return [Word(form, gloss=gloss, category=category) for form, gloss, category in rows]
    if cells := _by_column(words, morphemes):
        starts = list(accumulate(map(len, cells), initial=0))
    else:
        starts = [*word_starts(units), len(units)]
    if forms and len(starts) != len(forms) + 1:
        for role in ("morphemes", "gloss", "pos"):
            utterance.set_aside(tiers[role] or "", block.get(tiers[role], ""))
        return list(map(Word, forms))
    glosses, categories = labels("gloss", morphemes), labels("pos", morphemes)
    return [
        word_of(forms[number] if forms else "", units[i:j], glosses[i:j], categories[i:j])
        for number, (i, j) in enumerate(pairwise(starts))
    ]


def _by_column(above: str, below: str) -> list[list[str]] | None:
    """The tokens under each one of the line above, if the columns of both lines agree.

    The count under which the fewest cells are empty is the file's own.
    """
    fitting = filter(None, (_cells(above, below, width) for width in _WIDTHS))
    return min(fitting, key=lambda cells: cells.count([]), default=None)


def _cells(above: str, below: str, width: Callable[[str], int]) -> list[list[str]] | None:
    starts = [start for start, _, _ in _spans(above, width)]
    cells: list[list[str]] = [[] for _ in starts]
    for start, end, token in _spans(below, width):
        column = bisect_right(starts, start) - 1
        is_astray = column < 0 or (not cells[column] and start != starts[column])
        if is_astray or bisect_right(starts, end) - 1 != column:
            return None
        cells[column].append(token)
    return cells


def _spans(line: str, width: Callable[[str], int]) -> list[tuple[int, int, str]]:
    columns = list(accumulate(map(width, line), initial=0))
    return [(columns[one.start()], columns[one.end()], one[0]) for one in _TOKEN.finditer(line)]
