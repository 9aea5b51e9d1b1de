"""`Model.place`."""

import itertools
from typing import Any

from phylodep._core import Arcs
from phylodep.components.options import ParseOptions
from phylodep.documents.conllu import read_conllu
from phylodep.documents.source import Source
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser
from phylodep.runtime.identification import SAMPLE_CHARACTERS
from phylodep.runtime.placement import Candidate, rank, rank_by_spelling


def place(model: Analyser, source: StrPath, **options: Any) -> list[Candidate]:
    """Ranks the parsers for CoNLL-U with any tags and trees, or with `layout` for plain text."""
    chosen, stored = ParseOptions(**options), model.stored
    with Source.open(source, chosen) as opened:
        if chosen.is_plain_text and not opened.is_interlinear:
            if not (text := opened.peek(SAMPLE_CHARACTERS)[0]).strip():
                raise InputError(f"{opened.name}: no sentences to place")
            return rank_by_spelling(stored, text)
        documents = filter(len, read_conllu(opened, Arcs.PARTIAL, needs_tags=not stored.signatures))
        if (first := next(documents, None)) is None:
            raise InputError(f"{opened.name}: no sentences to place")
        documents_again = itertools.chain([first], documents)
        return rank(stored, model.precision, documents_again, chosen.threads, use_trees=True)
