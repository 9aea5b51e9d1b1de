"""Reads a language's unannotated text: running text, words in CoNLL-U, or a glossed text."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from phylodep._core import MAX_WORDS
from phylodep.arrays import indices
from phylodep.clues.wordbook import Consultant
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import Leniency, Source
from phylodep.documents.symbols import DEPREL, FEATS, GLOSSES, HEAD, LEMMA, UPOS
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.corpus import files_named


def read_raw(
    paths: list[StrPath], splitter: Splitter | None, consultant: Consultant, leniency: Leniency
) -> Document:
    """Its words, with any glosses and parts of speech of a linguist's, and no other annotation."""
    blocks = []
    for path in files_named(paths, is_plain_text=True).values():
        with Source.open(path, leniency) as source:
            own = list(_words_of(source, splitter, consultant))
        if not any(map(len, own)):
            raise InputError(f"{path}: no text to learn from")
        blocks += own
    return Document.join(blocks)


def _words_of(
    source: Source, splitter: Splitter | None, consultant: Consultant
) -> Iterator[Document]:
    if source.is_interlinear:
        documents = consultant.with_categories(read_conllu(source), source.name)
    elif ".conllu" in Path(source.name.lower()).suffixes:
        documents = read_conllu(source)
    elif splitter:
        documents = splitter.read(source)
    else:
        raise InputError(f"{source.name}: the model has no tokeniser, so give words in CoNLL-U")
    for document in documents:
        document.load_columns(GLOSSES)
        bare = document.without([LEMMA, UPOS, FEATS, HEAD, DEPREL])
        yield bare.take(indices(np.flatnonzero(bare.lengths <= MAX_WORDS)))
