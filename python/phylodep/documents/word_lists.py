"""Sentences that a program gives as lists of words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phylodep._core import MAX_WORDS, Gap
from phylodep.arrays import starts_of
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM
from phylodep.errors import InputError

_NOT_A_WORD = re.compile(r"\A\s*\Z|[\t\r\n\ud800-\udfff]")


def as_word_lists(given: list[Any]) -> list[Sequence[str]] | None:
    """Lists of words, of which one alone is one sentence. None for anything else."""

    def is_sentence(one: object) -> bool:
        return isinstance(one, list | tuple) and all(isinstance(word, str) for word in one)

    if given and is_sentence(given):
        return [given]
    return given if all(map(is_sentence, given)) else None


def document_of_words(sentences: Sequence[Sequence[str]]) -> Document:
    for number, words in enumerate(sentences, start=1):
        if not 1 <= len(words) <= MAX_WORDS:
            raise InputError(
                f"sentence {number} has {len(words)} words, and needs 1 to {MAX_WORDS}"
            )
        for word in filter(_NOT_A_WORD.search, words):
            raise InputError(f"sentence {number}: {word!r} cannot be a word")
    forms = Column.of(word for words in sentences for word in words)
    gaps = np.full(len(forms.indices), Gap.SPACE, dtype=np.uint8)
    comments = [
        f"# sent_id = {n}\n# text = {' '.join(one)}\n" for n, one in enumerate(sentences, 1)
    ]
    starts = starts_of([len(words) for words in sentences])
    return replace(Document.of_words(starts, gaps, {FORM: forms}), comments=comments)
