"""Makes up a treebank's raw text, its word lists and its disguise.

A network that knows a language's spelling has no use for a word list, so some sentences are
disguised by a cipher. The clues of a sentence come from other parts of its treebank, as a user's
text and word list will lack some of the words that are parsed.
"""

from collections import defaultdict
from functools import partial

import numpy as np
from numpy.random import Generator as Random

from phylodep.arrays import indices
from phylodep.clues.listing import Listings
from phylodep.clues.usage import keys_of, profile_of, profiles_in
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import (
    LEMMA,
    LISTING,
    UD_TAGS,
    UPOS,
    USAGE,
)
from phylodep.writing.plain import lowered

DISGUISE = "disguise"  # Names the column of forms in cipher.
_FOLDS = 4
_MOST_WORDS = 40_000  # Of the text behind a fold's clues.
_FEWEST_ENTRIES, _MOST_ENTRIES = 40, 3000
_HEADWORD_LISTS = 0.3  # The share of lists that have lemmas, and not forms.
_WRONG_ENTRIES = (0, 0, 0.03, 0.12)  # A list has one of these shares.
_LEAST_SHARE_OF_A_READING = 0.15
_ALIKE_LETTERS = 4  # A cipher swaps among so many of like frequency.


def with_clues(treebank: Document, seed: int) -> Document:
    """With simulated clues for every word, of which a `Rehearser` shows some."""
    random, sentences = np.random.default_rng(seed), indices(np.arange(len(treebank)))
    columns = defaultdict(list)
    for own in np.array_split(sentences, _FOLDS):
        fold, rest = treebank.take(own), treebank.take(np.setdiff1d(sentences, own))
        rest = rest.where(rest.starts[:-1] < _MOST_WORDS)
        keys, profiles = keys_of(fold), profiles_in(rest)
        columns[USAGE].append(keys.renamed(partial(profile_of, profiles=profiles)))
        columns[LISTING].append(keys.renamed(Listings(_word_list(rest, random))))
        columns[DISGUISE].append(_in_cipher(fold.plain_forms, random))
    return treebank.with_columns({name: Column.join(parts) for name, parts in columns.items()})


def _word_list(text: Document, random: Random) -> dict[str, set[str]]:
    """The commonest forms or lemmas, with some mistakes."""
    keys, tags = keys_of(text), text.column(UPOS).renamed(str.upper)
    if random.random() < _HEADWORD_LISTS:
        lemmas = text.column(LEMMA)
        keys = keys.with_values(lemmas.renamed(lowered), ~lemmas.is_blank())
    uses = np.zeros((len(keys.values), len(tags.values)))
    np.add.at(uses, (keys.indices, tags.indices), tags.where(UD_TAGS.__contains__))
    totals = uses.sum(axis=1)
    size = round(np.exp(random.uniform(np.log(_FEWEST_ENTRIES), np.log(_MOST_ENTRIES))))
    listed = np.argsort(-totals, kind="stable")[: min(size, np.count_nonzero(totals))]
    least = totals * _LEAST_SHARE_OF_A_READING if random.random() < 0.5 else np.inf
    is_reading = uses >= np.minimum(least, uses.max(axis=1, initial=0))[:, np.newaxis]
    is_wrong = random.random(len(listed)) < random.choice(_WRONG_ENTRIES)
    sources = np.where(is_wrong, random.permutation(listed), listed)
    entries = defaultdict(set)
    for entry, tag in zip(*np.nonzero(is_reading[sources]), strict=True):
        entries[keys.values[listed[entry]]].add(tags.values[tag])
    return dict(entries)


def _in_cipher(forms: Column, random: Random) -> Column:
    uses = Column.of(filter(str.isalpha, lowered("".join(forms.values)))).counts()
    letters, cipher = [letter for letter, _ in uses.most_common()], dict[int, str]()
    for first in range(0, len(letters), _ALIKE_LETTERS):
        alike = letters[first : first + _ALIKE_LETTERS]
        for old, new in zip(alike, random.permutation(alike).tolist(), strict=True):
            cipher |= {ord(old.upper()[0]): new.upper()[0], ord(old): new}
    return forms.renamed(lambda form: form.translate(cipher))
