"""Weights in about a bit each: a node's differences from its parent, rounded and compressed."""

import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Floats, Weights, starts_of
from phylodep.store.parameters import Parameters, Shape

Arrays = dict[str, NDArray[Any]]

PACKED = {"steps": np.float32, "changed": np.uint8, "codes": np.uint8}

_FINER_ROOT = 3  # Every language needs its weights.
# Rounding leans towards zero, which costs least to store.
_ROUND_UP_FROM = 0.65
_LARGEST_CODE = 127


def steps_for(
    root: Weights, parameters: Parameters, coarseness: float, *, is_root: bool
) -> dict[str, float]:
    """Of rounding, for each array. `coarseness` is a step's share of the root's usual weight."""

    def step(name: str) -> float:
        usual = max(0.1, math.sqrt(np.mean(np.square(root[name]))))
        return coarseness * usual / parameters[name].fineness / (_FINER_ROOT if is_root else 1)

    return {name: step(name) for name in root}


def packed(change: Weights, steps: dict[str, float]) -> Arrays:
    names = sorted(change)
    rounded = [_rounded(change[name].ravel(), steps[name]) for name in names]
    codes = np.concatenate([codes for codes, _ in rounded])
    return {
        "steps": np.array([step for _, step in rounded], dtype=np.float32),
        "changed": _deflated(np.packbits(codes != 0)),
        "codes": _deflated(codes[codes != 0]),
    }


class Sum:
    """Adds up packed files. Most of a node's differences are zero, and cost nothing here."""

    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self._shapes = {name: shapes[name] for name in sorted(shapes)}
        self._starts = starts_of(list(map(math.prod, self._shapes.values())))
        self._values = np.zeros(self._starts[-1], dtype=np.float32)

    def add(self, arrays: Arrays, times: int = 1) -> None:
        """Raises ValueError or zlib.error if the arrays are not weights of these shapes."""
        size = len(self._values)
        is_changed = np.unpackbits(_inflated(arrays["changed"], -(-size // 8)), count=size)
        places = np.flatnonzero(is_changed.view(np.bool_))
        codes = _inflated(arrays["codes"], len(places)).view(np.int8)
        counts = np.diff(np.searchsorted(places, self._starts))
        steps = arrays["steps"].reshape(len(counts)).repeat(counts)
        np.add.at(self._values, places, codes * steps * np.float32(times))

    def weights(self) -> Weights:
        pieces = zip(self._shapes.items(), np.split(self._values, self._starts[1:-1]), strict=True)
        return {name: piece.reshape(shape) for (name, shape), piece in pieces}


def _rounded(values: Floats, step: float) -> tuple[NDArray[np.int8], float]:
    """Whole numbers, and the step that makes them fit best."""
    step = max(step, float(np.abs(values).max()) / _LARGEST_CODE)
    codes = np.sign(values) * np.floor(np.abs(values) / step + 1 - _ROUND_UP_FROM)
    return codes.astype(np.int8), float(np.sum(values * codes) / max(1, np.sum(codes * codes)))


def _deflated(array: NDArray[Any]) -> NDArray[np.uint8]:
    # There are runs and skewed counts to gain from, and no repeated strings.
    compressor = zlib.compressobj(level=9, memLevel=9, strategy=zlib.Z_RLE)
    return np.frombuffer(compressor.compress(array.tobytes()) + compressor.flush(), dtype=np.uint8)


def _inflated(array: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    content = zlib.decompressobj().decompress(array.tobytes(), size + 1)
    if len(content) != size:
        raise ValueError("a packed array has the wrong size")
    return np.frombuffer(content, dtype=np.uint8)
