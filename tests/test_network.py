"""The two encoders against each other and against the plain reference."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
import reference
from phylodep import _core
from phylodep._core import Arcs
from phylodep.arrays import indices
from phylodep.components.component import Request
from phylodep.components.parser.network import Batch, ParserNetwork
from phylodep.components.parser.predictor import PROBABILITY, evened
from phylodep.components.parser.relations import Relations
from phylodep.components.recipe import Noise
from phylodep.documents.symbols import DEPREL, HEAD
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.input import Chance, HandedOn
from phylodep.inputs.spelling import Affixes, Shapes, Spelling
from phylodep.inputs.tags import Features, Tags
from phylodep.networks import dy
from phylodep.networks.encoder import Encoder
from phylodep.networks.parameters import GraphWeights, from_graph
from phylodep.store.parameters import merged
from support import (
    document_of,
    invented_treebank,
    line,
    random_part,
    sentence,
    small_recipe,
    with_heads,
    words_for,
)

ODD = replace(small_recipe().network, tag_size=3, spelling_width=17, width=33, layers=3)
RECIPES = {
    "paper": phylodep.RECIPES["paper"],
    "default": phylodep.RECIPES["default"],
    "odd sizes": small_recipe(network=ODD),
    "two deep stacks": small_recipe("paper", network=replace(ODD, shared=False, layers=2)),
}


class Setting:
    def __init__(self, recipe, text):
        parser, document = replace(recipe, noise=Noise()).components()["parser"], document_of(text)
        part, self.random = random_part(parser, document), np.random.default_rng(0)
        self.recipe, self.plan, self.weights = parser.recipe, parser.encoder, part.weights
        relations = Relations(part.vocabulary)
        self.batch = Batch(words_for(part, document), document.heads, *relations.gold(document))
        self.choices = relations.subtype_choices(part.table.relations)
        dy.renew_cg()
        self.parameters = GraphWeights(self.weights)
        self.network = ParserNetwork(self.parameters, self.recipe, self.plan, self.choices)


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("text", [invented_treebank(50) + with_heads(0), with_heads(0)], ids=len)
def test_engine_matches_dynet(name, text, instruction_set):
    setting = Setting(RECIPES[name], text)
    dy.renew_cg()
    expected = map(from_graph, setting.network.encoder(setting.batch.words))
    found = setting.plan.load(setting.weights).encode(setting.batch.words)
    for ours, theirs in zip(found, expected, strict=True):
        assert np.abs(theirs).max() > 0.01
        np.testing.assert_allclose(ours, theirs, atol=1e-5, rtol=0)


@pytest.mark.parametrize("name", ["default", "odd sizes"])
@pytest.mark.parametrize("precision", _core.Precision)
def test_a_sentences_vectors_do_not_depend_on_its_batch(name, precision, instruction_set):
    setting = Setting(RECIPES[name], invented_treebank(60))
    encoder = setting.plan.load(setting.weights, precision)
    together = encoder.encode(setting.batch.words)[0]
    for number in range(0, 60, 7):
        alone, places = setting.batch.words.take(indices([number]))
        assert np.array_equal(encoder.encode(alone)[0], together[places])


@pytest.mark.parametrize("name", ["odd sizes", "two deep stacks"])
@pytest.mark.parametrize("sentences", [1, 3])
def test_gradients_through_the_whole_network(name, sentences):
    setting = Setting(RECIPES[name], invented_treebank(sentences, seed=3))
    assert len(setting.choices[0]) > 1
    exact = {key: array.astype(np.float64) for key, array in setting.weights.items()}

    def literal(weights):
        return reference.network_loss(weights, setting.recipe, setting.batch, setting.choices)

    assert setting.network.backward(setting.batch) == pytest.approx(literal(exact), rel=1e-4)
    trainer = dy.SimpleSGDTrainer(setting.parameters.collection, learning_rate=1)
    trainer.set_clip_threshold(-1)
    trainer.update()
    for key, stepped in setting.parameters.snapshot().items():
        direction = setting.random.normal(size=stepped.shape)
        slope = reference.slope(
            lambda moved, key=key: literal(exact | {key: moved}), exact[key], direction
        )
        assert slope != 0
        gradient = exact[key] - stepped
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=2e-3, abs=2e-4), key


@pytest.mark.parametrize("name", ["default", "odd sizes"])
def test_eight_bits_stay_close_to_floats(name, instruction_set):
    setting = Setting(RECIPES[name], invented_treebank(20))
    exact, rounded = (
        setting.plan.load(setting.weights, precision).encode(setting.batch.words)[0]
        for precision in _core.Precision
    )
    assert 0 < np.linalg.norm(rounded - exact) < 0.04 * np.linalg.norm(exact)


def test_evening_the_scorer_leaves_its_function_alone():
    document = document_of(invented_treebank(25))
    part = random_part(small_recipe().components()["parser"], document, 0.5)
    sizes = np.random.default_rng(0).lognormal(size=(len(part.weights["scorer.labels"]), 1))
    part.weights["scorer.labels"] *= np.float32(sizes)
    part.weights["scorer.bias"][part.vocabulary["labels"].index("nmod")] = 30
    request = Request(vectors=frozenset([PROBABILITY]))
    plain, even = (
        dataclasses.replace(part, weights=one).predictor()(
            document.without([HEAD, DEPREL]), request
        )
        for one in (part.weights, evened(part.weights))
    )
    assert {"nmod", "nmod:poss"} <= set(plain.column(DEPREL).by_word())
    assert plain.column(DEPREL).by_word() == even.column(DEPREL).by_word()
    np.testing.assert_allclose(even.vectors[PROBABILITY], plain.vectors[PROBABILITY], atol=1e-4)


@pytest.mark.parametrize("layers", [0, 2])
def test_every_kind_of_input_is_the_same_in_both_encoders(layers, instruction_set):
    document, random = document_of(invented_treebank(30)), np.random.default_rng(0)
    document = document.with_vectors(
        {"given": random.standard_normal((document.word_count, 5), "f")}
    )
    inputs = [HandedOn(name="given", width=5), Shapes(width=3), Affixes(width=7, bits=5)]
    inputs += [Spelling(width=4, lstm_width=6), Tags(width=2), Features(width=9)]
    plan = EncoderPlan(inputs, {"out": 11}, layers, width=10)
    vocabulary = merged([one.symbols([document]) for one in inputs])
    weights = {
        k: random.normal(0, 0.3, v.shape).astype("f")
        for k, v in plan.parameters(vocabulary).items()
    }
    words = plan.reader(vocabulary)(document, None)
    dy.renew_cg()
    graph_weights = GraphWeights(weights)
    (expected,) = map(from_graph, Encoder(graph_weights, plan, 0)(words))
    found, states = plan.load(weights).encode(words, states=True)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    np.testing.assert_allclose(states @ weights["projection.out"], expected, atol=1e-5)


def test_inputs_that_hide_the_forms_hide_the_same_ones():
    document = document_of(invented_treebank(40))
    inputs = [
        Spelling(width=1, lstm_width=1, hidden=0.3),
        Affixes(width=1, bits=20, hidden_forms=0.3),
    ]
    read = EncoderPlan(inputs, {}).reader(inputs[0].symbols([document]))
    noisy = read(document, Chance(document, np.random.default_rng(0))).evidence
    spelling, affixes = (
        [one.items[one.starts[n] : one.starts[n + 1]].tolist() for n in one.of_word]
        for one in noisy
    )
    hidden = [word for word, characters in enumerate(spelling) if not any(characters)]
    assert 0.2 < len(hidden) / document.word_count < 0.4
    assert len({tuple(affixes[word]) for word in hidden}) == 2  # Of words, and of stops.


def test_a_character_is_known_by_how_often_it_occurs():
    text = sentence(line(1, "ab"), line(2, "।"), line(3, "।"), line(4, "ac"))
    symbols = Spelling(width=1, lstm_width=1).symbols([document_of(text, Arcs.IGNORED)])
    assert symbols == {"characters": ["", "a", "।"]}
