"""Where a sentence ends, in ways that a treebank read as one paragraph does not teach."""

import numpy as np

from phylodep._core import INSIDE, SENTENCE, TOKEN, CharacterKind
from phylodep.arrays import Floats, Indices, Mask, following, indices, preceding
from phylodep.components.tokeniser.limits import Letters
from phylodep.components.tokeniser.passage import NONE, PARAGRAPH, SPACE, Passage
from phylodep.writing.characters import codes_of

# In log-probability, chosen on dev sets. A treebank's headings run into its text, and teach a
# model to end sentences at any capital. A writer's headings have their own lines.
BARE_END_COST = 8.0
END_AT_MARK_COST = 4.0  # Such as a colon.
CASELESS_COST = 1.0
STOP_REACH = 200  # In seen characters.

_OPENING_QUOTES, _CLOSING_QUOTES = "“«‹„", "”»›"


def doubt_bare_ends(passage: Passage, letters: Letters, scores: Floats) -> None:
    """Those with no stop in the middle of a line, if one nearby shows that the writer uses them."""
    is_likely = scores[:, SENTENCE] > scores[:, TOKEN]
    is_likely &= (passage.gaps == SPACE) | (passage.gaps == NONE) & (scores[:, SENTENCE] > 0)
    places = indices(np.flatnonzero(is_likely))
    if not len(places):
        return
    is_stop = passage.kinds == CharacterKind.STOP
    (ends,) = (is_stop | (letters.kinds <= CharacterKind.DIGIT)).nonzero()
    if not len(ends):
        return
    last = ends[np.maximum(ends.searchsorted(places, "right") - 1, 0)]  # But for closing marks.
    kinds = letters.kinds[last]

    # Thai has no stops but those of its abbreviations.
    has_stop = np.where(
        kinds == CharacterKind.UNSPACED,
        _is_near(passage, places, passage.codes == ord("。")),
        _is_near(passage, places, is_stop),
    )
    follows_mark = (places > last) & ~np.isin(passage.codes[places], codes_of(",-"))
    costs = np.where(follows_mark, END_AT_MARK_COST, BARE_END_COST)
    costs[kinds == CharacterKind.UNCASED] = CASELESS_COST
    scores[places, SENTENCE] -= costs * (has_stop & ~is_stop[last])


def _is_near(passage: Passage, places: Indices, marks: Mask) -> Mask:
    """Whether each place has one of the marks within reach, in its own paragraph."""
    (limits,) = (marks | (passage.gaps == PARAGRAPH)).nonzero()
    after = limits.searchsorted(places)
    before = limits[after - 1]
    is_before = marks[before] & (passage.gaps[before] != PARAGRAPH) & (places - before < STOP_REACH)
    found: Mask = is_before | marks[limits[after]] & (limits[after] - places < STOP_REACH)
    return found


def settle_stops(passage: Passage, boundaries: Indices, of_abbreviations: list[int]) -> None:
    """One that ends a sentence is a token. The last of `p.m.` stays in it if the first does."""
    is_last = (passage.codes == ord(".")) & (boundaries == SENTENCE)
    is_last[of_abbreviations] = False
    boundaries[
        following(is_last) & (passage.kinds <= CharacterKind.DIGIT) & (boundaries < TOKEN)
    ] = TOKEN
    for stop in of_abbreviations:
        is_dotted = passage.seen[stop - 2] == "." and boundaries[stop - 2] == INSIDE
        if is_dotted and boundaries[stop] != SENTENCE:
            boundaries[stop - 1] = INSIDE


def settle_quotes(passage: Passage, boundaries: Indices) -> None:
    """Where spaces do not show which way a quotation mark faces, its own shape does."""
    is_spaced = passage.gaps != NONE
    is_unclear = (passage.codes == ord('"')) & (is_spaced == preceding(is_spaced))
    is_unclear &= (boundaries == SENTENCE) | preceding(boundaries == SENTENCE)
    is_unclear &= (passage.gaps != PARAGRAPH) & preceding(passage.gaps != PARAGRAPH)
    for place in is_unclear.nonzero()[0].tolist():
        mark = set(passage.text[passage.begins[place] : passage.ends[place]])
        if mark.intersection(_OPENING_QUOTES):
            boundaries[place - 1 : place + 1] = SENTENCE, TOKEN
        elif mark.intersection(_CLOSING_QUOTES):
            boundaries[place - 1 : place + 1] = TOKEN, SENTENCE
