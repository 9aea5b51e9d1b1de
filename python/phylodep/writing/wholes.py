"""Stretches of text that are one token in every language: addresses, emoji and the like."""

from collections.abc import Iterator
from functools import cache

import regex

from phylodep.arrays import Indices
from phylodep.writing.characters import CharacterTable, codes_of

_PICTURE = r"\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*"
_FLAG = r"\p{Regional_Indicator}{1,2}"
_KEYCAP = r"[#*0-9]\ufe0f?\u20e3"
_SMILEY = r"(?<!\S)(?:[:;]-?[()DP]|<3)(?![^\s.,!?])"
# These are pictographic too, but are punctuation or ordinary signs unless they ask to be pictures.
_NOT_A_PICTURE = r"(?![©®™‼⁉ℹ〰〽](?!\ufe0f))"
EMOJI = regex.compile(
    rf"{_NOT_A_PICTURE}{_PICTURE}(?:\u200d{_PICTURE})*|{_FLAG}|{_KEYCAP}|{_SMILEY}"
)

# Text in a script with no spaces may touch an address, so its letters end one.
_LETTER = r"[\p{L}\p{M}\p{N}--\p{Line_Break=ID}--\p{Line_Break=SA}--\p{Line_Break=CJ}]"
_PART = rf"(?:{_LETTER}|[-_~%+=/#$&*@])"
_BRACKETED = rf"\((?:{_PART}|[.,:])*+\)"
_PATH = rf"(?:[.,:;!?'|]*+(?:{_PART}|{_BRACKETED}))*+"
_HOST = rf"(?:(?:{_LETTER}|-)++\.)"
# Only domains that are no common word, as a missing space after a full stop looks the same.
_BARE_HOST = rf"{_HOST}+(?:com|org|edu|gov|net|info|io|co\.uk)(?!{_LETTER}|\.{_LETTER})"
_ADDRESS = (
    rf"(?<!{_LETTER}|[-_%+])(?:"
    rf"(?:[a-z]{{2,10}}://|mailto:|www\.|doi:(?=10))(?=/?{_PART}){_PATH}"
    rf"|(?:{_LETTER}|[_%+])(?:\.?(?:{_LETTER}|[-_%+]))*+@{_HOST}+{_LETTER}++"
    rf"|(?-i:{_BARE_HOST})(?:(?=/){_PATH})?)"
)

_ELLIPSIS = regex.compile(r"\.{0,2}…[.…]*|\.{3}[.…]*")

# A longer stretch with no space is no address, and is not searched, which bounds the time.
_LONGEST_ADDRESS = 2000
_CLUES = regex.compile(r"://|@|\.(?:(?<=[wW]{3}\.)|com|org|edu|gov|net|info|io|co\.uk|(?<=:10\.))")
_STRETCH = regex.compile(rf"\S{{0,{_LONGEST_ADDRESS}}}")
_STRETCH_BEFORE = regex.compile(rf"(?r)\S{{0,{_LONGEST_ADDRESS // 10}}}")

_may_be_in_emoji = CharacterTable(
    lambda one: one in ":;<\u20e3" or bool(EMOJI.match(one + "\ufe0f"))
)


@cache
def _address() -> "regex.Pattern[str]":
    """Only for a text that may have one, as it is slow to compile."""
    return regex.compile(_ADDRESS, regex.IGNORECASE | regex.VERSION1)


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """URLs and mail addresses, without the punctuation of the sentence around them."""
    done = 0
    while clue := _CLUES.search(text, done):
        before = _STRETCH_BEFORE.match(text, done, clue.start())
        after = _STRETCH.match(text, clue.end())
        assert before and after
        found = _address().finditer(text, before.start(), after.end())
        yield from (one.span() for one in found)
        done = after.end()


def ellipsis_spans(text: str) -> Iterator[tuple[int, int]]:
    """Three dots or more, however they are typed."""
    if "..." in text or "…" in text:
        yield from (found.span() for found in _ELLIPSIS.finditer(text))


def emoji_spans(text: str, codes: Indices) -> Iterator[tuple[int, int]]:
    """Each with its skin tone and the others that it is joined to. `codes` are the text's."""
    done = 0
    for place in _may_be_in_emoji(codes).nonzero()[0].tolist():
        if text[place] == "\u20e3":  # The end of a keycap.
            place = max(0, place - 1 - (text[place - 1] == "\ufe0f"))
        if place >= done and (found := EMOJI.match(text, place)):
            yield found.span()
            done = found.end()


def emoji_and_addresses(forms: list[str]) -> tuple[set[str], set[str]]:
    """The forms that are one of those."""
    text = "\n".join(forms)
    emoji = {text[start:end] for start, end in emoji_spans(text, codes_of(text))}
    return emoji, {text[start:end] for start, end in address_spans(text)}
