"""The files of a stored model."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from phylodep.arrays import Scalar
from phylodep.errors import ModelError
from phylodep.files import PARTIAL_NAME, StrPath, atomic_write
from phylodep.store import manifest as manifest_format
from phylodep.store.compression import Arrays
from phylodep.store.manifest import VERSION, Manifest
from phylodep.store.migration import upgraded

TableType = TypeVar("TableType")

BUNDLED = Path(__file__).parents[1] / "bundled"
BUNDLED_LARGE = BUNDLED / "large"

_LOCK = ".lock"
_WRITERS = 16
_OWN_FILE = re.compile(rf"[0-9a-f]{{64}}\.safetensors|{PARTIAL_NAME.pattern}")
_LARGEST_TABLE = 1 << 28  # Once it is inflated.
_DAMAGE = (KeyError, TypeError, AttributeError, ValueError, RecursionError, msgspec.DecodeError)


class ModelFolder:
    """Files are written before the manifest that names them, so it is whole at every moment."""

    def __init__(self, path: StrPath | None) -> None:
        """None is the model that comes with phylodep."""
        self.path = BUNDLED if path is None else Path(path).absolute()
        self.manifest_path = self.path / "manifest.json"
        # The two bundled models keep their arrays together, as they have many in common.
        self._arrays = BUNDLED if self.path == BUNDLED_LARGE else self.path
        self._unwritten: dict[str, bytes] = {}  # The tables of a model in an earlier format.

    def arrays_path(self, digest: str) -> Path:
        return self._arrays / f"{digest}.safetensors"

    def files(self, manifest: Manifest) -> Iterator[str]:
        yield str(self.manifest_path)
        for digest in manifest.digests:
            yield f"{self._arrays}/{digest}.safetensors"

    def read_manifest(self) -> Manifest:
        """In today's format, whichever the file has."""
        if not self.manifest_path.is_file():
            reason = "it has no manifest.json" if self.path.is_dir() else "there is no such folder"
            raise ModelError(f"{self.path} is not a phylodep model: {reason}")
        try:
            content = self.manifest_path.read_bytes()
            version, model = manifest_format.unwrap(content, str(self.manifest_path))
            if version < VERSION:
                return upgraded(model, self._read_old_json, self._keep_table)
            manifest = msgspec.json.decode(model, type=Manifest)
            manifest_format.check(manifest)
        except _DAMAGE as error:
            cause = f"is damaged, or not a phylodep model's: {error}"
            raise ModelError(f"{self.manifest_path} {cause}") from None
        return manifest

    def check_as_output(self) -> None:
        """Refuses a folder that holds anything but a model."""
        if os.path.realpath(self.path) in map(os.path.realpath, [BUNDLED, BUNDLED_LARGE]):
            raise ModelError("the bundled model cannot be written to: choose another folder")
        if self.manifest_path.exists():
            self.read_manifest()
        elif self.path.exists() and not (self.path.is_dir() and self._has_only_leftovers()):
            raise ModelError(f"{self.path} exists and is not a model: choose a new or empty folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes the folder, and keeps other writers out of it."""
        from filelock import FileLock, Timeout  # Only here, as it is slow to import.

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
        digests = manifest.digests
        for digest in digests & self._unwritten.keys():
            self._write(self._unwritten.pop(digest))
        with atomic_write(self.manifest_path) as stream:
            stream.write(manifest_format.encode(manifest))
        for entry in os.scandir(self.path):
            if entry.name.partition(".")[0] not in digests and _OWN_FILE.fullmatch(entry.name):
                Path(entry).unlink()

    def copy_files(self, source: "ModelFolder", digests: Iterable[str]) -> None:
        """No file of arrays ever changes, so two models on one disk can share its space."""
        from concurrent.futures import ThreadPoolExecutor  # Parsing has no need of it.

        unlinked = []
        for digest in set(digests):
            if not (path := self.arrays_path(digest)).exists():
                try:
                    path.hardlink_to(source.arrays_path(digest).resolve())
                except OSError:
                    unlinked.append(digest)
        # Each write waits for the disk, which serves many at once in about the time of one.
        with ThreadPoolExecutor(_WRITERS) as pool:
            list(pool.map(lambda one: self._write(source._read(one, "some arrays")), unlinked))

    def write_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> str:
        """Returns the digest that names them."""
        return self._write(safetensors.numpy.save(dict(arrays)))

    def read_arrays(self, digest: str | None, purpose: str) -> Arrays:
        """`purpose` says in a message what the file is."""
        content = self._read(digest, purpose)
        try:
            return safetensors.numpy.load(content)
        except (SafetensorError, KeyError, ValueError) as error:
            raise ModelError(f"{self.path} has damage in {purpose}: {error}") from None

    def write_table(self, table: object) -> str:
        return self._write(_table_file(table))

    def read_table(self, digest: str | None, kind: type[TableType], purpose: str) -> TableType:
        arrays = self.read_arrays(digest, purpose)
        try:
            content = zlib.decompressobj().decompress(arrays["table"].tobytes(), _LARGEST_TABLE)
            return msgspec.json.decode(content, type=kind)
        except (zlib.error, *_DAMAGE) as error:
            raise ModelError(f"{self.path} has damage in {purpose}: {error}") from None

    def read_hashes(
        self, digest: str | None, kind: type[Scalar], purpose: str
    ) -> dict[str, NDArray[Scalar]]:
        """A list of them for each treebank."""
        hashes = self.read_arrays(digest, purpose)
        if any(array.dtype != kind or array.ndim != 1 for array in hashes.values()):
            raise ModelError(f"{self.path} is damaged: {purpose} are not hashes")
        return hashes

    def _has_only_leftovers(self) -> bool:
        """Whether it is empty but for what a run left that was stopped before its manifest."""
        names = {path.name for path in self.path.iterdir()}
        # Arrays with no lock beside them are a copy of a model that has lost its manifest.
        return not names or (_LOCK in names and all(map(_OWN_FILE.fullmatch, names - {_LOCK})))

    def _read_old_json(self, digest: str) -> bytes:
        msgspec.convert(digest, manifest_format.Digest)
        return self.read_arrays(digest, "its multiword tokens")["json"].tobytes()

    def _keep_table(self, table: object) -> str:
        content = _table_file(table)
        self._unwritten[digest := hashlib.sha256(content).hexdigest()] = content
        return digest

    def _read(self, digest: str | None, purpose: str) -> bytes:
        if digest in self._unwritten:
            return self._unwritten[digest]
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


def _table_file(table: object) -> bytes:
    deflated = zlib.compress(msgspec.json.encode(table))
    return safetensors.numpy.save({"table": np.frombuffer(deflated, dtype=np.uint8)})
