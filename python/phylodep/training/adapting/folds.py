"""Cross-validation: leaves that are trained without some sentences, to be scored on them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from phylodep.arrays import Mask
from phylodep.components.component import Part, Request
from phylodep.documents.document import Document
from phylodep.documents.recognition import Hashes, hashes_of_texts, is_among
from phylodep.documents.scoring import partial_las
from phylodep.documents.symbols import DEPREL, HEAD
from phylodep.store.manifest import Assessment
from phylodep.tools.assessment import assess
from phylodep.training.adapting.leaf import leaf_jobs
from phylodep.training.adapting.origin import Origin
from phylodep.training.data import TrainingSet

_FOLDS = 5
_ENOUGH_WORDS = 1500  # No more folds are trained once so many words are held out.
_MOST_SENTENCES = 1000  # With more, a fold would take minutes.
_SCORED = ("tagger", "parser")


class CrossValidation:
    def __init__(self, leaf: str, data: TrainingSet, origin: Origin, seed: int) -> None:
        self._leaf, self._origin, self._held_out, self._folds = leaf, origin, [], []
        for number, is_held in enumerate(_folds(data.train, origin.known_sentences), start=1):
            rest = replace(data, train=data.train.where(~is_held))
            self._held_out.append(data.train.where(is_held))
            self._folds.append(leaf_jobs(f"{leaf}, fold {number}", rest, origin, seed, _SCORED))
        self.jobs = [job for fold in self._folds for job in fold.values()]

    def scores(self) -> tuple[Assessment | None, tuple[float, float] | None]:
        """Once the jobs are done: with the given tags, and before and after with the tagger's."""
        if not self._folds:
            return None, None
        gold = Document.join(self._held_out)
        before = _parses(gold, self._origin.parts)
        by_fold = [
            _parses(held, {name: job.part() for name, job in fold.items()})
            for held, fold in zip(self._held_out, self._folds, strict=True)
        ]
        after = [Document.join(parts) for parts in zip(*by_fold, strict=True)]
        steps = {f"{self._origin.name}, as it was": before[0], self._leaf: after[0]}
        from_words = None
        if "tagger" in self._origin.parts:
            from_words = partial_las(gold, before[1]), partial_las(gold, after[1])
        return assess(gold, steps, "cross-validation"), from_words


def _parses(gold: Document, parts: Mapping[str, Part]) -> list[Document]:
    """With the given tags and, if there is a tagger, with its own."""
    inputs = [parts["parser"].component.prepared(gold.without([HEAD, DEPREL]), remember=True)]
    if "tagger" in parts:
        everywhere = dict.fromkeys(
            parts["tagger"].component.fills, np.ones(gold.word_count, np.bool_)
        )
        tagged = parts["tagger"].predictor()(inputs[0], Request(wanted=everywhere))
        inputs.append(inputs[0].with_guesses(tagged, everywhere))
    parse = parts["parser"].predictor()
    return [parse(one, Request()) for one in inputs]


def _folds(document: Document, known: Hashes) -> list[Mask]:
    """Runs of neighbours, as those may share a text. Copies stay together, and none is `known`."""
    hashes, has_arcs = hashes_of_texts(document), document.has_arcs()
    fresh = np.array(list(dict.fromkeys(hashes[has_arcs & ~is_among(document, known)])), np.uint64)
    if not _FOLDS <= len(fresh) <= _MOST_SENTENCES:
        return []
    folds: list[Mask] = []
    for run in np.array_split(fresh, _FOLDS):
        if sum(document.lengths[fold].sum() for fold in folds) < _ENOUGH_WORDS:
            folds.append(np.isin(hashes, run))
    return folds
