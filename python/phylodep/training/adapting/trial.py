"""Trains a new leaf and, beside it, the folds that tell how good it is.

Each is the child of a node that holds its starting weights, so the usual walk runs them.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Weights
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_texts, is_among
from phylodep.documents.scoring import partial_las
from phylodep.documents.symbols import UPOS
from phylodep.model.assessment import assess
from phylodep.model.parser import Parser
from phylodep.model.tagger import Tagger
from phylodep.phylogeny.tree import Tree
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Assessment, Stage
from phylodep.store.recipe import Part
from phylodep.training.adapting.start import Start
from phylodep.training.checkpoints import claim
from phylodep.training.data import TrainingSet
from phylodep.training.jobs import jobs_of
from phylodep.training.plan import Plan
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.workers import Workers

_FOLDS = 5
_ENOUGH_WORDS = 1500  # No more folds are trained once so many words are held out.
_MOST_SENTENCES = 1000  # With more, a fold would take minutes.
# Training on a few new sentences undoes what many of the same language have taught, so the leaf
# keeps only a share of that change. This much cost next to nothing on dev sets.
_LEAST_SHARE = 0.4


class Trial:
    def __init__(
        self, leaf: str, data: TrainingSet, start: Start, seed: int, scratch: Path, *, folds: bool
    ) -> None:
        self.leaf, self._start, self._folder = leaf, start, ModelFolder(scratch)
        self._sets, self._held_out = {leaf: data}, {}
        for number, is_held in enumerate(_folds(data.train, start.known) if folds else [], start=1):
            name = f"{leaf}, fold {number}"
            self._held_out[name] = data.train.where(is_held)
            self._sets[name] = replace(data, train=data.train.where(~is_held))
        self._root = f"above {leaf}"
        parents: dict[str, str | None] = {self._root: None}
        for name in self._sets:
            parents |= {_before(name): self._root, name: _before(name)}
        self._plan = Plan(self._sets, Tree(parents), start.recipe, seed, inherited=start.vocabulary)
        self._manifest = self._plan.manifest
        self.record = self._manifest.data[leaf]

        # Sentences with no tags, or with no spacing, would only make a part forget what it knows.
        self._trained = list(start.parts)
        if "tagger" in start.parts and data.train.column(UPOS).is_blank().all():
            self._trained.remove("tagger")
            features = sorted(start.pipeline.features)
            self.record = msgspec.structs.replace(self.record, features=features)
        if "tokeniser" in start.parts and start.own_words and not self.record.scripts:
            self._trained.remove("tokeniser")

    def run(self, workers: Workers, progress: Callable[[Progress], None] | None) -> None:
        with claim(self._folder, self._manifest) as saved:
            for part in self._start.parts:
                for name, data in self._sets.items():
                    nodes = [self._root] * (name == self.leaf) + [_before(name)]
                    saved.start_from(nodes, part, self._start.weights(part, data.train))
            jobs = jobs_of(self._plan, saved, list(self._manifest.nodes), self._trained)
            wanted = dict.fromkeys(self._trained, self._sets) | {"tokeniser": [self.leaf]}
            Scheduler([job for job in jobs if job.node in wanted[job.part]]).run(workers, progress)
            self._manifest = saved.manifest

    def history(self, part: Part) -> list[Stage]:
        return self._manifest.nodes[self.leaf].parts[part].history

    def weights(self, part: Part, node: str) -> Weights:
        before = self._folder.read_weights(self._manifest, _before(node), part)
        if part not in self._trained:
            return before
        after = self._folder.read_weights(self._manifest, node, part)
        share = max(_LEAST_SHARE, self.record.words / (self.record.words + self._start.own_words))
        return {name: share * after[name] + (1 - share) * before[name] for name in after}

    def scores(self) -> tuple[Assessment | None, tuple[float, float] | None]:
        """On the held-out sentences: with their tags, and before and after with the tagger's."""
        if not self._held_out:
            return None, None
        gold, old = Document.join(list(self._held_out.values())), self._start.pipeline
        before = _parses(gold, old.parser, old.tagger if old.has("tagger") else None)
        folds = [_parses(held, *self._parts(name)) for name, held in self._held_out.items()]
        after = [Document.join(parts) for parts in zip(*folds, strict=True)]
        steps = {f"{self._start.name}, as it was": before[0], self.leaf: after[0]}
        from_words = (
            (partial_las(gold, before[1]), partial_las(gold, after[1])) if after[1:] else None
        )
        return assess(gold, steps, "cross-validation"), from_words

    def _parts(self, node: str) -> tuple[Parser, Tagger | None]:
        recipe, vocabulary = self._start.recipe, self._start.vocabulary
        parser = Parser(recipe.network, vocabulary, self.weights("parser", node))
        if not recipe.tagger or "tagger" not in self._start.parts:
            return parser, None
        weights = self.weights("tagger", node)
        return parser, Tagger(recipe.tagger, vocabulary, weights, self.record.features)


def _before(node: str) -> str:
    return f"before {node}"


def _parses(gold: Document, parser: Parser, tagger: Tagger | None) -> list[Document]:
    """With the given tags and, if there is a tagger, with its own."""
    return list(map(parser.parse, [gold, tagger.tag(gold)] if tagger else [gold]))


def _folds(document: Document, known: NDArray[np.uint64]) -> list[NDArray[np.bool_]]:
    """Runs of neighbours, as those may share a text. Copies stay together, and none is `known`."""
    hashes = hashes_of_texts(document)
    fresh = np.array(list(dict.fromkeys(hashes[~is_among(document, known)])), dtype=np.uint64)
    if not _FOLDS <= len(fresh) <= _MOST_SENTENCES:
        return []
    folds: list[NDArray[np.bool_]] = []
    for run in np.array_split(fresh, _FOLDS):
        if sum(document.lengths[fold].sum() for fold in folds) < _ENOUGH_WORDS:
            folds.append(np.isin(hashes, run))
    return folds
