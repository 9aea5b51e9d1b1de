"""Makes a spaCy document with our tokens, whose text is exactly the one that was analysed."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from phylodep._core import Gap
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, FEATS, FORM, LEMMA, UPOS
from phylodep.spacy_plugin.annotating import annotate, heads_in

_FIELDS = FORM, LEMMA, UPOS, FEATS, DEPREL

Token.set_extension("ud_words", default=None, force=True)


class _Piece(NamedTuple):
    """A stretch of the text, with the one word or the several that it stands for."""

    start: int
    end: int
    words: range


def doc_of(vocab: Vocab, text: str, analysis: Document) -> Doc:
    pieces = list(_pieces_of(text, analysis))
    starts = [*(piece.start for piece in pieces), len(text)]
    texts, spaces, tokens = [text[: starts[0]]] * (starts[0] > 0), [False] * (starts[0] > 0), []
    for piece, following in zip(pieces, starts[1:], strict=True):
        gap = text[piece.end : following]
        tokens.append(len(texts))
        texts.append(text[piece.start : piece.end])
        spaces.append(gap.startswith(" "))
        if rest := gap.removeprefix(" "):
            texts.append(rest)
            spaces.append(False)

    doc, heads = Doc(vocab, words=texts, spaces=spaces), heads_in(analysis).tolist()
    chief_words = [_highest(piece.words, heads) for piece in pieces]
    for token, piece in zip(tokens, pieces, strict=True):
        if len(piece.words) > 1:
            doc[token]._.ud_words = [
                {name: analysis.column(name).at(word) for name in _FIELDS} for word in piece.words
            ]
    places = np.array(tokens, dtype=np.intp)
    sizes = [len(piece.words) for piece in pieces]
    return annotate(doc, analysis, places, np.array(chief_words), places.repeat(sizes))


def _pieces_of(text: str, analysis: Document) -> Iterator[_Piece]:
    """A multiword token is cut only if its words spell it, as `do` and `n't` do."""
    if analysis.spans is None:
        return
    forms, spans = analysis.column(FORM).by_word(), analysis.spans.tolist()
    ends = (np.flatnonzero(analysis.gaps != Gap.SAME_TOKEN) + 1).tolist()
    for first, after in itertools.pairwise([0, *ends]):
        start, end = spans[first]
        if after == first + 1 or "".join(forms[first:after]) != text[start:end]:
            yield _Piece(start, end, range(first, after))
            continue
        for word in range(first, after):
            yield _Piece(start, start := start + len(forms[word]), range(word, word + 1))


def _highest(words: range, heads: list[int]) -> int:
    """The nearest to the root. With its head for them all, the tokens still make a tree."""

    def depth(word: int) -> int:
        steps = 0
        while heads[word] != word:
            word, steps = heads[word], steps + 1
        return steps

    return words[0] if len(words) == 1 else min(words, key=depth)
