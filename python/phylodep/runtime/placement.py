"""Ranks a model's parsers for some sentences, by their spelling, tags and trees."""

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
from phylodep.documents.surface import Tokens
from phylodep.documents.symbols import DEPREL, HEAD, UPOS
from phylodep.errors import InputError
from phylodep.runtime.identification import ALIKE, likest
from phylodep.runtime.routing import Route, Router
from phylodep.runtime.stored import StoredModel

_SAMPLE_WORDS = 3000
# Confidence weighs as much as so many words with trees.
_PRIOR_WORDS = 100
# A lead over the root counts from so many sentences, and so many standard errors, on.
_LEAST_SENTENCES = 5
_LEAST_ERRORS = 2
_MOST_ROUTES, _NEAREST = 60, 5


class Candidate(NamedTuple):
    """The scores are percentages."""

    name: str  # For `lang`.
    merit: float
    confidence: float | None  # The mean probability that it gives to its own arcs.
    las: float | None  # On the sentences that have trees.
    likeness: float | None = None  # Of the spelling, to that of its own data.


def rank_by_spelling(stored: StoredModel, text: str) -> list[Candidate]:
    """Best first. The root comes before any language that the text is not much like."""
    if not stored.signatures:
        raise InputError(
            "this model needs tagged CoNLL-U to tell a language: name a language or a family"
        )
    root = Router(stored).distinct_routes()[0]
    ranking, merit = [], 100.0
    for name, likeness in likest(stored, text):
        merit = min(merit, 100 * likeness)  # Likeness alone would favour small treebanks.
        ranking.append(Candidate(name, merit, None, None, min(100, 100 * likeness)))
    if root.is_borrowed or not ranking:
        ranking.append(Candidate(root.language, 100 * ALIKE, None, None))
    return sorted(ranking, key=lambda candidate: -candidate.merit)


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
    root, or its spelling. The same holds for a family whose lead in confidence is within chance.
    """
    parser = stored.components["parser"]
    tagged, trees = _samples(documents, use_trees)
    text = Tokens(tagged).text()
    if tagged.count(~tagged.is_missing(UPOS)).min(initial=1) == 0 and stored.signatures:
        return rank_by_spelling(stored, text)
    alike = likest(stored, text)
    own = next((one.name for one in alike[:1] if one.likeness >= ALIKE), None)
    if own and own not in stored.manifest.nodes.keys() - stored.manifest.left_to_small:
        return rank_by_spelling(stored, text)  # It has no parser here that could be tried.
    tagged, trees = (parser.prepared(one, threads) for one in (tagged, trees))
    likenesses = {name: min(100, 100 * likeness) for name, likeness in alike}
    routes = _shortlist(stored, [one.name for one in alike[:_NEAREST]])
    has_root = routes[0].is_borrowed
    ranking: list[Candidate] = []
    root_sums, root_confidence = np.zeros(0), 0.0
    for route in routes:
        if has_root and not route.is_borrowed and not len(trees) and route.language != own:
            continue
        # Each is used once, so none is worth a place in the cache.
        part = stored.part(route.node, "parser", is_borrowed=route.is_borrowed)
        parse = part.predictor(Precision[precision])
        parsed = parse(tagged, Request(threads, frozenset([PROBABILITY])))
        sums = np.add.reduceat(parsed.vectors[PROBABILITY], tagged.starts[:-1], dtype=np.float64)
        prior = confidence = 100 * float(sums.sum()) / max(1, tagged.word_count)
        if not ranking:
            root_sums, root_confidence = sums, confidence
        elif route.language == own:
            prior = 100
        elif has_root and not (route.is_borrowed and _is_clear(sums - root_sums)):
            prior = min(confidence, root_confidence)
        las = None
        if len(trees):
            las = score(trees, parse(trees.without([HEAD, DEPREL]), Request(threads))).las
        weight = trees.word_count
        merit = (_PRIOR_WORDS * prior + weight * (las or 0)) / (_PRIOR_WORDS + weight)
        ranking.append(
            Candidate(route.language, merit, confidence, las, likenesses.get(route.language))
        )
    return sorted(ranking, key=lambda candidate: -candidate.merit)


def _shortlist(stored: StoredModel, leaves: list[str]) -> list[Route]:
    """Of a model with many parsers, only the largest families and those above some leaves."""
    router = Router(stored)
    routes = router.distinct_routes()
    if len(routes) <= _MOST_ROUTES or not leaves:
        return routes
    near = {node for leaf in leaves for node in stored.manifest.path_to(router.route(leaf).node)}
    by_size = sorted(routes, key=lambda route: -len(stored.treebanks_below[route.node]))
    near.update(route.node for route in by_size[: _MOST_ROUTES // 3])
    return [route for route in routes if route.node in near]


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
