"""Opens a lexicon of any format, and turns its records into a wordbook's entries."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from phylodep.clues.categories import Categories
from phylodep.clues.lexicons import lift, table, toolbox
from phylodep.clues.lexicons.record import Record
from phylodep.clues.wordbook import Entries, Entry, Wordbook
from phylodep.documents.column import BLANK
from phylodep.documents.interlinear.formats import check_size
from phylodep.documents.symbols import UD_TAGS, features_of
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.writing.plain import composed, lowered, plain

log = logging.getLogger(__name__)

MOST_RECORDS = 500_000
_LONGEST_FIELD = 200
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*")


def read_wordbook(lexicons: Iterable[StrPath], pos_map: StrPath) -> Wordbook:
    """Where several lexicons have a form, the last counts. `pos_map` may be empty."""
    own = _read_categories(Path(pos_map)) if pos_map else {}
    entries: Entries = {}
    for path in lexicons:
        entries |= _read_lexicon(path, Categories(own))
    return Wordbook(entries=entries, categories=own)


def _read_categories(path: Path) -> dict[str, list[str]]:
    """From a table with a part of speech and its UD tags on each row, and perhaps a heading."""
    check_size(path)
    own = {}
    for number, (line, cells) in enumerate(table.read_rows(path)):
        tags = " ".join(cells[1:2]).upper().replace(",", " ").split()
        if UD_TAGS.issuperset(tags) and cells[1:]:
            own[cells[0]] = tags
        elif number:
            raise InputError(f"{path}:{line}: the second cell must be one of UD's tags, or empty")
    return own


def _read_lexicon(path: StrPath, categories: Categories) -> Entries:
    entries: dict[str, dict[Entry, None]] = {}
    records = _records(Path(path))
    for record in itertools.islice(records, MOST_RECORDS):
        lemma, gloss = _cell(record.lemma), _cell(record.gloss)
        features = _features(record, path)
        tags = categories.tags_of(record.category.strip())
        if tags or lemma or gloss or features:
            key = lowered(plain(_cell(record.form)))
            for form in {key, key.strip("=")} - {""}:  # A text may write a clitic either way.
                readings = (Entry(tag, lemma, features, gloss) for tag in tags or [""])
                entries.setdefault(form, {}).update(dict.fromkeys(readings))
    if next(records, None):
        raise InputError(f"{path} has more than {MOST_RECORDS:,} entries: list the commonest")
    categories.name_unknown(str(path))
    if not entries:
        log.warning(
            "%s has no entry to use: each needs a form, and a part of speech with no `?` after it",
            path,
        )
    return {form: list(entries[form]) for form in sorted(entries)}


def _records(path: Path) -> Iterator[Record]:
    if not path.is_file():  # A pipe can be read only once.
        return table.read(path)
    check_size(path)
    with path.open("rb") as file:
        opening = file.read(100).removeprefix(b"\xef\xbb\xbf").lstrip()
    if opening.startswith(b"PK\3\4"):
        raise InputError(f"{path} is a workbook: save its sheet as CSV in UTF-8")
    if opening.startswith((b"<?xml", b"<lift")):
        return lift.read(path)
    return toolbox.read(path) if re.match(rb"\\\w+ ", opening) else table.read(path)


def _cell(text: str) -> str:
    cell = composed(" ".join(text.split())[:_LONGEST_FIELD])
    return "" if cell == BLANK else cell


def _features(record: Record, path: StrPath) -> str:
    features = sorted(features_of(record.features), key=str.lower)
    if not all(map(_FEATURE.fullmatch, features)):
        raise InputError(
            f"{path}:{record.line}: {record.features!r} is not like Case=Nom|Number=Sing. With no "
            "heading, the columns are form, part of speech, lemma, features and gloss"
        )
    return "|".join(features)
