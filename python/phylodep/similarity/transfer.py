"""Trains a delexicalised parser for each language, and scores it on all of them."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from phylodep.arrays import indices
from phylodep.components.component import Component, Request
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.scoring import score
from phylodep.documents.symbols import DEPREL, HEAD, UPOS, label_of
from phylodep.errors import InputError
from phylodep.files import atomic_write
from phylodep.phylogeny.languages import language_of
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel
from phylodep.similarity.matrix import TransferMatrix
from phylodep.store.folder import ModelFolder
from phylodep.training.checkpoints import claim, jobs_of
from phylodep.training.data import TrainingSet
from phylodep.training.plan import Plan
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.walk import derive_seed
from phylodep.training.workers import Workers, usable_cores

log = logging.getLogger(__name__)

_TRAINING_SENTENCES = 10_000  # As in the paper.
_SCORED_SENTENCES = 1_000  # The cost of scoring grows with the square of the languages.
_HELD_OUT_SHARE = 0.2


class Language:
    """One language's sentences, with nothing left of them but tags and trees."""

    def __init__(self, code: str, sets: list[TrainingSet], seed: int) -> None:
        random = np.random.default_rng(derive_seed(seed, code))

        def at_most(count: int, document: Document) -> Document:
            return document.take(indices(np.sort(random.permutation(len(document))[:count])))

        train = Document.join([_delexicalised(data.train.whole_trees()) for data in sets])
        dev = Document.join([_delexicalised(data.dev) for data in sets])
        if not len(dev):
            if len(train) < 2:
                raise InputError(f"{code} needs a dev set, or two sentences to hold one out")
            held_out = max(1, round(_HELD_OUT_SHARE * len(train)))
            parts = np.split(indices(random.permutation(len(train))), [held_out])
            dev, train = map(train.take, parts)
        self.code, self.words = code, sum(data.train.word_count for data in sets)
        self.train, self.dev = at_most(_TRAINING_SENTENCES, train), at_most(_SCORED_SENTENCES, dev)

    def plan(self, parser: Component[Any], seed: int) -> Plan:
        # The dev set is for the matrix, so training does not choose by it.
        data = TrainingSet(self.train, self.dev.take(indices([])), is_test_data=False)
        return Plan(
            {self.code: data},
            Tree({self.code: None}),
            {parser.name: parser},
            seed,
            independent=True,
        )


def languages_of(sets: dict[str, TrainingSet], seed: int) -> list[Language]:
    """A language's treebanks are taken together."""
    grouped = defaultdict(list)
    for code, data in sets.items():
        grouped[language_of(code)].append(data)
    if len(grouped) < 2:
        raise InputError("measuring transfer needs training data in two or more languages")
    return [Language(code, grouped[code], seed) for code in sorted(grouped)]


def measure(
    languages: list[Language],
    cache: Path,
    parser: Component[Any],
    seed: int,
    workers: Workers,
    progress: Callable[[Progress], None] | None,
) -> TransferMatrix:
    """Parsers and scores are kept under the digests of what made them, so none is made twice."""
    plans = {language.code: language.plan(parser, seed) for language in languages}
    folders = {
        code: ModelFolder(cache / hashlib.sha256(msgspec.json.encode(plan.manifest)).hexdigest())
        for code, plan in plans.items()
    }
    with ExitStack() as stack:
        jobs = []
        for code, plan in plans.items():
            stored = stack.enter_context(claim(folders[code], plan))
            jobs += jobs_of(plan, stored, [code], ["parser"])
        Scheduler(jobs).run(workers, progress)
        dev_sets = {language.dev.digest(): language.dev for language in languages}
        rows = [_scores(folder, code, dev_sets) for code, folder in folders.items()]
    digests = [language.dev.digest() for language in languages]
    # Rounded as in the table, which then gives the same selection when it is read back.
    uas = np.array([[row[digest] for digest in digests] for row in rows]).round(2)
    return TransferMatrix(list(plans), uas, words={one.code: one.words for one in languages})


def _scores(folder: ModelFolder, code: str, dev_sets: dict[str, Document]) -> dict[str, float]:
    path, known = folder.path / "scores.json", {}
    if path.exists():
        try:
            known = msgspec.json.decode(path.read_bytes(), type=dict[str, float])
        except msgspec.DecodeError:
            log.warning("%s is damaged, and is made again", path)
    if missing := [digest for digest in dev_sets if digest not in known]:
        parse = StoredModel(folder).part(code, "parser").predictor()
        for digest in missing:
            parsed = parse(dev_sets[digest].without([HEAD, DEPREL]), Request(usable_cores()))
            known[digest] = score(dev_sets[digest], parsed).uas
        with atomic_write(path) as stream:
            stream.write(msgspec.json.encode(known))
    return known


def _delexicalised(document: Document) -> Document:
    relations = document.column(DEPREL)
    labels = Column([label_of(name) for name in relations.values], relations.indices)
    columns = {UPOS: document.column(UPOS), DEPREL: labels}
    return Document(document.starts, document.heads, np.zeros_like(document.gaps), columns)
