"""A document's sentences, tokens and words as objects, which are made only when asked for."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from phylodep._core import ARC_CONFIDENCE_KEY, MARK_KEY, NO_HEAD, Gap
from phylodep.documents.column import BLANK
from phylodep.documents.symbols import CONFIDENCE, DEPREL, FEATS, FORM, LEMMA, MULTIWORD, UPOS, XPOS

if TYPE_CHECKING:
    from phylodep.documents.document import Document

_COMMENT = re.compile(r"^#[ \t]*([^=\n]*?)[ \t]*(?:=[ \t]*(.*?)[ \t]*)?$", re.MULTILINE)


class Items(dict[str, str]):
    """FEATS or MISC. It prints as CoNLL-U has it."""

    @staticmethod
    def of(cell: str) -> "Items":
        pairs = (item.strip().partition("=") for item in cell.split("|"))
        return Items({key: value for key, _, value in pairs if key not in ("", BLANK)})

    def __str__(self) -> str:
        return "|".join(f"{key}={value}" if value else key for key, value in self.items()) or BLANK


@dataclass(slots=True)
class Word:
    """A node of the tree. A field that is not annotated is None.

    `start` and `end` index the text that was given, and are None if that was not plain text.
    The words of a multiword token all have the token's.
    """

    id: int
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: Items
    head: int | None
    deprel: str | None
    misc: Items
    start: int | None
    end: int | None
    confidence: float | None  # That its head and its label are right, if that was asked for.


@dataclass(slots=True)
class Token:
    """What is written as one: a word, or a multiword token such as Spanish `del` for `de el`."""

    form: str
    words: list[Word]
    space_after: bool
    start: int | None
    end: int | None


@dataclass(slots=True)
class Sentence:
    text: str
    metadata: dict[str, str]  # Its comments, by key.
    tokens: list[Token]
    words: list[Word]
    start: int | None
    end: int | None


def sentences_of(document: "Document") -> list[Sentence]:
    words, gaps = _words_of(document), document.gaps.tolist()
    multiwords = document.column(MULTIWORD).by_word()
    sentences = []
    spans = itertools.pairwise(document.starts.tolist())
    for (start, end), comments in zip(spans, document.comment_lines(), strict=True):
        tokens, first = [], start
        for last in (word for word in range(start, end) if gaps[word] != Gap.SAME_TOKEN):
            form, word = multiwords[first] if last > first else words[first].form, words[first]
            tokens.append(
                Token(form, words[first : last + 1], gaps[last] == Gap.SPACE, word.start, word.end)
            )
            first = last + 1
        metadata = dict(_COMMENT.findall(comments))
        text = metadata.get("text") or "".join(one.form + " " * one.space_after for one in tokens)
        sentences.append(
            Sentence(
                text.strip(), metadata, tokens, words[start:end], tokens[0].start, tokens[-1].end
            )
        )
    return sentences


def _words_of(document: "Document") -> list[Word]:
    def annotated(name: str) -> list[str | None]:
        return [None if value == BLANK else value for value in document.column(name).by_word()]

    nothing = [None] * document.word_count
    starts, ends = (nothing, nothing) if document.spans is None else document.spans.T.tolist()
    chances = document.vectors[CONFIDENCE].tolist() if CONFIDENCE in document.vectors else nothing
    fields: list[Iterable[Any]] = [
        [number for length in document.lengths.tolist() for number in range(1, length + 1)],
        document.column(FORM).by_word(),
        *map(annotated, (LEMMA, UPOS, XPOS)),
        map(Items.of, document.column(FEATS).by_word()),
        [None if head == NO_HEAD else head for head in document.heads.tolist()],
        annotated(DEPREL),
        _misc_of(document),
    ]
    return [Word(*row) for row in zip(*fields, starts, ends, chances, strict=True)]


def _misc_of(document: "Document") -> list[Items]:
    """Without the marks and confidences that are written there."""
    misc = list(map(Items.of, document.column("misc").by_word()))
    for items, gap in zip(misc, document.gaps.tolist(), strict=True):
        items.pop(MARK_KEY, None)
        items.pop(ARC_CONFIDENCE_KEY, None)
        if gap == Gap.NO_SPACE:
            items["SpaceAfter"] = "No"
    for name in document.guessed.keys() - {LEMMA, UPOS, XPOS, FEATS, "head", DEPREL}:
        for items, value in zip(misc, document.column(name).by_word(), strict=True):
            items.update({} if value == BLANK else {name: value})
    return misc
