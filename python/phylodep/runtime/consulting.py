"""Keeps the wordbooks that were used last, each with the lexicons that were given beside it."""

import os
from functools import lru_cache
from pathlib import Path

from phylodep.clues.wordbook import Consultant
from phylodep.components.options import ParseOptions
from phylodep.files import listed
from phylodep.runtime.stored import StoredModel

_REMEMBERED = 8


class Consultants:
    def __init__(self, stored: StoredModel) -> None:
        self._stored = stored
        self._made = lru_cache(_REMEMBERED)(self._make)

    def of(self, node: str, options: ParseOptions) -> Consultant:
        """A lexicon is read again only once it has been saved again."""
        if not (options.lexicon or options.pos_map):
            return self._made(node, (), "", ())
        statuses = (Path(path).stat() for path in options.clue_files)
        versions = tuple((one.st_ino, one.st_size, one.st_mtime_ns) for one in statuses)
        lexicons = tuple(os.fspath(path) for path in listed(options.lexicon))
        return self._made(node, lexicons, os.fspath(options.pos_map), versions)

    def _make(
        self, node: str, lexicons: tuple[str, ...], pos_map: str, versions: object
    ) -> Consultant:
        wordbook = self._stored.wordbook(node)
        if lexicons or pos_map:
            from phylodep.clues.lexicons.reading import read_wordbook  # Most runs have no need.

            wordbook = wordbook.updated(read_wordbook(lexicons, pos_map))
        return Consultant(wordbook)
