"""Where a sentence ends, in ways that a treebank read as one paragraph does not teach."""

from phylodep._core import INSIDE, SENTENCE, TOKEN, CharacterKind
from phylodep.arrays import Floats, Indices, following, preceding
from phylodep.components.tokeniser.limits import Letters
from phylodep.components.tokeniser.passage import LINE, NONE, PARAGRAPH, Passage

# In log-probability, chosen on dev sets. A treebank's headings run into its text, and teach a
# model to end sentences at any capital. A writer's headings have their own lines.
BARE_END_COST = 8.0
END_AT_MARK_COST = 4.0  # Such as a colon.
CASELESS_COST = 1.0
STOP_REACH = 200  # In seen characters.

_OPENING_QUOTES, _CLOSING_QUOTES = "“«‹„", "”»›"


def doubt_bare_ends(passage: Passage, letters: Letters, scores: Floats) -> None:
    """Those with no stop in the middle of a line, if one nearby shows that the writer uses them."""
    (places,) = ((scores[:, SENTENCE] > scores[:, TOKEN]) & (passage.gaps < LINE)).nonzero()
    if not len(places):
        return
    kinds, is_stop = letters.kinds, passage.kinds == CharacterKind.STOP
    is_word = kinds <= CharacterKind.DIGIT
    (last_words,) = (is_word | is_stop).nonzero()
    (limits,) = (is_stop | (passage.gaps == PARAGRAPH)).nonzero()
    for place in places.tolist():
        word = last_words[max(0, last_words.searchsorted(place, "right") - 1)]
        after = limits.searchsorted(place)
        near = [
            one for one in limits[max(0, after - 1) : after + 1] if abs(one - place) < STOP_REACH
        ]
        # Thai has no stops but those of its abbreviations.
        if kinds[word] == CharacterKind.UNSPACED:
            near = [one for one in near if passage.seen[one] == "。"]
        if is_word[word] and is_stop[near].any():
            follows_mark = place > word and passage.seen[place] not in ",-"
            cost = END_AT_MARK_COST if follows_mark else BARE_END_COST
            scores[place, SENTENCE] -= (
                CASELESS_COST if kinds[word] == CharacterKind.UNCASED else cost
            )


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
