"""The transfer matrix, and tables of scores as users bring them."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phylodep.documents.source import Source, with_line_feeds
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.phylogeny.languages import language_of
from phylodep.report.table import Table

Row = tuple[str, list[str]]  # Where it stands, and its cells.

_WHOLE_NUMBER = re.compile(r"\d{1,12}|\d{1,3}([,.\s]\d{3}){1,3}")  # Perhaps in thousands.


@dataclass(frozen=True, eq=False)
class TransferMatrix:
    """`uas[a, b]` is the percentage that the parser of language a scores on language b."""

    languages: list[str]
    uas: NDArray[np.float64]
    file: StrPath | None = None  # Which it was read from, and `select` never replaces.
    words: dict[str, int] | None = None  # The size of each language's training set.
    sizes_file: StrPath | None = None  # As `file`, for those.

    def __post_init__(self) -> None:
        count = len(self.languages)
        if count < 2 or len(set(self.languages)) < count:
            raise InputError("a transfer matrix needs two or more languages, each once")
        if np.shape(self.uas) != (count, count) or not np.all((self.uas >= 0) & (self.uas <= 100)):
            raise InputError("a transfer matrix needs a percentage for each pair of its languages")
        for code in self.languages:
            if self.words is not None and self.words.get(code, 0) < 1:
                raise InputError(f"{self.sizes_file or 'words'} gives no size for {code}")

    @property
    def own_scores(self) -> dict[str, float]:
        return dict(zip(self.languages, self.uas.diagonal().tolist(), strict=True))

    def table(self) -> Table:
        rows = zip(self.languages, self.uas.tolist(), strict=True)
        return Table(["trained on", *self.languages], [[code, *row] for code, row in rows])

    def sizes(self) -> Table:
        words = self.words or {}
        return Table(["language", "training words"], [[code, words[code]] for code in words])

    @staticmethod
    def read(path: StrPath, sizes: StrPath | None = None) -> "TransferMatrix":
        """From tables as `table` and `sizes` give them. The columns may be in any order."""
        (header_place, header), *rows = _read_rows(path)
        by_source = _by_language(rows)
        # The corner's cell is empty or absent in what pandas and R write.
        targets = [language_of(name) for name in header[len(header) > len(rows) :]]
        if sorted(targets) != sorted(by_source):
            odd = sorted(by_source.keys() ^ set(targets))
            detail = f", and {odd[0]!r} is not in both" if odd else ""
            cause = f"the columns must name the same languages as the rows{detail}"
            raise InputError(f"{header_place}: {cause}")
        uas = np.array([_numbers(row, len(targets)) for row in by_source.values()])
        uas = uas[:, [targets.index(code) for code in by_source]]
        words = _read_sizes(sizes) if sizes else None
        return TransferMatrix(list(by_source), _as_percentages(uas), path, words, sizes)


def read_scores(path: StrPath) -> dict[str, float]:
    by_language = _read_list(path)
    scores = _as_percentages(np.array([_numbers(row, 1)[0] for row in by_language.values()]))
    return dict(zip(by_language, scores.tolist(), strict=True))


def _read_sizes(path: StrPath) -> dict[str, int]:
    sizes = {}
    for language, (place, cells) in _read_list(path).items():
        if len(cells) != 1 or not _WHOLE_NUMBER.fullmatch(cells[0]):
            raise InputError(f"{place}: expected a number of words after the language")
        sizes[language] = int(re.sub(r"\D", "", cells[0]))
    return sizes


def _read_list(path: StrPath) -> dict[str, Row]:
    """A table of a language and a number on each line, with or without a header."""
    rows = _read_rows(path)
    _, first_cells = rows[0]
    return _by_language(rows[1:] if first_cells[-1][0].isalpha() else rows)


def _read_rows(path: StrPath) -> list[Row]:
    with Source.open(path) as source:
        lines = with_line_feeds("".join(source.blocks(1 << 20))).removeprefix("\ufeff").split("\n")
    reader = csv.reader(lines, delimiter="," if Path(path).suffix.lower() == ".csv" else "\t")
    rows = []
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                rows.append((f"{source.name}:{reader.line_num}", [cell.strip() for cell in cells]))
    except csv.Error as error:
        raise InputError(f"{source.name}:{reader.line_num}: {error}") from None
    if not rows or len(rows[0][1]) < 2:
        place = rows[0][0] if rows else source.name
        raise InputError(f"{place}: expected columns separated by tabs, or by commas in a .csv")
    return rows


def _by_language(rows: list[Row]) -> dict[str, Row]:
    by_language: dict[str, Row] = {}
    for place, (name, *cells) in rows:
        if not name:
            raise InputError(f"{place}: the first column must name a language")
        if (language := language_of(name)) in by_language:
            raise InputError(f"{place}: a second row for {language}")
        by_language[language] = place, cells
    return by_language


def _numbers(row: Row, count: int) -> list[float]:
    place, cells = row
    if len(cells) != count:
        raise InputError(
            f"{place}: expected {count} after the language, found {len(cells)} numbers"
        )
    numbers = []
    for cell in cells:
        try:
            number = float(cell.removesuffix("%").replace(",", "."))
        except ValueError:
            number = math.nan
        if not 0 <= number <= 100:
            raise InputError(f"{place}: {cell!r} is not a score from 0 to 100")
        numbers.append(number)
    return numbers


def _as_percentages(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return 100 * scores if scores.max(initial=0) <= 1 else scores
