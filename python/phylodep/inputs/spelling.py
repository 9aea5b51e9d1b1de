"""What a word's form shows: its characters, its affixes and its shape."""

import sys
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from phylodep._core import CharacterKind
from phylodep.arrays import Indices, indices, positions, starts_of
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FORM
from phylodep.errors import ModelError
from phylodep.hashing import SpanHasher, rows_of
from phylodep.inputs.evidence import Lists, Rows
from phylodep.inputs.input import BagInput, Chance, IndexInput, Reader, SequenceInput, Share
from phylodep.inputs.tags import emptied
from phylodep.store.parameters import FINEST, UNKNOWN, Parameter, Vocabulary, normal
from phylodep.writing.characters import codes_of, kinds_of, lower_case

Bits = Annotated[int, Meta(ge=1, le=24)]

# A longer form keeps this many characters at each end, which bounds the cost of a word.
_FORM_ENDS = 12
_PREFIXES = (1, 2, 3)
_SUFFIXES = (1, 2, 3, 4, 99)  # The last is the whole form.


class Spelling(SequenceInput, frozen=True, kw_only=True):
    """Training hides that of a share of the words, and of a share of the sentences."""

    needs = (FORM,)

    name: str = "characters"
    lstm_name: str = "spelling"
    hidden: Share = 0
    all_hidden: Share = 0

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return _characters_in(documents)

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return super().table(vocabulary)._replace(is_inherited=True)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        return _Speller(vocabulary, self.hidden, self.all_hidden)


class Affixes(BagInput, frozen=True, kw_only=True):
    """A form's prefixes and suffixes, hashed into a table of `2 ** bits` rows.

    Training hides them all from a share of the words. A form that `Spelling` hides with the same
    two shares has the affixes of an unknown script.
    """

    needs = (FORM,)

    name: str = "affixes"
    bits: Bits
    hidden: Share = 0
    hidden_forms: Share = 0
    all_hidden_forms: Share = 0
    ignores_case: bool = False

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return _characters_in(documents)

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return Parameter((2**self.bits, self.width))  # Zeros, so that an unseen affix says nothing.

    def reader(self, vocabulary: Vocabulary) -> Reader:
        spell = _Speller(vocabulary, self.hidden_forms, self.all_hidden_forms, self.ignores_case)

        def read(document: Document, chance: Chance | None) -> Lists:
            forms = spell(document, chance)
            starts, ends = forms.starts[:-1], forms.starts[1:]
            spans = [(starts, np.minimum(ends, starts + length)) for length in _PREFIXES]
            spans += [(np.maximum(starts, ends - length), ends) for length in _SUFFIXES]
            hashed = SpanHasher(forms.items)
            rows = [
                rows_of(number, [hashed(*span)], self.bits) for number, span in enumerate(spans)
            ]
            bags = Lists(
                forms.of_word,
                indices(np.arange(len(starts) + 1) * len(spans)),
                np.column_stack(rows).ravel(),
            )
            return emptied(bags, chance.hides("affixes", words=self.hidden)) if chance else bags

        return read


class Shapes(IndexInput, frozen=True, kw_only=True):
    """The kinds of a form's first and last character, which hold also for an unknown script.

    With `shows_capitals`, they give away that a sentence is in capitals, which its spelling does
    not, so that a network can learn to distrust its case.
    """

    needs = (FORM,)

    name: str = "shapes"
    hidden: Share = 0
    shows_capitals: bool = False

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return Parameter((1 + CharacterKind.COUNT**2, self.width), normal(0.5), fineness=FINEST)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        def read(document: Document, chance: Chance | None) -> Rows:
            forms = document.plain_forms if self.shows_capitals else document.seen_forms
            ends = kinds_of(codes_of("".join([one[0] + one[-1] for one in forms.values])))
            shapes = (1 + ends[::2] * CharacterKind.COUNT + ends[1::2])[forms.indices]
            if chance:
                shapes[chance.hides("shapes", words=self.hidden)] = UNKNOWN
            return Rows(shapes)

        return read


class _Speller:
    """Gives the numbers of the characters of each distinct form."""

    def __init__(
        self, vocabulary: Vocabulary, hidden: float, all_hidden: float, ignores_case: bool = False
    ) -> None:
        self._hidden, self._all_hidden, self._ignores_case = hidden, all_hidden, ignores_case
        codes = codes_of("".join(vocabulary["characters"]))
        if len(codes) != len(vocabulary["characters"]) - 1:
            raise ModelError("the model is damaged: its characters are not single characters")
        # By code point. The last entry stands for all the higher ones.
        self._numbers = np.full(codes.max(initial=0) + 2, UNKNOWN, dtype=np.int32)
        self._numbers[codes] = np.arange(1, len(codes) + 1)

    def __call__(self, document: Document, chance: Chance | None) -> Lists:
        forms = document.seen_forms
        codes, lengths = _codes_and_lengths(forms)
        codes = lower_case(codes) if self._ignores_case else codes
        characters = self._numbers.take(codes, mode="clip")
        if lengths.max(initial=0) > 2 * _FORM_ENDS:
            before = positions(starts_of(lengths))
            after = np.repeat(lengths, lengths) - 1 - before
            characters = characters[np.minimum(before, after) < _FORM_ENDS]
            lengths = np.minimum(lengths, 2 * _FORM_ENDS)
        spelled = Lists(forms.indices, starts_of(lengths), characters)
        if chance is None:
            return spelled
        # A hidden word is spelled as in an unknown script: as many characters, all unknown.
        unknown = [[UNKNOWN] * length for length in range(1, 2 * _FORM_ENDS + 1)]
        is_hidden = chance.hides("forms", words=self._hidden, sentences=self._all_hidden)
        return spelled.replaced(is_hidden, Lists.of(lengths[forms.indices] - 1, unknown))


def _codes_and_lengths(forms: Column) -> tuple[Indices, Indices]:
    codes = codes_of("\n".join([*forms.values, ""]))
    is_end = codes == ord("\n")
    (ends,) = is_end.nonzero()
    ends[1:] -= ends[:-1] + 1
    return codes[~is_end], indices(ends)


def _characters_in(documents: Sequence[Document]) -> Vocabulary:
    """One that occurs only once stays unknown, so that the unknown one has something to learn."""
    counts = np.zeros(sys.maxunicode + 1)
    for forms in (document.seen_forms for document in documents):
        codes, lengths = _codes_and_lengths(forms)
        uses = np.bincount(forms.indices, minlength=len(lengths))
        np.add.at(counts, codes, np.repeat(uses, lengths))
    return {"characters": ["", *map(chr, np.flatnonzero(counts > 1).tolist())]}
