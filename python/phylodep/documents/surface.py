"""The running text behind annotated sentences."""

from dataclasses import dataclass

import numpy as np

from phylodep._core import Gap
from phylodep.arrays import Indices, Mask, indices, starts_of
from phylodep.caching import cached
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM, MULTIWORD


def visible(text: str) -> str:
    return "".join(text.replace("\ufeff", " ").split())


@dataclass(frozen=True)
class Tokens:
    """The words as they are written: a multiword token (`del`) stands for several (`de el`)."""

    document: Document

    @cached
    def word_starts(self) -> Indices:
        """Each token's first word, and then the number of words."""
        return indices(np.append([0], np.flatnonzero(self.document.gaps != Gap.SAME_TOKEN) + 1))

    @cached
    def forms(self) -> Column:
        """With composed accents."""
        words, multiwords = self.document.column(FORM), self.document.column(MULTIWORD)
        first = self.word_starts[:-1]
        is_multiword = np.diff(self.word_starts) > 1
        chosen = np.where(
            is_multiword, len(words.values) + multiwords.indices[first], words.indices[first]
        )
        values = words.composed_values() + multiwords.composed_values()
        return Column(values, indices(chosen))

    @cached
    def starts(self) -> Indices:
        """Where each token starts in the text with no white space, and then its length."""
        return starts_of(self.forms.map(lambda form: len(visible(form))))

    @property
    def sentence_starts(self) -> Indices:
        """As `starts`, for the sentences."""
        return self.starts[np.searchsorted(self.word_starts, self.document.starts)]

    @property
    def is_joined(self) -> Mask:
        """The tokens that no space follows."""
        return np.equal(self.document.gaps[self.word_starts[1:] - 1], Gap.NO_SPACE)

    @property
    def offsets(self) -> Indices:
        """Where each token starts in `text`, and then its length."""
        return starts_of(self.forms.map(len) + ~self.is_joined)

    def text(self) -> str:
        """All the sentences, as one paragraph."""
        spellings = [form + space for form in self.forms.values for space in (" ", "")]
        return "".join([spellings[n] for n in (2 * self.forms.indices + self.is_joined).tolist()])

    def multiwords(self) -> list[tuple[int, str, list[str]]]:
        """The number, the form and the words of each multiword token."""
        numbers = np.flatnonzero(np.diff(self.word_starts) > 1).tolist()
        return [(n, self.forms.at(n), self.words_of(n, n + 1)) for n in numbers]

    def words_of(self, first: int, end: int) -> list[str]:
        """The words of a range of tokens."""
        words = self.document.column(FORM).indices[self.word_starts[first] : self.word_starts[end]]
        return [self.forms.values[word] for word in words.tolist()]


def align(gold: Tokens, system: Tokens) -> Indices:
    """For each gold word, the system's word that matches it, or -1. The texts must be the same.

    Words match if they cover the same characters or, around a multiword token, by their forms.
    """
    from difflib import SequenceMatcher  # Only here, as parsing has no need of it.

    # The text falls into stretches, between the places where both start a token.
    _, gold_cuts, system_cuts = np.intersect1d(gold.starts, system.starts, return_indices=True)
    gold_words, system_words = gold.word_starts[gold_cuts], system.word_starts[system_cuts]
    matches = np.full(gold.document.word_count, -1, dtype=np.int32)
    is_single = (np.diff(gold_words) == 1) & (np.diff(system_words) == 1)
    matches[gold_words[:-1][is_single]] = system_words[:-1][is_single]

    has_multiword = np.diff(gold_words + system_words) > np.diff(gold_cuts + system_cuts)
    for stretch in np.flatnonzero(has_multiword):
        expected, found = (
            [word.lower() for word in tokens.words_of(cuts[stretch], cuts[stretch + 1])]
            for tokens, cuts in ((gold, gold_cuts), (system, system_cuts))
        )
        for block in SequenceMatcher(None, expected, found).get_matching_blocks():
            run = np.arange(block.size)
            matches[gold_words[stretch] + block.a + run] = system_words[stretch] + block.b + run
    return matches
