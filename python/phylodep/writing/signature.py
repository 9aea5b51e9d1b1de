"""Tells languages apart by their commonest runs of letters, however their words are split.

A signature has a number for each run: 23 bits of its hash, a bit for whether it is long, and a byte
for how rare it is. It holds no text. Stored models depend on all of this.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import preceding
from phylodep.writing.characters import (
    UNSPACED_SCRIPTS,
    CharacterTable,
    codes_of,
    is_mark,
    script_of,
)
from phylodep.writing.plain import lowered, plain

Signature = NDArray[np.uint32]

_LONGEST_RUN, _LONG_RUN = 5, 4
_RUNS_KEPT = 2000
_STEPS_TO_A_NAT = 16
_RARITY_OF_STRANGERS = 12  # In nats, of a run that a signature lacks.
_BYTE = np.uint32(8)

_is_letter = CharacterTable(lambda character: character.isalpha() or is_mark(character))
# In these, a long run is several words or syllables, and seldom comes again.
_is_dense = CharacterTable(lambda character: script_of(character) in {*UNSPACED_SCRIPTS, "HANGUL"})


class Match(NamedTuple):
    name: str
    likeness: float  # About 1 for a text of the same language, and 0 for one in another script.


def signature_of(text: str) -> Signature:
    runs, counts = np.unique(_runs_in(text), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_RUNS_KEPT])
    # Most of one use is taken off, as a small text's runs are less common in the next.
    steps = np.rint(_STEPS_TO_A_NAT * np.log(counts.sum() / (counts[kept] - 0.8)))
    signature: Signature = runs[kept] << _BYTE | steps.clip(0, 255).astype(np.uint32)
    return signature


def matches(text: str, signatures: Mapping[str, Signature]) -> list[Match]:
    """The likeliest first. There are none for a text with no letters."""
    runs, counts = np.unique(_runs_in(text), return_counts=True)
    if not len(runs):
        return []
    weights, total, found = np.sqrt(counts), counts.sum(), []
    codes = codes_of(text)
    is_dense = 2 * _is_dense(codes).sum() > _is_letter(codes).sum()
    for name, signature in signatures.items():
        own, rarities = signature >> _BYTE, (signature & 255) / _STEPS_TO_A_NAT
        places = np.searchsorted(runs, own).clip(max=len(runs) - 1)
        is_shared = runs[places] == own
        score = (weights[places] * (_RARITY_OF_STRANGERS - rarities).clip(0))[is_shared].sum()
        # Any two languages of one alphabet share their short runs.
        is_telling = (own & 1 == 1) | is_dense
        shared = counts[places[is_shared & is_telling]].sum() / total
        expected = np.exp(-rarities[is_telling]).sum()
        found.append((score, Match(name, float(shared / max(expected, 1e-9)))))
    return [match for _, match in sorted(found, key=lambda pair: -pair[0])]


def _runs_in(text: str) -> NDArray[np.uint32]:
    """The hash of every run, in which all that is not a letter counts as one space."""
    codes = codes_of(lowered(plain(f" {text} ")))
    is_letter = _is_letter(codes) > 0
    is_kept = is_letter | preceding(is_letter)
    is_kept[0] = True
    letters = np.where(is_letter, codes, 0)[is_kept].astype(np.uint32)
    hashes, runs = np.zeros_like(letters), []
    for length in range(1, _LONGEST_RUN + 1):
        last = letters[length - 1 :]
        hashes = (hashes[: len(last)] ^ last) * np.uint32(0x9E3779B1)
        hashes ^= hashes >> np.uint32(15)
        runs.append(hashes[hashes != 0] >> _BYTE & ~np.uint32(1) | np.uint32(length >= _LONG_RUN))
    return np.concatenate(runs)
