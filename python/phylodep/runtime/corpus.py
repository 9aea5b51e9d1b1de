"""Parsing several files: which they are, where each goes, and names that keep them apart."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from phylodep.documents.comments import comment, with_comment
from phylodep.documents.document import Document
from phylodep.errors import InputError
from phylodep.files import StrPath

_TEXT_FILE = re.compile(r"[^.].*\.(txt|md)(\.gz)?", re.IGNORECASE)
_CONLLU_FILE = re.compile(r"[^.].*\.conllu(\.gz)?", re.IGNORECASE)
_NEWDOC = re.compile(r"^#\s*newdoc\b", re.MULTILINE)


def files_named(given: list[StrPath], *, is_plain_text: bool) -> dict[str, StrPath]:
    """Each by a name of its own. A folder stands for its text files, or for its CoNLL-U files."""
    pattern, kind = (_TEXT_FILE, ".txt or .md") if is_plain_text else (_CONLLU_FILE, ".conllu")
    paths: list[StrPath] = []
    for path in given:
        if path == "-" or not Path(path).is_dir():
            paths.append(path)
        elif found := [one for one in sorted(Path(path).iterdir()) if pattern.fullmatch(one.name)]:
            paths += found
        else:
            raise InputError(f"{path}: no {kind} files in this folder")
    named: dict[str, StrPath] = {}
    for path in paths:
        stem = Path(Path(path).name.removesuffix(".gz")).stem
        name = base = "stdin" if path == "-" else re.sub(r"[\s\x00-\x1f\ud800-\udfff]", "_", stem)
        copies = 1
        while name in named:
            name = f"{base}.{(copies := copies + 1)}"
        named[name] = path
    return named


def is_folder(output: StrPath) -> bool:
    return os.fspath(output).endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())


class Naming:
    """Gives each file a `# newdoc`, and each sentence an ID that no other has."""

    def __init__(self, *, keeps_ids: bool) -> None:
        """With `keeps_ids`, an ID changes only if an earlier sentence had it."""
        self._keeps_ids = keeps_ids
        self._taken: set[str] = set()

    def __call__(self, documents: Iterable[Document], name: str) -> Iterator[Document]:
        number = 0
        for document in documents:
            comments = []
            for lines in document.comment_lines():
                number += 1
                own = comment(lines, "sent_id")
                new = own if own and self._keeps_ids else f"{name}-{own or number}"
                while new in self._taken:
                    new = f"{name}-{new}"
                if self._keeps_ids:  # Numbers under a file's own name cannot clash.
                    self._taken.add(new)
                lines = lines if new == own else with_comment(lines, "sent_id", new)
                is_unnamed = number == 1 and not _NEWDOC.search(lines)
                comments.append(f"# newdoc id = {name}\n{lines}" if is_unnamed else lines)
            yield replace(document, comments=comments)
