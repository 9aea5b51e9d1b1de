"""`Model.suggest`: finds the sentences that are most worth correcting."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from phylodep.arrays import Mask
from phylodep.components.options import ParseOptions
from phylodep.documents.comments import comment, highlighted
from phylodep.documents.document import Document
from phylodep.documents.guesses import most_doubtful
from phylodep.documents.recognition import Hashes, is_among
from phylodep.documents.source import Source
from phylodep.documents.symbols import CONFIDENCE, DEPREL, FORM, HEAD
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser
from phylodep.tools.ranking import Ranking


class Suggestion(NamedTuple):
    sent_id: str
    text: str
    confidence: float
    doubtful: list[int]  # The words whose arcs are to be looked at first.
    conllu: str  # Parsed, with those arcs highlighted.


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
    """The unchecked sentences of a file that would teach the most for their length.

    Args:
        source: CoNLL-U, or with `layout` plain text.
        lang: A language, any node of the tree, or "auto".
        top: How many.
        output: A file for those sentences, parsed around the arcs that they have.
        force: Replace an output that has been edited, or is not phylodep's.
        options: As for parsing.
    """
    check_top(top)
    chosen = ParseOptions(keep_arcs=True, confidence=True, **options)
    inputs = [source, *chosen.clue_files]
    targets = model.outputs([] if output is None else [output], inputs, force=force)
    ranking = Ranking[Suggestion](top)
    with Source.open(source, chosen) as opened:
        pipeline, documents = model.read(opened, lang, chosen)
        known = pipeline.stored.training_hashes(pipeline.node)
        for document in (pipeline.annotate(one, chosen) for one in documents):
            # A bad sentence that was passed over has no confidences.
            if len(document) and CONFIDENCE in document.vectors:
                ranking.add(document, _unfinished(document, known), list(_suggestions(document)))
    for target in targets:
        target.write(one.conllu.encode() for one in ranking.best)
    return ranking.best


def check_top(top: int) -> None:
    if top < 1:
        raise InputError("top must be at least 1")


def _unfinished(document: Document, known: Hashes) -> Mask:
    is_guess = document.is_guessed(HEAD, DEPREL)
    # One that was trained on may stand here unannotated, with its correction in another file.
    is_done = is_among(document, known) & (document.count(~is_guess) == 0)
    is_unfinished: Mask = (document.count(is_guess) > 0) & ~is_done
    return is_unfinished


def _suggestions(document: Document) -> Iterator[Suggestion]:
    confidences, forms = document.vectors[CONFIDENCE], document.column(FORM)
    of_guesses = np.where(document.is_guessed(HEAD, DEPREL), confidences, 1).tolist()
    spans = itertools.pairwise(document.starts.tolist())
    for text, (start, end) in zip(document.written().sentences, spans, strict=True):
        doubtful = [1 + place for place in most_doubtful(of_guesses[start:end])]
        yield Suggestion(
            sent_id=comment(text, "sent_id"),
            text=comment(text, "text") or " ".join(map(forms.at, range(start, end))),
            confidence=float(confidences[start:end].mean()),
            doubtful=doubtful,
            conllu=highlighted(text, doubtful),
        )
