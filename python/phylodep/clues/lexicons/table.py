"""Word lists as spreadsheets save them, with tabs, commas or semicolons between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from phylodep.clues.lexicons.record import Record
from phylodep.documents.source import Source

GUESS_MARK = "?"  # A part of speech that ends with it is a guess, which is not used.

_HEADINGS = {
    "form": "form word wordform headword lexeme lx token entry",
    "category": "pos upos ps partofspeech tag category wordclass class",
    "lemma": "lemma citationform",
    "features": "features feats",
    "gloss": "gloss ge meaning english translation",
}
_FIELDS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
# A spreadsheet would run such a cell as a formula. An apostrophe before it keeps it text.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not empty."""
    with Source.open_text(path) as source:
        text = "".join(source.blocks(1 << 20)).removeprefix("\ufeff")
    opening = text.lstrip("\r\n")[:2000]
    between = "\t" if "\t" in opening else max(",;", key=opening.partition("\n")[0].count)
    # A spreadsheet writes a lone quotation mark as four, and a script as it is.
    is_bare = between == "\t" and re.search('^"\t(?!")', text, re.MULTILINE)
    rows = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=between,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
        strict=True,
    )
    line = 1
    try:
        for cells in rows:
            if any(map(str.strip, cells)):
                yield line, [_unescaped(cell.strip()) for cell in cells]
            line = rows.line_num + 1
    except csv.Error as error:
        raise source.refusal(line, f"a cell's quotation marks do not pair up ({error})") from None


def read(path: Path) -> Iterator[Record]:
    """With no heading, the columns are in the order of a record's fields."""
    fields: list[str | None] = []
    for line, cells in read_rows(path):
        if not fields:
            fields = [_FIELDS.get(re.sub(r"[\W_]", "", cell).lower()) for cell in cells]
            if "form" in fields and len(set(fields) - {None}) > 1:
                continue
            fields = list(_HEADINGS)
        named = {
            name: cell for name, cell in reversed(list(zip(fields, cells, strict=False))) if name
        }
        if named.get("category", "").endswith(GUESS_MARK):
            del named["category"]
        if named.get("form"):
            yield Record(**named, line=line)


def written(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, by which spreadsheets know UTF-8."""
    text = io.StringIO()
    escaped = (["'" * bool(_FORMULA.match(str(cell))) + str(cell) for cell in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(escaped)
    return text.getvalue().encode("utf-8-sig")


def _unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
