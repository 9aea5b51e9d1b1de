"""A run's hold on its output folder. A checkpoint is the model, with some nodes unfinished."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Weights
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_texts
from phylodep.documents.surface import Tokens
from phylodep.errors import ModelError
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Assessment, Manifest, Training
from phylodep.store.recipe import Part
from phylodep.tokeniser.multiwords import Expansions, learn_expansions
from phylodep.training.walk import Outcome

log = logging.getLogger(__name__)


class Checkpoints:
    def __init__(self, folder: ModelFolder, manifest: Manifest) -> None:
        self._folder = folder
        self.manifest = manifest

    def weights(self, node: str, part: Part) -> Weights:
        return self._folder.read_weights(self.manifest, node, part)

    def save(self, node: str, part: Part, outcome: Outcome, *, finished: bool) -> None:
        digest = self._folder.write_arrays(outcome.weights)
        self.manifest.nodes[node].parts[part] = Training(outcome.history, digest, finished)
        if finished and not any(stage.kept for stage in outcome.history):
            log.warning("%s diverged in every stage, and its %s is as it began", node, part)
        self._folder.commit(self.manifest)

    def save_tables(self, documents: Mapping[str, Document]) -> None:
        hashes, expansions = {}, {}
        for code, document in documents.items():
            hashes[code], expansions[code] = tables_of(document)
        self._folder.write_tables(self.manifest, hashes, expansions)
        self._folder.commit(self.manifest)

    def save_assessment(self, node: str, assessment: Assessment) -> None:
        self.manifest.nodes[node].assessment = assessment
        self._folder.commit(self.manifest)

    def start_from(self, nodes: list[str], part: Part, weights: Weights) -> None:
        """Finishes some nodes with weights that were trained elsewhere."""
        digest = self._folder.write_arrays(weights)
        for node in nodes:
            self.manifest.nodes[node].parts[part] = Training(weights=digest, finished=True)
        self._folder.commit(self.manifest)


def tables_of(document: Document) -> tuple[NDArray[np.uint64], Expansions]:
    """What is counted from a training set, and not trained."""
    return np.unique(hashes_of_texts(document)), learn_expansions(Tokens(document))


@contextmanager
def claim(folder: ModelFolder, planned: Manifest) -> Iterator[Checkpoints]:
    """Starts the planned model in the folder, or resumes it there."""
    with folder.locked():
        if not folder.manifest_path.exists():
            folder.write_manifest(planned)
        stored = folder.read_manifest()
        if differences := _differences(stored, planned):
            raise ModelError(
                f"{folder.path} holds a model trained with {' and '.join(differences)}. Resume it "
                "with its own data and settings, choose another folder, or delete it."
            )
        yield Checkpoints(folder, stored)


def _differences(stored: Manifest, planned: Manifest) -> list[str]:
    codes = sorted(stored.data.keys() | planned.data.keys())
    changed = [code for code in codes if stored.data.get(code) != planned.data.get(code)]
    listed = ", ".join(changed[:5]) + (", ..." if changed[5:] else "")
    same_symbols = stored.vocabulary == planned.vocabulary or stored.recipe != planned.recipe
    findings = {
        f"other data ({listed})": bool(changed),
        "another recipe": stored.recipe != planned.recipe,
        f"seed {stored.seed}": stored.seed != planned.seed,
        f"independent={stored.independent}": stored.independent != planned.independent,
        "another tree": not changed and list(stored.tree.items()) != list(planned.tree.items()),
        "another vocabulary": not changed and not same_symbols,
    }
    return [finding for finding, holds in findings.items() if holds]
