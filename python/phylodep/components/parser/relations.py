"""A model's relations. Labels are scored on every pair, and subtypes only on a chosen arc."""

from collections.abc import Collection, Sequence

from phylodep._core import NO_LABEL
from phylodep.arrays import Indices, indices
from phylodep.documents.column import BLANK
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, ROOT, label_of
from phylodep.errors import ModelError
from phylodep.store.parameters import Vocabulary, numbers_of


def relations_in(documents: Sequence[Document]) -> Vocabulary:
    # `dep` is there so that a word other than the root always has a label to take.
    relations = {"dep"}.union(*(one.column(DEPREL).values for one in documents)) - {BLANK}
    labels = set(map(label_of, relations))
    return {"labels": [ROOT, *sorted(labels - {ROOT})], "subtypes": sorted(relations - labels)}


class Relations:
    """Numbers the labels from 0, which is the root's, and then the relations with a subtype."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.labels = vocabulary["labels"]
        self.names = self.labels + vocabulary["subtypes"]
        self._numbers = numbers_of(self.names)
        has_labels = self.labels[:1] == [ROOT] and len(self.labels) > 1
        is_whole = set(map(label_of, self.names)) == set(self.labels) - {""}
        if not (has_labels and is_whole and len(self._numbers) == len(self.names)):
            raise ModelError("the model is damaged: its relations do not fit its labels")

    def label_number(self, relation: str) -> int:
        return self._numbers.get(label_of(relation), NO_LABEL)

    def subtype_choices(self, relations: Collection[str]) -> tuple[Indices, Indices]:
        """Those of a language's relations whose label has subtypes: their numbers and labels."""
        divided = {label_of(name) for name in relations if name != label_of(name)} - {ROOT}
        chosen = [name for name in self.names if name in relations and label_of(name) in divided]
        numbers = indices([self._numbers[name] for name in chosen])
        return numbers, indices([self.label_number(name) for name in chosen])

    def gold(self, document: Document) -> tuple[Indices, Indices]:
        """Each word's label and relation. Whatever the file says, the root alone has the root's."""
        labels = document.column(DEPREL).map(self.label_number)
        relations = document.column(DEPREL).map(lambda name: self._numbers.get(name, NO_LABEL))
        is_misnamed = labels == self._numbers[ROOT]
        for numbers in (labels, relations):
            numbers[is_misnamed] = self._numbers["dep"]
            numbers[document.heads == 0] = self._numbers[ROOT]
        return labels, relations
