"""A word's vector in context, from a frozen pretrained encoder."""

from itertools import pairwise

import numpy as np

from phylodep.arrays import Bytes, indices
from phylodep.documents.document import Document
from phylodep.inputs.evidence import Evidence, PackedVectors, Vectors
from phylodep.inputs.input import Chance, DenseInput, Reader, Share
from phylodep.pretrained.pin import Pin
from phylodep.store.parameters import Vocabulary

_UNIT = np.float32(1 / 64)  # Makes the bytes as large as the other inputs' vectors.


class Pretrained(DenseInput, frozen=True, kw_only=True):
    """Training hides it from a share of the sentences, as if the encoder knew no such language."""

    name: str = "encoder"
    pin: Pin
    all_hidden: Share = 0

    def prepared(self, document: Document, threads: int, *, remember: bool) -> Document:
        if self.name in document.vectors:
            return document
        from phylodep.pretrained import memory, supply  # A small model needs neither.

        forms, starts = document.seen_forms.by_word(), document.starts.tolist()
        sentences = [forms[start:end] for start, end in pairwise(starts)]

        def encode(some: memory.Sentences) -> list[Bytes]:
            return supply.loaded(self.pin)(some, threads)

        path = self.pin.cache / "vectors.sqlite"
        vectors = memory.remembered(path, sentences, encode) if remember else encode(sentences)
        none = np.zeros((0, self.width), dtype=np.int8)
        return document.with_vectors({self.name: np.concatenate([none, *vectors])})

    def reader(self, vocabulary: Vocabulary) -> Reader:
        def read(document: Document, chance: Chance | None) -> Evidence:
            numbers = self.prepared(document, 1, remember=False).vectors[self.name]
            if chance is None:
                return Vectors(indices(np.arange(len(numbers))), numbers * _UNIT)
            return PackedVectors(
                numbers, _UNIT * ~chance.hides(self.name, sentences=self.all_hidden)
            )

        return read
