"""Finds the sentences that are most worth correcting."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep.documents.comments import comment, highlighted
from phylodep.documents.document import CONFIDENCE, Document
from phylodep.documents.guesses import DOUBTFUL
from phylodep.documents.recognition import hashes_of_texts, is_among
from phylodep.documents.symbols import DEPREL, FORM, HEAD

# A sentence's expected errors are shared among its words and so many more, as any sentence takes
# some time to read.
_READING_COST = 2


class Suggestion(NamedTuple):
    sent_id: str
    text: str
    confidence: float
    doubtful: list[int]  # The words whose arcs are likelier wrong than right.
    conllu: str  # Parsed, with those arcs highlighted.


class _Candidate(NamedTuple):
    worth: float
    words_hash: int
    suggestion: Suggestion


def suggestions(
    analyses: Iterable[Document], known: NDArray[np.uint64], top: int
) -> list[Suggestion]:
    """The sentences with the most expected errors for their length. None has a `known` hash."""
    best: list[_Candidate] = []
    for analysis in analyses:
        distinct = {one.words_hash: one for one in best}
        for candidate in _best_of(analysis, known, top):
            distinct.setdefault(candidate.words_hash, candidate)
        best = heapq.nlargest(top, distinct.values(), key=lambda one: one.worth)
    return [one.suggestion for one in best]


def _best_of(analysis: Document, known: NDArray[np.uint64], top: int) -> Iterator[_Candidate]:
    document, hashes = analysis, hashes_of_texts(analysis)
    is_guess = document.is_guessed(HEAD, DEPREL)
    errors = np.add.reduceat(is_guess * (1 - document.vectors[CONFIDENCE]), document.starts[:-1])
    worth = errors / (document.lengths + _READING_COST)
    # One that was trained on may stand here unannotated, with its correction in another file.
    is_done = is_among(document, known) & (document.count(~is_guess) == 0)
    unfinished = np.flatnonzero((document.count(is_guess) > 0) & ~is_done)
    _, firsts = np.unique(hashes[unfinished], return_index=True)

    texts = document.written().sentences
    for sentence in heapq.nlargest(top, unfinished[np.sort(firsts)], key=worth.__getitem__):
        start, end = document.starts[sentence : sentence + 2]
        text, chances = texts[sentence], document.vectors[CONFIDENCE][start:end]
        doubtful = (1 + np.flatnonzero(is_guess[start:end] & (chances < DOUBTFUL))).tolist()
        suggestion = Suggestion(
            sent_id=comment(text, "sent_id"),
            text=comment(text, "text")
            or " ".join(map(document.column(FORM).at, range(start, end))),
            confidence=float(chances.mean()),
            doubtful=doubtful,
            conllu=highlighted(text, doubtful),
        )
        yield _Candidate(worth[sentence], int(hashes[sentence]), suggestion)
