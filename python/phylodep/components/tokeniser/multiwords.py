"""The words that a multiword token stands for."""

import unicodedata
from collections import Counter

import numpy as np

from phylodep.documents.surface import Tokens

# From a token in lower case to its words.
Expansions = dict[str, list[str]]


def learn_expansions(tokens: Tokens) -> Expansions:
    """The commonest reading of each token, where that is more than one word."""
    readings = Counter(
        (form.lower(), tuple(word.lower() for word in words))
        for _, form, words in tokens.multiwords()
    )
    if not readings:
        return {}
    single = tokens.forms.indices[np.diff(tokens.word_starts) == 1]
    unsplit: Counter[str] = Counter()
    for form, count in zip(tokens.forms.values, np.bincount(single).tolist(), strict=False):
        unsplit[form.lower()] += count
    expansions: Expansions = {}
    for (form, words), count in readings.most_common():
        if count > unsplit[form] and all(word.split() == [word] for word in words):
            expansions.setdefault(form, list(words))
    return expansions


def in_case_of(token: str, words: list[str]) -> list[str]:
    if len(token) > 1 and token.isupper():
        words = [word.upper() for word in words]
    elif token[0].isupper():
        words = [words[0].capitalize(), *words[1:]]
    return [unicodedata.normalize("NFC", word) for word in words]


def seams(token: str, words: list[str]) -> set[int]:
    """Where the token can be cut to give its first words, and its last."""
    found = set()
    for count in range(1, len(words)):
        start, end = "".join(words[:count]), "".join(words[count:])
        if token.startswith(start):
            found.add(len(start))
        elif token.endswith(end):
            found.add(len(token) - len(end))
    return found - {0, len(token)}
