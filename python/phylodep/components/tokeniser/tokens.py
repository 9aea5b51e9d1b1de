"""From the boundaries that were found in a passage to a document of words."""

import itertools

import numpy as np

from phylodep._core import SENTENCE, WORD, Gap
from phylodep.arrays import Indices, Mask, starts_of
from phylodep.components.tokeniser.multiwords import Multiwords
from phylodep.components.tokeniser.passage import NONE, Passage
from phylodep.components.tokeniser.spaces import spaces_around
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM, MULTIWORD, TOKEN_MISC
from phylodep.writing.plain import lowered, plain


def document_of(
    passage: Passage, boundaries: Indices, firsts: Indices, lasts: Indices, multiwords: Multiwords
) -> tuple[Document, list[str]]:
    """The tokens with these first and last characters, and the text of each of their sentences."""
    stretches = zip(passage.begins[firsts].tolist(), passage.ends[lasts].tolist(), strict=True)
    forms = [passage.text[begin:end] for begin, end in stretches]
    is_spaced = passage.gaps != NONE
    spaces = np.cumulative_sum(is_spaced, include_initial=True)
    has_space = spaces[lasts] > spaces[firsts]  # As a word of Vietnamese may.
    as_written = {token: forms[token] for token in has_space.nonzero()[0].tolist()}
    for token in as_written:
        forms[token] = " ".join(_pieces(passage, is_spaced, firsts[token], lasts[token]))
    tokens = Column.of(forms)

    is_seam = boundaries == WORD
    seams = np.cumulative_sum(is_seam, include_initial=True)
    may_be_multiword = seams[lasts] > seams[firsts]
    if multiwords.expansions and forms:
        keys = lowered(plain("\n".join(tokens.values))).split("\n")
        may_be_multiword |= Column(keys, tokens.indices).where(multiwords.is_listed)
    expanded = {
        token: words
        for token in (may_be_multiword & ~has_space).nonzero()[0].tolist()
        if len(words := multiwords.words_of(_pieces(passage, is_seam, firsts[token], lasts[token])))
        > 1
    }

    sizes = np.ones(len(forms), dtype=np.int32)
    sizes[list(expanded)] = [len(words) for words in expanded.values()]
    word_starts = starts_of(sizes)
    is_joined = passage.gaps[lasts] == NONE
    gaps = np.full(word_starts[-1], Gap.SAME_TOKEN, dtype=np.uint8)
    gaps[word_starts[1:] - 1] = np.where(is_joined, Gap.NO_SPACE, Gap.SPACE)
    columns = {FORM: tokens}
    if expanded:
        all_words = (
            word for token, form in enumerate(forms) for word in expanded.get(token, [form])
        )
        columns = {
            FORM: Column.of(all_words),
            MULTIWORD: _at_first_words({token: forms[token] for token in expanded}, word_starts),
        }
    odd_inner = {token: text for token, text in as_written.items() if text != forms[token]}
    columns[TOKEN_MISC] = _at_first_words(
        spaces_around(passage, firsts, lasts, odd_inner), word_starts
    )

    token_starts = np.append([0], 1 + np.flatnonzero(boundaries[lasts] == SENTENCE))
    spaced = [
        form if joined else form + " "
        for form, joined in zip(forms, is_joined.tolist(), strict=True)
    ]
    texts = [
        "".join(spaced[i:j]).removesuffix(" ") for i, j in itertools.pairwise(token_starts.tolist())
    ]
    spans = np.repeat(np.column_stack(passage.places(firsts, lasts)), sizes, axis=0)
    return Document.of_words(word_starts[token_starts], gaps, columns, spans=spans), texts


def _pieces(passage: Passage, is_cut: Mask, first: int, last: int) -> list[str]:
    """Of a token, as they are written."""
    ends = [*(first + is_cut[first:last].nonzero()[0]).tolist(), last]
    starts = [first, *(end + 1 for end in ends[:-1])]
    return [
        passage.text[passage.begins[i] : passage.ends[j]] for i, j in zip(starts, ends, strict=True)
    ]


def _at_first_words(by_token: dict[int, str], word_starts: Indices) -> Column:
    given = Column.of([BLANK, *by_token.values()])
    numbers = np.zeros(word_starts[-1], dtype=np.int32)
    numbers[word_starts[list(by_token)]] = given.indices[1:]
    return Column(given.values, numbers)
