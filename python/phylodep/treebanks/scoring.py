"""Attachment scores, as the CoNLL 2018 shared task defines them."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Indices
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.treebanks.corpus import Column, Corpus
from phylodep.treebanks.reader import Source

METRICS = ("uas", "las", "las_with_subtypes")


def label_of(relation: str) -> str:
    """A relation without its subtype."""
    return relation.partition(":")[0]


@dataclass(frozen=True, eq=False)
class Scores:
    """Percentages of all words, punctuation included. `las` ignores subtypes."""

    lengths: Indices = field(repr=False)
    correct: dict[str, NDArray[np.int64]] = field(repr=False)  # By metric, for each sentence.

    @property
    def sentences(self) -> int:
        return len(self.lengths)

    @property
    def words(self) -> int:
        return int(self.lengths.sum())

    @property
    def uas(self) -> float:
        return self.percent("uas")

    @property
    def las(self) -> float:
        return self.percent("las")

    @property
    def las_with_subtypes(self) -> float:
        return self.percent("las_with_subtypes")

    def percent(self, metric: str) -> float:
        return 100 * (int(self.correct[metric].sum()) / self.words)

    def as_dict(self) -> dict[str, float]:
        sizes = {"sentences": self.sentences, "words": self.words}
        return sizes | {metric: self.percent(metric) for metric in METRICS}

    def __repr__(self) -> str:
        return f"Scores(uas={self.uas:.2f}, las={self.las:.2f}, words={self.words})"


def score(gold: Corpus, heads: Indices, relations: Column) -> Scores:
    """Scores predictions for the words of `gold`."""
    both = Column.join([gold.relations, relations])
    labels = Column.join([Column([label_of(name) for name in both.values], both.indices)])
    attached = gold.heads == heads
    right = (attached, attached & _halves_agree(labels), attached & _halves_agree(both))
    by_sentence = [np.add.reduceat(words, gold.starts[:-1], dtype=np.int64) for words in right]
    return Scores(gold.lengths, dict(zip(METRICS, by_sentence, strict=True)))


def evaluate(gold: StrPath, system: StrPath) -> Scores:
    """Scores the trees of one CoNLL-U file against those of another with the same words."""
    (expected, gold_lines), (found, system_lines) = _read(gold), _read(system)
    sentence = _first_difference(expected, found)
    if sentence is not None:
        places = [
            f"{path}:{lines[sentence]}" if sentence < len(lines) else f"the end of {path}"
            for path, lines in ((system, system_lines), (gold, gold_lines))
        ]
        raise InputError(f"{places[0]}: the words differ from those at {places[1]}")
    return score(expected, found.heads, found.relations)


def _halves_agree(column: Column) -> NDArray[np.bool_]:
    first, second = np.split(column.indices, 2)
    return np.equal(first, second)


def _read(path: StrPath) -> tuple[Corpus, list[int]]:
    parts, lines = [], []
    with Source.open(path) as source:
        for document in source.documents(tags=False, trees=True):
            parts.append(Corpus.of(document))
            lines += document.lines.tolist()
    if not lines:
        raise InputError(f"{Path(path)}: no sentences to score")
    return Corpus.join(parts), lines


def _first_difference(first: Corpus, second: Corpus) -> int | None:
    shared = min(len(first), len(second))
    differing = np.flatnonzero(
        first.sentence_hashes()[:shared] != second.sentence_hashes()[:shared]
    )
    if len(differing):
        return int(differing[0])
    return None if len(first) == len(second) else shared
