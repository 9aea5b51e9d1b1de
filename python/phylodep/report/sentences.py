"""Reads sentences for drawing, each word with its doubt and its difference from gold."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from phylodep._core import ARC_CONFIDENCE_KEY, NO_HEAD, Arcs, Verdict
from phylodep.clues.glosses import glosses_of
from phylodep.documents.column import BLANK
from phylodep.documents.comments import HIGHLIGHT, comment
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.guesses import most_doubtful, review
from phylodep.documents.recognition import hashes_of_words
from phylodep.documents.source import Source
from phylodep.documents.symbols import DEPREL, FEATS, FORM, HEAD, UPOS

_PROBABILITY = re.compile(r"[01](\.[0-9]+)?")


class Arc(NamedTuple):
    head: int
    relation: str


class Word(NamedTuple):
    number: int
    form: str
    tag: str
    features: str
    gloss: str  # Empty if it has none.
    arc: Arc
    doubt: str  # Empty unless the arc is doubtful: its confidence, or just a question mark.
    gold: Arc | None  # Only if it differs.


class Sentence(NamedTuple):
    name: str
    text: str
    translation: str
    words: list[Word]


def read_sentences(source: Source, gold: Source | None) -> Iterator[Sentence]:
    """A sentence's gold one is that with the same words, wherever it stands."""
    gold_arcs: dict[int, list[list[Arc]]] = {}
    for document in read_conllu(gold, Arcs.PARTIAL) if gold else ():
        own = _arcs(document.without_guesses([HEAD, DEPREL]))
        for key, span in zip(hashes_of_words(document).tolist(), _spans(document), strict=True):
            gold_arcs.setdefault(key, []).append(own[span])

    for document in read_conllu(source, Arcs.PARTIAL, tell=False):
        assert document.page is not None
        keys, lines = hashes_of_words(document).tolist(), document.page.lines
        forms, tags, bundles = (document.column(name).by_word() for name in (FORM, UPOS, FEATS))
        glosses = glosses_of(document).renamed(lambda one: one * (one != BLANK)).by_word()
        all_arcs, comments = _arcs(document), document.page.comments
        doubts = _doubts(document, comments)
        for key, span, text in zip(keys, _spans(document), comments, strict=True):
            expected = arcs = all_arcs[span]
            if (copies := gold_arcs.get(key)) and len(copies[0]) == len(arcs):
                expected = copies.pop(0) if copies[1:] else copies[0]
            elif gold:
                source.note(lines[span.start], f"no sentence of {gold.name} has these words")
            words = [
                Word(
                    number,
                    forms[word],
                    tags[word],
                    bundles[word],
                    glosses[word],
                    arc,
                    doubts[word],
                    _difference(arc, right),
                )
                for number, word, arc, right in zip(
                    itertools.count(1), range(span.start, span.stop), arcs, expected
                )
            ]
            name = comment(text, "sent_id") or f"line {lines[span.start]}"
            yield Sentence(name, comment(text, "text"), _translation(text), words)


def _translation(comments: str) -> str:
    """UD names one by its language's code."""
    keys = "text_eng?", "translation", "text_[a-z]{2,3}"
    return next(filter(None, (comment(comments, key) for key in keys)), "")


def _spans(document: Document) -> Iterator[slice]:
    return itertools.starmap(slice, itertools.pairwise(document.starts.tolist()))


def _arcs(document: Document) -> list[Arc]:
    return list(map(Arc, document.heads.tolist(), document.column(DEPREL).by_word()))


def _doubts(document: Document, comments: list[str]) -> list[str]:
    """The parser's doubt of an arc ends when a person has corrected or checked it."""
    assert document.page is not None
    chances = document.column(ARC_CONFIDENCE_KEY).by_word()
    verdicts = review(document.page)[1] or itertools.repeat(Verdict.NEVER_PARSED)
    is_guess, doubts = document.is_guessed(HEAD, DEPREL).tolist(), []
    for span, text, verdict in zip(_spans(document), comments, verdicts, strict=False):
        is_edited = verdict not in (Verdict.NEVER_PARSED, Verdict.UNEDITED)
        own = [float(one) if _PROBABILITY.fullmatch(one) else 1 for one in chances[span]]
        weakest, highlighted = most_doubtful(own), comment(text, HIGHLIGHT).split()
        for place, is_open in enumerate(is_guess[span]):
            if place in weakest:
                doubts.append(f"{own[place]:.0%}" if is_open or not is_edited else "")
            else:
                doubts.append("?" if str(place + 1) in highlighted else "")
    return doubts


def _difference(arc: Arc, gold: Arc) -> Arc | None:
    has_other_relation = gold.relation not in (arc.relation, BLANK)
    return gold if gold.head != NO_HEAD and (gold.head != arc.head or has_other_relation) else None
