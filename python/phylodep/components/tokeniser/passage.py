"""Text as arrays over its visible characters."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Indices, Mask, following, indices, starts_of
from phylodep.characters import CharacterKind, CharacterTable, codes_of, kinds_of
from phylodep.documents.source import count_lines

# The white space after a character.
NONE, SPACE, LINE, PARAGRAPH = range(4)

# What ends after a character: nothing, a word inside a multiword token, a token or a sentence.
INSIDE, WORD, TOKEN, SENTENCE = range(4)
BOUNDARIES = 4

# Stands between two texts, each of which must then be split as if it were alone. Its visible part
# looks like the void beyond a text's ends, as far as any feature reaches.
_VOID = "\0" * 4
_PARTING = f"\n\n{_VOID}"

_decomposed_length = CharacterTable(lambda character: len(unicodedata.normalize("NFD", character)))


@dataclass(frozen=True)
class Passage:
    """One text, or several that are split in one go.

    Attributes:
        written: As it was given.
        text: The same with composed accents.
        offsets: Where each visible character stands in `text`.
        codes: Their code points.
        kinds: Their `CharacterKind`s.
        gaps: The white space after each.
        text_starts: Where each of the texts starts in `written`.
    """

    written: str
    text: str
    offsets: Indices
    codes: Indices
    kinds: Indices
    gaps: Indices
    text_starts: Indices

    @staticmethod
    def of(*texts: str) -> "Passage":
        composed = [unicodedata.normalize("NFC", text) for text in texts]
        text = _PARTING.join(composed)
        codes = codes_of(text + "\n\n")
        kinds = kinds_of(codes)
        offsets = indices(np.flatnonzero(kinds != CharacterKind.SPACE))
        places = np.append(offsets, [len(codes)])
        line_ends = np.diff(np.cumulative_sum(_ends_line(codes), include_initial=True)[places])
        is_spaced = np.diff(places) > 1
        gaps = indices(np.where(is_spaced, np.minimum(SPACE + line_ends, PARAGRAPH), NONE))
        codes, kinds = codes[offsets], kinds[offsets]
        if len(texts) > 1:
            void_places = _starts(composed)[1:, np.newaxis] - np.arange(len(_VOID)) - 1
            voids = np.searchsorted(offsets, void_places)
            kinds[voids], gaps[voids] = CharacterKind.SPACE, NONE
        return Passage(_PARTING.join(texts), text, offsets, codes, kinds, gaps, _starts(texts))

    def __len__(self) -> int:
        return len(self.offsets)

    def lines_before(self, character: int) -> int:
        return count_lines(self.text[: self.offsets[character]])

    def between(self, first: int, end: int) -> str:
        """From one visible character up to another, with single spaces."""
        stretch = self.text[self.offsets[first] : self.offsets[end - 1] + 1]
        return " ".join(stretch.replace("\ufeff", " ").split())

    def places(
        self, firsts: Indices, lasts: Indices
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where stretches of visible characters begin and end in `written`."""
        begins = self.offsets[firsts].astype(np.int64)
        ends = self.offsets[lasts].astype(np.int64) + 1
        if self.written == self.text:
            return begins, ends
        # The two have the same decomposed form, so a place in that is a place in both.
        composed = starts_of(_decomposed_length(codes_of(self.text)))
        written = starts_of(_decomposed_length(codes_of(self.written)))
        begins = np.searchsorted(written, composed[begins], "right") - 1
        return begins, np.searchsorted(written, composed[ends])


def _starts(texts: Sequence[str]) -> Indices:
    return starts_of([len(text) + len(_PARTING) for text in texts])[:-1]


def _ends_line(codes: Indices) -> Mask:
    """A line ends with LF, with CR LF or with CR."""
    is_feed = codes == ord("\n")
    ends: Mask = np.where(codes == ord("\r"), ~following(is_feed), is_feed)
    return ends
