"""What the tokeniser learns from: annotated sentences as running text, and variations of it."""

import numpy as np

from phylodep._core import INSIDE, SENTENCE, TOKEN, WORD, CharacterKind
from phylodep.arrays import Indices, following, indices, preceding
from phylodep.components.tokeniser.multiwords import seams
from phylodep.components.tokeniser.passage import NONE, SPACE, Passage
from phylodep.components.tokeniser.prose import Prose
from phylodep.documents.surface import Tokens
from phylodep.writing.plain import lowered, plain

_LONGEST_ABBREVIATION = 4


def example_of(tokens: Tokens) -> tuple[Passage, Indices]:
    """The text as the model sees it, and what truly ends after each of its characters."""
    passage, starts = Passage.of(tokens.text()), tokens.offsets
    characters = indices(np.arange(len(passage)))
    begins, _ = passage.places(characters, characters)
    firsts = np.searchsorted(begins, starts)  # Each token's first character, and then their number.
    ends = np.full(len(passage) + 1, INSIDE, dtype=np.int32)
    for number, form, words in tokens.multiwords():
        seen = passage.seen[firsts[number] : firsts[number + 1]]
        if form.split() == [form]:
            ends[
                firsts[number] + indices(seams(lowered(seen), [lowered(plain(w)) for w in words]))
            ] = WORD
    ends[firsts] = TOKEN
    ends[firsts[np.searchsorted(tokens.word_starts, tokens.document.starts)]] = SENTENCE
    prose = Prose(passage)
    return prose.passage, prose.narrowed(ends[1:])


def space_sentences(passage: Passage, gold: Indices, random: "np.random.Generator") -> None:
    """Gives half the sentences the white space after them that their script really has.

    Thai ends one with a space alone, which its treebank leaves out. Japanese has none after its
    stop, and its treebank has one.
    """
    is_chosen = (gold == SENTENCE) & (random.random(len(gold)) < 0.5)
    is_letter = passage.kinds <= CharacterKind.DIGIT
    passage.gaps[is_chosen & is_letter] = SPACE
    passage.gaps[is_chosen & ~is_letter & following(passage.kinds == CharacterKind.UNSPACED)] = NONE


def abbreviated(
    passage: Passage, gold: Indices, share: float, random: "np.random.Generator"
) -> tuple[Passage, Indices]:
    """With a share of the long words cut short by a full stop, which joins them as in the data."""
    is_letter = passage.kinds <= CharacterKind.UPPER
    is_inner_stop = (passage.codes == ord(".")) & (gold == TOKEN) & preceding(is_letter)
    is_inner_stop &= (passage.gaps != NONE) & following(passage.kinds <= CharacterKind.DIGIT)
    is_apart = np.count_nonzero(is_inner_stop & preceding(gold == TOKEN)) > is_inner_stop.sum() / 2

    (lasts,) = (gold != INSIDE).nonzero()
    firsts = np.append([0], lasts[:-1] + 1)[: len(lasts)]
    stops = firsts + random.integers(1, _LONGEST_ABBREVIATION + 1, len(firsts))
    is_chosen = np.logical_and.reduceat(is_letter, firsts) & (stops < lasts - 1)
    is_chosen &= (gold[lasts] == TOKEN) & (passage.gaps[lasts] != NONE)
    is_chosen &= random.random(len(firsts)) < share
    stops, lasts = stops[is_chosen], lasts[is_chosen]

    # The last letter becomes the stop, and those between it and the abbreviation go.
    steps = np.zeros(len(passage), dtype=np.int32)
    steps[stops], steps[lasts] = 1, -1
    is_kept, gold = steps.cumsum() == 0, gold.copy()
    passage.codes[lasts], passage.kinds[lasts] = ord("."), CharacterKind.STOP
    gold[stops - 1] = TOKEN if is_apart else INSIDE
    return passage.only(is_kept, passage.gaps[is_kept]), gold[is_kept]
