"""The files of a stored model."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from phylodep.arrays import Weights
from phylodep.errors import ModelError
from phylodep.files import PARTIAL_NAME, StrPath, atomic_write
from phylodep.store import manifest as manifest_format
from phylodep.store.compression import PACKED, unpacked
from phylodep.store.manifest import Manifest
from phylodep.store.recipe import Part
from phylodep.store.weights import Shapes, shapes
from phylodep.tokeniser.multiwords import Expansions

_Word = Annotated[str, msgspec.Meta(pattern=r"\A\S+\Z")]
_StoredExpansions = dict[str, dict[str, Annotated[list[_Word], msgspec.Meta(min_length=2)]]]


BUNDLED = Path(__file__).parents[1] / "bundled"

_LOCK = ".lock"
_OWN_FILE = re.compile(rf"[0-9a-f]{{64}}\.safetensors|{PARTIAL_NAME.pattern}")


class ModelFolder:
    """Arrays are written before the manifest that names them, so it is whole at every moment."""

    def __init__(self, path: StrPath | None) -> None:
        """None is the model that comes with phylodep."""
        self.path = BUNDLED if path is None else Path(path).absolute()
        self.manifest_path = self.path / "manifest.json"

    def arrays_path(self, digest: str) -> Path:
        return self.path / f"{digest}.safetensors"

    def files(self, manifest: Manifest) -> list[str]:
        names = [self.manifest_path.name, *(f"{one}.safetensors" for one in manifest.digests)]
        return [f"{self.path}/{name}" for name in names]

    def read_manifest(self) -> Manifest:
        if not self.manifest_path.is_file():
            reason = "it has no manifest.json" if self.path.is_dir() else "there is no such folder"
            raise ModelError(f"{self.path} is not a phylodep model: {reason}")
        return manifest_format.decode(self.manifest_path.read_bytes(), str(self.manifest_path))

    def write_manifest(self, manifest: Manifest) -> None:
        with atomic_write(self.manifest_path) as stream:
            stream.write(manifest_format.encode(manifest))

    def check_as_output(self) -> None:
        """Refuses a folder that holds anything but a model."""
        if os.path.realpath(self.path) == os.path.realpath(BUNDLED):
            raise ModelError("the bundled model cannot be written to: choose another folder")
        if self.manifest_path.exists():
            self.read_manifest()
        elif self.path.exists() and not (self.path.is_dir() and self._has_only_leftovers()):
            raise ModelError(f"{self.path} exists and is not a model: choose a new or empty folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes the folder, and keeps other writers out of it."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            # The system releases the lock however its holder ends.
            held = FileLock(self.path / _LOCK).acquire(blocking=False)
        except Timeout:
            raise ModelError(f"another run is training in {self.path}") from None
        with held:
            yield

    def commit(self, manifest: Manifest) -> None:
        """Writes the manifest, then removes older weights and what a killed run left."""
        self.write_manifest(manifest)
        in_use = set(map(self.arrays_path, manifest.digests))
        for path in self.path.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path not in in_use:
                path.unlink()

    def copy_arrays(self, source: "ModelFolder", digests: Iterable[str]) -> None:
        for digest in digests:
            if not self.arrays_path(digest).exists():
                self._write(source._read(digest, "some of its arrays"))

    def write_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> str:
        """Returns the digest that names them."""
        return self._write(safetensors.numpy.save(dict(arrays)))

    def write_tables(
        self,
        manifest: Manifest,
        hashes: Mapping[str, NDArray[np.uint64]],
        expansions: Mapping[str, Expansions],
    ) -> None:
        """Writes those of the manifest's treebanks, and names them in it."""
        content = msgspec.json.encode({k: v for k, v in expansions.items() if k in manifest.data})
        manifest.expansions = self.write_arrays({"json": np.frombuffer(content, dtype=np.uint8)})
        kept = {code: array for code, array in hashes.items() if code in manifest.data}
        manifest.sentence_hashes = self.write_arrays(kept)

    def read_weights(self, manifest: Manifest, node: str, part: Part = "parser") -> Weights:
        return self.read_mean(manifest, [node], part)

    def read_mean(self, manifest: Manifest, nodes: list[str], part: Part) -> Weights:
        """The mean of some nodes' weights. A file that several of them share is read once."""
        wanted = shapes(manifest.recipe.parts[part], manifest.vocabulary_of(nodes[-1]))
        users: dict[str, list[str]] = {}
        for node in nodes:
            for digest in manifest.nodes[node].parts[part].files:
                users.setdefault(digest, []).append(node)
        total: Weights = {}
        for digest, its_users in users.items():
            purpose = f"the {part} weights of {its_users[0]}"
            for name, array in self._read_weights(digest, wanted, purpose).items():
                if len(its_users) > 1:
                    array *= len(its_users)
                total[name] = np.add(total[name], array, out=array) if name in total else array
        if not total:
            raise ModelError(f"{self.path} is incomplete: {nodes[-1]} has no {part} weights")
        return (
            total if len(nodes) == 1 else {k: v / np.float32(len(nodes)) for k, v in total.items()}
        )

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

    def _has_only_leftovers(self) -> bool:
        """Whether it is empty but for what a run left that was stopped before its manifest."""
        names = {path.name for path in self.path.iterdir()}
        # Arrays with no lock beside them are a copy of a model that has lost its manifest.
        return not names or (_LOCK in names and all(map(_OWN_FILE.fullmatch, names - {_LOCK})))

    def _read_weights(self, digest: str, wanted: Shapes, purpose: str) -> Weights:
        arrays = self._read_arrays(digest, purpose)
        if {name: array.dtype for name, array in arrays.items()} == PACKED:
            with suppress(ValueError, zlib.error):
                return unpacked(arrays, wanted)
        found = {name: array.shape for name, array in arrays.items() if array.dtype == np.float32}
        if found != wanted:
            raise ModelError(f"{self.path} is damaged: {purpose} do not fit its manifest")
        return {name: arrays[name] for name in wanted}

    def _read_arrays(self, digest: str | None, purpose: str) -> dict[str, NDArray[Any]]:
        content = self._read(digest, purpose)
        try:
            return safetensors.numpy.load(content)
        except (SafetensorError, KeyError, ValueError) as error:
            raise ModelError(f"{self.path} has damage in {purpose}: {error}") from None

    def _read(self, digest: str | None, purpose: str) -> bytes:
        if digest is None or not (path := self.arrays_path(digest)).is_file():
            raise ModelError(f"{self.path} is incomplete: the file with {purpose} is missing")
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != digest:
            raise ModelError(f"{path}, with {purpose}, is truncated or has been altered")
        return content

    def _write(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        with atomic_write(self.arrays_path(digest)) as stream:
            stream.write(content)
        return digest
