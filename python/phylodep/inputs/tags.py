"""A word's UPOS and its features, given or guessed."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from phylodep.arrays import Mask, indices
from phylodep.documents.column import BLANK
from phylodep.documents.document import Document
from phylodep.documents.symbols import FEATS, TAG_CHANCES, UD_TAGS, UPOS, features_of
from phylodep.inputs.evidence import Lists, Rows, Vectors
from phylodep.inputs.input import BagInput, Chance, DenseInput, IndexInput, Reader, Share, Size
from phylodep.store.parameters import FINEST, UNKNOWN, Parameter, Vocabulary, numbers_of

# A tag, and the one that some treebanks or taggers give to the same words.
_MERGERS = [
    ("AUX", "VERB"),
    ("PROPN", "NOUN"),
    ("DET", "PRON"),
    ("DET", "ADJ"),
    ("PART", "ADV"),
    ("SCONJ", "ADP"),
    ("SCONJ", "CCONJ"),
    ("AUX", "PART"),
]
_CACHED_BUNDLES = 1 << 14


def tags_and_features_in(documents: Sequence[Document]) -> Vocabulary:
    tags = {tag.upper() for one in documents for tag in one.column(UPOS).values}
    bundles = {bundle for one in documents for bundle in one.column(FEATS).values}
    features = {feature for bundle in bundles for feature in features_of(bundle)}
    return {"tags": ["", *sorted(tags - {BLANK})], "features": ["", *sorted(features)]}


class Tags(IndexInput, frozen=True, kw_only=True):
    """Training hides a share of them, and merges two like tags in a share of the sentences."""

    needs = (UPOS,)

    name: str = "tags"
    hidden: Share = 0
    merged: Share = 0
    untagged: Share = 0

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return tags_and_features_in(documents)

    def table(self, vocabulary: Vocabulary) -> Parameter:
        return super().table(vocabulary)._replace(fineness=FINEST)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        numbers = numbers_of(vocabulary["tags"])

        def read(document: Document, chance: Chance | None) -> Rows:
            tags = document.column(UPOS).map(lambda tag: numbers.get(tag.upper(), UNKNOWN))
            if self.untagged:
                tags[_untagged(document, chance, self.untagged)] = UNKNOWN
            if chance is None:
                return Rows(tags)
            noisy = tags.copy()
            for tag, into in _MERGERS:
                if tag in numbers and into in numbers:
                    chosen = chance.hides(f"{tag} in {into}", sentences=self.merged / len(_MERGERS))
                    noisy[chosen & (tags == numbers[tag])] = numbers[into]
            noisy[chance.hides("tags", words=self.hidden)] = UNKNOWN
            return Rows(noisy)

        return read


class Features(BagInput, frozen=True, kw_only=True):
    """Training hides those of a share of the words, and of a share of the sentences."""

    needs = (FEATS,)

    name: str = "features"
    hidden: Share = 0
    all_hidden: Share = 0
    untagged: Share = 0

    def symbols(self, documents: Sequence[Document]) -> Vocabulary:
        return tags_and_features_in(documents)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        numbers = numbers_of(vocabulary["features"])

        @lru_cache(_CACHED_BUNDLES)
        def rows_of(bundle: str) -> list[int]:
            known = features_of(bundle) & numbers.keys()
            return sorted(numbers[name] for name in known) or [UNKNOWN]

        def read(document: Document, chance: Chance | None) -> Lists:
            bundles = document.column(FEATS)
            bags = Lists.of(bundles.indices, [rows_of(bundle) for bundle in bundles.values])
            if self.untagged:
                bags = emptied(bags, _untagged(document, chance, self.untagged))
            if chance is None:
                return bags
            is_hidden = chance.hides("features", words=self.hidden, sentences=self.all_hidden)
            return emptied(bags, is_hidden)

        return read


def _untagged(document: Document, chance: Chance | None, share: float) -> Mask:
    """A network that has learned to do without tags is better off without the tagger's guesses."""
    return chance.hides("untagged", sentences=share) if chance else document.is_guessed(UPOS)


def emptied(bags: Lists, words: Mask) -> Lists:
    """With just the unknown row in the bags of some words."""
    return bags.replaced(words, Lists.of(np.zeros_like(bags.of_word), [[UNKNOWN]]))


class TagChances(DenseInput, frozen=True, kw_only=True):
    """How likely the tagger found each of UD's tags. They are all zero where a tag is given."""

    name: str = TAG_CHANCES
    width: Size = len(UD_TAGS)

    def reader(self, vocabulary: Vocabulary) -> Reader:
        none = np.zeros((1, self.width), dtype=np.float32)

        def read(document: Document, chance: Chance | None) -> Vectors:
            if self.name in document.vectors:
                return Vectors(indices(np.arange(document.word_count)), document.vectors[self.name])
            return Vectors(np.zeros(document.word_count, dtype=np.int32), none)

        return read
