"""Writes an encoder's first layers in CTranslate2's format, with 8-bit weights."""

import shutil
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import SafetensorError, safe_open

from phylodep.arrays import Floats
from phylodep.errors import InputError
from phylodep.pretrained.originals import TOKENISER, WEIGHTS, Originals
from phylodep.pretrained.running import SHAPE_FILE, Shape, Splitter

_WORD_TABLE = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 8192  # XLM-R's table of subwords takes 770 MB whole.


def convert(originals: Originals, layers: int, folder: Path) -> None:
    """Into an empty folder."""
    path, config = originals.folder / WEIGHTS, originals.config
    try:
        Splitter(originals.folder / TOKENISER)
    except Exception as error:  # The tokenizers library raises no more exact kind.
        raise InputError(f"{originals.folder / TOKENISER} cannot be used: {error}") from None
    try:
        tensors = _Tensors(path)
        positions = tensors["embeddings.position_embeddings.weight"][config.first_position :]
        # All our words are of the first segment, so its vector is added to each position's.
        positions = positions + tensors["embeddings.token_type_embeddings.weight"][0]
        model = _specification(tensors, positions, layers, config.num_attention_heads)
    except (SafetensorError, TypeError) as error:
        raise InputError(f"{path} cannot be read as float32 or float16: {error}") from None
    except KeyError as error:
        raise InputError(f"{path} has no weights named {error}") from None
    model.config.layer_norm_epsilon = config.layer_norm_eps
    subwords = model.get_vocabulary_size()
    model.register_vocabulary(map(str, range(subwords)))  # It is only ever given numbers.
    model.validate()
    model.save(str(folder))
    shutil.copyfile(originals.folder / TOKENISER, folder / TOKENISER)
    shape = Shape(width=positions.shape[1], window=len(positions))
    (folder / SHAPE_FILE).write_bytes(msgspec.json.encode(shape))


class _Tensors:
    """By their names in a bare BERT, whatever model it was saved as a part of."""

    def __init__(self, path: Path) -> None:
        self._path = path
        names = self._open().keys()
        table = next((name for name in names if name.endswith(_WORD_TABLE)), "")
        prefix = table.removesuffix(_WORD_TABLE)
        self._names = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in names
        }

    def __getitem__(self, name: str) -> Floats:
        return self.rows(name, slice(None))

    def rows(self, name: str, rows: slice) -> Floats:
        return np.asarray(self._open().get_slice(self._names[name])[rows], dtype=np.float32)

    def row_count(self, name: str) -> int:
        return int(self._open().get_slice(self._names[name]).get_shape()[0])

    def _open(self) -> Any:
        """Anew each time, or all that has been read would stay mapped into memory."""
        return safe_open(self._path, framework="numpy")


def _specification(tensors: _Tensors, positions: Floats, layers: int, heads: int) -> Any:
    encoder = transformer_spec.TransformerEncoderSpec(
        layers,
        heads,
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.position_encodings.encodings = positions
    _set_matrix(encoder.embeddings[0], tensors, [_WORD_TABLE])
    _set_norm(encoder.layernorm_embedding, tensors, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        _set_linear(attention.linear[0], tensors, roles)
        _set_linear(attention.linear[1], tensors, [f"{name}.attention.output.dense"])
        _set_norm(attention.layer_norm, tensors, f"{name}.attention.output.LayerNorm")
        _set_linear(layer.ffn.linear_0, tensors, [f"{name}.intermediate.dense"])
        _set_linear(layer.ffn.linear_1, tensors, [f"{name}.output.dense"])
        _set_norm(layer.ffn.layer_norm, tensors, f"{name}.output.LayerNorm")
    return transformer_spec.TransformerEncoderModelSpec(encoder)


def _set_norm(norm: Any, tensors: _Tensors, name: str) -> None:
    norm.gamma, norm.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]


def _set_linear(linear: Any, tensors: _Tensors, names: list[str]) -> None:
    """Several layers with the same input become one."""
    _set_matrix(linear, tensors, [f"{name}.weight" for name in names])
    linear.bias = np.concatenate([tensors[f"{name}.bias"] for name in names])


def _set_matrix(matrix: Any, tensors: _Tensors, names: list[str]) -> None:
    """Each row is scaled to fill a byte's range, and rounded."""
    blocks, scales = [], []
    for name in names:
        count = tensors.row_count(name)
        for first in range(0, count, _ROWS_AT_ONCE):
            rows = tensors.rows(name, slice(first, min(count, first + _ROWS_AT_ONCE)))
            scales.append(127 / np.maximum(np.abs(rows).max(axis=1), np.float32(1e-12)))
            blocks.append(np.rint(rows * scales[-1][:, np.newaxis]).astype(np.int8))
    matrix.weight, matrix.weight_scale = np.concatenate(blocks), np.concatenate(scales)
