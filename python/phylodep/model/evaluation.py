"""Scores a pipeline on a treebank, from as much of the gold annotation as is asked."""

from dataclasses import dataclass
from typing import Literal

from phylodep.documents.document import Document
from phylodep.documents.scoring import Scores, score, score_aligned
from phylodep.documents.source import Source
from phylodep.documents.surface import Tokens
from phylodep.errors import InputError
from phylodep.model.pipeline import Pipeline, Settings
from phylodep.store.routing import Route

Start = Literal["tags", "words", "text"]

SETTINGS: dict[Start, str] = {
    "tags": "gold words, tags and features",
    "words": "gold words, with predicted tags and features",
    "text": "raw text",
}


@dataclass(frozen=True)
class Evaluation:
    """How a model did on one treebank."""

    route: Route
    start: Start
    scores: Scores
    seen_sentences: int  # Those that the parser was trained on, at its node or above.
    trained_on_test: bool


def score_from(start: Start, pipeline: Pipeline, gold: Document, name: str, threads: int) -> Scores:
    if start not in SETTINGS:
        raise InputError(f"start must be one of {', '.join(SETTINGS)}")
    if start != "text":
        tagged = pipeline.tagger.tag(gold, threads) if start == "words" else gold
        return score(gold, pipeline.parser.parse(tagged, threads))
    settings = Settings("text", threads=threads)
    documents = pipeline.read(Source.from_text(Tokens(gold).text(), name=name), settings)
    return score_aligned(
        gold, Document.join([pipeline.analyse(one, settings) for one in documents])
    )
