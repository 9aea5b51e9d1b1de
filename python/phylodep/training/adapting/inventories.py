"""Extends a node's symbols with a new language's, and its weights with them."""

from collections.abc import Callable

import numpy as np

from phylodep.arrays import Weights
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, label_of
from phylodep.model.parser import Parser
from phylodep.store.recipe import Part
from phylodep.store.vocabulary import UNKNOWN, Vocabulary
from phylodep.store.weights import CLASS_PARTS

# With this share of its labels new, a treebank follows another scheme, such as SUD. With less, the
# old labels that it lacks may just be rare.
_OTHER_SCHEME = 0.05


def extended(old: Vocabulary, document: Document) -> Vocabulary:
    """Old characters keep their numbers, which the tagger's hashes depend on."""
    own = Vocabulary.of([document])
    is_new = document.column(DEPREL).map(lambda name: label_of(name) not in old.labels)
    labelled = is_new[~document.column(DEPREL).is_blank()]
    is_other_scheme = labelled.sum() > _OTHER_SCHEME * len(labelled)
    return Vocabulary(
        tags=_union(old.tags, own.tags),
        features=_union(old.features, own.features),
        characters=_union(old.characters, own.characters),
        labels=own.labels if is_other_scheme else _union(old.labels, own.labels),
        subtypes=own.subtypes if is_other_scheme else _union(old.subtypes, own.subtypes),
    )


def carried_over(weights: Weights, part: Part, old: Vocabulary, new: Vocabulary) -> Weights:
    """A new character or tag begins as the unknown one, and any other symbol as zeros."""
    result = dict(weights)

    def carry(name: str, symbols: Callable[[Vocabulary], list[str]], axis: int = 0) -> None:
        rows = weights[name].swapaxes(0, axis)
        known = dict(zip(symbols(old), rows, strict=True))
        fresh = rows[UNKNOWN] * (name in ("embedding.characters", "embedding.tags"))
        chosen = np.stack([known.get(symbol, fresh) for symbol in symbols(new)])
        result[name] = np.ascontiguousarray(chosen.swapaxes(0, axis))

    if part != "tokeniser":
        carry("embedding.characters", lambda of: of.characters)
    if part == "tagger":
        for name in CLASS_PARTS:
            carry(name, lambda of: [*of.tags, *(f"|{feature}" for feature in of.features)], -1)
    if part == "parser":
        carry("embedding.tags", lambda of: of.tags)
        carry("embedding.features", lambda of: of.features)
        carry("subtypes", lambda of: of.relations)
    return result


def relabelled(
    weights: Weights, old: Vocabulary, new: Vocabulary, document: Document, parser: Parser
) -> Weights:
    """A new label begins as the mean of those that the old parser gives to its arcs.

    A few sentences move these weights too little to learn a label from nothing.
    """
    unlabelled = document.with_columns({DEPREL: Column.blank(document.word_count)})
    guessed, _ = parser.complete(unlabelled, keep_arcs=True, probabilities=False)
    given = document.column(DEPREL).renamed(label_of)
    old_numbers = guessed.column(DEPREL).map(lambda name: old.labels.index(label_of(name)))
    shares = np.zeros((len(old.labels), len(new.labels)), dtype=np.float32)
    for column, label in zip(shares.T, new.labels, strict=True):
        if label in old.labels:
            column[old.labels.index(label)] = 1
        elif label in given.values:
            np.add.at(column, old_numbers[given.indices == given.values.index(label)], 1)
        else:
            column[:] = 1
    shares /= shares.sum(axis=0)
    return weights | {name: weights[name] @ shares for name in ("scorer.labels", "scorer.bias")}


def _union(old: list[str], new: list[str]) -> list[str]:
    return list(dict.fromkeys([*old, *new]))
