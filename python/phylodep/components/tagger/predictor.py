"""One node's tagger, ready to use."""

from collections.abc import Callable

import numpy as np

from phylodep._core import Precision
from phylodep.arrays import Floats, Mask, indices
from phylodep.clues.glosses import features_in, glosses_of, tags_in
from phylodep.components.component import Part, Request
from phylodep.components.tagger.classes import BIAS, Classes
from phylodep.components.tagger.table import TaggerTable
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import FEATS, FORM, LISTING, TAG_CHANCES, UD_TAGS, UPOS
from phylodep.inputs.clues import Listing
from phylodep.inputs.encoder import EncoderPlan
from phylodep.store.parameters import UNKNOWN, numbers_of
from phylodep.writing.plain import lowered
from phylodep.writing.wholes import emoji_and_addresses

STATES = "tagger_states"  # Names each word's vector in context.

# In log-probability: what AUX loses on a form that never had it. Chosen on dev sets.
NEW_AUXILIARY_COST = 2.0
# What a tag gains if a word list has it, and a feature if a gloss names it.
_LEAD = 3.0
# In a tagger that has not learned to read such clues, or is too sure of its language to heed them.
_STRONG_LEAD, _WORDS_THAT_MAKE_SURE = 10.0, 5000
_LEAD_OF_FUNCTION_WORD = 8.0  # For the tags that a gloss of only abbreviations speaks for.
_TAGS_OF_ADDRESSES = ("NOUN", "PROPN", "SYM", "X")  # Treebanks differ.


class TaggerPredictor:
    def __init__(self, plan: EncoderPlan, part: Part, precision: Precision) -> None:
        table: TaggerTable = part.table
        self._classes = Classes(part.vocabulary, table.features)
        weights = self._classes.narrowed(part.weights)
        self._read, self._encoder = plan.reader(part.vocabulary), plan.load(weights, precision)
        reads_lists = any(isinstance(one, Listing) for one in plan.inputs)
        self._lead = _LEAD if reads_lists and part.words < _WORDS_THAT_MAKE_SURE else _STRONG_LEAD
        self._bias = weights[BIAS]
        self._auxiliaries = set(() if part.is_borrowed else table.auxiliaries or ())

        self._tags = ["X", *self._classes.tags[1:]]
        self._numbers = numbers_of(self._classes.tags)
        self._ud_numbers = indices([self._numbers.get(tag, UNKNOWN) for tag in sorted(UD_TAGS)])
        self._is_ud = len(UD_TAGS.intersection(self._tags)) > len(self._tags) / 2
        # Indexed [tag, feature].
        self._fits = np.ones((len(self._tags), len(self._classes.features)), dtype=np.bool_)
        for column, feature in zip(self._fits.T, self._classes.features, strict=True):
            if tags := table.tags_by_feature.get(feature):
                column[1:] = [tag in tags for tag in self._tags[1:]]

    def __call__(self, document: Document, request: Request) -> Document:
        words, wants_states = self._read(document, None), STATES in request.vectors
        scores, *states = self._encoder.encode(words, request.threads, states=wants_states)
        scores += self._bias
        tag_scores, feature_scores = scores[:, : len(self._tags)], scores[:, len(self._tags) :]
        tag_scores[:, UNKNOWN] = -np.inf
        self._heed_clues(document, tag_scores, feature_scores)
        if request.is_constrained:
            self._doubt_new_auxiliaries(document, tag_scores)
        numbers = indices(tag_scores.argmax(axis=1))
        is_guess = document.is_missing(UPOS) | document.is_guessed(UPOS)
        is_guess |= request.wanted.get(UPOS, False)
        vectors = {TAG_CHANCES: self._chances(tag_scores, is_guess)}
        tags, fits = Column(self._tags, numbers), np.ones_like(self._fits)
        if self._is_ud and (is_symbol := _symbols(document.column(FORM), tags)) is not None:
            tags = tags.with_values(Column(["SYM"], np.zeros_like(numbers)), is_symbol)
            feature_scores[is_symbol] = 0
        if request.is_constrained:
            given = document.column(UPOS).map(lambda tag: self._numbers.get(tag.upper(), UNKNOWN))
            fits, numbers = self._fits, np.where(request.wanted.get(UPOS, True), numbers, given)
        bundles = self._classes.best_features(scores, fits, numbers)
        tagged = document.with_columns({UPOS: tags, FEATS: bundles})
        return tagged.with_vectors(vectors | {STATES: states[0]} if wants_states else vectors)

    def _heed_clues(self, document: Document, tag_scores: Floats, feature_scores: Floats) -> None:
        """A word list and glosses count also where the network has not learned to read them."""
        if LISTING in document.columns:
            listings = document.column(LISTING)
            tag_scores += self._lead * self._marks(listings, str.split)
        if (glosses := glosses_of(document)).values != [BLANK]:
            tag_scores += _LEAD_OF_FUNCTION_WORD * self._marks(glosses, tags_in)
            named = self._classes.marks(["|".join(features_in(one)) for one in glosses.values])
            feature_scores += self._lead * named[glosses.indices]

    def _marks(self, column: Column, tags_of: Callable[[str], list[str]]) -> Floats:
        """For each word, one for the tags that its value names."""
        rows = [[tag in own for tag in self._tags] for own in map(tags_of, column.values)]
        return np.array(rows, np.float32).reshape(-1, len(self._tags))[column.indices]

    def _chances(self, tag_scores: Floats, words: Mask) -> Floats:
        powers = np.exp(tag_scores - tag_scores.max(axis=1, keepdims=True))
        powers /= powers.sum(axis=1, keepdims=True)
        chances: Floats = powers.take(self._ud_numbers, axis=1) * words[:, np.newaxis]
        return chances

    def _doubt_new_auxiliaries(self, document: Document, tag_scores: Floats) -> None:
        if self._auxiliaries:
            column, forms = self._numbers["AUX"], document.seen_forms
            for word in np.flatnonzero(tag_scores.argmax(axis=1) == column).tolist():
                if lowered(forms.at(word)) not in self._auxiliaries:
                    tag_scores[word, column] -= NEW_AUXILIARY_COST


def _symbols(forms: Column, tags: Column) -> Mask | None:
    """The words that are SYM whatever the network says, as few treebanks have taught it them."""
    emoji, addresses = emoji_and_addresses(forms.values)
    if not emoji and not addresses:
        return None
    is_odd = ~tags.where(_TAGS_OF_ADDRESSES.__contains__)
    return forms.where(emoji.__contains__) | (forms.where(addresses.__contains__) & is_odd)
