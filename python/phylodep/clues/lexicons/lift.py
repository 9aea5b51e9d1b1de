"""LIFT, the dictionary format of FLEx and WeSay."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from phylodep.clues.lexicons.record import Record
from phylodep.documents.interlinear.markup import read_xml, text_of


def read(path: Path) -> Iterator[Record]:
    """An entry's forms are its lexeme, its citation form and its variants, in every script."""
    for entry in read_xml(path, "lift").iterfind("entry"):
        kind = entry.find("trait[@name='morph-type']")
        if entry.get("dateDeleted") or (kind is not None and "fix" in kind.get("value", "")):
            continue
        forms = [
            form
            for place in ("citation", "lexical-unit", "variant")
            for form in map(text_of, entry.iterfind(f"{place}/form/text"))
            if form
        ]
        for sense in entry.iter("sense"):
            info = sense.find("grammatical-info")
            category, gloss = "" if info is None else info.get("value", ""), _gloss_of(sense)
            yield from (Record(form, category, forms[0], gloss=gloss) for form in forms)


def _gloss_of(sense: Element) -> str:
    return text_of(sense.find("gloss[@lang='en']/text")) or text_of(sense.find("gloss/text"))
