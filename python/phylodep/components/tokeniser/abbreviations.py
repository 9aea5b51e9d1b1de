"""Tells the full stop of an abbreviation, also of one that training never saw."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto

import numpy as np

from phylodep._core import CharacterKind
from phylodep.arrays import following, preceding
from phylodep.components.tokeniser.passage import LINE, NONE, Passage
from phylodep.writing.characters import script_of
from phylodep.writing.plain import lowered

# Languages borrow these from one another, and a name follows them.
_TITLES = frozenset(
    {"dr", "drs", "lt", "mgr", "mlle", "mme", "mr", "mrs", "ms", "mt", "prof", "sgt", "sr", "sra"}
    | {"srta", "st", "vs", "акад", "др", "доц", "проф", "св", "ул"}
)
# So it is with these if they have a capital, as some are also words.
_CAPITALISED_TITLES = frozenset(["Capt", "Col", "Dra", "Gen", "Gov", "Ing", "Mag", "Rev", "Sen"])
_VOWELS = re.compile("[aeiouyæøœəıɛɔаеиоуыэюяъієәөүұαεηιουω]|.w.")
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK")
_LONGEST = 5  # Of one that is known only by how it is used.
_FARTHEST = 12  # How far before a stop a word is read.
# A word that was seen in lower case this often is no name, so its capital begins a sentence.
_COMMON = 3


class Shape(Enum):
    PLAIN = auto()  # A word like any other, as far as is known.
    SHORT = auto()  # It may be an abbreviation, if the text shows that.
    ABBREVIATION = auto()  # A sentence may still end with it.
    TITLE = auto()  # No sentence ends with it.


def words_before_stops(passage: Passage) -> Iterator[tuple[str, int]]:
    """Each word of letters, with any stops inside it, and the place of the full stop after it."""
    is_stop = passage.codes == ord(".")
    if not np.count_nonzero(is_stop):
        return
    is_letter = (passage.kinds <= CharacterKind.UNCASED) | (passage.kinds == CharacterKind.MARK)
    is_joined = passage.gaps == NONE
    is_inner_stop = is_stop & is_joined & following(is_letter) & preceding(is_letter & is_joined)
    in_word = is_letter | is_inner_stop
    (starts,) = (in_word & ~preceding(in_word & is_joined)).nonzero()
    (stops,) = (is_stop & ~is_inner_stop & preceding(is_letter & is_joined)).nonzero()
    firsts = np.maximum(starts[np.searchsorted(starts, stops) - 1], stops - _FARTHEST)
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        yield passage.seen[first:stop], stop


class Abbreviations:
    """Goes by a language's own lists, by a word's shape, and by its use in the text at hand."""

    def __init__(self, lexicon: Mapping[str, int], known: Collection[str]) -> None:
        self._lexicon, self._known = lexicon, frozenset(known)

    def stops(self, passage: Passage) -> tuple[list[int], list[int]]:
        """The places of the stops of abbreviations; and of those, the ones that end no sentence."""
        shapes: dict[int, Shape] = {}
        # By the number of a text and a word that its shape says nothing of, the word's stops.
        undecided: dict[tuple[int, str], list[int]] = defaultdict(list)
        (voids,) = (passage.kinds == CharacterKind.SPACE).nonzero()
        for word, stop in words_before_stops(passage):
            if (shape := self._shape(passage, word, stop)) == Shape.SHORT:
                undecided[int(voids.searchsorted(stop)), word].append(stop)
            elif shape != Shape.PLAIN:
                shapes[stop] = shape

        limits = [0, *voids.tolist(), len(passage)]
        for (text, word), stops in undecided.items():
            nexts = [passage.seen[stop + 1 : stop + 2] for stop in stops]
            is_suspect = word.istitle() or any(one.islower() or one == "," for one in nexts)
            if not (
                len(stops) > 1
                and is_suspect
                and _always_has_stop(passage, word, *limits[text : text + 2])
            ):
                is_label = self._may_label_numbers(word)
                stops = [
                    n for n, one in zip(stops, nexts, strict=True) if is_label and one.isdigit()
                ]
            shapes |= dict.fromkeys(stops, Shape.ABBREVIATION)

        inner = [n for n in shapes if shapes[n] == Shape.TITLE or not self._opens(passage, n + 1)]
        return list(shapes), inner

    def _shape(self, passage: Passage, word: str, stop: int) -> Shape:
        lower = lowered(word)
        is_title = lower in _TITLES or word in _CAPITALISED_TITLES
        if lower in self._known:
            return Shape.TITLE if is_title or len(word) == 1 else Shape.ABBREVIATION
        if "." in word:
            is_dotted = max(map(len, word.split("."))) <= 3
            return Shape.ABBREVIATION if is_dotted else Shape.PLAIN
        if len(word) > _LONGEST or _is_ending_or_unit(passage, stop - len(word)):
            return Shape.PLAIN
        is_word = sum(self._lexicon.get(one, 0) for one in {word, lower}) > 1
        if is_title and not is_word:
            return Shape.TITLE
        # With no capital, only a lexicon tells an initial from a word of one letter.
        may_be_initial = word.isupper() or bool(self._lexicon)
        if may_be_initial and not is_word and not any(map(str.isalpha, word[1:])):
            return Shape.ABBREVIATION
        if is_word or word.isupper():
            return Shape.PLAIN
        return Shape.SHORT if _has_vowel(lower) or len(word) == 1 else Shape.ABBREVIATION

    def _may_label_numbers(self, word: str) -> bool:
        """As `Fig.` and `Jan.` do."""
        is_new = bool(self._lexicon) and word.islower() and word not in self._lexicon
        return len(word) < _LONGEST and (word.istitle() or is_new)

    def _opens(self, passage: Passage, start: int) -> bool:
        """Whether a sentence may begin here, after an abbreviation."""
        if start == len(passage) or passage.kinds[start] > CharacterKind.DIGIT:
            return True
        end = start + 1
        while (
            end < len(passage)
            and passage.gaps[end - 1] == NONE
            and passage.kinds[end] == CharacterKind.LOWER
        ):
            end += 1
        word = passage.seen[start:end]
        is_initial = end == start + 1 and passage.seen[end : end + 1] == "."
        return word.istitle() and not is_initial and self._lexicon.get(lowered(word), 0) >= _COMMON


def _is_ending_or_unit(passage: Passage, start: int) -> bool:
    """Whether the letters from here end a longer word, as `n't`, or follow a number, as `km`."""
    is_ending = passage.gaps[start - 1] == NONE and passage.seen[start - 1] in "'-/"
    is_unit = passage.kinds[start - 1] == CharacterKind.DIGIT and passage.gaps[start - 1] < LINE
    return bool(is_ending or is_unit)


def _has_vowel(word: str) -> bool:
    """Any word of a script that need not write its vowels counts as having one."""
    is_alphabet = script_of(word[0]) in _ALPHABETS
    return not is_alphabet or bool(_VOWELS.search(unicodedata.normalize("NFD", word)))


def _always_has_stop(passage: Passage, word: str, start: int, end: int) -> bool:
    seen, gaps = passage.seen, passage.gaps
    while (place := seen.find(word, start, end)) >= 0:
        start = place + len(word)
        is_whole = (gaps[place - 1] or not seen[place - 1].isalpha()) and (
            gaps[start - 1] or not seen[start].isalpha()
        )
        if is_whole and seen[start : start + 1] != ".":
            return False
    return True
