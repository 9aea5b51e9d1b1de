"""Each kernel beside a numpy version: pytest bench/test_kernels.py"""

import numpy as np
import pytest

import numpy_kernels
import phylodep
from phylodep import _core

WIDTH, LABELS = 128, 37

pytestmark = [
    pytest.mark.parametrize("words", [10, 40, 300]),
    pytest.mark.parametrize("version", ["core", "numpy"]),
    pytest.mark.benchmark(max_time=0.2),
]


@pytest.fixture
def race(benchmark, request, version, words):
    """Times one version, and returns the results of both."""
    benchmark.group = f"{request.node.originalname.removeprefix('test_')}, {words} words"

    def race(core, numpy):
        benchmark(core if version == "core" else numpy)
        return core(), numpy()

    return race


def normal(*shape, scale=1):
    return np.random.default_rng(shape).normal(0, scale, shape).astype(np.float32)


def gold(words):
    return np.arange(words, dtype=np.int32), np.arange(words, dtype=np.int32) % LABELS


def scorer_inputs(words):
    vectors = normal(2, words, WIDTH)
    return (
        *vectors,
        normal(WIDTH),
        normal(1, WIDTH),
        normal(WIDTH, LABELS, scale=0.1),
        normal(LABELS),
    )


def test_eisner(race, words):
    scores = normal(words + 1, words + 1)
    heads, best = race(lambda: phylodep.eisner(scores), lambda: numpy_kernels.eisner_score(scores))
    assert scores[np.arange(1, words + 1), heads].sum() == pytest.approx(best, rel=1e-5)


def test_spanning_tree(race, words):
    scores = normal(words + 1, words + 1)
    assert np.array_equal(
        *race(lambda: phylodep.spanning_tree(scores), lambda: numpy_kernels.spanning_tree(scores))
    )


@pytest.mark.parametrize("kernel", ["margins", "hinge_loss"])
def test_on_stored_scores(race, words, kernel, benchmark):
    benchmark.group = f"{kernel}, {words} words"
    inputs = normal(words + 1, words + 1, LABELS), *gold(words)
    ours, theirs = getattr(phylodep, kernel), getattr(numpy_kernels, kernel)
    for found, expected in zip(*race(lambda: ours(*inputs), lambda: theirs(*inputs)), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


def test_arc_scores(race, words):
    inputs = scorer_inputs(words)
    scorer = _core.EdgeScorer(*inputs[2:])
    ours, theirs = race(
        lambda: scorer.arc_scores(*inputs[:2]), lambda: numpy_kernels.arc_scores(*inputs)
    )
    np.testing.assert_allclose(ours[1:, 1:], theirs[1:], atol=1e-4)


def test_edge_loss(race, words):
    """With random weights nearly every edge violates its margin, which is the core's worst case."""
    inputs, starts = scorer_inputs(words), np.array([0, words], dtype=np.int32)
    scorer = _core.EdgeScorer(*inputs[2:])
    ours, theirs = race(
        lambda: scorer.loss(_core.Loss.squared_hinge, starts, *inputs[:2], *gold(words)),
        lambda: numpy_kernels.edge_loss(inputs, *gold(words)),
    )
    assert ours[0] == pytest.approx(theirs[0], rel=1e-4)


def test_bilstm(race, words):
    """Over one sentence, with the core's word encoder reduced to a table of tags."""

    def layer(inputs, width, scale):
        shapes = [(inputs, 4 * width), (width, 4 * width), (4 * width,)]
        return [[normal(*shape, scale=scale) for shape in shapes]] * 2

    vectors, nothing = normal(words, WIDTH), np.zeros((1, 1), np.float32)
    context, projection = layer(WIDTH + 3, WIDTH, 0.05), normal(2 * WIDTH, WIDTH, scale=0.1)
    encoder = _core.Encoder(vectors, nothing, nothing, layer(1, 1, 0), [[context]], [projection])
    arrays = [[0, words], [0] * words, range(words), [0] * words, [0, 1], [0], [0, 1], [0]]
    sentence = [np.array(array, dtype=np.int32) for array in arrays]
    padded = np.pad(vectors, ((0, 0), (0, 3)))
    ours, theirs = race(
        lambda: encoder.encode(sentence)[0],
        lambda: numpy_kernels.bilstm(context, padded) @ projection,
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_sampler(race, words):
    """Draws 500 sentences from as many languages as the others have words."""
    sizes = np.arange(1, words + 1)
    sampler = _core.TreeSampler([-1] + [0] * words, [0, *sizes], _core.Scheme.square_root, 0)
    random = np.random.default_rng(0)

    def draw():
        languages = random.choice(words, 500, p=np.sqrt(sizes) / np.sqrt(sizes).sum())
        return languages + 1, random.integers(sizes[languages])

    for languages, sentences in race(lambda: sampler.draw(0, 500), draw):
        assert (sentences < languages).all()
