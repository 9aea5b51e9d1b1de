"""Finds the annotated arcs that look wrong."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from phylodep.documents.comments import comment, highlighted
from phylodep.documents.document import Document
from phylodep.documents.scoring import arc_errors
from phylodep.documents.symbols import DEPREL, FORM, HEAD
from phylodep.model.parser import Parser


class Doubt(NamedTuple):
    """An annotated arc, beside the one that the parser would choose."""

    line: int  # Of the sentence's first word.
    sent_id: str
    word: int
    form: str
    head: int
    relation: str
    likelier_head: int
    likelier_relation: str
    doubt: float  # By how much that is the likelier, from 0 to 1.


def doubts(analyses: Iterable[Document], parser: Parser, top: int, threads: int) -> list[Doubt]:
    """The strongest first. The analyses must have the annotated arcs, with confidences."""
    found = (doubt for one in analyses for doubt in _strongest_of(one, parser, top, threads))
    return heapq.nlargest(top, found, key=lambda doubt: doubt.doubt)


def with_doubts_marked(document: Document, found: list[Doubt]) -> bytes:
    """The document's own text, with a comment on each sentence that has some of the doubts."""
    words: dict[int, list[int]] = {}
    for doubt in found:
        words.setdefault(doubt.line, []).append(doubt.word)
    assert document.page is not None
    written, lines = document.written(), document.page.lines[document.starts[:-1]]
    text, pieces, done = written.text.decode(), [], 0
    for line, sentence in zip(lines.tolist(), written.sentences, strict=True):
        start = text.index(sentence, done)
        pieces += [text[done:start], highlighted(sentence, words.get(line, []))]
        done = start + len(sentence)
    return "".join([*pieces, text[done:]]).encode()


def _strongest_of(analysis: Document, parser: Parser, top: int, threads: int) -> Iterator[Doubt]:
    annotated = analysis.without_guesses([HEAD, DEPREL])
    own, own_chances = parser.complete(annotated, threads, keep_arcs=False)
    leads = (own_chances - analysis.vectors["probability"]) * np.any(
        arc_errors(annotated, own), axis=0
    )
    assert analysis.page is not None
    lines, texts = analysis.page.lines[analysis.starts[:-1]], analysis.page.comments
    for word in heapq.nlargest(top, np.flatnonzero(leads > 0).tolist(), key=leads.__getitem__):
        sentence = np.searchsorted(own.starts, word, side="right") - 1
        yield Doubt(
            line=int(lines[sentence]),
            sent_id=comment(texts[sentence], "sent_id"),
            word=int(word - own.starts[sentence]) + 1,
            form=own.column(FORM).at(word),
            head=int(annotated.heads[word]),
            relation=annotated.column(DEPREL).at(word),
            likelier_head=int(own.heads[word]),
            likelier_relation=own.column(DEPREL).at(word),
            doubt=float(leads[word]),
        )
