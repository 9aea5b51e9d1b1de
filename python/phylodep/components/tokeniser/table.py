"""What the tokeniser counts in a language's data."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta, field
from msgspec.structs import asdict

from phylodep import _core
from phylodep._core import INSIDE, LONGEST_ENTRY, SENTENCE, TOKEN, CharacterKind, Gap
from phylodep.arrays import Indices, Mask, following, indices, preceding, starts_of
from phylodep.components.tokeniser.abbreviations import words_before_stops
from phylodep.components.tokeniser.examples import example_of
from phylodep.components.tokeniser.limits import Scripts, between_letters
from phylodep.components.tokeniser.multiwords import Multiwords, learn_multiwords, merged_multiwords
from phylodep.components.tokeniser.passage import NONE, Passage
from phylodep.documents.document import Document
from phylodep.documents.surface import Tokens
from phylodep.writing.characters import UNSPACED_SCRIPTS, codes_of, lower_case, script_of
from phylodep.writing.plain import lowered

_Text = Annotated[str, Meta(min_length=1)]
_Count = Annotated[int, Meta(ge=1, le=255)]

_LEAST_SHARE_OF_LETTERS = 0.01
_MOST_WORDS = 20_000
_NAME_RATIO = 3  # A word is a name if fewer than one in so many of its uses are in lower case.
# A mark counts as a letter if no more of its uses than this are at the edge of a token.
_MOST_EXCEPTIONS = 0.02
_SLIPS = 0.0002  # The share of words that may lack their space by a writer's mistake.


class TokeniserTable(Multiwords, frozen=True, kw_only=True):
    """A family has nothing but its scripts, and `splits_letters`.

    Attributes:
        scripts: Which it has learned to split.
        lexicon: How often each word occurs. A name has its capital.
        abbreviations: In lower case, the words whose full stop seldom ends a sentence.
        letters: The marks that are a part of a word at its start, inside it, and at its end.
        splits_letters: A word may end inside a run of letters. If not, most places need no scores.
    """

    scripts: list[str]
    lexicon: dict[_Text, _Count] = field(default_factory=dict)
    abbreviations: list[str] = field(default_factory=list)
    letters: tuple[str, str, str] = ("", "", "")
    splits_letters: bool = True

    def loaded_lexicon(self) -> _core.Lexicon:
        words = list(self.lexicon)
        starts, codes = starts_of(list(map(len, words))), codes_of("".join(words))
        lower, counts = lower_case(codes), indices(list(self.lexicon.values()))
        return _core.Lexicon(lower, starts, counts, (lower != codes)[starts[:-1]])


def counted(document: Document) -> TokeniserTable:
    tokens = Tokens(document)
    passage, gold = example_of(tokens)
    return TokeniserTable(
        scripts=scripts_taught_by(document),
        lexicon=_lexicon(passage, gold),
        abbreviations=_abbreviations(passage, gold),
        letters=_letters(passage, gold),
        splits_letters=_splits_letters(passage, gold),
        **asdict(learn_multiwords(tokens)),
    )


def merged_tables(tables: Sequence[TokeniserTable], *, is_language: bool) -> TokeniserTable:
    own = tables if is_language else []
    counts = sum((Counter(table.lexicon) for table in own), Counter[str]())
    first, inner, last = (
        "".join(sorted({mark for table in own for mark in table.letters[n]})) for n in range(3)
    )
    return TokeniserTable(
        scripts=sorted({script for table in tables for script in table.scripts}),
        lexicon=_in_usual_case(counts),
        abbreviations=sorted({word for table in own for word in table.abbreviations}),
        letters=(first, inner, last),
        splits_letters=any(table.splits_letters for table in tables),
        **asdict(merged_multiwords(own)),
    )


def scripts_taught_by(document: Document) -> list[str]:
    """Those whose spacing a treebank shows. With no `SpaceAfter=No` it shows none."""
    joined = np.mean(document.gaps == Gap.NO_SPACE)
    letters: Counter[str] = Counter()
    for character, count in Counter("".join(document.plain_forms.values)).items():
        letters[script_of(character)] += count
    del letters[""]
    return sorted(
        script
        for script, count in letters.items()
        if count >= _LEAST_SHARE_OF_LETTERS * letters.total()
        and joined > (0.5 if script in UNSPACED_SCRIPTS else 0)
    )


def _splits_letters(passage: Passage, gold: Indices) -> bool:
    kinds = Scripts(()).letters_of(passage).kinds
    splits = np.count_nonzero(gold[between_letters(passage, kinds)] != INSIDE)
    return bool(splits > _SLIPS * np.count_nonzero(gold != INSIDE))


def _lexicon(passage: Passage, gold: Indices) -> dict[str, int]:
    """The capital of a sentence's first word says nothing of the word."""
    ends = np.flatnonzero(gold != INSIDE) + 1
    starts = np.append([0], ends[:-1])[: len(ends)]
    is_first = gold[starts - 1] == SENTENCE
    spans = zip(starts.tolist(), ends.tolist(), is_first.tolist(), strict=True)
    words = ((passage.seen[start:end], first) for start, end, first in spans)
    return _in_usual_case(Counter(lowered(word) if first else word for word, first in words))


def _in_usual_case(counts: Counter[str]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for word, count in counts.items():
        totals[lowered(word)] += count if len(word) <= LONGEST_ENTRY else 0
    spellings = {lowered(word): word for word in counts if word != lowered(word)}
    commonest = (+totals).most_common(_MOST_WORDS)
    return {
        (word if _NAME_RATIO * counts[word] >= total else spellings[word]): min(total, 255)
        for word, total in sorted(commonest)
    }


def _abbreviations(passage: Passage, gold: Indices) -> list[str]:
    votes: Counter[str] = Counter()
    for word, stop in words_before_stops(passage):
        ends_sentence = SENTENCE in gold[stop : stop + 3]  # Perhaps after a quotation mark.
        votes[lowered(word)] += -1 if ends_sentence else 1
    return sorted(+votes)


def _letters(passage: Passage, gold: Indices) -> tuple[str, str, str]:
    is_letter = (passage.kinds <= CharacterKind.UNCASED) | (passage.kinds == CharacterKind.MARK)
    is_joined, is_whole = passage.gaps == NONE, gold < TOKEN
    follows, leads = preceding(is_letter & is_joined), following(is_letter) & is_joined
    stays = (~follows | preceding(is_whole)) & (~leads | is_whole)
    is_mark = (passage.kinds > CharacterKind.DIGIT) & ~np.isin(passage.codes, codes_of(".,"))

    def marks(uses: Mask) -> str:
        all_uses, exceptions = (
            Counter(passage.codes[is_mark & one].tolist()) for one in (uses, uses & ~stays)
        )
        return "".join(
            chr(code)
            for code, n in sorted(all_uses.items())
            if exceptions[code] <= _MOST_EXCEPTIONS * n
        )

    return marks(leads & ~follows), marks(leads & follows), marks(follows & ~leads)
