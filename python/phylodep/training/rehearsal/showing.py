"""Chooses the sentences of a stage that show each clue."""

from dataclasses import dataclass

import numpy as np

from phylodep.arrays import Mask, indices
from phylodep.clues.glosses import glosses_of
from phylodep.components.recipe import Rehearsal
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import (
    FEATS,
    FORM,
    GLOSS,
    LISTED_GLOSS,
    LISTING,
    MORPHEME_GLOSS,
    TAG_CHANCES,
    UD_TAGS,
    UPOS,
    USAGE,
)
from phylodep.inputs.input import Chance
from phylodep.training.rehearsal.gloss_bank import GlossBank
from phylodep.training.rehearsal.simulation import DISGUISE


@dataclass(frozen=True)
class Rehearser:
    bank: GlossBank
    has_tagger: bool  # That will guess the tags which are left blank.

    def __call__(
        self, sample: Document, shares: Rehearsal, seed: int, *, is_leaf: bool
    ) -> Document:
        """A stage's sentences, some of them with clues, in disguise or with no tags."""
        random = np.random.default_rng([seed, 2])
        chance, scale = Chance(sample, random), shares.at_leaves if is_leaf else 1

        def shown(name: str, share: float, column: Column) -> Column:
            return _only(column, chance.hides(name, sentences=scale * share))

        # One draw for both, so that the sentences in disguise are the first to lose their tags.
        is_disguised = chance.hides("new", sentences=0 if is_leaf else shares.disguised)
        is_tagged = ~chance.hides("new", sentences=scale * shares.untagged)
        glosses = shown(GLOSS, shares.own_glosses, glosses_of(sample))
        borrows = chance.hides("lent", sentences=0 if is_leaf else shares.lent_glosses)
        if borrows.any():
            lent = self.bank.glosses_for(sample.where(borrows[sample.starts[:-1]]), random)
            places = indices(np.maximum(borrows.cumsum() - 1, 0))
            glosses = glosses.with_values(lent.take(places), borrows & glosses.is_blank())
        columns = {
            FORM: sample.column(FORM).with_values(sample.column(DISGUISE), is_disguised),
            USAGE: shown(USAGE, shares.usage, sample.column(USAGE)),
            LISTING: shown(LISTING, shares.listing, sample.column(LISTING)),
            GLOSS: glosses,
        }
        if self.has_tagger:
            columns |= {name: _only(sample.column(name), is_tagged) for name in (UPOS, FEATS)}
        elif (
            shares.untagged
        ):  # A tagger may be added later, and its chances must then mean something.
            tags = sample.column(UPOS)
            is_tag = np.equal.outer([tag.upper() for tag in tags.values], sorted(UD_TAGS))
            chances = is_tag[tags.indices] & ~is_tagged[:, np.newaxis]
            sample = sample.with_vectors({TAG_CHANCES: chances.astype(np.float32)})
        return sample.without([DISGUISE, MORPHEME_GLOSS]).with_columns(columns)


def with_some_glosses(sample: Document, shares: Rehearsal, seed: int) -> Document:
    """For `adapt`, whose clues are real. Its leaf may yet be given text with no glosses."""
    chance = Chance(sample, np.random.default_rng([seed, 2]))
    glosses = _only(
        glosses_of(sample.without([LISTED_GLOSS])),
        chance.hides(GLOSS, sentences=shares.own_glosses),
    )
    return sample.without([MORPHEME_GLOSS]).with_columns({GLOSS: glosses})


def _only(column: Column, words: Mask) -> Column:
    return Column.blank(len(words)).with_values(column, words)
