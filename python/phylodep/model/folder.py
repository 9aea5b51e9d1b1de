"""The files of a stored model."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from phylodep.arrays import Weights
from phylodep.errors import ModelError
from phylodep.files import StrPath, atomic_write
from phylodep.model import manifest as manifest_format
from phylodep.model.manifest import Manifest
from phylodep.model.recipe import Part
from phylodep.model.weights import shapes
from phylodep.tokeniser.multiwords import Expansions

_Word = Annotated[str, msgspec.Meta(pattern=r"\A\S+\Z")]
_StoredExpansions = dict[str, dict[str, Annotated[list[_Word], msgspec.Meta(min_length=2)]]]


class ModelFolder:
    """Arrays are written before the manifest that names them, so it is whole at every moment."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).absolute()
        self.manifest_path = self.path / "manifest.json"

    def arrays_path(self, digest: str) -> Path:
        return self.path / f"{digest}.safetensors"

    def read_manifest(self) -> Manifest:
        if not self.manifest_path.is_file():
            reason = "it has no manifest.json" if self.path.is_dir() else "there is no such folder"
            raise ModelError(f"{self.path} is not a phylodep model: {reason}")
        return manifest_format.decode(self.manifest_path.read_bytes(), str(self.manifest_path))

    def write_manifest(self, manifest: Manifest) -> None:
        with atomic_write(self.manifest_path) as stream:
            stream.write(manifest_format.encode(manifest))

    def write_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> str:
        """Returns the digest that names them."""
        content = safetensors.numpy.save(dict(arrays))
        digest = hashlib.sha256(content).hexdigest()
        with atomic_write(self.arrays_path(digest)) as stream:
            stream.write(content)
        return digest

    def write_expansions(self, by_treebank: Mapping[str, Expansions]) -> str:
        content = np.frombuffer(msgspec.json.encode(by_treebank), dtype=np.uint8)
        return self.write_arrays({"json": content})

    def read_weights(self, manifest: Manifest, node: str, part: Part = "parser") -> Weights:
        purpose = f"the {part} weights of {node}"
        weights = self._read_arrays(manifest.nodes[node].parts[part].weights, purpose)
        found = {name: array.shape for name, array in weights.items() if array.dtype == np.float32}
        if found != shapes(manifest.recipe.parts[part], manifest.vocabulary):
            raise ModelError(f"{self.path} is damaged: {purpose} do not fit its manifest")
        return weights

    def read_sentence_hashes(self, manifest: Manifest) -> dict[str, NDArray[np.uint64]]:
        """Of the training sentences, by treebank."""
        hashes = self._read_arrays(manifest.sentence_hashes, "the hashes of its sentences")
        if any(array.dtype != np.uint64 or array.ndim != 1 for array in hashes.values()):
            raise ModelError(f"{self.path} is damaged: its sentence hashes are not hashes")
        return hashes

    def read_expansions(self, manifest: Manifest) -> dict[str, Expansions]:
        """Of multiword tokens, by treebank."""
        arrays = self._read_arrays(manifest.expansions, "its multiword tokens")
        try:
            return msgspec.json.decode(arrays["json"].tobytes(), type=_StoredExpansions)
        except (KeyError, msgspec.DecodeError, UnicodeError) as error:
            raise ModelError(f"{self.path} has damaged multiword tokens: {error}") from None

    def _read_arrays(self, digest: str | None, purpose: str) -> dict[str, NDArray[Any]]:
        if digest is None or not (path := self.arrays_path(digest)).is_file():
            raise ModelError(f"{self.path} is incomplete: the file with {purpose} is missing")
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != digest:
            raise ModelError(f"{path}, with {purpose}, is truncated or has been altered")
        try:
            return safetensors.numpy.load(content)
        except (SafetensorError, KeyError, ValueError) as error:
            raise ModelError(f"{path}, with {purpose}, is damaged: {error}") from None
