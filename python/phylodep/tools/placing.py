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
from phylodep.runtime.placement import Candidate, rank


def place(model: Analyser, source: StrPath, **options: Any) -> list[Candidate]:
    """Ranks the parsers for a CoNLL-U file of tagged sentences, with or without trees."""
    chosen = ParseOptions(**options)
    with Source.open(source, chosen) as opened:
        documents = filter(len, read_conllu(opened, Arcs.PARTIAL, needs_tags=True))
        if (first := next(documents, None)) is None:
            raise InputError(f"{opened.name}: no sentences to place")
        documents_again = itertools.chain([first], documents)
        return rank(model.stored, model.precision, documents_again, chosen.threads, use_trees=True)
