"""What raw text, a word list and glosses say of a word. Each may be missing."""

import zlib
from collections.abc import Callable
from functools import lru_cache

from phylodep.arrays import indices
from phylodep.clues.glosses import glosses_of, traits_of
from phylodep.clues.listing import SYMBOLS
from phylodep.clues.usage import MEASURES, measures_of
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import GLOSSES, LISTING, USAGE
from phylodep.inputs.evidence import Lists, Vectors
from phylodep.inputs.input import BagInput, Chance, DenseInput, Reader, Share, Size
from phylodep.inputs.spelling import Bits
from phylodep.inputs.tags import emptied
from phylodep.store.parameters import FINEST, UNKNOWN, Parameter, Vocabulary, normal, numbers_of

_CACHED_VALUES = 1 << 14
_JUST_UNKNOWN = indices([0, 1]), indices([UNKNOWN])


class Usage(DenseInput, frozen=True, kw_only=True):
    """How the language's raw text uses the form."""

    name: str = USAGE
    width: Size = MEASURES

    def reader(self, vocabulary: Vocabulary) -> Reader:
        none = measures_of([BLANK])

        def read(document: Document, chance: Chance | None) -> Vectors:
            profiles = document.column(USAGE)
            is_blank = profiles.values == [BLANK]
            return Vectors(profiles.indices, none if is_blank else measures_of(profiles.values))

        return read


class Listing(BagInput, frozen=True, kw_only=True):
    """The tags that a word list gives to the form, or to forms like it."""

    name: str = LISTING
    hidden: Share = 0

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return Parameter((len(SYMBOLS), self.width), normal(0.5), fineness=FINEST)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        numbers = numbers_of(SYMBOLS)
        return _bag_reader(
            lambda document: document.column(LISTING),
            lambda listing: [numbers[symbol] for symbol in listing.split()],
            self.name,
            self.hidden,
        )


class Glosses(BagInput, frozen=True, kw_only=True):
    """The traits of a word's gloss, hashed into a table of `2 ** bits` rows."""

    needs = GLOSSES

    name: str = "glosses"
    bits: Bits
    hidden: Share = 0

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return Parameter((2**self.bits, self.width), is_inherited=True)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        def rows_of(gloss: str) -> list[int]:
            hashes = (zlib.crc32(trait.encode()) for trait in traits_of(gloss))
            return [1 + one % (2**self.bits - 1) for one in hashes]

        return _bag_reader(glosses_of, rows_of, self.name, self.hidden)


def _bag_reader(
    column_of: Callable[[Document], Column],
    rows_of: Callable[[str], list[int]],
    name: str,
    hidden: float,
) -> Reader:
    @lru_cache(_CACHED_VALUES)
    def bag_of(value: str) -> list[int]:
        return [UNKNOWN] if value == BLANK else rows_of(value)

    def read(document: Document, chance: Chance | None) -> Lists:
        column = column_of(document)
        if chance is None and column.values == [BLANK]:  # As it is in most runs.
            return Lists(column.indices, *_JUST_UNKNOWN)
        bags = Lists.of(column.indices, [bag_of(value) for value in column.values])
        return emptied(bags, chance.hides(name, words=hidden)) if chance else bags

    return read
