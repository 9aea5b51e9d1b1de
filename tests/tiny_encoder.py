"""Encoders with random weights, saved as Transformers saves them, and their plain forward pass."""

import json
import math
import string

import numpy as np
import safetensors.numpy

WIDTH, HEADS, LAYERS, POSITIONS = 32, 4, 3, 42
LETTERS = string.ascii_lowercase + ".ñé"
SPECIAL = {
    "xlm-roberta": ["<s>", "<pad>", "</s>", "<unk>"],
    "bert": ["[CLS]", "[PAD]", "[SEP]", "[UNK]"],
}


def tokeniser_of(kind):
    """It cuts every word into letters."""
    first, _, last, unknown = special = SPECIAL[kind]
    if kind == "bert":
        pieces = [*special, *LETTERS, *(f"##{one}" for one in LETTERS)]
        model = {"type": "WordPiece", "vocab": {one: n for n, one in enumerate(pieces)}}
        model |= {
            "unk_token": unknown,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        }
        cutter = {"type": "BertPreTokenizer"}
    else:
        pieces = [*special, "▁", *LETTERS]
        model = {"type": "Unigram", "unk_id": 3, "vocab": [[one, -1.0] for one in pieces]}
        cutter = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    return len(pieces), {
        "version": "1.0",
        "added_tokens": [
            {"id": n, "content": one, "special": True, **flags} for n, one in enumerate(special)
        ],
        "pre_tokenizer": cutter,
        "post_processor": {"type": "BertProcessing", "cls": [first, 0], "sep": [last, 2]},
        "model": model,
    }


def weights_of(subwords, seed):
    random = np.random.default_rng(seed)
    tables = {"word": subwords, "position": POSITIONS, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, WIDTH))
        for name, rows in tables.items()
    }
    linear = {f"attention.self.{role}": (WIDTH, WIDTH) for role in ("query", "key", "value")}
    linear |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (64, WIDTH)}
    linear |= {"output.dense": (WIDTH, 64)}
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for name, shape in linear.items():
            weights[f"{layer}.{name}.weight"] = random.normal(0, 0.15, shape)
            weights[f"{layer}.{name}.bias"] = random.normal(0, 0.2, shape[0])
    for name in norms:
        weights[f"{name}.weight"] = random.normal(1, 0.2, WIDTH)
        weights[f"{name}.bias"] = random.normal(0, 0.2, WIDTH)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def save_encoder(folder, kind="xlm-roberta", seed=0):
    """Returns its weights, by their names in a bare model."""
    folder.mkdir(parents=True, exist_ok=True)
    subwords, tokeniser = tokeniser_of(kind)
    weights = weights_of(subwords, seed)
    saved = {f"roberta.{name}": array for name, array in weights.items()}
    if kind == "bert":  # As multilingual BERT has them.
        saved = {
            f"bert.{name}".replace("Norm.weight", "Norm.gamma").replace(
                "Norm.bias", "Norm.beta"
            ): array
            for name, array in weights.items()
        }
    config = {"model_type": kind, "hidden_size": WIDTH, "num_attention_heads": HEADS}
    config |= {"num_hidden_layers": LAYERS, "pad_token_id": 1, "layer_norm_eps": 1e-5}
    safetensors.numpy.save_file(saved, folder / "model.safetensors")
    (folder / "tokenizer.json").write_text(json.dumps(tokeniser))
    (folder / "config.json").write_text(json.dumps(config))
    return weights


def states_of(weights, subwords, *, layers, heads=HEADS, first_position=2):
    def linear(name, rows):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, rows):
        rows = rows - rows.mean(axis=1, keepdims=True)
        rows = rows / np.sqrt(rows.var(axis=1, keepdims=True) + 1e-5)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = weights["embeddings.word_embeddings.weight"][subwords]
    rows = rows + weights["embeddings.position_embeddings.weight"][first_position:][: len(rows)]
    rows = norm("embeddings", rows + weights["embeddings.token_type_embeddings.weight"][0])
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        query, key, value = (
            np.array(np.split(linear(f"{layer}.attention.self.{role}", rows), heads, axis=1))
            for role in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[2])
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = np.hstack(shares / shares.sum(axis=2, keepdims=True) @ value)
        name = f"{layer}.attention.output"
        rows = norm(name, rows + linear(f"{name}.dense", mixed))
        wide = linear(f"{layer}.intermediate.dense", rows)
        wide = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        rows = norm(f"{layer}.output", rows + linear(f"{layer}.output.dense", wide))
    return rows
