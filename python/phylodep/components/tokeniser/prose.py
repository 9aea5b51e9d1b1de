"""A passage without its addresses and emoji, so that they change no other boundary."""

import itertools

import numpy as np

from phylodep._core import SENTENCE, TOKEN, CharacterKind
from phylodep.arrays import Indices, following, indices
from phylodep.components.tokeniser.passage import ADDRESS, EMOJI, LINE, NONE, SPACE, Passage

_CLINGING = (CharacterKind.STOP, CharacterKind.CLOSING, CharacterKind.PUNCTUATION)


class Prose:
    """`passage` is what remains. Each of its characters stands also for those left out after it."""

    def __init__(self, whole: Passage) -> None:
        self._whole, self.passage = whole, whole
        self._is_kept = (whole.codes != ADDRESS) & (whole.codes != EMOJI)
        (self._kept,) = self._is_kept.nonzero()
        if len(self._kept) < len(whole):
            self.passage = whole.only(self._is_kept, self._gaps())

    def narrowed(self, boundaries: Indices) -> Indices:
        """From the boundaries of the whole passage, its own."""
        return indices(np.maximum.reduceat(boundaries, self._kept))

    def widened(self, boundaries: Indices, most: Indices) -> Indices:
        """From its own boundaries, and the most that they might be, those of the whole passage."""
        if self.passage is self._whole:
            return boundaries
        whole = self._whole
        widened = np.full(len(whole), TOKEN, dtype=np.int32)
        widened[self._kept] = boundaries
        limits = itertools.pairwise([*self._kept.tolist(), len(whole)])
        for number, (place, end) in enumerate(limits):
            if end > place + 1:
                widened[place] = TOKEN
                may_open = most[number] == SENTENCE and self._opens_with_address(place)
                if boundaries[number] == SENTENCE and not (may_open and self._goes_on(end)):
                    widened[self._sentence_end(place, end)] = SENTENCE
                elif may_open:
                    widened[place] = SENTENCE
        return widened

    def _gaps(self) -> Indices:
        """A mark that clung to what is left out clings to the word before. Words stay apart."""
        whole, kept = self._whole, self._kept
        gaps = indices(np.maximum.reduceat(whole.gaps, kept))
        lasts = np.append(kept[1:], [len(whole)])[: len(kept)] - 1
        kinds, next_kinds = whole.kinds[kept], following(whole.kinds[kept])
        touches = (lasts > kept) & (whole.gaps[lasts] == NONE) & (gaps < LINE)
        gaps[touches & np.isin(next_kinds, _CLINGING)] = NONE
        in_words = (kinds <= CharacterKind.DIGIT) & (next_kinds <= CharacterKind.DIGIT)
        gaps[touches & in_words & (next_kinds != CharacterKind.UNSPACED)] = SPACE
        return gaps

    def _sentence_end(self, first: int, end: int) -> int:
        """What is left out goes with the sentence before, up to the end of its line."""
        gaps = np.minimum(self._whole.gaps[first:end], LINE)
        widest = np.flatnonzero(gaps == gaps.max())
        return first + int(widest[0] if gaps.max() == LINE else widest[-1])

    def _goes_on(self, place: int) -> bool:
        """Whether the line goes on there, in lower case."""
        whole = self._whole
        is_same_line = place < len(whole) and whole.gaps[place - 1] < LINE
        return bool(is_same_line and whole.kinds[place] == CharacterKind.LOWER)

    def _opens_with_address(self, place: int) -> bool:
        whole = self._whole
        is_after_stop = whole.seen[place] in ".!?" and whole.gaps[place] != NONE
        return bool(is_after_stop and whole.codes[place + 1] == ADDRESS)
