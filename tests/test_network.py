"""The two encoders against each other and against the plain reference."""

import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
import phylodep.networks
import reference
from phylodep import _core
from phylodep.arrays import indices
from phylodep.documents.symbols import DEPREL
from phylodep.model.encoder import load_encoder
from phylodep.model.parser import Parser, evened
from phylodep.networks.parameters import Parameters, from_graph
from phylodep.networks.parser import Batch, ParserNetwork
from phylodep.store.recipe import Noise
from phylodep.store.vocabulary import Numberer, Vocabulary
from phylodep.store.weights import shapes
from phylodep.treebanks.annotation import read_annotation
from support import document_of, invented_treebank, small_recipe, with_heads

# isort: split
import dynet as dy

ODD = replace(small_recipe().network, tag_size=3, spelling_width=17, width=33, layers=3)
RECIPES = {
    "paper": phylodep.RECIPES["paper"],
    "default": phylodep.RECIPES["default"],
    "odd sizes": small_recipe(network=ODD),
    "two deep stacks": small_recipe("paper", network=replace(ODD, shared=False, layers=2)),
}


class Setting:
    def __init__(self, recipe, text):
        self.recipe = replace(recipe, noise=Noise())
        document = document_of(text)
        vocabulary = Vocabulary.of([document])
        self.random = np.random.default_rng(0)
        self.weights = {
            name: self.random.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
            for name, shape in shapes(recipe, vocabulary).items()
        }
        self.batch = Batch(
            Numberer(vocabulary)(document),
            document.heads,
            document.column(DEPREL).map(lambda name: vocabulary.labels.index(name.split(":")[0])),
            document.column(DEPREL).map(vocabulary.relations.index),
        )
        self.choices = vocabulary.subtype_choices(document.column(DEPREL).values)
        self.parameters = Parameters(self.weights)
        self.network = ParserNetwork(
            self.parameters, self.recipe, vocabulary, document.column(DEPREL).values
        )


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("text", [invented_treebank(50) + with_heads(0), with_heads(0)], ids=len)
def test_engine_matches_dynet(name, text, instruction_set):
    setting = Setting(RECIPES[name], text)
    dy.renew_cg()
    expected = map(from_graph, setting.network.encoder(setting.batch.words))
    found = load_encoder(setting.recipe.network, setting.weights).encode(setting.batch.words)
    for ours, theirs in zip(found, expected, strict=True):
        assert np.abs(theirs).max() > 0.01
        np.testing.assert_allclose(ours, theirs, atol=1e-5, rtol=0)


@pytest.mark.parametrize("name", ["default", "odd sizes"])
@pytest.mark.parametrize("precision", _core.Precision)
def test_a_sentences_vectors_do_not_depend_on_its_batch(name, precision, instruction_set):
    setting = Setting(RECIPES[name], invented_treebank(60))
    encoder = load_encoder(setting.recipe.network, setting.weights, precision)
    together = encoder.encode(setting.batch.words)[0]
    for sentence in range(0, 60, 7):
        alone, places = setting.batch.words.take(indices([sentence]))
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
        load_encoder(setting.recipe.network, setting.weights, precision).encode(
            setting.batch.words
        )[0]
        for precision in _core.Precision
    )
    assert 0 < np.linalg.norm(rounded - exact) < 0.04 * np.linalg.norm(exact)


def test_evening_the_scorer_leaves_its_function_alone(model, release):
    random, network = np.random.default_rng(0), model.manifest.recipe.network
    pipeline, document = (
        model.pipeline("sv"),
        read_annotation(sorted(release.glob("*/sv_*-test.conllu"))),
    )
    weights = {
        name: random.normal(0, 0.5, array.shape).astype(np.float32)
        for name, array in pipeline.weights("parser").items()
    }
    weights["scorer.labels"] *= np.float32(random.lognormal(size=(network.scorer_width, 1)))
    weights["scorer.bias"][pipeline.vocabulary.labels.index("nmod")] = 30
    (plain, expected), (even, found) = (
        Parser(network, pipeline.vocabulary, one, pipeline.relations).complete(
            document, keep_arcs=False
        )
        for one in (weights, evened(weights))
    )
    assert {"nmod", "nmod:gen"} <= set(map(plain.column(DEPREL).at, range(plain.word_count)))
    assert np.array_equal(plain.column(DEPREL).indices, even.column(DEPREL).indices)
    np.testing.assert_allclose(found, expected, atol=1e-4)
