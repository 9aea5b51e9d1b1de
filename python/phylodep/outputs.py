"""The one rule for every file that a command writes for its user.

An output replaces only an empty file, or one that phylodep wrote and nobody has changed since.
With `force` it replaces any file but an input. A descriptor or a device is written in place.
"""

import gzip
import hashlib
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from phylodep.caching import cached
from phylodep.errors import InputError
from phylodep.files import StrPath, atomic_write

_DESCRIPTOR = re.compile(r"/(?:dev|proc/\d+(?:/task/\d+)?)/fd/(\d+)")
_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


class Inputs:
    """The files that a command reads, by whatever links. `-` is standard input.

    A model has thousands, so they are looked at only once there is a file to compare with them.
    """

    def __init__(self, paths: Iterable[StrPath]) -> None:
        self._paths = paths

    def has(self, path: StrPath | int) -> bool:
        status = _status(path)
        return status is not None and (status.st_dev, status.st_ino) in self._identities

    @cached
    def _identities(self) -> set[tuple[int, int]]:
        statuses = (_status(_STANDARD_INPUT if path == "-" else path) for path in self._paths)
        return {(status.st_dev, status.st_ino) for status in statuses if status}


class Output:
    """A place to write. It is checked when it is made, so that a refusal comes before the work.

    Args:
        path: A file, a `.gz` file, or `-` for standard output.
        inputs: Which it never replaces.
        force: Replace a file that has been edited, is not phylodep's, or is read-only.
        looks_unedited: Judges a file by its contents, where phylodep has no record of writing it.
    """

    def __init__(
        self,
        path: StrPath,
        inputs: Inputs,
        *,
        force: bool = False,
        looks_unedited: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self._path, self._inputs = os.fspath(path), inputs
        self._force, self._looks_unedited = force, looks_unedited
        self._check()

    def write(self, pieces: Iterable[bytes]) -> None:
        """A file appears only once it is whole."""
        path, descriptor = Path(self._path), _descriptor(self._path)
        # Opening a descriptor anew would empty a file that the shell opened to append to.
        if descriptor == _STANDARD_OUTPUT:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
        elif descriptor is not None:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.writelines(pieces)
        elif path.exists() and not path.is_file():
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            self._replace(path, pieces)

    def _replace(self, path: Path, pieces: Iterable[bytes]) -> None:
        with atomic_write(path) as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as stream:
                    stream.writelines(pieces)
            else:
                file.writelines(pieces)
            file.flush()
            self._check()  # Someone may have saved the file meanwhile.
            with suppress(OSError):  # With no record, the file is just not replaced unasked.
                _record_of(path).parent.mkdir(parents=True, exist_ok=True)
                with _record_of(path).open("a") as record:
                    print(_digest(Path(file.name)), file=record)

    def _check(self) -> None:
        path = self._path
        if path.endswith(("/", os.sep)) or (path != "-" and Path(path).is_dir()):
            raise InputError(f"{path!r} names a folder: name a file")
        target = _STANDARD_OUTPUT if path == "-" else path
        status = _status(target)
        if status is None or not stat.S_ISREG(status.st_mode):
            return
        if self._inputs.has(target):
            name = "standard output" if path == "-" else path
            raise InputError(f"{name} is the input, which would be lost: name another file")
        if self._force or _descriptor(path) is not None:
            return
        if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only: name another file, or use --force")
        if status.st_size and not self._is_own():
            raise InputError(
                f"{path} is not phylodep's own unedited output, and any work in it would be lost: "
                "name another file, or use --force"
            )

    def _is_own(self) -> bool:
        try:
            digests = _record_of(Path(self._path)).read_bytes().split()
        except OSError:
            return self._looks_unedited(self._path)
        return _digest(Path(self._path)).encode() in digests


def _record_of(path: Path) -> Path:
    """Lists the digests of what phylodep has written under a name.

    It is kept apart because a CoNLL-U file has no place for a digest of all of itself.
    """
    import platformdirs  # Only here, as it would slow the start of a command in a pipe.

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    return platformdirs.user_state_path("phylodep") / "outputs" / name


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _descriptor(path: str) -> int | None:
    """The open descriptor that a path leads to, as `/dev/stdout` leads to 1."""
    if path == "-":
        return _STANDARD_OUTPUT
    step = Path(path)
    while True:  # A loop of links has been refused by now, by `_status`.
        step = Path(os.path.realpath(step.parent), step.name)
        if found := _DESCRIPTOR.fullmatch(step.as_posix()):
            return int(found[1])
        if not step.is_symlink():
            return None
        step = step.parent / step.readlink()


def _status(file: StrPath | int) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    return None
