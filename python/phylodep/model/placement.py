"""Ranks a model's parsers for sentences of a language that it does not know."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.model.parser import Parser
from phylodep.store.routing import Route

_SAMPLE_WORDS = 3000
# Confidence weighs as much as so many words with trees.
_PRIOR_WORDS = 100
# A lead over the root counts from so many sentences, and so many standard errors, on.
_LEAST_SENTENCES = 5
_LEAST_ERRORS = 2


class Candidate(NamedTuple):
    """The scores are percentages."""

    name: str  # For `lang`.
    merit: float
    confidence: float  # The mean probability that it gives to its own arcs.
    las: float | None  # On the sentences that have trees.


class Sample:
    """The first few thousand words of some documents, and as many of those that have trees."""

    def __init__(self, documents: Iterable[Document], *, use_trees: bool) -> None:
        self.tagged = self.annotated = Document.join([])
        for document in documents:
            if self.tagged.word_count < _SAMPLE_WORDS:
                self.tagged = Document.join([self.tagged, _opening(document, trees=False)])
            if use_trees and self.annotated.word_count < _SAMPLE_WORDS:
                self.annotated = Document.join([self.annotated, _opening(document, trees=True)])


def rank(
    routes: list[Route], parser_for: Callable[[str], Parser], sample: Sample, threads: int
) -> list[Candidate]:
    """Best first. `routes` has ancestors first, and so has a tie.

    A single language's parser is sure of itself on any input, so only trees can lift it above the
    root. The same holds for a family whose lead in confidence is within chance.
    """
    has_root, trees = routes[0].is_borrowed, sample.annotated
    ranking: list[Candidate] = []
    root_sums = np.zeros(0)
    for route in routes:
        if has_root and not route.is_borrowed and not len(trees):
            continue
        parser = parser_for(route.language)
        _, by_word = parser.complete(sample.tagged, threads, keep_arcs=False)
        sums = np.add.reduceat(by_word, sample.tagged.starts[:-1], dtype=np.float64)
        prior = confidence = 100 * float(sums.sum()) / max(1, sample.tagged.word_count)
        if not ranking:
            root_sums = sums
        elif has_root and not (route.is_borrowed and _is_clear(sums - root_sums)):
            prior = min(confidence, ranking[0].confidence)
        las = score(trees, parser.parse(trees, threads)).las if len(trees) else None
        merit = (_PRIOR_WORDS * prior + trees.word_count * (las or 0)) / (
            _PRIOR_WORDS + trees.word_count
        )
        ranking.append(Candidate(route.language, merit, confidence, las))
    return sorted(ranking, key=lambda candidate: -candidate.merit)


def _is_clear(leads: NDArray[np.float64]) -> bool:
    if len(leads) < _LEAST_SENTENCES:
        return False
    return bool(leads.mean() > _LEAST_ERRORS * leads.std() / math.sqrt(len(leads)))


def _opening(document: Document, *, trees: bool) -> Document:
    if trees:  # Those that a parser guessed would only favour that parser.
        document = document.whole_trees()
    return document.where(document.starts[:-1] < _SAMPLE_WORDS)
