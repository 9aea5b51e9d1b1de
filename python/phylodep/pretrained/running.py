"""Runs a converted encoder, to give a vector for each word."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import msgspec
import numpy as np
import tokenizers

from phylodep.arrays import Bytes, Floats
from phylodep.errors import ModelError

SHAPE_FILE = "shape.json"

_MOST_SUBWORDS = 16  # Of one word. An address or a run of letters would fill the window.
_SUBWORDS_AT_ONCE = 512  # More are no faster, and take more memory.
_USUAL_SIZE = 24  # Of a vector's numbers, on average, once they are bytes.


class Shape(msgspec.Struct):
    width: int
    window: int  # The most subwords that it reads at once, with the two that mark the ends.


class Window(NamedTuple):
    """A stretch of a sentence's subwords, of which the states of `kept` are used."""

    subwords: list[int]
    kept: slice


def windows_of(subwords: list[int], size: int) -> list[Window]:
    """Just one, if they fit. Otherwise each has some context on either side of what it keeps."""
    if len(subwords) <= size:
        return [Window(subwords, slice(0, len(subwords)))]
    margin = size // 8
    step = size - 2 * margin
    windows = []
    for start in range(0, len(subwords), step):
        first, end = max(0, start - margin), min(len(subwords), start + step)
        windows.append(Window(subwords[first : end + margin], slice(start - first, end - first)))
    return windows


def as_bytes(vectors: Floats) -> Bytes:
    """All of one size, whatever the encoder. Its few huge dimensions say little, and are cut."""
    sizes = np.maximum(np.abs(vectors).mean(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (_USUAL_SIZE / sizes)).clip(-127, 127), dtype=np.int8)


class Splitter:
    """Cuts words into the encoder's subwords. No text becomes the mark of an end."""

    def __init__(self, path: Path) -> None:
        self._tokeniser = tokenizers.Tokenizer.from_file(path).compile()
        self.first, self.last = self._tokeniser.encode("", padding=None).ids
        self._lone_space = self._tokeniser.token_to_id("▁")
        self._unknown = self._pieces("\U0010fffd")[-1:] or [self.last]

    def __call__(self, word: str) -> list[int]:
        """At least one. XLM-R's mark for a space is left out where it stands alone."""
        pieces = [one for one in self._pieces(word) if one != self._lone_space]
        is_special = self.first in pieces or self.last in pieces
        return pieces[:_MOST_SUBWORDS] if pieces and not is_special else self._unknown

    def _pieces(self, word: str) -> list[int]:
        return self._tokeniser.encode(
            word, add_special_tokens=False, encode_special_tokens=True, padding=None
        ).ids


class LoadedEncoder:
    """Several threads may share one."""

    def __init__(self, folder: Path) -> None:
        try:
            self.shape = msgspec.json.decode((folder / SHAPE_FILE).read_bytes(), type=Shape)
            self._split = Splitter(folder / "tokenizer.json")
            # One thread for each batch, as several would change the order of its sums.
            self._model = ctranslate2.Encoder(
                str(folder), compute_type="int8", inter_threads=os.cpu_count() or 1, intra_threads=1
            )
        except Exception as error:  # The tokenizers library raises no more exact kind.
            raise ModelError(f"{folder} is damaged: delete it, to make it anew ({error})") from None

    def __call__(self, sentences: Sequence[Sequence[str]], threads: int = 1) -> list[Bytes]:
        """For each sentence, a row for each word: the mean of its subwords' states."""
        pieces = {word: self._split(word) for word in set().union(*sentences)}
        windows = [
            windows_of([one for word in words for one in pieces[word]], self.shape.window - 2)
            for words in sentences
        ]
        states = iter(self._states([one for own in windows for one in own], threads))
        vectors = []
        for words, own in zip(sentences, windows, strict=True):
            starts = [0, *accumulate(len(pieces[word]) for word in words[:-1])]
            # A sum serves as well as a mean, as `as_bytes` evens the sizes.
            sums = np.add.reduceat(np.concatenate([next(states) for _ in own]), starts)
            vectors.append(as_bytes(sums))
        return vectors

    def _states(self, windows: list[Window], threads: int) -> list[Floats]:
        """Of the subwords that each window keeps."""
        found: dict[int, Floats] = {}

        def run(batch: list[int]) -> None:
            inputs = [[self._split.first, *windows[n].subwords, self._split.last] for n in batch]
            states = np.array(self._model.forward_batch(inputs).last_hidden_state)
            found.update(
                {n: own[1:][windows[n].kept] for n, own in zip(batch, states, strict=True)}
            )

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(run, _batches(windows)))
        return [found[number] for number in range(len(windows))]


def _batches(windows: list[Window]) -> Iterator[list[int]]:
    """Each of windows of one length, so that no padding makes a result depend on its batch."""
    by_length = defaultdict(list)
    for number, window in enumerate(windows):
        by_length[len(window.subwords)].append(number)
    for length, numbers in by_length.items():
        size = max(1, _SUBWORDS_AT_ONCE // length)
        yield from (numbers[first : first + size] for first in range(0, len(numbers), size))
