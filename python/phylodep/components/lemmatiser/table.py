"""What the lemmatiser counts in a language's data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, TypeVar

import numpy as np
from msgspec import Meta

from phylodep.arrays import Indices, indices
from phylodep.components.component import Table
from phylodep.components.inventory import inventory_of, merged_inventories
from phylodep.components.lemmatiser.edits import edits_between
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM, LEMMA, UPOS
from phylodep.writing.plain import lowered

Item = TypeVar("Item")
_Cell = Annotated[str, Meta(pattern=r"\A[^\t\r\n]*\Z")]  # It must not break a line of CoNLL-U.
_Lemma = Annotated[str, Meta(pattern=r"\A[^\t\r\n]+\Z")]

_MOST_BEGINNINGS, _MOST_ENDS = 200, 1500
_MOST_FORMS, _MOST_LEMMAS = 4000, 8000


class LemmaTable(Table, frozen=True, kw_only=True):
    """Each list has the commonest first.

    Attributes:
        known: By a tag, a space and a form, its commonest lemma. Irregular forms come first.
        lemmas: In lower case. An edit that gives one of these is preferred.
        auxiliaries: The lemmas that a word tagged AUX may have.
    """

    beginnings: list[tuple[_Cell, _Cell]]
    ends: list[tuple[_Cell, _Cell]]
    known: dict[str, _Lemma]
    lemmas: list[str]
    auxiliaries: list[_Lemma] | None = None


def key_of(tag: str, form: str) -> str:
    return f"{tag.upper()} {form}"


def spellings_of(document: Document) -> Column:
    """What the edits start from: the forms as the networks see them, but for marks and names."""
    seen, written = document.seen_forms, document.column(FORM)
    spellings = seen
    if seen.values != written.values:
        is_mark = ~seen.where(lambda form: form.isalnum() or any(map(str.isalnum, form)))
        spellings = seen.with_values(Column(written.composed_values(), written.indices), is_mark)
    if (is_name := document.in_capitals & document.column(UPOS).where("PROPN".__eq__)).any():
        return spellings.with_values(seen.renamed(str.title), is_name)
    return spellings


def triples_of(document: Document) -> tuple[list[tuple[str, str, str]], Indices]:
    """The distinct triples of form, tag and lemma, with composed accents; and that of each word."""
    columns = [spellings_of(document), document.column(UPOS), document.column(LEMMA)]
    rows, of_word = np.unique(
        np.column_stack([one.indices for one in columns]), axis=0, return_inverse=True
    )
    forms, tags, lemmas = (one.composed_values() for one in columns)
    return [(forms[f], tags[t], lemmas[n]) for f, t, n in rows.tolist()], indices(of_word.ravel())


def counted(document: Document) -> LemmaTable:
    triples, of_word = triples_of(document)
    counts = Counter(dict(zip(triples, np.bincount(of_word).tolist(), strict=True)))
    annotated = [triple for triple, _ in counts.most_common() if triple[2] != BLANK]
    edits = {triple: edits_between(triple[0], triple[2]) for triple in annotated}
    regular = [pair for pair in edits.values() if pair]
    beginnings, ends = (Counter(pair[side] for pair in regular) for side in (0, 1))

    def is_regular(triple: tuple[str, str, str]) -> bool:
        """Whether other forms have the same edits, from which the network can learn them."""
        pair = edits[triple]
        return pair is not None and min(beginnings[pair[0]], ends[pair[1]]) > 1

    commonest = {(form, tag): lemma for form, tag, lemma in reversed(annotated)}
    readings = [triple for triple in annotated if commonest[triple[:2]] == triple[2]]
    known = {key_of(tag, form): lemma for form, tag, lemma in sorted(readings, key=is_regular)}
    lemmas = [lowered(lemma) for _, _, lemma in annotated]
    by_count = ([edit for edit, _ in side.most_common()] for side in (beginnings, ends))
    auxiliaries = inventory_of(document.column(LEMMA), document.column(UPOS).where("AUX".__eq__))
    table = LemmaTable(
        beginnings=next(by_count),
        ends=next(by_count),
        known=known,
        lemmas=lemmas,
        auxiliaries=auxiliaries,
    )
    return merged_tables([table])


def merged_tables(tables: Sequence[LemmaTable], *, with_words: bool = True) -> LemmaTable:
    """The commonest items of each, up to a limit. Where they disagree on a form, the last wins."""
    worded = tables if with_words else []
    lemma_of = {key: lemma for table in worded for key, lemma in table.known.items()}
    return LemmaTable(
        beginnings=_in_turns((table.beginnings for table in tables), _MOST_BEGINNINGS),
        ends=_in_turns((table.ends for table in tables), _MOST_ENDS),
        known={
            key: lemma_of[key] for key in _in_turns((table.known for table in worded), _MOST_FORMS)
        },
        lemmas=_in_turns((table.lemmas for table in worded), _MOST_LEMMAS),
        auxiliaries=merged_inventories([one.auxiliaries for one in tables], is_language=with_words),
    )


def _in_turns(lists: Iterable[Iterable[Item]], most: int) -> list[Item]:
    """The first of each list, then the second of each, and so on, with no repeats."""
    ranked = sorted(
        ((rank, item) for one in lists for rank, item in enumerate(one)), key=lambda pair: pair[0]
    )
    return list(dict.fromkeys(item for _, item in ranked))[:most]
