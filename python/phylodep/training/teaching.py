"""Has a large model annotate raw text, for another model to learn from."""

import logging
from collections import defaultdict
from dataclasses import replace

import numpy as np

from phylodep._core import NO_HEAD
from phylodep.components.options import ParseOptions
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.symbols import CONFIDENCE, DEPREL, LEMMA
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.model import Model, load
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.corpus import files_named
from phylodep.training.data import TrainingSet
from phylodep.training.plan import places_of
from phylodep.training.workers import usable_cores

log = logging.getLogger(__name__)

Teacher = Model | StrPath | bool  # True is the bundled large model.

_DOUBTED_SHARE = 0.1  # Of the teacher's arcs, which are not taught.


def teacher_for(raw: Paths, teacher: Teacher) -> Model | None:
    if teacher is not False and not listed(raw):
        raise InputError("--teacher needs some text to annotate: give it with --raw")
    if isinstance(teacher, Model):
        return teacher
    if isinstance(teacher, bool):
        return load(large=True) if teacher else None
    return load(teacher, large=True)


def labelled_by(
    teacher: Model, raw: Paths, lang: str, jobs: int | None, tiers: str = ""
) -> Document:
    """The sentences of some text files, with the teacher's tags and all but its weakest arcs."""
    threads = min(max(1, jobs or usable_cores()), usable_cores())
    options = ParseOptions(layout="text", confidence=True, threads=threads, tiers=tiers)
    parser, blocks = teacher.serving(lang).stored.components["parser"], []
    for path in files_named(listed(raw), is_plain_text=True).values():
        log.warning("the teacher is annotating %s", path)
        with Source.open(path, options) as source:
            pipeline, documents = teacher.read(source, lang, options)
            # The encoder's vectors are kept, so that a run which resumes is soon past this.
            own = [
                pipeline.annotate(parser.prepared(one, threads, remember=True), options)
                for one in documents
            ]
        if not any(map(len, own)):
            raise InputError(f"{path}: no text to learn from")
        blocks += own
    return as_lesson(Document.join(blocks), _DOUBTED_SHARE)


def with_teaching(
    sets: dict[str, TrainingSet], tree: Tree, teacher: Model, raw: Paths, jobs: int | None
) -> dict[str, TrainingSet]:
    """Each text, named as `wo.txt` or `wo.news.txt`, joins its language's largest treebank."""
    texts = defaultdict(list)
    for name, path in files_named(listed(raw), is_plain_text=True).items():
        code = name.partition(".")[0]
        texts[places_of(tree, [code])[code]].append(path)
    for lang in texts:
        teacher.route(lang)  # So that one which it lacks is refused before any work.
    by_size = sorted(sets, key=lambda code: sets[code].train.word_count)
    largest = {node: code for code, node in places_of(tree, by_size).items()}
    taught, nothing = dict(sets), Document.join([])
    for lang, paths in texts.items():
        code = largest.get(lang, lang)
        annotated = sets.get(code, TrainingSet(nothing, nothing))
        taught[code] = replace(annotated, taught=labelled_by(teacher, paths, lang, jobs))
    return taught


def as_lesson(parsed: Document, doubted_share: float) -> Document:
    """Without its weakest arcs, and with no marks of guesses, which training would pass over.

    Lemmas are left out: the teacher's lemmatiser knows no more than the learner's.
    """
    confidences, relations = parsed.vectors[CONFIDENCE], parsed.column(DEPREL)
    is_doubted = confidences < np.quantile(confidences, doubted_share)
    blank = parsed.without([LEMMA, DEPREL])
    return replace(
        blank.with_columns({DEPREL: relations.with_values(blank.column(DEPREL), is_doubted)}),
        heads=np.where(is_doubted, NO_HEAD, parsed.heads),
        guessed={},
        vectors={},
        comments=None,
        spans=None,
    )
