"""What Unicode says of a character, which holds also for one that training never saw."""

import re
import sys
import unicodedata
from collections.abc import Callable

import numpy as np

from phylodep._core import CharacterKind
from phylodep.arrays import Indices

# Named by the first word of their letters' names.
UNSPACED_SCRIPTS = frozenset(
    {"BALINESE", "BOPOMOFO", "BUGINESE", "CJK", "HIRAGANA", "JAVANESE", "KATAKANA", "KHMER"}
    | {"LAO", "MYANMAR", "NEW", "TAI", "THAI", "TIBETAN", "YI"}  # NEW is New Tai Lue.
)

_ENDS_SENTENCE = re.compile(
    r"(?<!INVERTED )(FULL STOP|(QUESTION|EXCLAMATION) MARK|DANDA|ELLIPSIS)$"
)
_VARIANT = re.compile(r"^(HALF|FULL)WIDTH ")


_KINDS = {
    **dict.fromkeys(["Lu", "Lt"], CharacterKind.UPPER),
    **dict.fromkeys(["Lo", "Lm"], CharacterKind.UNCASED),
    **dict.fromkeys(["Mn", "Mc", "Me", "Cf"], CharacterKind.MARK),
    **dict.fromkeys(["Nd", "Nl", "No"], CharacterKind.DIGIT),
    **dict.fromkeys(["Ps", "Pi"], CharacterKind.OPENING),
    **dict.fromkeys(["Pe", "Pf"], CharacterKind.CLOSING),
    **dict.fromkeys(["Po", "Pc"], CharacterKind.PUNCTUATION),
    "Ll": CharacterKind.LOWER,
    "Pd": CharacterKind.DASH,
}


def codes_of(text: str) -> Indices:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<i4")


def text_of(codes: Indices) -> str:
    return codes.astype("<i4").tobytes().decode("utf-32-le")


def script_of(character: str) -> str:
    """Of a letter, such as LATIN. Other characters have none."""
    if not character.isalpha():
        return ""
    script = re.split("[ -]", _VARIANT.sub("", unicodedata.name(character, "UNNAMED")))[0]
    return "CJK" if script == "IDEOGRAPHIC" else script


def is_mark(character: str) -> bool:
    """Whether it combines with the one before it. An empty string does not."""
    return bool(character) and unicodedata.category(character).startswith("M")


def _kind_of(character: str) -> int:
    if character.isspace() or character == "\ufeff":
        return CharacterKind.SPACE
    if script_of(character) in UNSPACED_SCRIPTS:
        return CharacterKind.UNSPACED
    name = unicodedata.name(character, "")
    if name.startswith("EMOJI MODIFIER"):
        return CharacterKind.MARK
    kind = _KINDS.get(unicodedata.category(character), CharacterKind.SYMBOL)
    is_stop = kind == CharacterKind.PUNCTUATION and _ENDS_SENTENCE.search(name)
    return CharacterKind.STOP if is_stop else kind


class CharacterTable:
    """Applies a function to an array of code points, calling it once for each character."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        # Each is kept plus one, so that 0 is "not yet known".
        self._results = np.zeros(sys.maxunicode + 1, dtype=np.int32)

    def __call__(self, codes: Indices) -> Indices:
        results = self._results.take(codes)
        if np.count_nonzero(results) < len(results):
            for code in set(codes[results == 0].tolist()):
                self._results[code] = self._function(chr(code)) + 1
            results = self._results.take(codes)
        return results - 1


kinds_of = CharacterTable(_kind_of)
lower_case = CharacterTable(lambda character: ord(character.lower()[0]))
