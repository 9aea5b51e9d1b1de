"""Reads and checks all the training data before a run starts."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phylodep._core import Arcs
from phylodep.documents.document import Document
from phylodep.documents.source import Leniency, Problem
from phylodep.documents.symbols import FORM, HEAD
from phylodep.errors import InputError
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import Treebank

log = logging.getLogger(__name__)

# With more of its forms than this as `_`, a treebank was shipped without its text.
_TEXTLESS_SHARE = 0.9


@dataclass(frozen=True)
class TrainingSet:
    train: Document
    dev: Document
    is_test_data: bool


def read_training_sets(
    treebanks: list[Treebank],
    *,
    train_on_test: Collection[str] = (),
    keep_textless: bool = False,
    skip_bad: bool = False,
    tags: bool = True,
    partial: bool = False,
    accept: bool = False,
) -> dict[str, TrainingSet]:
    """By code, for the treebanks that can be trained on. Each of the others is named in a note."""
    problems: list[Problem] = []

    def read(files: list[Path]) -> Document:
        return read_annotation(
            files,
            Leniency(accept=accept),
            arcs=Arcs.PARTIAL if partial else Arcs.WHOLE,
            needs_tags=tags,
            on_problem=problems.append,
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
        train = train.where(train.count(~train.is_missing(HEAD)) > 0)
        if not len(train):
            if len(problems) == known_problems or skip_bad:
                empty += files
        elif _is_textless(train) and not keep_textless:
            log.warning(
                "%s is left out, as nearly all its forms are '_' (--keep-textless trains on it)",
                treebank.code,
            )
        else:
            dev = read(treebank.split("dev")).whole_trees()
            sets[treebank.code] = TrainingSet(train, dev, is_test_data)

    _report(problems, skip_bad=skip_bad)
    if empty:
        raise InputError("\n".join(f"{path}: no sentences to train on" for path in empty))
    if without_training:
        log.warning("no training file, so not trained on: %s", ", ".join(without_training))
    if not sets:
        raise InputError("there is nothing to train on (--train-on-test uses a test-only treebank)")
    return sets


def _is_textless(document: Document) -> bool:
    return bool(np.mean(document.column(FORM).is_blank()) > _TEXTLESS_SHARE)


def _report(problems: list[Problem], *, skip_bad: bool) -> None:
    if not problems:
        return
    listing = "\n".join(map(str, problems))
    count = f"{len(problems)} bad sentence{'s' if len(problems) > 1 else ''}"
    if not skip_bad:
        raise InputError(f"{listing}\n{count}: mend or leave out with --skip-bad")
    log.warning("%s\n%s left out", listing, count)
