"""Has an adapted tokeniser split again the parsed sentences that nobody has worked on."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from phylodep._core import Arcs
from phylodep.arrays import indices
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.documents.column import BLANK
from phylodep.documents.comments import HIGHLIGHT, TOKENS, comment, with_comment, without_comments
from phylodep.documents.conllu import read_conllu, with_sentences
from phylodep.documents.document import Document
from phylodep.documents.recognition import (
    OWN_MISC,
    has_guessed_tokens,
    hashes_of_texts,
    token_stamps,
)
from phylodep.documents.source import Leniency, Source
from phylodep.documents.surface import visible
from phylodep.documents.symbols import DEPREL, FEATS, HEAD, LEMMA, UPOS

_ID, _FORM, _XPOS, _DEPS, _MISC = 0, 1, 4, 8, 9
_LENIENT = Leniency(skip_bad=True)  # What is wrong has been said at the first reading.

Row = list[str]


def split_anew(documents: Iterable[Document], splitter: Splitter) -> Iterator[Document]:
    """`splitter` takes each line for a sentence, so the sentences stay as they are."""
    for document in documents:
        assert document.page is not None
        if changes := dict(_changes(document, splitter)):
            source = Source.from_text(with_sentences(document.page, changes), _LENIENT)
            source = replace(source, is_one_block=True, on_problem=lambda problem: None)
            (again,) = read_conllu(source, Arcs.PARTIAL, tell=False)
            yield again
        else:
            yield document


def _changes(document: Document, splitter: Splitter) -> Iterator[tuple[int, str]]:
    """The number and the new CoNLL-U of each sentence whose words change."""
    assert document.page is not None
    is_ours = has_guessed_tokens(document)
    for name in (LEMMA, UPOS, FEATS, HEAD, DEPREL):
        is_ours &= document.count(~document.is_guessed(name) & ~document.is_missing(name)) == 0
    blocks, comments = document.page.sentences, document.comment_lines()
    numbers = [n for n in np.flatnonzero(is_ours).tolist() if comment(comments[n], "text")]
    lines = "\n".join(comment(comments[number], "text") for number in numbers)
    new = Document.join(list(splitter.read(Source.from_text(lines, _LENIENT))))
    if not numbers or len(new) != len(numbers):
        return
    is_same_text = hashes_of_texts(new) == hashes_of_texts(document.take(indices(numbers)))
    found = zip(numbers, is_same_text, token_stamps(new), new.written().sentences, strict=True)
    for number, is_same, stamp, block in found:
        if is_same and stamp != comment(comments[number], TOKENS):
            old = _rows(blocks[number])
            if all(map(_has_no_addition, old)):
                own = with_comment(without_comments(comments[number], HIGHLIGHT), TOKENS, stamp)
                yield number, own + _with_spaces(_rows(block), old)


def _rows(sentence: str) -> list[Row]:
    return [line.split("\t") for line in sentence.split("\n") if line[:1].isdigit()]


def _has_no_addition(row: Row) -> bool:
    is_plain = row[_XPOS] == row[_DEPS] == BLANK and "." not in row[_ID]
    return is_plain and bool(OWN_MISC.fullmatch(row[_MISC]))


def _with_spaces(new: list[Row], old: list[Row]) -> str:
    """`# text` lacks the text's line ends and odd spaces, which only the old tokens know."""
    spaces = {
        end: [item for item in row[_MISC].split("|") if item.startswith("Space")]
        for end, row in _tokens(old)
    }
    for end, row in _tokens(new):
        if end in spaces:
            row[_MISC] = "|".join(spaces[end]) or BLANK
    return "".join("\t".join(row) + "\n" for row in new) + "\n"


def _tokens(rows: list[Row]) -> Iterator[tuple[int, Row]]:
    """The row of each token, with where that ends among the sentence's visible characters."""
    tokens, covered = [], 0
    for row in rows:
        if (last := int(row[_ID].rpartition("-")[2])) > covered:
            tokens.append(row)
            covered = last
    return zip(
        itertools.accumulate(len(visible(row[_FORM])) for row in tokens), tokens, strict=True
    )
