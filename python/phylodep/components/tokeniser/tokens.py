"""From the boundaries that were found in a passage to a document of words."""

import itertools

import numpy as np

from phylodep._core import Gap
from phylodep.arrays import Indices, starts_of
from phylodep.components.tokeniser.multiwords import Expansions, in_case_of
from phylodep.components.tokeniser.passage import NONE, SENTENCE, WORD, Passage
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM, MULTIWORD


def document_of(
    passage: Passage, boundaries: Indices, firsts: Indices, lasts: Indices, expansions: Expansions
) -> Document:
    """The tokens with these first and last characters, which make whole sentences."""
    begins, ends = passage.offsets[firsts], passage.offsets[lasts] + 1
    stretches = zip(begins.tolist(), ends.tolist(), strict=True)
    forms = [passage.text[begin:end] for begin, end in stretches]
    has_space = ends - begins > lasts + 1 - firsts  # As a word of Vietnamese may.
    for token in np.flatnonzero(has_space).tolist():
        forms[token] = passage.between(firsts[token], lasts[token] + 1)
    tokens = Column.of(forms)

    seams = np.cumulative_sum(boundaries == WORD, include_initial=True)
    has_seam = seams[lasts] > seams[firsts]
    may_be_multiword = has_seam | tokens.where(lambda form: form.lower() in expansions)
    pieces: dict[int, list[str]] = {}
    for token in np.flatnonzero(may_be_multiword & ~has_space).tolist():
        form = forms[token]
        if known := expansions.get(form.lower()):
            pieces[token] = in_case_of(form, known)
        else:
            cuts = 1 + np.flatnonzero(boundaries[firsts[token] : lasts[token]] == WORD)
            pieces[token] = [form[i:j] for i, j in itertools.pairwise([0, *cuts, len(form)])]

    sizes = np.ones(len(forms), dtype=np.int32)
    sizes[list(pieces)] = [len(words) for words in pieces.values()]
    word_starts = starts_of(sizes)
    gaps = np.full(word_starts[-1], Gap.SAME_TOKEN, dtype=np.uint8)
    gaps[word_starts[1:] - 1] = np.where(passage.gaps[lasts] == NONE, Gap.NO_SPACE, Gap.SPACE)
    columns = {FORM: tokens}
    if pieces:
        words = (word for token, form in enumerate(forms) for word in pieces.get(token, [form]))
        multiwords = [BLANK] * len(gaps)
        for token in pieces:
            multiwords[word_starts[token]] = forms[token]
        columns = {FORM: Column.of(words), MULTIWORD: Column.of(multiwords)}
    sentence_starts = word_starts[np.append([0], 1 + np.flatnonzero(boundaries[lasts] == SENTENCE))]
    spans = np.repeat(np.column_stack(passage.places(firsts, lasts)), sizes, axis=0)
    return Document.of_words(sentence_starts, gaps, columns, spans=spans)
