"""Records in MISC any white space that is not a single space, so that the text can be rebuilt."""

import numpy as np

from phylodep._core import CharacterKind
from phylodep.arrays import Indices
from phylodep.components.tokeniser.passage import PARTING_MARGIN, Passage
from phylodep.writing.characters import codes_of

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


def spaces_around(
    passage: Passage, firsts: Indices, lasts: Indices, inner: dict[int, str]
) -> dict[int, str]:
    """The items of those tokens that need any. `inner` has those with odd spaces inside them.

    Nothing follows the last token of a text unless its `SpacesAfter` says so.
    """
    text, items = passage.text, {}
    # What lies beyond each end of a text is void.
    is_void = np.append(passage.kinds == CharacterKind.SPACE, [True])
    for token in is_void[firsts - 1].nonzero()[0].tolist():
        start = passage.ends[firsts[token] - 1] + PARTING_MARGIN if firsts[token] else 0
        if before := text[start : passage.begins[firsts[token]]].removeprefix("\ufeff"):
            items[token] = [f"SpacesBefore={_escaped(before)}"]
    for token, written in inner.items():
        items.setdefault(token, []).append(f"SpacesInToken={_escaped(written)}")

    is_last, starts = is_void[lasts + 1], passage.ends[lasts]
    ends = (
        np.append(passage.begins, [len(text) + PARTING_MARGIN])[lasts + 1]
        - PARTING_MARGIN * is_last
    )
    is_plain = (ends == starts + 1) & (codes_of(text + "\n")[starts] == ord(" ")) & ~is_last
    (odd,) = ((ends > starts) & ~is_plain).nonzero()
    for token, start, end in zip(
        odd.tolist(), starts[odd].tolist(), ends[odd].tolist(), strict=True
    ):
        items.setdefault(token, []).append(f"SpacesAfter={_escaped(text[start:end])}")
    return {token: "|".join(own) for token, own in items.items()}


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(one) or (one if one.isprintable() else _coded(one)) for one in text)


def _coded(character: str) -> str:
    return rf"\u{ord(character):04X}" if ord(character) <= 0xFFFF else character
