"""Keeps the vectors of training sentences on disk, so that each is encoded only once."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from phylodep.arrays import Bytes
from phylodep.errors import TrainingError

log = logging.getLogger(__name__)

Sentences = Sequence[Sequence[str]]

_SENTENCES_AT_ONCE = 1000  # So many are the most that an interruption loses.
_WAIT_SECONDS = 600  # For another run that is writing.


def remembered(
    path: Path, sentences: Sentences, encode: Callable[[Sentences], list[Bytes]]
) -> list[Bytes]:
    """As `encode`, which is given only the sentences that the file at `path` lacks."""
    keys = [hashlib.sha256("\n".join(words).encode()).digest()[:16] for words in sentences]
    words_of, found = dict(zip(keys, sentences, strict=True)), {}
    with _opened(path) as database:
        for key, words in words_of.items():
            for (numbers,) in database.execute(
                "SELECT vectors FROM sentences WHERE key = ?", [key]
            ):
                found[key] = np.frombuffer(numbers, np.int8).reshape(len(words), -1)
        missing = sorted(words_of.keys() - found.keys(), key=lambda key: len(words_of[key]))
        if len(missing) > _SENTENCES_AT_ONCE:
            log.warning("encoding %s sentences, once", f"{len(missing):,}")
        for first in range(0, len(missing), _SENTENCES_AT_ONCE):
            some = missing[first : first + _SENTENCES_AT_ONCE]
            found |= zip(some, encode([words_of[key] for key in some]), strict=True)
            with database:
                rows = ((key, found[key].tobytes()) for key in some)
                database.executemany("INSERT OR IGNORE INTO sentences VALUES (?, ?)", rows)
    return [found[key] for key in keys]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS sentences (key PRIMARY KEY, vectors)")
            yield database
    except sqlite3.Error as error:
        raise TrainingError(f"{path}: {error}. It is a cache, and may be deleted.") from None
