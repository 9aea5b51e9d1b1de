"""The symbols that a model knows, and sentences as their numbers."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from phylodep.arrays import Indices, distinct, gather, indices, positions, starts_of
from phylodep.characters import codes_of
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, FEATS, FORM, UPOS, features_of, label_of

# Number 0 of the tags and characters is the unknown one, and of the features it stands for none.
UNKNOWN = 0
ROOT = "root"
NO_LABEL = -1  # Of a word that is not annotated with one.

# A longer form keeps this many characters at each end, which bounds the cost of a word.
_FORM_ENDS = 12
_RARE = 1


class Vocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    tags: list[str]
    features: list[str]
    characters: list[Annotated[str, Meta(max_length=1)]]
    labels: list[str]  # The root's comes first.
    subtypes: list[str]

    @property
    def relations(self) -> list[str]:
        return self.labels + self.subtypes

    @staticmethod
    def of(documents: Iterable[Document]) -> "Vocabulary":
        tags: set[str] = set()
        features: set[str] = set()
        relations = {"dep"}  # So that a word other than the root always has a label to take.
        characters: Counter[str] = Counter()
        for document in documents:
            tags.update(map(str.upper, document.column(UPOS).values))
            features.update(*map(features_of, document.column(FEATS).values))
            relations.update(relations_of(document))
            characters.update(document.column(FORM).composed().replace("\n", ""))
        labels = {label_of(relation) for relation in relations}
        return Vocabulary(
            tags=["", *sorted(tags - {BLANK})],
            features=["", *sorted(features)],
            # The rarest stay unknown, which gives the unknown character something to learn from.
            characters=["", *sorted(key for key, count in characters.items() if count > _RARE)],
            labels=[ROOT, *sorted(labels - {ROOT})],
            subtypes=sorted(relations - labels),
        )

    def subtype_choices(self, relations: Collection[str]) -> tuple[Indices, Indices]:
        """Those of a language's relations whose label has subtypes: their numbers and labels."""
        divided = {label_of(name) for name in relations if name != label_of(name)} - {ROOT}
        chosen = [
            (number, self.labels.index(label_of(name)))
            for number, name in enumerate(self.relations)
            if name in relations and label_of(name) in divided
        ]
        return indices([number for number, _ in chosen]), indices([label for _, label in chosen])


def relations_of(document: Document) -> set[str]:
    return set(document.column(DEPREL).values) - {BLANK}


class Words(NamedTuple):
    """Sentences as the networks take them. cpp/engine/words.hpp is the same in C++."""

    starts: Indices
    forms: Indices
    tags: Indices
    bundles: Indices
    character_starts: Indices
    characters: Indices
    feature_starts: Indices
    features: Indices

    def take(self, sentences: Indices) -> tuple["Words", Indices]:
        """Some sentences with only their own forms and bundles, and where their words were."""
        starts, words = gather(self.starts, sentences)
        kept_forms, forms = distinct(self.forms[words])
        kept_bundles, bundles = distinct(self.bundles[words])
        character_starts, characters = gather(self.character_starts, kept_forms)
        feature_starts, features = gather(self.feature_starts, kept_bundles)
        spelled = (character_starts, self.characters[characters])
        described = (feature_starts, self.features[features])
        return Words(starts, forms, self.tags[words], bundles, *spelled, *described), words


class Numberer:
    """Turns a document into `Words`, working on its distinct values and never word by word."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._tags = _numbers(vocabulary.tags)
        self._features = _numbers(vocabulary.features)
        # By code point. The last entry stands for all the higher ones.
        codes = [ord(character) for character in vocabulary.characters[1:]]
        self._characters = np.full(max(codes, default=0) + 2, UNKNOWN, dtype=np.int32)
        self._characters[codes] = np.arange(1, len(codes) + 1)
        self._bundle = lru_cache(maxsize=1 << 14)(self._number_bundle)

    def __call__(self, document: Document) -> Words:
        bundles = [self._bundle(bundle) for bundle in document.column(FEATS).values]
        return Words(
            document.starts,
            document.column(FORM).indices,
            document.column(UPOS).map(lambda tag: self._tags.get(tag.upper(), UNKNOWN)),
            document.column(FEATS).indices,
            *self._number_forms(document.column(FORM)),
            starts_of([len(bundle) for bundle in bundles]),
            indices([feature for bundle in bundles for feature in bundle]),
        )

    def _number_bundle(self, bundle: str) -> list[int]:
        known = features_of(bundle) & self._features.keys()
        return sorted(self._features[feature] for feature in known) or [UNKNOWN]

    def _number_forms(self, forms: Column) -> tuple[Indices, Indices]:
        """The starts and the characters of all the forms."""
        codes = codes_of(forms.composed())
        is_end = codes == ord("\n")
        lengths = np.diff(np.flatnonzero(is_end), prepend=-1) - 1
        characters = self._characters.take(codes[~is_end], mode="clip")
        if lengths.max(initial=0) > 2 * _FORM_ENDS:
            before = positions(starts_of(lengths))
            after = np.repeat(lengths, lengths) - 1 - before
            characters = characters[np.minimum(before, after) < _FORM_ENDS]
            lengths = np.minimum(lengths, 2 * _FORM_ENDS)
        return starts_of(lengths), characters


def _numbers(symbols: list[str]) -> dict[str, int]:
    return {symbol: number for number, symbol in enumerate(symbols)}
