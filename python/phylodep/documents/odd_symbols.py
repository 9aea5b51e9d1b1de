"""Finds the tags and relations of a file that are neither UD's nor a model's."""

from collections.abc import Callable, Collection, Iterable, Iterator

import numpy as np

from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.symbols import UD_LABELS, UD_TAGS, UPOS

_MOST_NAMED = 10
# The labels of UD's first version, which people and older tools still write.
_RENAMED = {
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dobj": "obj",
    "foreign": "flat:foreign",
    "mwe": "fixed",
    "name": "flat:name",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "remnant": "orphan",
}


def first_uses(document: Document, column: Column, is_odd: Callable[[str], bool]) -> dict[str, int]:
    """The odd values of a column of a document that was read from CoNLL-U, each with its line."""
    if document.page is None or not any(is_odd(one) for one in column.values if one != BLANK):
        return {}
    used, firsts = np.unique(column.indices, return_index=True)
    values, lines = (column.values[n] for n in used), document.page.lines[firsts].tolist()
    uses = zip(values, lines, strict=True)
    return {value: line for value, line in uses if value != BLANK and is_odd(value)}


def listing(symbols: Collection[str]) -> str:
    named = list(map(repr, symbols))
    return ", ".join(named[:_MOST_NAMED]) + (", ..." if named[_MOST_NAMED:] else "")


def likely_label(label: str) -> str:
    """The end of a message: the UD relation that was probably meant, if there is one."""
    import difflib  # Only here, as parsing has no need of it.

    close = difflib.get_close_matches(label.lower(), sorted(UD_LABELS), n=1)
    likely = _RENAMED.get(label.lower(), close[0] if close else None)
    return f": did you mean {likely!r}?" if likely else ""


def with_odd_tags_noted(
    source: Source, documents: Iterable[Document], known: Collection[str]
) -> Iterator[Document]:
    """Passes the documents on, with a note at the first use of tags that a model does not know."""
    usual = {*UD_TAGS, *known}
    for document in documents:
        if odd := first_uses(document, document.column(UPOS), lambda tag: tag.upper() not in usual):
            usual.update(map(str.upper, odd))
            remark = f"these tags are not UD's, and tell the model nothing: {listing(odd)}"
            source.note(min(odd.values()), f"{remark}. Change them to UPOS, or use --retag")
        yield document
