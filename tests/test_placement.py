import dataclasses
import json

import numpy as np
import pytest

import phylodep
import reference
from phylodep.components.component import Request
from phylodep.components.parser.predictor import PROBABILITY, SCORER_ARRAYS
from phylodep.documents.symbols import DEPREL, HEAD
from phylodep.runtime import placement
from support import (
    VERSION_2,
    document_of,
    edit_column,
    invented_treebank,
    random_part,
    run,
    running_text,
    small_recipe,
    words_for,
    write,
    written_treebank,
)

STRANGE = str.maketrans("aeiouéñ", "ywxqzcj")  # So that its spelling is like that of no language.
TREES = edit_column(
    invented_treebank(40, seed=8, verb_last=True), 1, lambda form: form.translate(STRANGE)
)
TAGGED = edit_column(TREES, 6, lambda _: "_")


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


def test_confidence_is_the_probability_of_the_head_times_that_of_the_label():
    document = document_of(invented_treebank(1))
    part = random_part(small_recipe().components()["parser"], document, 0.3)
    request, network = Request(vectors=frozenset([PROBABILITY])), part.component.recipe.network
    parsed = dataclasses.replace(part, is_borrowed=True).predictor()(
        document.without([HEAD, DEPREL]), request
    )
    found, encoder = parsed.vectors[PROBABILITY], part.component.encoder.load(part.weights)
    as_heads, as_dependents = encoder.encode(words_for(part, document))
    root, offsets, labels, bias, screen = (part.weights[name] for name in SCORER_ARRAYS)
    for word, (head, label) in enumerate(
        zip(parsed.heads, parsed.column(DEPREL).indices, strict=True)
    ):
        distances = np.r_[0, np.arange(document.word_count) - word].clip(
            -network.reach, network.reach
        )
        hidden = (
            np.vstack([root, as_heads]) + as_dependents[word] + offsets[distances + network.reach]
        )
        scores = hidden.clip(0) @ labels + bias
        arcs = reference.screened_scores(hidden.clip(0), word + 1, labels, bias, screen)
        assert found[word] == pytest.approx(
            softmax(arcs)[head] * softmax(scores[head])[label], rel=1e-3
        )


def test_trees_find_the_language_that_annotates_alike(release, tmp_path):
    def renamed(text):
        return text.replace("\tobj\t", "\tobl\t").replace("\tnsubj\t", "\tobj\t")

    data = [release, write(tmp_path / "eu.conllu", renamed(invented_treebank(60, seed=1)))]
    model = phylodep.train(data, tmp_path / "m", recipe=small_recipe())
    given = write(tmp_path / "new", TAGGED + renamed(invented_treebank(30, seed=2)))
    best, *others = model.place(given)
    assert model.route(best.name).node == "eu"
    assert best.las > 90 > max(c.las for c in others if model.route(c.name).node in ("da", "tr"))


def test_without_trees_families_are_ranked_by_confidence(model, tmp_path):
    ranking = model.place(write(tmp_path / "new", TAGGED))
    assert all(model.route(one.name).is_borrowed and one.las is None for one in ranking)
    assert ranking[0].confidence == max(one.confidence for one in ranking)
    assert model.route(ranking[0].name).node == "tr"


def test_weak_evidence_falls_back_on_the_root(model, tmp_path):
    ranking = model.place(write(tmp_path / "new", TAGGED.split("\n\n")[0]))
    assert ranking[0].name == "World"
    assert ranking[0].confidence < max(one.confidence for one in ranking)


def test_auto_parses_with_the_first_and_ignores_the_inputs_trees(model, tmp_path):
    source = write(tmp_path / "new", TAGGED)
    (best,) = json.loads(run("place", source, "--model", model.path, "--json", "--top", 1).stdout)
    assert best["name"] in run("place", source, "--model", model.path).stdout.splitlines()[1]
    result = run("parse", "-", "--model", model.path, "--lang", "auto", input=TREES.encode())
    assert result.stdout == model.parse(TAGGED, best["name"])
    assert best["name"] in result.stderr


def test_a_model_with_no_signatures_needs_tagged_sentences(tmp_path):
    model = phylodep.load(VERSION_2 / "model")
    assert model.parse("", "auto") == ""
    with pytest.raises(phylodep.InputError, match="no sentences"):
        model.place(write(tmp_path / "empty", ""))
    with pytest.raises(phylodep.InputError, match="needs tagged"):
        model.parse("Plain text.", "auto")
    with pytest.raises(phylodep.InputError, match="no UPOS"):
        model.parse(edit_column(TAGGED, 3, lambda _: "_"), "auto")


@pytest.mark.parametrize("lang", ["da", "zh"])
def test_auto_tells_a_language_by_its_spelling(lang, text_model, tmp_path, monkeypatch):
    trees = written_treebank(600, "new", spaces=lang == "da")
    text = running_text(trees)
    for given in (
        text,
        text[:300],
        trees,
        edit_column(trees[:9000].rpartition("\n\n")[0], 3, lambda _: "_"),
    ):
        assert text_model.parse(given, "auto") == text_model.parse(given, lang)
    monkeypatch.delattr(type(text_model.stored), "part")  # No network is loaded.
    best, second, *_ = text_model.place(write(tmp_path / "text", text), layout="text")
    assert (best.name, second.name) == (lang, "World") and best.likeness > 50


@pytest.mark.parametrize("text", ["Жили были дед да баба.", "12 345 ..."])
def test_text_like_no_language_gets_the_root(text, text_model):
    result = run(
        "parse", "-", "--text", "--lang", "auto", "--model", text_model.path, input=text.encode()
    )
    assert "auto chose World" in result.stderr and result.returncode == 0


def test_an_adapted_language_is_told_too(text_model, tmp_path):
    def strange(seed):
        return edit_column(written_treebank(30, seed), 1, lambda form: form.translate(STRANGE))

    trees, text = (
        write(tmp_path / "fo", strange(0)),
        write(tmp_path / "t", running_text(strange(1))),
    )
    adapted = phylodep.adapt(trees, "fo", tmp_path / "m", model=text_model, cross_validate=False)
    assert adapted.place(text, layout="text")[0].name == "fo"


def test_of_many_parsers_only_the_likely_ones_are_tried(text_model, tmp_path, monkeypatch):
    source = write(tmp_path / "new", written_treebank(10, "new"))
    assert "zh" in {one.name for one in text_model.place(source)}
    monkeypatch.setattr(placement, "_MOST_ROUTES", 3)
    monkeypatch.setattr(placement, "_NEAREST", 1)
    names = {one.name for one in text_model.place(source)}
    assert {"World", "da"} <= names and "zh" not in names
