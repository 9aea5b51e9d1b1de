"""What may end after each character, whatever the model says."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from phylodep._core import INSIDE, SENTENCE, TOKEN, WORD, CharacterKind
from phylodep.arrays import Indices, Mask, following, preceding
from phylodep.components.tokeniser.passage import ELLIPSIS, NONE, PARAGRAPH, Passage
from phylodep.writing.characters import CharacterTable, script_of

_JOINER = ord("\u200d")
_REST_OF_DATE = re.compile(r"([-/])\d\d?\1\d")
_HANDLE = re.compile(r"[@#](?=\w*[^\W\d])\w{2,40}")


class Limits:
    """The least and the most boundary at each place. Of two rules that clash, the later wins."""

    def __init__(self, size: int) -> None:
        self.least = np.full(size, INSIDE, dtype=np.int32)
        self.most = np.full(size, SENTENCE, dtype=np.int32)

    def at_least(self, boundary: int, places: Mask | list[int]) -> None:
        for limits in (self.least, self.most):
            limits[places] = np.maximum(limits[places], boundary)

    def at_most(self, boundary: int, places: Mask | list[int]) -> None:
        for limits in (self.least, self.most):
            limits[places] = np.minimum(limits[places], boundary)
        if boundary == WORD:  # What had to end a token need not now be a seam inside one.
            self.least[places] = INSIDE


@dataclass(frozen=True)
class Letters:
    """Of a passage. A combining mark counts as the character that it stands on."""

    kinds: Indices
    is_foreign: Mask  # Of a script that the model was not trained on.


class Scripts:
    def __init__(self, known: Collection[str]) -> None:
        self._is_foreign = CharacterTable(lambda letter: script_of(letter) not in {"", *known})

    def letters_of(self, passage: Passage) -> Letters:
        kinds, codes = passage.kinds, passage.codes
        if np.count_nonzero(is_mark := kinds == CharacterKind.MARK):
            is_base = ~is_mark | (preceding(kinds) == CharacterKind.SPACE)
            bases = np.maximum.accumulate(np.arange(len(passage)) * is_base)
            kinds, codes = kinds[bases], codes[bases]
        return Letters(kinds, self._is_foreign(codes).astype(np.bool_))


def limit_foreign(passage: Passage, letters: Letters, limits: Limits, *, knows_words: bool) -> None:
    """An unknown script is split at spaces and punctuation, and its sentences at stops.

    With `knows_words`, the model may still cut a token at a seam, join words across a space, and
    keep a mark that stands between two letters.
    """
    kinds, next_kinds, is_spaced = letters.kinds, following(letters.kinds), passage.gaps != NONE
    by_foreign = letters.is_foreign | following(letters.is_foreign)
    most, fewest = np.maximum(kinds, next_kinds), np.minimum(kinds, next_kinds)
    by_punctuation = (most > CharacterKind.DIGIT) & (fewest <= CharacterKind.UNSPACED)
    if knows_words:
        is_letter = kinds < CharacterKind.UNSPACED
        is_inner = preceding(is_letter & ~is_spaced) & following(is_letter) & ~is_spaced
        by_punctuation &= ~(is_inner & ~is_letter | following(is_inner & ~is_letter))
    changes_script = (most == CharacterKind.UNSPACED) & (fewest < CharacterKind.UNSPACED)
    limits.at_most(
        WORD if knows_words else INSIDE, by_foreign & (most <= CharacterKind.UNSPACED) & ~is_spaced
    )
    limits.at_least(
        TOKEN, by_foreign & (is_spaced & (not knows_words) | by_punctuation | changes_script)
    )
    opens_sentence = following(letters.is_foreign) & (next_kinds != CharacterKind.LOWER)
    is_stop = (kinds == CharacterKind.STOP) & (passage.codes != ELLIPSIS)
    is_stop |= preceding(is_stop & ~is_spaced) & (passage.codes == ord('"'))
    limits.at_least(SENTENCE, is_spaced & is_stop & opens_sentence)


def between_letters(passage: Passage, kinds: Indices) -> Mask:
    """The places inside a run of letters of a script that has spaces."""
    is_letter = kinds < CharacterKind.UNSPACED
    is_joined: Mask = passage.gaps == NONE
    return is_letter & following(is_letter) & is_joined


def limit_marks(passage: Passage, letters: Letters, limits: Limits) -> None:
    """Those that no language makes a part of a word."""
    codes, is_joined = passage.codes, passage.gaps == NONE
    is_word = letters.kinds <= CharacterKind.DIGIT
    is_inner = preceding(is_word & is_joined) & following(is_word) & is_joined
    is_alone = (codes == ELLIPSIS) | (codes == ord("—")) | (codes == ord('"')) & ~is_inner
    limits.at_least(
        TOKEN,
        (is_alone | following(is_alone)) & ((codes != following(codes)) | (codes == ord('"'))),
    )
    closes = (_is_among(codes, ",!?") & ~is_inner) & preceding(is_word)
    limits.at_least(TOKEN, following(closes))
    # As in `a.C.`, and not in a longer word whose writer forgot a space.
    is_after_letter = preceding(~preceding(is_word & is_joined))
    limits.at_most(TOKEN, (codes == ord(".")) & is_inner & is_after_letter)
    limits.at_most(TOKEN, (codes == ELLIPSIS) & following(letters.kinds == CharacterKind.LOWER))


def limit_sentences(passage: Passage, letters: Letters, limits: Limits) -> None:
    """A stop that has no other use ends one, and none begins with a mark that closes."""
    codes, kinds, is_spaced = passage.codes, letters.kinds, passage.gaps != NONE
    is_quote = codes == ord('"')
    is_word_next = following(kinds <= CharacterKind.DIGIT)
    limits.at_least(SENTENCE, _is_among(codes, "。։।።۔") & is_word_next)

    is_closing = (kinds == CharacterKind.CLOSING) | _is_among(codes, ".,;:!?")
    is_closing |= is_quote & (
        following(is_closing) & ~is_spaced | is_spaced & ~preceding(is_spaced)
    )
    may_open = preceding(is_spaced) & ~is_spaced  # As in `.NET`, and `,,` for a quotation mark.
    limits.at_most(TOKEN, following(is_closing & ~may_open))


def limit_numbers_and_handles(passage: Passage, limits: Limits) -> None:
    is_digit, is_joined = passage.kinds == CharacterKind.DIGIT, passage.gaps == NONE
    leads = is_joined & following(is_digit)
    is_point = _is_among(passage.codes, ".,") & leads & preceding(is_digit & is_joined)
    limits.at_most(INSIDE, is_digit & leads | is_point | following(is_point))

    is_dash = _is_among(passage.codes, "-/") & leads & preceding(is_digit & is_joined)
    for place in is_dash.nonzero()[0].tolist():
        if (found := _REST_OF_DATE.match(passage.seen, place)) and is_joined[
            place : found.end() - 1
        ].all():
            limits.at_most(INSIDE, list(range(place - 1, found.end() - 1)))

    for start in _is_among(passage.codes, "@#").nonzero()[0].tolist():
        if passage.gaps[start - 1] != NONE or not passage.seen[start - 1].isalnum():
            end = start + 1
            while (
                is_joined[end - 1]
                and passage.kinds[end] != CharacterKind.UNSPACED
                and end - start <= 40
            ):
                end += 1
            if found := _HANDLE.match(passage.seen, start, end):
                limits.at_most(INSIDE, list(range(start, found.end() - 1)))


def limit_own_letters(
    passage: Passage, letters: Letters, limits: Limits, marks: tuple[str, str, str], most: int
) -> None:
    """`marks` are those that are a part of a word at its start, inside it, and at its end."""
    is_letter, is_joined = letters.kinds <= CharacterKind.UNCASED, passage.gaps == NONE
    first, inner, last = (_is_among(passage.codes, one) for one in marks)
    is_letter |= first & inner & last
    follows, leads = preceding(is_letter & is_joined), following(is_letter) & is_joined
    is_own = first & leads & ~follows | inner & leads & follows | last & follows & ~leads
    limits.at_most(most, is_own & leads | following(is_own & follows))


def limit_clusters(passage: Passage, limits: Limits, most: int) -> None:
    """No token ends inside what a reader takes for one letter. A paragraph ends a sentence."""
    goes_on = (following(passage.kinds) == CharacterKind.MARK) | (passage.codes == _JOINER)
    limits.at_most(most, goes_on & (passage.gaps == NONE))
    limits.at_least(SENTENCE, passage.gaps == PARAGRAPH)


def _is_among(codes: Indices, marks: str) -> Mask:
    found = np.zeros(len(codes), dtype=np.bool_)
    for mark in marks:
        found |= codes == ord(mark)
    return found
