"""`Model.doubts`: finds the annotated arcs that look wrong."""

import heapq
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from phylodep.components.component import Request
from phylodep.components.options import ParseOptions
from phylodep.components.parser.predictor import PROBABILITY
from phylodep.documents.comments import comment, highlighted
from phylodep.documents.document import Document
from phylodep.documents.recognition import is_among
from phylodep.documents.scoring import arc_errors
from phylodep.documents.source import Source
from phylodep.documents.symbols import DEPREL, FORM, HEAD
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser
from phylodep.runtime.pipeline import Pipeline
from phylodep.tools.suggestions import check_top

log = logging.getLogger(__name__)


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


def doubts(
    model: Analyser,
    source: StrPath,
    lang: str,
    *,
    top: int = 20,
    output: StrPath | None = None,
    force: bool = False,
    **options: Any,
) -> list[Doubt]:
    """The annotated arcs of a CoNLL-U file that look most wrong, the strongest doubt first.

    The arguments are those of `suggest`, but `output` gets the whole file with those arcs marked.
    """
    check_top(top)
    targets = model.outputs([] if output is None else [output], [source], force=force)
    chosen = replace(ParseOptions(keep_arcs=True, confidence=True, **options), keep_tokens=True)
    if chosen.is_plain_text:
        raise InputError("--doubts needs annotated CoNLL-U, and not plain text")
    with Source.open(source, chosen) as opened:
        pipeline, blocks = model.read(opened, lang, chosen)
        documents = list(blocks)
    known = pipeline.stored.training_hashes(pipeline.node)
    if seen := sum(is_among(one, known).sum() for one in documents):
        log.warning("the model was trained on %d of these sentences, and doubts them less", seen)
    every = (doubt for one in documents for doubt in _strongest_of(one, pipeline, chosen, top))
    found = heapq.nlargest(top, every, key=lambda one: one.doubt)
    for target in targets:
        target.write(_with_doubts_marked(document, found).written().text for document in documents)
    return found


def _with_doubts_marked(document: Document, found: list[Doubt]) -> Document:
    words: dict[int, list[int]] = {}
    for doubt in found:
        words.setdefault(doubt.line, []).append(doubt.word)
    sentences = zip(document.comment_lines(), _first_lines(document), strict=True)
    comments = [highlighted(text, words.get(line, [])) for text, line in sentences]
    return replace(document, comments=comments)


def _strongest_of(
    document: Document, pipeline: Pipeline, options: ParseOptions, top: int
) -> Iterator[Doubt]:
    around = pipeline.annotate(document, options)
    annotated = around.without_guesses([HEAD, DEPREL])
    request = Request(options.threads, frozenset([PROBABILITY]))
    own = pipeline.predictor("parser")(around.without([HEAD, DEPREL]), request)
    leads = own.vectors[PROBABILITY] - around.vectors[PROBABILITY]
    leads *= np.any(arc_errors(annotated, own), axis=0)
    lines, comments = _first_lines(document), document.comment_lines()
    for word in heapq.nlargest(top, np.flatnonzero(leads > 0).tolist(), key=leads.__getitem__):
        sentence = np.searchsorted(own.starts, word, side="right") - 1
        yield Doubt(
            line=lines[sentence],
            sent_id=comment(comments[sentence], "sent_id"),
            word=int(word - own.starts[sentence]) + 1,
            form=own.column(FORM).at(word),
            head=int(annotated.heads[word]),
            relation=annotated.column(DEPREL).at(word),
            likelier_head=int(own.heads[word]),
            likelier_relation=own.column(DEPREL).at(word),
            doubt=float(leads[word]),
        )


def _first_lines(document: Document) -> list[int]:
    assert document.page is not None
    return [int(line) for line in document.page.lines[document.starts[:-1]]]
