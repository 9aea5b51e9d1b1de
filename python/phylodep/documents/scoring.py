"""Scores as the CoNLL 2018 shared task defines them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Indices, Mask, indices, positions
from phylodep.documents.document import Document
from phylodep.documents.surface import Tokens, align
from phylodep.documents.symbols import (
    DEPREL,
    FEATS,
    HEAD,
    LEMMA,
    UD_ATTRIBUTES,
    UPOS,
    attribute_of,
    features_of,
    in_usual_case,
    label_of,
)
from phylodep.writing.plain import composed

# Each metric, with its title in tables.
METRICS = {
    "uas": "UAS",
    "las": "LAS",
    "las_with_subtypes": "LAS subtypes",
    "upos": "UPOS",
    "features": "features",
    "lemmas": "lemmas",
    "word_f1": "word F1",
    "sentence_f1": "sentence F1",
}


@dataclass(frozen=True, eq=False)
class Scores:
    """F1 in percent, which with gold words is accuracy. Punctuation counts.

    Attributes:
        lengths: Of the gold sentences.
        correct: By metric, how many are right in each of those.
        unjudged: By metric, how many gold and system words have no annotation to compare with.
    """

    lengths: Indices = field(repr=False)
    correct: dict[str, NDArray[np.int64]] = field(repr=False)
    system_words: int
    system_sentences: int
    unjudged: dict[str, int] = field(default_factory=dict)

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
        """Subtypes are ignored."""
        return self.percent("las")

    @property
    def las_with_subtypes(self) -> float:
        return self.percent("las_with_subtypes")

    def percent(self, metric: str) -> float:
        """Of any of `METRICS`. It is NaN if the gold file has only guesses or blanks there."""
        if metric == "sentence_f1":
            both = self.sentences + self.system_sentences
        else:
            both = self.words + self.system_words - self.unjudged.get(metric, 0)
        return 100 * (2 * int(self.correct[metric].sum()) / both) if both > 0 else math.nan

    def as_dict(self) -> dict[str, float | None]:
        sizes = {"sentences": self.sentences, "words": self.words}
        return sizes | {metric: or_none(self.percent(metric)) for metric in METRICS}

    def __repr__(self) -> str:
        return f"Scores(uas={self.uas:.2f}, las={self.las:.2f}, words={self.words})"


def or_none(value: float) -> float | None:
    """For tables and JSON, which have no NaN."""
    return None if math.isnan(value) else value


def score(gold: Document, system: Document) -> Scores:
    """Scores predictions for the very words of `gold`."""
    same_words = indices(np.arange(gold.word_count))
    return _score(gold, system, same_words, np.ones(len(gold), dtype=np.bool_))


def score_aligned(gold: Document, system: Document) -> Scores:
    """Scores predictions for the text of `gold`, however they have split it."""
    expected, found = Tokens(gold), Tokens(system)
    sentences = same_spans(expected.sentence_starts, found.sentence_starts)
    return _score(gold, system, align(expected, found), sentences)


def arc_errors(gold: Document, system: Document) -> tuple[Mask, Mask]:
    """The words with a wrong head, and the others with a wrong label. `gold` may be partial."""
    expected, found = _numbered(gold, system, DEPREL, _label)
    has_wrong_head = ~gold.is_missing(HEAD) & (gold.heads != system.heads)
    return has_wrong_head, ~has_wrong_head & ~gold.is_missing(DEPREL) & (expected != found)


def partial_las(gold: Document, system: Document) -> float:
    """Over the arcs that `gold` has."""
    wrong = np.count_nonzero(arc_errors(gold, system))
    return float(100 - 100 * wrong / max(1, int(np.sum(~gold.is_missing(HEAD)))))


def same_spans(gold_starts: Indices, system_starts: Indices) -> Mask:
    """Whether each of the gold spans, which are laid end to end, is one of the system's."""
    places = np.searchsorted(system_starts, gold_starts)
    is_shared = system_starts.take(places, mode="clip") == gold_starts
    return np.where(np.diff(places) == 1, is_shared[:-1] & is_shared[1:], False)


def _score(gold: Document, system: Document, matches: Indices, sentences: Mask) -> Scores:
    """`matches` gives each gold word's counterpart, or -1."""
    is_found = matches >= 0

    def agree(name: str, key: Callable[[str], object]) -> Mask:
        expected, found = _numbered(gold, system, name, key)
        return np.where(is_found & ~gold.is_guessed(name), expected == found[matches], False)

    # Unlike the shared task's scorer, this does not call any lemma right where gold has none.
    lacks_lemma = gold.is_missing(LEMMA) | gold.is_guessed(LEMMA)
    is_root, has_root = gold.heads == 0, system.heads[matches] == 0
    has_head = matches[_head_words(gold)] == _head_words(system)[matches]
    attached = is_found & np.where(is_root, has_root, has_head & ~has_root)
    by_word = {
        "uas": attached,
        "las": attached & agree(DEPREL, _label),
        "las_with_subtypes": attached & agree(DEPREL, in_usual_case),
        "upos": agree(UPOS, str.upper),
        "features": agree(FEATS, _universal_features),
        "lemmas": agree(LEMMA, composed) & ~lacks_lemma,
        "word_f1": is_found,
    }
    correct = {metric: gold.count(words) for metric, words in by_word.items()}
    correct["sentence_f1"] = sentences.astype(np.int64)

    def unjudged(words: Mask) -> int:
        """The system's words that match none are left out in the same share as the gold ones."""
        unmatched = system.word_count - np.count_nonzero(is_found)
        return int(words.sum() + (words & is_found).sum() + round(words.mean() * unmatched))

    left_out = {
        "upos": unjudged(gold.is_guessed(UPOS)),
        "features": unjudged(gold.is_guessed(FEATS)),
        "lemmas": unjudged(lacks_lemma),
    }
    return Scores(gold.lengths, correct, system.word_count, len(system), left_out)


def _numbered(
    gold: Document, system: Document, name: str, key: Callable[[str], object]
) -> list[Indices]:
    """One column of both as numbers, which are equal for values with equal keys."""
    numbers: dict[object, int] = {}
    return [
        document.column(name).map(lambda value: numbers.setdefault(key(value), len(numbers)))
        for document in (gold, system)
    ]


def _head_words(document: Document) -> Indices:
    """Heads as places in the whole document. Those of the root words mean nothing."""
    firsts = np.arange(document.word_count) - positions(document.starts)
    return indices(firsts + np.maximum(document.heads, 0) - 1)


def _label(relation: str) -> str:
    return label_of(in_usual_case(relation))


def _universal_features(bundle: str) -> frozenset[str]:
    return frozenset(name for name in features_of(bundle) if attribute_of(name) in UD_ATTRIBUTES)
