"""The plain view of text, which is all that the models see. The output keeps the text itself."""

import itertools
import re
import unicodedata

import numpy as np

from phylodep._core import CharacterKind
from phylodep.arrays import Indices, Mask, preceding
from phylodep.writing.characters import CharacterTable, codes_of, kinds_of, text_of

_PLAIN_MARKS = {
    variant: plain
    for plain, variants in {
        "'": "‘’‚‛′＇",
        '"': "“”„‟«»‹›″＂",
        "-": "‐‑",
        "—": "―⸺",
    }.items()
    for variant in variants
}
_STYLED = ("<font>", "<wide>")  # As mathematical bold, and the full width of East Asian type.
_SEVERAL_IN_ONE = re.compile("[…ﬀ-ﬆ]")
_NOT_FORMATS = "\0\t\n\v\f\r\x1c\x1d\x1e\x1f\x85"  # White space, and the void between texts.
_JOINERS = "\u200c\u200d"
# These format characters have a shape: the Arabic and Syriac signs that span a number or a word.
_VISIBLE_FORMATS = re.compile("[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2]")

# Sorting a run of marks takes time with the square of its length. No writing stacks this many.
_MOST_MARKS = 64

_VISIBLE, _INVISIBLE, _JOINER = range(3)


def composed(text: str) -> str:
    """In NFC. An absurd run of combining marks is composed piece by piece, in linear time."""
    if unicodedata.is_normalized("NFC", text):
        return text
    cuts = [0, len(text)]
    if len(text) > _MOST_MARKS:
        places = np.arange(len(text))
        is_mark = kinds_of(codes_of(text)) == CharacterKind.MARK
        depths = places - np.maximum.accumulate(np.where(is_mark, 0, places))
        cuts[1:1] = np.flatnonzero(depths % _MOST_MARKS == _MOST_MARKS - 1).tolist()
    return "".join(unicodedata.normalize("NFC", text[i:j]) for i, j in itertools.pairwise(cuts))


def _plain_code(character: str) -> int:
    if character.isalnum() and unicodedata.decomposition(character).startswith(_STYLED):
        return ord(unicodedata.normalize("NFKC", character)[0])
    return ord(_PLAIN_MARKS.get(character, character))


def _visibility(character: str) -> int:
    if character in _JOINERS:
        return _JOINER
    is_format = unicodedata.category(character) in ("Cf", "Cc") and character not in _NOT_FORMATS
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    is_invisible = is_selector or (is_format and not _VISIBLE_FORMATS.match(character))
    return _INVISIBLE if is_invisible else _VISIBLE


plain_codes = CharacterTable(_plain_code)
_visibilities = CharacterTable(_visibility)
_is_unusual = CharacterTable(lambda one: _visibility(one) or _plain_code(one) != ord(one))


def is_invisible(codes: Indices) -> Mask:
    """Soft hyphens, direction marks and the like. A joiner is spelling in a script with no case."""
    visibilities = _visibilities(codes)
    is_hidden: Mask = visibilities == _INVISIBLE
    if (is_joiner := visibilities == _JOINER).any():
        before = kinds_of(preceding(codes))
        is_spelling = (before >= CharacterKind.UNCASED) & (before <= CharacterKind.MARK)
        is_spelling[0] = False
        is_hidden |= is_joiner & ~is_spelling
    return is_hidden


def plain(text: str) -> str:
    """Composed, with plain marks for typographic ones, and with nothing invisible.

    >>> plain("“of\\u00adﬁce”…")
    '"office"...'
    """
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    codes = codes_of(text := composed(text))
    if np.count_nonzero(_is_unusual(codes)):
        text = text_of(plain_codes(codes[~is_invisible(codes)]))
    return _SEVERAL_IN_ONE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def lowered(text: str) -> str:
    """In lower case, and of the same length."""
    return text.replace("İ", "i").lower()
