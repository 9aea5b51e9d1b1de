"""Reads XML that can fetch nothing, and expand to no more than it is."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, parse

from phylodep.documents.interlinear.formats import check_size
from phylodep.errors import InputError


class _WithoutEntities(TreeBuilder):
    def doctype(self, name: str, public: str | None, system: str | None) -> None:
        raise ParseError("it has a DOCTYPE, which FLEx, ELAN and LIFT files do not: remove that")


def read_xml(path: Path, root: str) -> Element:
    check_size(path)
    try:
        element = parse(path, XMLParser(target=_WithoutEntities())).getroot()
    except (ParseError, ValueError, LookupError) as error:  # The last two are for its encoding.
        raise InputError(f"{path}: cannot be read as XML: {error}") from None
    if element.tag != root:
        raise InputError(f"{path}: expected the element <{root}>, and found <{element.tag}>")
    return element


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()
