import dataclasses
import json

import numpy as np
import pytest

import phylodep
import reference
from phylodep.components.component import Request
from phylodep.components.parser.predictor import PROBABILITY, SCORER_ARRAYS
from phylodep.documents.symbols import DEPREL, HEAD
from support import (
    document_of,
    edit_column,
    invented_treebank,
    random_part,
    run,
    small_recipe,
    words_for,
    write,
)

TREES = invented_treebank(40, seed=8, verb_last=True)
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


def test_needs_tagged_sentences(text_model, tmp_path):
    assert text_model.parse("", "auto") == ""
    with pytest.raises(phylodep.InputError, match="no sentences"):
        text_model.place(write(tmp_path / "empty", ""))
    with pytest.raises(phylodep.InputError, match="needs tagged"):
        text_model.parse("Plain text.", "auto")
    with pytest.raises(phylodep.InputError, match="no UPOS"):
        text_model.parse(edit_column(TAGGED, 3, lambda _: "_"), "auto")
