"""The table of examples of a CLDF dataset, given by its metadata or by its CSV file."""

import csv
import json
import logging
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from phylodep.documents.interlinear.formats import check_size
from phylodep.documents.interlinear.tiers import TierChoice
from phylodep.documents.interlinear.utterance import Utterance, Word, unsegmented
from phylodep.errors import InputError

log = logging.getLogger(__name__)

# The CLDF property of the column that has each role, whatever the column's name.
_PROPERTIES = {
    "text": "primaryText",
    "words": "analyzedWord",
    "gloss": "gloss",
    "pos": "partOfSpeech",
    "translation": "translatedText",
    "speaker": "speaker",
}
_OTHER_PROPERTIES = {
    "id": "ID",
    "metaLanguageReference": "Meta_Language_ID",
    "contributionReference": "Text_ID",
    "exampleReference": "Main_Example_ID",
}
_TWO_LETTERS = {"stan1293": "en", "russ1263": "ru", "stan1290": "fr", "stan1288": "es"}
_LOCAL_NAME = re.compile(r"\w[\w .-]*")
_FAILURES = ValueError, KeyError, TypeError, AttributeError, AssertionError, RecursionError

Row = dict[str, Any]


def read(path: Path, choice: TierChoice) -> list[Utterance]:
    try:
        with warnings.catch_warnings(action="ignore"):
            rows, columns = _examples(path)
    except InputError:
        raise
    except (*_FAILURES, csv.Error) as error:
        raise InputError(f"{path}: cannot be read as CLDF: {error}") from None
    names = list(rows[0]) if rows else []
    choice.check_names(names)
    tiers = {role: choice.tier(role, names, columns.get(one)) for role, one in _PROPERTIES.items()}
    if rows and not tiers["text"] and not tiers["words"]:
        raise choice.refuse_textless(names)
    tiers |= {one: columns.get(one, usual) for one, usual in _OTHER_PROPERTIES.items()}
    return list(_utterances(rows, tiers))


def _examples(path: Path) -> tuple[list[Row], dict[str, str]]:
    """The rows, and the name of each property's column."""
    try:
        from pycldf import Dataset, Generic
    except ImportError:
        raise InputError("to read CLDF, run: pip install 'phylodep[cldf]'") from None
    if path.suffix.lower() == ".json":
        _check_local(path)
        table = Dataset.from_metadata(path)["ExampleTable"]
        if not (own := path.with_name(table.url.string)).is_file():
            raise InputError(f"{path}: its table of examples, {own.name}, is not in its folder")
        check_size(own)
    else:  # A table alone has the columns of the standard, and any others as text.
        with TemporaryDirectory() as scratch:
            table, own = Generic.in_dir(scratch).add_component("ExampleTable"), path
    described = (one for one in table.tableSchema.columns if one.propertyUrl)
    columns = {one.propertyUrl.uri.partition("#")[2]: one.name for one in described}
    for column in table.tableSchema.columns:
        column.required = False
    rows = list(table.iterdicts(fname=own))
    return rows, {term: name for term, name in columns.items() if rows and name in rows[0]}


def _check_local(path: Path) -> None:
    """Metadata may give a table, a schema or a dialect by an address, which pycldf would fetch."""
    metadata = json.loads(path.read_bytes())
    if "@base" in json.dumps(metadata.get("@context")):
        raise InputError(f"{path}: it must not have a @base, as its tables are in its own folder")
    for part in (metadata, *metadata["tables"]):
        is_linked = any(isinstance(part.get(key), str) for key in ("tableSchema", "dialect"))
        if is_linked or (part is not metadata and not _LOCAL_NAME.fullmatch(part["url"])):
            raise InputError(f"{path}: it must describe its tables itself, and be in their folder")


def _utterances(rows: list[Row], tiers: dict[str, str | None]) -> Iterator[Utterance]:
    by_id: dict[str, Utterance] = {}
    for number, row in enumerate(rows, start=1):
        cells = {role: _items(row.get(name or "")) for role, name in tiers.items()}
        text = {role: " ".join(items) for role, items in cells.items()}
        language = text["metaLanguageReference"]
        translation = {_TWO_LETTERS.get(language, language): text["translation"]}
        if not cells["words"] and (main := by_id.get(text["exampleReference"])):
            main.translations = translation | main.translations  # The row is only a translation.
            continue
        utterance = by_id[text["id"]] = Utterance(
            f"row {text['id'] or number}",
            transcription=text["text"],
            translations=translation,
            reference=text["id"],
            speaker=text["speaker"],
            title=text["contributionReference"],
        )
        times = row.get("Audio_Start"), row.get("Audio_End")
        if all(time not in (None, "") for time in times):
            utterance.times = str(times[0]), str(times[1])
        analysed = cells["words"] or text["text"].split()
        labels = (
            utterance.matched(tiers[r] or r, cells[r], len(analysed)) for r in ("gloss", "pos")
        )
        utterance.words = [
            Word(unsegmented(word), word, gloss, category=category)
            for word, gloss, category in zip(analysed, *labels, strict=True)
        ]
        utterance.take_spellings()
        yield utterance


def _items(cell: object) -> list[str]:
    """A cell that the metadata does not describe may still be a list, with tabs between."""
    items = cell if isinstance(cell, list) else str(cell).split("\t") if cell else []
    return ["" if item is None else str(item) for item in items]
