"""Tells a glossed text from any other input, by its name or by how it begins."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from phylodep.errors import InputError

if TYPE_CHECKING:
    from phylodep.documents.interlinear.utterance import Utterance

LARGEST_FILE = 100_000_000  # In bytes. It is read whole.

# Each value is a module of this package, with a function `read`.
_BY_ENDING = {".flextext": "flex", ".eaf": "elan", "-metadata.json": "cldf"}
_BY_OPENING = {
    re.compile(rb"\s*\\(_sh|id|ref|tx)\s"): "toolbox",
    re.compile(rb"\s*<\?xml.*<interlinear-text", re.DOTALL): "flex",
    re.compile(rb"\s*<\?xml.*<ANNOTATION_DOCUMENT", re.DOTALL): "elan",
    re.compile(rb'[\w",]*,"?(Analyzed_Word|Primary_Text)"?,'): "cldf",
}
_OPENING = 1000


def format_of(path: Path) -> str | None:
    if not path.is_file():  # What is read from a pipe would be lost.
        return None
    with path.open("rb") as file:
        opening = file.read(_OPENING).removeprefix(b"\xef\xbb\xbf")
    named = (name for ending, name in _BY_ENDING.items() if path.name.lower().endswith(ending))
    seen = (name for pattern, name in _BY_OPENING.items() if pattern.match(opening))
    return next(named, None) or next(seen, None)


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE // 10**6} MB: export it in parts")


def read_utterances(path: Path, kind: str, tiers: str) -> list["Utterance"]:
    """`tiers` is the user's choice of them, as `--tiers` takes it."""
    from phylodep.documents.interlinear.tiers import TierChoice

    check_size(path)
    choice = TierChoice(str(path), tiers)
    utterances: list[Utterance] = import_module(f"{__package__}.{kind}").read(path, choice)
    choice.announce()
    return utterances
