"""`Model.evaluate`: scores a model on treebanks, from as much of their annotation as is asked."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from phylodep.components.component import Request
from phylodep.components.options import ParseOptions
from phylodep.documents.document import Document
from phylodep.documents.recognition import is_among
from phylodep.documents.scoring import Scores, score, score_aligned
from phylodep.documents.source import Leniency, Source
from phylodep.documents.surface import Tokens
from phylodep.documents.symbols import DEPREL, FEATS, GLOSSES, HEAD, LEMMA, UPOS
from phylodep.errors import InputError, UnsplittableError
from phylodep.runtime.analyser import Analyser
from phylodep.runtime.pipeline import Pipeline
from phylodep.runtime.routing import Route
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import Data, find_treebanks

log = logging.getLogger(__name__)

# What a model may start from, and how a result names that.
SETTINGS = {
    "tags": "gold words, tags and features",
    "words": "gold words, with predicted tags and features",
    "glosses": "gold words and glosses, with predicted tags and features",
    "text": "raw text",
}


@dataclass(frozen=True)
class Evaluation:
    """How a model did on one treebank."""

    route: Route
    start: str
    scores: Scores
    seen_sentences: int  # Those that the parser was trained on, at its node or above.
    trained_on_test: bool


def evaluate_model(
    model: Analyser,
    data: Data,
    *,
    start: str = "tags",
    split: str = "test",
    lang: str | None = None,
    **options: Any,
) -> dict[str, Evaluation]:
    """Parses and scores some treebanks. Returns the result of each by its code.

    Args:
        data: A UD release, treebank folders or CoNLL-U files.
        start: From their gold "tags", their "words", those with their "glosses", or raw "text".
        split: Which of their files: "train", "dev" or "test".
        lang: Parse them as this language or node, whatever their names say.
        options: As for parsing: `lexicon`, `unconstrained`, `threads`, `accept` and `skip_bad`.
    """
    if start not in SETTINGS:
        raise InputError(f"start must be one of {', '.join(SETTINGS)}")
    chosen, results = ParseOptions(**options), {}
    for code, gold in gold_treebanks(model, data, split, lang, chosen, start=start):
        route, stored = model.route(lang or code), model.serving(lang or code).stored
        if start == "tags" and gold.is_guessed(UPOS).any():
            log.warning("%s: the parser starts from some tags that are unchecked guesses", code)
        is_seen = is_among(gold, stored.training_hashes(route.node))
        is_behind = code in stored.treebanks_behind(route.node)
        on_test = is_behind and stored.manifest.data[code].trained_on_test
        if on_test and is_seen.any() and not is_seen.all():
            log.warning(
                "%s: the model was trained on %d of these sentences, so only the other %d count",
                *(code, is_seen.sum(), (~is_seen).sum()),
            )
            gold, is_seen = gold.where(~is_seen), is_seen[~is_seen]
        try:
            scores = score_from(start, model.pipeline(lang or code, chosen), gold, code, chosen)
        except UnsplittableError as error:
            log.warning("%s; left out", error)
            continue
        results[code] = Evaluation(route, start, scores, int(is_seen.sum()), on_test)
    if not results:
        raise InputError("there is nothing to score")
    return results


def gold_treebanks(
    model: Analyser,
    data: Data,
    split: str,
    lang: str | None,
    leniency: Leniency,
    *,
    start: str,
) -> Iterator[tuple[str, Document]]:
    """The code and the checked trees of each treebank that the model can parse."""
    for treebank in find_treebanks(data):
        code = treebank.code
        if not (files := treebank.files_to_score(split)):
            log.warning("%s is left out, as it has no %s file", code, split)
        elif lang is None and not model.router.can_parse(code):
            log.warning("%s is left out: no parser has that name (see --lang)", code)
        elif len(gold := _trees_in(files, leniency, start)):
            yield code, gold
        else:
            raise InputError(f"{files[0]}: no sentences to score")


def _trees_in(files: list[Path], leniency: Leniency, start: str) -> Document:
    """Glosses give away much of the tags, so they are hidden unless they are asked for."""
    gold = read_annotation(
        files,
        leniency,
        needs_tags=start == "tags",
        inspect=lambda source, document: document.load_columns(GLOSSES * (start == "glosses")),
    ).whole_trees()
    return gold if start == "glosses" else gold.without(GLOSSES)


def score_from(
    start: str, pipeline: Pipeline, gold: Document, name: str, chosen: ParseOptions
) -> Scores:
    options = replace(chosen, layout="text", retag=start != "text")
    if start == "text":
        blocks = pipeline.read(Source.from_text(Tokens(gold).text(), name=name), options)
        parsed = Document.join([pipeline.annotate(one, options) for one in blocks])
        return score_aligned(gold, parsed)
    if start == "tags":
        request = Request(options.threads, is_constrained=pipeline.is_constrained(options))
        tagged = pipeline.consultant.with_clues(gold.without([LEMMA, HEAD, DEPREL]))
        parsed = pipeline.predictor("parser")(tagged, request)
        return score(gold, parsed.with_columns({LEMMA: gold.column(LEMMA)}))
    words = gold.without([LEMMA, UPOS, FEATS, HEAD, DEPREL])
    return score(gold, Document.join([pipeline.annotate(one, options) for one in words.blocks()]))
