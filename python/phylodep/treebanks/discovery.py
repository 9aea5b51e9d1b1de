"""Finds the treebanks in what the user names: a release, treebank folders or files."""

import logging
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from phylodep.errors import InputError
from phylodep.files import Paths, listed

log = logging.getLogger(__name__)

Data = Paths | Mapping[str, Paths]

_CONLLU = re.compile(r"(?P<stem>[^.].*)\.conllu(\.gz)?", re.IGNORECASE)
_SPLIT = re.compile(r"(?:(?P<code>.+?)(-ud)?[-_.])?(?P<split>train|dev|test)(-\w+)?", re.IGNORECASE)


@dataclass
class Treebank:
    code: str  # As in file names: `hsb_ufal`, or `hsb` in the UD 1.4 layout.
    files: dict[Path, str | None] = field(default_factory=dict)  # The split, if the name gives it.
    named: list[Path] = field(default_factory=list)  # The files that the user named one by one.

    def split(self, *names: str | None) -> list[Path]:
        return sorted(path for path, split in self.files.items() if split in names)

    @property
    def training_files(self) -> list[Path]:
        return self.split("train", None)

    def files_to_score(self, split: str) -> list[Path]:
        return self.split(split) or self.named or self.split(None)


def find_treebanks(data: Data) -> list[Treebank]:
    """In order of code. Codes come from file names, or from the keys of a mapping."""
    treebanks: dict[str, Treebank] = {}
    seen: set[tuple[str, Path]] = set()
    groups = data.items() if isinstance(data, Mapping) else [(None, data)]
    for language, paths in groups:
        for given in map(Path, listed(paths)):
            for path in _files_in(given):
                code, split = _code_and_split(path)
                code = language or code
                if (code, Path(os.path.realpath(path))) in seen:
                    continue
                seen.add((code, Path(os.path.realpath(path))))
                treebank = treebanks.setdefault(code, Treebank(code))
                treebank.files[path] = split
                if path == given:
                    treebank.named.append(path)
    if not treebanks:
        raise InputError("no treebanks were given")
    return [treebanks[code] for code in sorted(treebanks)]


def files_of(data: Data) -> list[Path]:
    return [path for treebank in find_treebanks(data) for path in treebank.files]


def _code_and_split(path: Path) -> tuple[str, str | None]:
    stem = name["stem"] if (name := _CONLLU.fullmatch(path.name)) else path.stem
    if parts := _SPLIT.fullmatch(stem):
        return parts["code"] or Path(os.path.realpath(path)).parent.name, parts["split"].lower()
    return stem, None


def _files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = list(_released_files(path))
    # A treebank's own subfolders hold drafts and sources. A release's hold the treebanks.
    is_treebank = any(_code_and_split(file)[1] for file in files)
    for folder in sorted(filter(Path.is_dir, path.iterdir())):
        is_private = folder.name == "not-to-release" or folder.name.startswith(".")
        if folder.name.startswith("UD_") or not (is_treebank or is_private):
            files += _released_files(folder)
    if not files:
        raise InputError(f"{path}: no .conllu files in this folder or in the folders just below it")
    return files


def _released_files(folder: Path) -> Iterator[Path]:
    files = [path for path in sorted(folder.iterdir()) if _CONLLU.fullmatch(path.name)]
    has_splits = any(_code_and_split(path)[1] for path in files)
    for path in files:
        if has_splits and not _code_and_split(path)[1]:
            log.warning("%s is left out, as its name does not say train, dev or test", path)
        elif not (path.suffix == ".gz" and path.with_suffix("") in files):
            yield path
