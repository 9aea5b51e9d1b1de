"""Reads and writes the weights of one component at one node, which may share files with others."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from phylodep.arrays import Weights, indices
from phylodep.errors import ModelError
from phylodep.store.compression import PACKED, Arrays, Sum, packed
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Training
from phylodep.store.parameters import Parameters


def write_weights(
    folder: ModelFolder, weights: Weights, parameters: Parameters, inherited: Sequence[str] = ()
) -> Training:
    """Of an inherited array, it stores only the rows that differ from those in these files."""
    tables = _inherited(parameters)
    own = folder.write_arrays({name: weights[name] for name in parameters if name not in tables})
    before, changes = _read_rows(folder, inherited, tables, "a parent's rows"), Arrays()
    for name in tables:
        changed = indices(np.flatnonzero((weights[name] != before[name]).any(axis=1)))
        changes |= {name: weights[name][changed], f"{name}.rows": changed}
    return Training(weights=own, rows=[*inherited, folder.write_arrays(changes)] if tables else [])


def write_packed(
    folder: ModelFolder,
    weights: Weights,
    steps: dict[str, float],
    base: Weights,
    bases: Sequence[str],
) -> Training:
    """As the rounded difference from `base`, which is the sum of those files, and may be empty."""
    arrays = packed({name: array - base.get(name, 0) for name, array in weights.items()}, steps)
    return Training(weights=folder.write_arrays(arrays), bases=list(bases))


def is_packed(folder: ModelFolder, training: Training) -> bool:
    return folder.read_arrays(training.weights, "some weights").keys() == PACKED.keys()


def read_mean(
    folder: ModelFolder, parts: Sequence[Training], parameters: Parameters, purpose: str
) -> Weights:
    """The mean of some nodes' weights. A file that several of them share is read once."""
    if not all(part.weights for part in parts):
        raise ModelError(f"{folder.path} is incomplete: {purpose} are missing")
    tables = _inherited(parameters)
    total = Sum({name: one.shape for name, one in parameters.items()})
    weights = total.weights()
    uses = Counter((digest, bool(part.rows)) for part in parts for digest in part.summands)
    for (digest, has_rows), times in uses.items():
        arrays = folder.read_arrays(digest, purpose)
        if {name: array.dtype for name, array in arrays.items()} == PACKED:
            try:
                total.add(arrays, times)
            except (ValueError, zlib.error):
                raise _misfit(folder, purpose) from None
            continue
        shapes = {k: one.shape for k, one in parameters.items() if not (has_rows and k in tables)}
        if {k: array.shape for k, array in arrays.items() if array.dtype == np.float32} != shapes:
            raise _misfit(folder, purpose)
        for name in shapes:
            weights[name] += arrays[name] * np.float32(times) if times > 1 else arrays[name]
    for part in parts:
        if part.rows:
            for name, table in _read_rows(folder, part.rows, tables, purpose).items():
                weights[name] += table
    count = np.float32(len(parts))
    return {name: weights[name] if count == 1 else weights[name] / count for name in parameters}


def _inherited(parameters: Parameters) -> Parameters:
    return {name: one for name, one in parameters.items() if one.is_inherited}


def _read_rows(
    folder: ModelFolder, digests: Sequence[str], tables: Parameters, purpose: str
) -> Weights:
    result = {name: np.zeros(one.shape, dtype=np.float32) for name, one in tables.items()}
    for digest in digests:
        arrays = folder.read_arrays(digest, purpose)
        try:
            for name, table in result.items():
                table[arrays[f"{name}.rows"]] = arrays[name]
        except (KeyError, IndexError, ValueError):
            raise _misfit(folder, purpose) from None
    return result


def _misfit(folder: ModelFolder, purpose: str) -> ModelError:
    return ModelError(f"{folder.path} is damaged: {purpose} do not fit its manifest")
