"""Writing a file so that it appears whole or not at all."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from phylodep.errors import InputError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

# The name of a file that is still being written, or that a killed run has left.
PARTIAL_NAME = re.compile(r"\.[0-9a-f]{16}\.partial")


def listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yields a stream whose contents replace `path` if the block ends without an error.

    This asks no questions. A file that a user has named goes through `outputs.Output`.
    """
    target = Path(os.path.realpath(path))
    # Each target has one temporary name, so that a retry clears away what a killed run left.
    partial = target.with_name(
        f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.partial"
    )
    written = None
    try:
        partial.unlink(missing_ok=True)
        with partial.open("xb") as stream:
            written = os.fstat(stream.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if not _is_still(partial, written):
                raise InputError(f"another run has begun to write {path}")
        partial.replace(target)
    except BaseException as error:
        # A signal can come between the making of the file and the note of which file it is.
        if written is None or _is_still(partial, written):
            with suppress(OSError):
                partial.unlink()
        if isinstance(error, OSError) and error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise


def _is_still(path: Path, status: os.stat_result) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(path.stat(), status)
    return False
