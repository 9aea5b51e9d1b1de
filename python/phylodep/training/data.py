"""Reads and checks all the training data before a run starts."""

import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from phylodep._core import Arcs
from phylodep.caching import cached
from phylodep.components.component import Component
from phylodep.documents.document import DIGESTED, Document
from phylodep.documents.recognition import Hashes, hashes_of_texts
from phylodep.documents.source import Leniency, Problem, Source
from phylodep.documents.symbols import FORM, HEAD
from phylodep.errors import InputError
from phylodep.store.manifest import ModelLabelled, TreebankRecord
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import Treebank

log = logging.getLogger(__name__)

# With more of its forms than this as `_`, a treebank was shipped without its text.
_TEXTLESS_SHARE = 0.9
# People's sentences are copied until they are this share of a model's, within these limits.
_HUMAN_SHARE = 0.25
_HUMAN_WEIGHTS = 2, 10


@dataclass(frozen=True)
class TrainingSet:
    """One treebank. People annotated `train` and `dev`, and a model annotated `taught`."""

    train: Document
    dev: Document
    is_test_data: bool = False
    other_columns: Collection[str] = ()  # That are trained on, besides words, tags and trees.
    taught: Document = field(default_factory=lambda: Document.join([]))
    is_apart: bool = False  # Only its own leaf learns from it.

    @cached
    def material(self) -> Document:
        """What is trained on. Beside a model's sentences, people's count several times."""
        if not len(self.taught):
            return self.train
        fair = _HUMAN_SHARE * len(self.taught) / max(1, len(self.train))
        copies = int(np.clip(fair, *_HUMAN_WEIGHTS))
        return Document.join([self.train] * copies + [self.taught])

    def hashes(self) -> Hashes:
        """Of the sentences whose trees, made by people, the parser learns from."""
        return np.unique(hashes_of_texts(self.train.where(self.train.has_arcs())))

    def record(self, leaf: str) -> TreebankRecord:
        sides, taught = (self.train, self.dev), self.taught
        return TreebankRecord(
            leaf=leaf,
            sentences=len(self.train),
            words=self.train.word_count,
            dev_sentences=len(self.dev),
            trained_on_test=self.is_test_data,
            apart=self.is_apart,
            digest="-".join(side.digest()[:32] for side in sides),
            other_digests={
                name: "-".join(side.digest([name])[:16] for side in sides)
                for name in sorted(self.other_columns)
            },
            model_labelled=ModelLabelled(len(taught), taught.word_count, taught.digest()[:32])
            if len(taught)
            else None,
        )


def columns_of(components: Iterable[Component[Any]]) -> set[str]:
    return {name for component in components for name in (*component.needs, *component.fills)}


def read_training_sets(
    treebanks: list[Treebank],
    leniency: Leniency,
    *,
    columns: Collection[str] = (),
    train_on_test: Collection[str] = (),
    keep_textless: bool = False,
    needs_tags: bool = True,
    partial: bool = False,
    inspect: Callable[[Source, Document], None] = lambda source, document: None,
) -> dict[str, TrainingSet]:
    """By code, for the treebanks that can be trained on. Each of the others is named in a note.

    `columns` are those that the components read. `read_annotation` and `train` explain the rest.
    """
    problems: list[Problem] = []
    others = set(columns) - {HEAD, *DIGESTED}

    def prepare(source: Source, document: Document) -> None:
        document.load_columns(others)
        inspect(source, document)

    def read(files: list[Path]) -> Document:
        arcs = Arcs.PARTIAL if partial else Arcs.WHOLE
        return read_annotation(
            files,
            leniency,
            arcs=arcs,
            needs_tags=needs_tags,
            on_problem=problems.append,
            inspect=prepare,
        )

    sets: dict[str, TrainingSet] = {}
    without_training, empty = [], []
    for treebank in treebanks:
        is_test_data = treebank.code in train_on_test
        files = treebank.split("test") if is_test_data else treebank.training_files
        if not files:
            without_training.append(treebank.code)
            continue
        known_problems = len(problems)
        train = read(files)
        if not partial:  # Then the tags of a sentence whose arcs are all guesses are no use either.
            train = train.where(train.has_arcs())
        if not len(train):
            if len(problems) == known_problems or leniency.skip_bad:
                empty += files
        elif np.mean(train.is_missing(FORM)) > _TEXTLESS_SHARE and not keep_textless:
            log.warning(
                "%s is left out, as nearly all its forms are '_' (--keep-textless trains on it)",
                treebank.code,
            )
        else:
            dev = read(treebank.split("dev")).whole_trees()
            sets[treebank.code] = TrainingSet(train, dev, is_test_data, others)

    _report(problems, leniency)
    if empty:
        raise InputError("\n".join(f"{path}: no sentences to train on" for path in empty))
    if without_training:
        log.warning("no training file, so not trained on: %s", ", ".join(without_training))
    if not sets:
        raise InputError("there is nothing to train on (--train-on-test uses a test-only treebank)")
    return sets


def set_apart(sets: dict[str, TrainingSet], codes: Collection[str]) -> dict[str, TrainingSet]:
    if unknown := sorted(set(codes) - sets.keys()):
        raise InputError(f"--apart: no treebank to train on has the code {unknown[0]!r}")
    return {code: replace(one, is_apart=code in codes) for code, one in sets.items()}


def _report(problems: list[Problem], leniency: Leniency) -> None:
    if not problems:
        return
    listing = "\n".join(map(str, problems))
    count = f"{len(problems)} bad sentence{'s' if len(problems) > 1 else ''}"
    if not leniency.skip_bad:
        raise InputError(f"{listing}\n{count}: mend or leave out with --skip-bad")
    log.warning("%s\n%s left out", listing, count)
