"""`Model.suggest`: finds the sentences that are most worth correcting."""

import heapq
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from phylodep.components.options import ParseOptions
from phylodep.documents.comments import comment, highlighted
from phylodep.documents.document import Document
from phylodep.documents.guesses import DOUBTFUL
from phylodep.documents.recognition import Hashes, hashes_of_texts, is_among
from phylodep.documents.source import Source
from phylodep.documents.symbols import CONFIDENCE, DEPREL, FORM, HEAD
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser

# A sentence's expected errors are shared among its words and so many more, as any sentence takes
# some time to read.
_READING_COST = 2


class Suggestion(NamedTuple):
    sent_id: str
    text: str
    confidence: float
    doubtful: list[int]  # The words whose arcs are likelier wrong than right.
    conllu: str  # Parsed, with those arcs highlighted.


class _Ranked(NamedTuple):
    worth: float
    text_hash: int
    suggestion: Suggestion


def suggest(
    model: Analyser,
    source: StrPath,
    lang: str,
    *,
    top: int = 20,
    output: StrPath | None = None,
    force: bool = False,
    **options: Any,
) -> list[Suggestion]:
    """The unchecked sentences of a file with the most expected errors for their length.

    Args:
        source: CoNLL-U, or with `layout` plain text.
        lang: A language, any node of the tree, or "auto".
        top: How many.
        output: A file for those sentences, parsed around the arcs that they have.
        force: Replace an output that has been edited, or is not phylodep's.
        options: As for parsing.
    """
    check_top(top)
    targets = model.outputs([] if output is None else [output], [source], force=force)
    chosen = ParseOptions(keep_arcs=True, confidence=True, **options)
    best: list[_Ranked] = []
    with Source.open(source, chosen) as opened:
        pipeline, documents = model.read(opened, lang, chosen)
        known = model.stored.training_hashes(pipeline.node)
        for document in documents:
            distinct = {one.text_hash: one for one in best}
            for ranked in _best_of(pipeline.annotate(document, chosen), known, top):
                distinct.setdefault(ranked.text_hash, ranked)
            best = heapq.nlargest(top, distinct.values(), key=lambda one: one.worth)
    for target in targets:
        target.write(one.suggestion.conllu.encode() for one in best)
    return [one.suggestion for one in best]


def check_top(top: int) -> None:
    if top < 1:
        raise InputError("top must be at least 1")


def _best_of(document: Document, known: Hashes, top: int) -> Iterator[_Ranked]:
    if CONFIDENCE not in document.vectors:  # It is a bad sentence that was passed over.
        return
    hashes, confidences = hashes_of_texts(document), document.vectors[CONFIDENCE]
    is_guess = document.is_guessed(HEAD, DEPREL)
    errors = np.add.reduceat(is_guess * (1 - confidences), document.starts[:-1])
    worth = errors / (document.lengths + _READING_COST)
    # One that was trained on may stand here unannotated, with its correction in another file.
    is_done = is_among(document, known) & (document.count(~is_guess) == 0)
    unfinished = np.flatnonzero((document.count(is_guess) > 0) & ~is_done)
    _, firsts = np.unique(hashes[unfinished], return_index=True)

    texts, forms = document.written().sentences, document.column(FORM)
    for sentence in heapq.nlargest(top, unfinished[np.sort(firsts)], key=worth.__getitem__):
        start, end = document.starts[sentence : sentence + 2]
        text, chances = texts[sentence], confidences[start:end]
        doubtful = (1 + np.flatnonzero(is_guess[start:end] & (chances < DOUBTFUL))).tolist()
        suggestion = Suggestion(
            sent_id=comment(text, "sent_id"),
            text=comment(text, "text") or " ".join(map(forms.at, range(start, end))),
            confidence=float(chances.mean()),
            doubtful=doubtful,
            conllu=highlighted(text, doubtful),
        )
        yield _Ranked(worth[sentence], int(hashes[sentence]), suggestion)
