"""Ranks a model's parsers for sentences of a language that it does not know."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep._core import Precision
from phylodep.components.component import Request
from phylodep.components.parser.predictor import PROBABILITY
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import DEPREL, HEAD
from phylodep.runtime.routing import Router
from phylodep.runtime.stored import StoredModel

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


def rank(
    stored: StoredModel,
    precision: str,
    documents: Iterable[Document],
    threads: int,
    *,
    use_trees: bool,
) -> list[Candidate]:
    """Best first, from the first few thousand words. Of two that tie, the ancestor comes first.

    A single language's parser is sure of itself on any input, so only trees can lift it above the
    root. The same holds for a family whose lead in confidence is within chance.
    """
    parser = stored.components["parser"]
    tagged, trees = (parser.prepared(one, threads) for one in _samples(documents, use_trees))
    routes = Router(stored).distinct_routes()
    has_root = routes[0].is_borrowed
    ranking: list[Candidate] = []
    root_sums = np.zeros(0)
    for route in routes:
        if has_root and not route.is_borrowed and not len(trees):
            continue
        # Each is used once, so none is worth a place in the cache.
        part = stored.part(route.node, "parser", is_borrowed=route.is_borrowed)
        parse = part.predictor(Precision[precision])
        parsed = parse(tagged, Request(threads, frozenset([PROBABILITY])))
        sums = np.add.reduceat(parsed.vectors[PROBABILITY], tagged.starts[:-1], dtype=np.float64)
        prior = confidence = 100 * float(sums.sum()) / max(1, tagged.word_count)
        if not ranking:
            root_sums = sums
        elif has_root and not (route.is_borrowed and _is_clear(sums - root_sums)):
            prior = min(confidence, ranking[0].confidence)
        las = None
        if len(trees):
            las = score(trees, parse(trees.without([HEAD, DEPREL]), Request(threads))).las
        weight = trees.word_count
        merit = (_PRIOR_WORDS * prior + weight * (las or 0)) / (_PRIOR_WORDS + weight)
        ranking.append(Candidate(route.language, merit, confidence, las))
    return sorted(ranking, key=lambda candidate: -candidate.merit)


def _samples(documents: Iterable[Document], use_trees: bool) -> tuple[Document, Document]:
    """Some sentences without their arcs, and as many of those that have a person's tree."""

    def longer(sample: Document, more: Document) -> Document:
        return Document.join([sample, more.where(more.starts[:-1] < _SAMPLE_WORDS)])

    tagged = trees = Document.join([])
    for document in documents:
        if tagged.word_count < _SAMPLE_WORDS:
            tagged = longer(tagged, document)
        if use_trees and trees.word_count < _SAMPLE_WORDS:
            trees = longer(trees, document.whole_trees())
    return tagged.without([HEAD, DEPREL]), trees


def _is_clear(leads: NDArray[np.float64]) -> bool:
    if len(leads) < _LEAST_SENTENCES:
        return False
    return bool(leads.mean() > _LEAST_ERRORS * leads.std() / math.sqrt(len(leads)))
