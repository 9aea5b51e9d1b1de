"""Tells the core what UD's rules need to know of each word. cpp/rules has the rules."""

import math

import numpy as np

from phylodep import _core
from phylodep.arrays import Indices
from phylodep.components.inventory import Inventory
from phylodep.components.parser.relations import Relations, relations_in
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import DEPREL, FEATS, LEMMA, UD_LABELS, UPOS, features_of, label_of

# In log-probability, chosen on dev sets: what a rule may cost a parser that is not held strictly.
MOST_LOSS = 4.0
_MOST_FAULTS = 0.02  # For each word of a treebank that counts as obeying the rules.


class Rules:
    """`grammar` is None under another scheme than UD's.

    Args:
        is_strict: The parser learned from trees that obey the rules. One that learned older
            guidelines is followed where it is sure, as it knows no right way to put those arcs.
    """

    def __init__(
        self, relations: Relations, copulas: Inventory = None, *, is_strict: bool = True
    ) -> None:
        self._relations, self._copulas = relations, copulas and {BLANK, *copulas}
        self._fixed = {name for name in relations.names if label_of(name) == "fixed"}
        is_ud = UD_LABELS.issuperset(relations.labels)
        most_loss = math.inf if is_strict else MOST_LOSS
        self.grammar = (
            _core.Grammar(relations.names, len(relations.labels), most_loss) if is_ud else None
        )

    def kinds_of(self, document: Document) -> Indices:
        kinds = document.column(UPOS).map(lambda tag: _core.tag_number(tag.upper()))
        kinds += document.column(FEATS).map(
            lambda bundle: _core.NEGATION * ("Polarity=Neg" in bundle)
        )
        if self._copulas:
            kinds += _core.NO_COPULA - _core.NO_COPULA * document.column(LEMMA).map(
                self._copulas.__contains__
            )
        return kinds

    def with_external_tags(self, parsed: Document, kinds: Indices) -> Column:
        """FEATS, with ExtPos on each head of `fixed` arcs that needs it for its relation."""
        assert self.grammar
        bundles, relations = parsed.column(FEATS), parsed.column(DEPREL)
        if any("ExtPos=" in bundle for bundle in bundles.values):  # From an earlier parse.
            bundles = bundles.renamed(lambda bundle: _bundle_of(features_of(bundle)))
        (fixed,) = relations.where(self._fixed.__contains__).nonzero()
        if not len(fixed):
            return bundles
        starts = parsed.starts[np.searchsorted(parsed.starts, fixed, "right") - 1]
        values, numbers = list(bundles.values), bundles.indices.copy()
        for head in set((starts + parsed.heads[fixed] - 1).tolist()):
            label = max(0, self._relations.label_number(relations.at(head)))
            if tag := self.grammar.external_tag(kinds[head], label):
                numbers[head] = len(values)
                values.append(_bundle_of({*features_of(bundles.at(head)), f"ExtPos={tag}"}))
        return Column(values, numbers)


def obeys_rules(examples: Document) -> bool:
    """Whether a treebank's whole trees break them no more often than slips would."""
    trees = examples.whole_trees()
    relations = Relations(relations_in([trees]))
    if (rules := Rules(relations)).grammar is None:
        return False
    labels, _ = relations.gold(trees)
    faults = rules.grammar.count_faults(trees.starts, rules.kinds_of(trees), trees.heads, labels)
    return faults <= _MOST_FAULTS * trees.word_count


def _bundle_of(features: set[str]) -> str:
    return "|".join(sorted(features, key=str.lower)) or BLANK
