"""Text as arrays over the characters that the tokeniser sees."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phylodep._core import CharacterKind
from phylodep.arrays import Indices, Mask, following, indices, preceding, starts_of
from phylodep.caching import cached
from phylodep.documents.source import count_lines
from phylodep.writing.characters import CharacterTable, codes_of, kinds_of, lower_case, text_of
from phylodep.writing.plain import composed, is_invisible, plain_codes
from phylodep.writing.wholes import address_spans, ellipsis_spans, emoji_spans

# The white space after a character.
NONE, SPACE, LINE, PARAGRAPH = range(4)

# What is seen in place of each kind of stretch that is one token in every language.
ADDRESS, EMOJI, ELLIPSIS = ord("\ufffc"), ord("☺"), ord("…")

# Stands between two texts, each of which must then be split as if it were alone. Its visible part
# looks like the void beyond a text's ends, as far as any feature reaches.
_PARTING = "\n\n\0\0\0\0\n\n"
PARTING_MARGIN = _PARTING.index("\0")
# A mark that is typed for a script's own full stop, that stop, and the range of the script.
_STAND_INS = [(":", "։", "Ա", "և"), ("|", "।", "\u0900", "\u0b7f")]
_BYTE_ORDER_MARK = ord("\ufeff")

_decomposed_length = CharacterTable(lambda character: len(unicodedata.normalize("NFD", character)))


@dataclass(frozen=True)
class Passage:
    """One text, or several that are split in one go.

    It is seen in its plain view. An address, an emoji or an ellipsis is a single character, and
    anything invisible is a part of the character that it touches.

    Attributes:
        written: As it was given.
        text: The same with composed accents.
        text_starts: Where each of the texts starts in `written`.
        begins: Where each seen character begins in `text`.
        ends: Where it ends.
        codes: Their code points.
        kinds: Their `CharacterKind`s.
        gaps: The white space after each.
    """

    written: str
    text: str
    text_starts: Indices
    begins: Indices
    ends: Indices
    codes: Indices
    kinds: Indices
    gaps: Indices

    @staticmethod
    def of(*texts: str) -> "Passage":
        written = _PARTING.join(texts)
        text = composed(written)
        all_codes = codes_of(text + "\n\n")
        is_space = _is_space(all_codes)
        codes, is_seen = _plain_view(text, all_codes, is_space)
        (seen,) = is_seen.nonzero()
        begins, ends = _extents(indices(seen), ~is_seen & ~is_space, is_space)

        next_begins = np.append(begins[1:], [len(all_codes)])[: len(begins)]
        line_ends = np.cumulative_sum(_ends_line(all_codes), include_initial=True)
        kinds_of_gap = np.minimum(SPACE + line_ends[next_begins] - line_ends[ends], PARAGRAPH)
        gaps = indices(np.where(next_begins > ends, kinds_of_gap, NONE))
        codes = codes[seen]
        kinds = kinds_of(codes)
        if len(texts) > 1:
            kinds[codes == 0], gaps[codes == 0] = CharacterKind.SPACE, PARAGRAPH
        return Passage(written, text, _starts(texts), begins, ends, codes, kinds, gaps)

    def __len__(self) -> int:
        return len(self.codes)

    def only(self, characters: Mask, gaps: Indices) -> "Passage":
        """Some of its characters, with new gaps after them."""
        arrays = {
            name: getattr(self, name)[characters] for name in ("begins", "ends", "codes", "kinds")
        }
        return replace(self, gaps=gaps, **arrays)

    def for_model(self) -> tuple[Indices, Indices, Indices]:
        return lower_case(self.codes), self.kinds, self.gaps * (self.codes != 0)

    @cached
    def seen(self) -> str:
        """Its characters with no white space, so that their places are those of the arrays."""
        return text_of(self.codes)

    def lines_before(self, character: int) -> int:
        return count_lines(self.text[: self.begins[character]])

    def places(
        self, firsts: Indices, lasts: Indices
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where stretches of seen characters begin and end in `written`."""
        begins, ends = self.begins[firsts].astype(np.int64), self.ends[lasts].astype(np.int64)
        if self.written == self.text:
            return begins, ends
        # The two have the same decomposed form, so a place in that is a place in both.
        composed = starts_of(_decomposed_length(codes_of(self.text)))
        written = starts_of(_decomposed_length(codes_of(self.written)))
        begins = np.searchsorted(written, composed[begins], "right") - 1
        return begins, np.searchsorted(written, composed[ends])


def _is_space(codes: Indices) -> Mask:
    """Inside a word, a byte-order mark is just invisible."""
    is_space: Mask = kinds_of(codes) == CharacterKind.SPACE
    if np.count_nonzero(is_mark := codes == _BYTE_ORDER_MARK):
        is_space &= ~is_mark | preceding(is_space)
    return is_space


def _plain_view(text: str, codes: Indices, is_space: Mask) -> tuple[Indices, Mask]:
    """The code that is seen in place of each character, and whether any is."""
    view, is_hidden = plain_codes(codes), is_invisible(codes) & ~is_space
    is_seen = ~is_space & ~is_hidden
    for typed, meant, first, last in _STAND_INS:
        if typed in text:
            before = preceding(codes)
            view[(codes == ord(typed)) & (before >= ord(first)) & (before <= ord(last))] = ord(
                meant
            )
    (shown,) = (~is_hidden).nonzero()
    plain_text = text_of(view[shown])
    wholes = [(EMOJI, *span) for span in emoji_spans(text, codes)]
    for code, spans in ((ELLIPSIS, ellipsis_spans), (ADDRESS, address_spans)):
        wholes += ((code, shown[start], shown[end - 1] + 1) for start, end in spans(plain_text))
    for code, start, end in wholes:
        view[start], is_seen[start + 1 : end] = code, False
    return view, is_seen


def _extents(seen: Indices, is_unseen: Mask, is_space: Mask) -> tuple[Indices, Indices]:
    """Unseen characters go with the one before them, or the one after, or are white space."""
    begins, ends = seen, seen + 1
    if np.count_nonzero(is_unseen):
        starts, stops = np.flatnonzero(is_unseen != preceding(is_unseen)).reshape(-1, 2).T
        follows = ~is_space[starts - 1]
        ends[np.searchsorted(seen, starts[follows]) - 1] = stops[follows]
        leads = ~follows & ~is_space[stops]
        begins = seen.copy()
        begins[np.searchsorted(seen, stops[leads])] = starts[leads]
    return begins, ends


def _starts(texts: Sequence[str]) -> Indices:
    return starts_of([len(text) + len(_PARTING) for text in texts])[:-1]


def _ends_line(codes: Indices) -> Mask:
    """A line ends with LF, with CR LF or with CR."""
    is_feed = codes == ord("\n")
    ends: Mask = np.where(codes == ord("\r"), ~following(is_feed), is_feed)
    return ends
