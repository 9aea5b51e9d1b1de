"""Writes an analysis onto spaCy's tokens."""

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from phylodep.documents.column import BLANK
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, FEATS, LEMMA, UPOS

Numbers = NDArray[np.intp]

_ATTRIBUTES: list[int | str] = ["POS", "MORPH", "LEMMA", "DEP", "HEAD"]


def annotate(doc: Doc, analysis: Document, tokens: Numbers, words: Numbers, places: Numbers) -> Doc:
    """Each of `tokens` gets the fields of one of `words`. `places` has the token of every word.

    Any other token is white space, and hangs from the one before it, as in spaCy's own parses.
    """
    if not len(tokens):
        return doc
    strings, morphology = doc.vocab.strings, doc.vocab.morphology
    numbering = {
        UPOS: lambda tag: IDS.get(tag, IDS["X"]),
        FEATS: morphology.add,
        LEMMA: lambda lemma: 0 if lemma == BLANK else strings.add(lemma),
        DEPREL: lambda relation: strings.add("ROOT" if relation == "root" else relation),
    }
    rows = np.zeros((len(doc), len(_ATTRIBUTES)), dtype=np.uint64)
    rows[:, :-1] = np.array([IDS["SPACE"], morphology.add(BLANK), 0, strings.add("dep")], np.uint64)
    for field, (name, number_of) in enumerate(numbering.items()):
        column = analysis.column(name)
        used, of_word = np.unique(column.indices[words], return_inverse=True)
        numbers = [number_of(column.values[value]) for value in used.tolist()]
        rows[tokens, field] = np.array(numbers, dtype=np.uint64)[of_word]

    everyone = np.arange(len(doc))
    heads = tokens[(tokens.searchsorted(everyone, "right") - 1).clip(0)]
    heads[tokens] = places[heads_in(analysis)[words]]
    rows[:, -1] = (heads - everyone).astype(np.uint64)
    return doc.from_array(_ATTRIBUTES, rows)  # type: ignore[arg-type]  # Its hint is too narrow.


def heads_in(analysis: Document) -> Numbers:
    """As numbers in the whole document. A root is its own head."""
    firsts = analysis.starts[:-1].repeat(analysis.lengths)
    return np.where(analysis.heads > 0, firsts + analysis.heads - 1, np.arange(len(firsts)))
