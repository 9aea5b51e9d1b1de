"""Hides parts of the training input, so that the parser copes where they are missing or differ."""

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Indices, indices
from phylodep.model.recipe import Noise
from phylodep.model.vocabulary import UNKNOWN, Words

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


def add_noise(words: Words, noise: Noise, tags: list[str], random: np.random.Generator) -> Words:
    lengths = np.diff(words.starts)

    def by_word(share: float) -> NDArray[np.bool_]:
        return random.random(len(words.tags)) < share

    def by_sentence(share: float) -> NDArray[np.bool_]:
        return np.repeat(random.random(len(lengths)) < share, lengths)

    noisy_tags = words.tags.copy()
    for merged, into in _MERGERS:
        if merged in tags and into in tags:
            chosen = by_sentence(noise.merged_tags / len(_MERGERS))
            noisy_tags[chosen & (words.tags == tags.index(merged))] = tags.index(into)
    noisy_tags[by_word(noise.tags)] = UNKNOWN

    hidden_forms = by_word(noise.forms) | by_sentence(noise.all_forms)
    hidden_bundles = by_word(noise.bundles) | by_sentence(noise.all_bundles)
    forms, *spellings = _blank(words.forms, hidden_forms, words.character_starts, words.characters)
    bundles, *features = _blank(words.bundles, hidden_bundles, words.feature_starts, words.features)
    return Words(words.starts, forms, noisy_tags, bundles, *spellings, *features)


def _blank(
    entries: Indices, hidden: NDArray[np.bool_], starts: Indices, symbols: Indices
) -> tuple[Indices, Indices, Indices]:
    """Points the hidden words at a new entry that has just the unknown symbol."""
    return (
        indices(np.where(hidden, len(starts) - 1, entries)),
        indices(np.append(starts, starts[-1] + 1)),
        indices(np.append(symbols, UNKNOWN)),
    )
