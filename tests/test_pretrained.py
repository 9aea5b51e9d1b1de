"""The pretrained encoder: its vectors, its conversion, and the cache of training sentences."""

import json
import os
import random

import numpy as np
import pytest
import safetensors.numpy

import phylodep
from phylodep.pretrained import conversion, memory, supply
from phylodep.pretrained.originals import downloaded
from phylodep.pretrained.running import Splitter, as_bytes, windows_of
from tiny_encoder import LETTERS, save_encoder, states_of

WORDS = ["the", "dog", "barked", "."]


def error_against_floats(pin, tokeniser, weights, words, **shape):
    split = Splitter(tokeniser)
    pieces = list(map(split, words))
    subwords = [split.first, *(one for own in pieces for one in own), split.last]
    states = states_of(weights, subwords, layers=pin.layer, **shape)[1:-1]
    groups = np.split(states, np.cumsum(list(map(len, pieces)))[:-1])
    expected = as_bytes(np.array([group.mean(axis=0) for group in groups])).astype(float)
    (found,) = supply.loaded(pin)([words])
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize(("kind", "first_position"), [("xlm-roberta", 2), ("bert", 0)])
@pytest.mark.parametrize("layer", [1, 3])
def test_a_words_vector_is_the_mean_of_its_subwords_states(kind, first_position, layer, tmp_path):
    weights, tokeniser = save_encoder(tmp_path, kind), tmp_path / "tokenizer.json"
    assert [len(Splitter(tokeniser)(word)) for word in WORDS] == list(map(len, WORDS))
    pin = supply.pin_of(str(tmp_path), layer)
    # It is under 0.02 on Intel's processors, and up to 0.13 with the library that AMD's get.
    error = error_against_floats(pin, tokeniser, weights, WORDS, first_position=first_position)
    assert error < 0.18


@pytest.mark.skipif("PHYLODEP_REAL_ENCODER" not in os.environ, reason="it downloads 1.1 GB")
def test_the_real_encoder_is_close_to_its_floats():
    pin = supply.pin_of(os.environ["PHYLODEP_REAL_ENCODER"])
    originals = downloaded(pin.source, pin.revision)
    saved = safetensors.numpy.load_file(originals.folder / "model.safetensors")
    weights = {name.removeprefix("roberta."): array for name, array in saved.items()}
    words = ["Tegnap", "a", "kutyáink", "megugatták", "a", "postást", "."]
    tokeniser, heads = originals.folder / "tokenizer.json", originals.config.num_attention_heads
    assert error_against_floats(pin, tokeniser, weights, words, heads=heads) < 0.3


@pytest.mark.skipif("PHYLODEP_REAL_ENCODER" not in os.environ, reason="it downloads 1.1 GB")
def test_the_bundled_large_model_parses_a_language_with_no_treebank():
    model = phylodep.load(large=True)
    (found,) = model.analyse("A gyerekek könyvet olvasnak az iskolában.", "hu").sentences
    assert " ".join(word.deprel for word in found.words) == "det nsubj obj root det obl punct"


def test_vectors_depend_on_neither_the_batch_nor_the_threads(encoder):
    chance = random.Random(0)
    words = ["".join(chance.choices(LETTERS, k=chance.randint(1, 4))) for _ in range(30)]
    sentences = [chance.choices(words, k=chance.choice([1, 2, 3, 60])) for _ in range(200)]
    encode = supply.loaded(supply.pin_of(str(encoder)))
    for sentence, together in zip(sentences, encode(sentences, threads=3), strict=True):
        assert together.shape == (len(sentence), 32)
        assert np.array_equal(encode([sentence])[0], together)


@pytest.mark.parametrize("length", [1, 16, 17, 24, 25, 100])
def test_windows_keep_each_subword_once(length):
    subwords = list(range(length))
    windows = windows_of(subwords, 16)
    assert [one for window in windows for one in window.subwords[window.kept]] == subwords
    assert max(len(window.subwords) for window in windows) <= 16
    assert all(window.kept.start == 2 for window in windows[1:])


@pytest.mark.parametrize("kind", ["xlm-roberta", "bert"])
@pytest.mark.parametrize("word", ["", " ", "\u200b", "ⲁⲩⲱ", "<s>", "</s>", "[SEP]", "a" * 90])
def test_any_word_has_a_few_subwords_and_none_marks_an_end(kind, word, tmp_path):
    save_encoder(tmp_path, kind)
    split = Splitter(tmp_path / "tokenizer.json")
    assert 1 <= len(split(word)) <= 16
    assert {split.first, split.last}.isdisjoint(split(word))


def test_each_sentence_is_encoded_once_even_after_an_interruption(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_SENTENCES_AT_ONCE", 2)
    sentences, encoded = [["a"] * length for length in (3, 1, 2, 1, 5, 4)], []

    def encode(some, most=99):
        if len(encoded) >= most:
            raise KeyboardInterrupt
        encoded.extend(map(len, some))
        return [np.full((len(words), 2), len(words), np.int8) for words in some]

    with pytest.raises(KeyboardInterrupt):
        memory.remembered(tmp_path / "cache", sentences, lambda some: encode(some, most=2))
    for _ in range(2):
        found = memory.remembered(tmp_path / "cache", sentences, encode)
        assert [one.tolist() for one in found] == [[[len(s)] * 2] * len(s) for s in sentences]
    assert encoded == [1, 2, 3, 4, 5]


def test_an_interrupted_conversion_is_made_anew(tmp_path, monkeypatch):
    save_encoder(tmp_path, seed=1)

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(conversion.shutil, "copyfile", interrupted)
        supply.pin_of(str(tmp_path))
    assert supply.loaded(supply.pin_of(str(tmp_path)))([WORDS])[0].shape == (4, 32)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "cut short", "cannot be read"),
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("tokenizer.json", "{}", "tokenizer.json cannot be used"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "not that of a BERT or XLM-R"),
    ],
)
def test_a_folder_that_is_no_encoder_is_refused(name, content, cause, tmp_path):
    save_encoder(tmp_path)
    (tmp_path / name).unlink()
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(phylodep.InputError, match=cause):
        supply.pin_of(str(tmp_path))
