"""A run's hold on its output folder. A checkpoint is the model, with some nodes unfinished."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from phylodep.arrays import Weights
from phylodep.errors import ModelError
from phylodep.files import PARTIAL_SUFFIX
from phylodep.model.folder import ModelFolder
from phylodep.model.manifest import Manifest, Training
from phylodep.model.recipe import Part
from phylodep.tokeniser.multiwords import learn_expansions
from phylodep.training.walk import Outcome
from phylodep.treebanks.corpus import Corpus
from phylodep.treebanks.surface import Tokens

log = logging.getLogger(__name__)

_LOCK = ".lock"
_OWN_FILE = re.compile(rf"[0-9a-f]{{64}}\.safetensors|\.[0-9a-f]{{16}}{re.escape(PARTIAL_SUFFIX)}")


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
        self._commit()

    def save_tables(self, corpora: Mapping[str, Corpus]) -> None:
        """What is counted from each training set, and not trained."""
        hashes = {code: np.unique(corpus.sentence_hashes()) for code, corpus in corpora.items()}
        expansions = {code: learn_expansions(Tokens(corpus)) for code, corpus in corpora.items()}
        self.manifest.sentence_hashes = self._folder.write_arrays(hashes)
        self.manifest.expansions = self._folder.write_expansions(expansions)
        self._commit()

    def _commit(self) -> None:
        """Writes the manifest, then removes older weights and what a killed run left."""
        self._folder.write_manifest(self.manifest)
        in_use = set(map(self._folder.arrays_path, self.manifest.digests))
        for path in self._folder.path.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path not in in_use:
                path.unlink()


def check_output(folder: ModelFolder) -> None:
    """Refuses a folder that holds anything but a model."""
    if folder.manifest_path.exists():
        folder.read_manifest()
    elif folder.path.exists() and not (
        folder.path.is_dir() and all(map(_is_left_by_run, folder.path.iterdir()))
    ):
        raise ModelError(f"{folder.path} exists and is not a model: choose a new or empty folder")


@contextmanager
def claim(folder: ModelFolder, planned: Manifest) -> Iterator[Checkpoints]:
    """Starts the planned model in the folder, or resumes it there."""
    folder.path.mkdir(parents=True, exist_ok=True)
    try:
        # The system releases the lock however its holder ends.
        held = FileLock(folder.path / _LOCK).acquire(blocking=False)
    except Timeout:
        raise ModelError(f"another run is training in {folder.path}") from None
    with held:
        if not folder.manifest_path.exists():
            folder.write_manifest(planned)
        stored = folder.read_manifest()
        if differences := _differences(stored, planned):
            raise ModelError(
                f"{folder.path} holds a model trained with {' and '.join(differences)}. Resume it "
                "with its own data and settings, choose another folder, or delete it."
            )
        yield Checkpoints(folder, stored)


def _is_left_by_run(path: Path) -> bool:
    """By one that was killed before its first manifest."""
    return path.name == _LOCK or (path.suffix == PARTIAL_SUFFIX and path.name.startswith("."))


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
