"""Glosses for the many treebanks that have none."""

import numpy as np
from numpy.random import Generator as Random

from phylodep.arrays import Indices, indices
from phylodep.caching import cached
from phylodep.clues.glosses import ABBREVIATIONS, glosses_of
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import (
    DEPREL,
    FEATS,
    FORM,
    LEMMA,
    UPOS,
    features_of,
    label_of,
)
from phylodep.inputs.input import Chance

_STRAY_GLOSSES = 0.04  # They are of a word with another tag, as languages differ.


class GlossBank:
    """Lends a word the gloss of one with the same tag and relation, in any language.

    Args:
        treebanks: Of which those with glosses lend them.
        english: Treebanks whose lemmas and forms serve as glosses too.
    """

    def __init__(self, treebanks: list[Document], english: list[Document]) -> None:
        self._treebanks, self._english = treebanks, english

    def glosses_for(self, document: Document, random: Random) -> Column:
        """Half of them also name some of the word's own features."""
        glosses, weights, lenders = self._stock
        roles = _roles(document)
        strays = random.random(document.word_count) < _STRAY_GLOSSES
        roles = roles.with_values(roles.take(indices(random.permutation(len(strays)))), strays)
        chosen = np.zeros(document.word_count, dtype=np.int32)
        for number, role in enumerate(roles.values):
            if (words := lenders.get(role, lenders.get(role.partition(" ")[0]))) is not None:
                own, chances = roles.indices == number, weights[words] / weights[words].sum()
                chosen[own] = 1 + glosses.indices[random.choice(words, own.sum(), p=chances)]
        lent = Column([BLANK, *glosses.values], chosen)
        endings = document.column(FEATS).renamed(lambda bundle: _abbreviated(bundle, random))
        has_ending = lent.where(str.islower) & Chance(document, random).hides("", sentences=0.5)
        pairs = zip(lent.by_word(), endings.by_word(), has_ending.tolist(), strict=True)
        return Column.of(gloss + ending if has else gloss for gloss, ending, has in pairs)

    @cached
    def _stock(self) -> tuple[Column, np.ndarray, dict[str, Indices]]:
        """The lenders' glosses, how often each is to lend, and the lenders for each role."""
        offers = [(one, glosses_of(one)) for one in self._treebanks]
        offers += [(one, one.column(name)) for one in self._english for name in (LEMMA, FORM)]
        glosses, roles, weights = [], [], list[np.ndarray]([np.zeros(0)])
        for treebank, own in offers:
            if len(words := indices(np.flatnonzero(~own.is_blank()))):
                glosses.append(own := own.take(words))
                roles.append(_roles(treebank).take(words))
                # A rare gloss lends more than its share, as it has to be learned too.
                weights.append(np.bincount(own.indices)[own.indices] ** -0.5)
        role_of = Column.join(roles)
        lenders = {}
        for column in (role_of, role_of.renamed(lambda role: role.partition(" ")[0])):
            for number, role in enumerate(column.values):
                lenders[role] = indices(np.flatnonzero(column.indices == number))
        return Column.join(glosses), np.concatenate(weights), lenders


def _roles(document: Document) -> Column:
    tags, labels = document.column(UPOS), document.column(DEPREL).renamed(label_of)
    pairs = [f"{tag} {label}" for tag in tags.values for label in labels.values]
    every = Column(pairs, indices(tags.indices * len(labels.values) + labels.indices))
    return every.take(indices(np.arange(document.word_count)))


def _abbreviated(bundle: str, random: Random) -> str:
    shorts = [ABBREVIATIONS[one] for one in sorted(features_of(bundle)) if one in ABBREVIATIONS]
    kept = [short for short in shorts if random.random() < 0.5]
    return "-" + ".".join(kept) if kept else ""
