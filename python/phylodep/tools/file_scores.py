"""`phylodep.evaluate`: one file against another."""

import itertools
import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep._core import Arcs
from phylodep.arrays import Mask, joined
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_words
from phylodep.documents.scoring import Scores, score, score_aligned
from phylodep.documents.source import Leniency, Source
from phylodep.documents.surface import Tokens, visible
from phylodep.errors import InputError
from phylodep.files import StrPath


class _File(NamedTuple):
    path: StrPath
    document: Document
    lines: NDArray[np.int64]  # Of each word.

    def place(self, character: int) -> str:
        """Of the sentence that has this character of the visible text."""
        ends = Tokens(self.document).sentence_starts[1:]
        sentence = np.searchsorted(ends, character, side="right")
        if sentence == len(ends):
            return f"the end of {self.path}"
        return f"{self.path}:{self.lines[self.document.starts[sentence]]}"


def evaluate(gold: StrPath, system: StrPath, *, accept: bool = False) -> Scores:
    """Scores the trees of one CoNLL-U file against those of another.

    Args:
        gold: Its sentences count only where a person has given or checked the whole tree.
        system: It must have the same words, or the same text split in another way.
        accept: Take a model's unchecked guesses in `gold` for annotation.
    """
    expected, found = _read(gold, Leniency(accept=accept)), _read(system, Leniency(accept=True))
    is_gold = expected.document.has_whole_tree()
    if not is_gold.any():
        raise InputError(f"{gold}: no sentences to score, as all its trees are a model's guesses")
    if np.array_equal(hashes_of_words(expected.document), hashes_of_words(found.document)):
        return score(expected.document.where(is_gold), found.document.where(is_gold))

    texts = [visible(Tokens(one.document).text()) for one in (expected, found)]
    if texts[0] != texts[1]:
        agreed = sum(1 for _ in itertools.takewhile(bool, map(operator.eq, *texts)))
        cause = f"the text differs from that at {expected.place(agreed)}"
        raise InputError(f"{found.place(agreed)}: {cause}")
    kept, kept_by_system = _stretches_of_gold(expected.document, found.document, is_gold)
    if not kept.any():
        raise InputError(f"{gold}: no sentences to score, as {system} joins them to guessed ones")
    return score_aligned(expected.document.where(kept), found.document.where(kept_by_system))


def _stretches_of_gold(gold: Document, system: Document, is_gold: Mask) -> list[Mask]:
    """Cuts the text where both end a sentence. Of each, the sentences in stretches all of gold."""
    starts = [Tokens(document).sentence_starts[:-1] for document in (gold, system)]
    shared = np.intersect1d(starts[0], starts[1])
    stretches = [np.searchsorted(shared, one, side="right") for one in starts]
    return [~np.isin(one, stretches[0][~is_gold]) for one in stretches]


def _read(path: StrPath, leniency: Leniency) -> _File:
    with Source.open(path, leniency) as source:
        parts = list(read_conllu(source, Arcs.WHOLE))
    if not len(document := Document.join(parts)):
        raise InputError(f"{path}: no sentences to score")
    return _File(path, document, joined([part.page.lines for part in parts if part.page], np.int64))
