"""`phylodep.show`."""

import itertools
import logging
import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from phylodep.documents.document import Document
from phylodep.documents.source import Leniency, Source
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.outputs import Inputs, Output
from phylodep.report.diagram import lay_out
from phylodep.report.sentences import Sentence, read_sentences
from phylodep.report.terminal import as_text

if TYPE_CHECKING:
    from conllu import TokenList

    Parses = StrPath | Document | TokenList | Iterable[TokenList]

log = logging.getLogger(__name__)

_LENIENT = Leniency(skip_bad=True)


@dataclass(frozen=True)
class Drawing:
    """It prints as text, and a notebook shows it as pictures."""

    sentences: list[Sentence]
    files: list[StrPath]  # Which it was drawn from, and never replaces.

    def __repr__(self) -> str:
        return "\n".join(map(as_text, self.sentences))

    def _repr_html_(self) -> str:
        return "".join(self._render("parses.html"))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """As a page, a picture or text, by the name's ending."""
        templates = {".html": "parses_page.html", ".htm": "parses_page.html", ".svg": "parses.svg"}
        ending = Path(path).suffix.lower()
        output = Output(path, Inputs(self.files), force=force)
        if ending not in (*templates, ".txt", ""):
            raise InputError(f"{path}: the name must end in .html, .svg or .txt")
        texts = self._render(templates[ending]) if ending in templates else [repr(self)]
        output.write(map(str.encode, texts))

    def _render(self, template: str) -> Iterable[str]:
        from phylodep.report.markup import pieces

        return pieces(template, diagrams=map(lay_out, self.sentences))


def show(
    parses: "Parses", *, gold: "Parses | None" = None, first: int = 100, tiers: str = ""
) -> Drawing:
    """Draws sentences, with their doubtful arcs and their differences from `gold` marked.

    Args:
        parses: A file, a `Document`, CoNLL-U text or `conllu` sentences.
        gold: Any of the same, to compare with.
        first: How many sentences to draw, or 0 for all.
        tiers: Those of a glossed text, as for parsing.
    """
    if first < 0:
        raise InputError("first must not be negative")
    with ExitStack() as stack:
        sentences = read_sentences(
            _open(parses, stack, tiers), None if gold is None else _open(gold, stack)
        )
        drawn = list(itertools.islice(sentences, first or None))
        if next(sentences, None):
            log.warning("the drawing stops after sentence %d (see --first)", first)
    if not drawn:
        raise InputError("there is no sentence to draw")
    return Drawing(drawn, [one for one in (parses, gold) if _is_file(one)])


def _is_file(parses: object) -> TypeGuard[StrPath]:
    if isinstance(parses, str):
        return bool(parses) and "\n" not in parses and "\t" not in parses
    return isinstance(parses, os.PathLike)


def _open(parses: "Parses", stack: ExitStack, tiers: str = "") -> Source:
    if _is_file(parses):
        return stack.enter_context(Source.open(parses, replace(_LENIENT, tiers=tiers)))
    if isinstance(parses, str | Document):
        return Source.from_text(str(parses), _LENIENT)
    assert isinstance(parses, Iterable)
    from phylodep.documents.token_lists import as_conllu

    return Source.from_text(as_conllu(parses), _LENIENT)
