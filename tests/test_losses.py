import itertools

import numpy as np
import pytest

import phylodep
import reference
from phylodep import _core

INT8 = _core.Precision.int8


def gold_arcs(random, words, labels):
    heads = [random.choice(np.delete(np.arange(words + 1), word + 1)) for word in range(words)]
    return np.array(heads, dtype=np.int32), random.integers(labels, size=words, dtype=np.int32)


@pytest.mark.parametrize(("words", "label_count"), [(1, 1), (2, 3), (9, 37)])
def test_hinge_equals_the_formula_and_finite_differences(words, label_count):
    random = np.random.default_rng(words)
    scores = random.normal(size=(words + 1, words + 1, label_count))
    gold = gold_arcs(random, words, label_count)
    loss, gradient = phylodep.hinge_loss(scores, *gold)
    assert loss == pytest.approx(reference.hinge(scores, *gold))
    assert phylodep.hinge_loss(scores.astype(np.float32), *gold)[0] == pytest.approx(loss, rel=1e-5)
    for direction in random.normal(size=(5, *scores.shape)):
        slope = reference.slope(lambda moved: reference.hinge(moved, *gold), scores, direction)
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=1e-5, abs=1e-7)


def test_margins_set_the_gold_label_against_a_wrong_heads_best():
    scores = np.zeros((3, 3, 2))
    scores[1] = [[0, 1], [9, 9], [3, 5]]
    scores[2] = [[2, 0], [4, 1], [9, 9]]
    over_heads, over_labels = phylodep.margins(scores, [2, 0], [0, 0])
    assert over_heads.tolist() == [[2, np.inf, np.inf], [np.inf, -2, np.inf]]
    assert over_labels.tolist() == [[np.inf, -2], [np.inf, 2]]


def test_unlabelled_scores():
    loss, gradient = phylodep.hinge_loss([[0, 0, 0], [3, 0, 0], [1, 0, 0]], [0, 1])
    assert (loss, gradient.tolist()) == (4, [[0, 0, 0], [0, 0, 0], [4, -4, 0]])


@pytest.mark.parametrize("function", [phylodep.margins, phylodep.hinge_loss])
@pytest.mark.parametrize(
    ("heads", "labels", "error"),
    [
        ([0, 3], [0, 0], ValueError),
        ([0, -1], [0, 0], ValueError),
        ([0, 2], [0, 0], ValueError),
        ([0, 2**32 + 1], [0, 0], ValueError),
        ([0], [0], ValueError),
        ([0, 1], [0, 2], ValueError),
        ([0, 1], [0], ValueError),
        ([0, 1], None, ValueError),
        ([0.0, 1.5], [0, 0], TypeError),
    ],
)
def test_refuses_bad_gold_arcs(function, heads, labels, error):
    with pytest.raises(error):
        function(np.zeros((3, 3, 2)), heads, labels)


def scorer_inputs(random, words, width, label_count, reach, screened=False):
    vectors, offsets = (words, width), (2 * reach + 1, width)
    shapes = [vectors, vectors, (width,), offsets, (width, label_count), (label_count,)]
    return [
        random.normal(0, 0.4, shape).astype(np.float32) for shape in shapes + [(width,)] * screened
    ]


@pytest.mark.parametrize(("width", "label_count", "reach"), [(1, 2, 0), (21, 16, 2), (128, 70, 8)])
def test_arc_scores_take_each_pairs_best_allowed_label(width, label_count, reach, instruction_set):
    inputs = scorer_inputs(np.random.default_rng(width), 19, width, label_count, reach)
    scores = reference.pair_hidden(*inputs[:4]) @ inputs[4] + inputs[5]
    arcs = _core.EdgeScorer(*inputs[2:]).arc_scores(*inputs[:2])
    np.testing.assert_allclose(arcs[1:, 0], scores[1:, 0, 0], atol=1e-4)
    np.testing.assert_allclose(arcs[1:, 1:], scores[1:, 1:, 1:].max(axis=2), atol=1e-4)


@pytest.mark.parametrize(("width", "reach"), [(1, 0), (21, 2), (128, 8)])
def test_heads_that_pass_the_screen_get_exact_scores(width, reach, instruction_set):
    inputs = scorer_inputs(np.random.default_rng(width), 23, width, 5, reach, screened=True)
    inputs[6] *= 4  # So that some do not.
    arcs = _core.EdgeScorer(*inputs[2:]).arc_scores(*inputs[:2])
    for word, hidden in enumerate(reference.pair_hidden(*inputs[:4])[1:], start=1):
        expected = reference.screened_scores(hidden, word, *inputs[4:])
        np.testing.assert_allclose(arcs[word], expected, atol=1e-4)


@pytest.mark.parametrize("screened", [False, True])
@pytest.mark.parametrize("loss", reference.LOSSES)
@pytest.mark.parametrize(("width", "label_count", "reach"), [(3, 2, 0), (37, 37, 3)])
@pytest.mark.parametrize("missing", [0, 0.3])
def test_fused_loss_and_gradients(
    loss, width, label_count, reach, missing, screened, instruction_set
):
    random = np.random.default_rng(width)
    starts = np.array([0, 1, 9, 22], dtype=np.int32)
    inputs = scorer_inputs(random, starts[-1], width, label_count, reach, screened)
    gold = [gold_arcs(random, words, label_count) for words in np.diff(starts)]
    for column in itertools.chain(*gold):
        column[random.random(len(column)) < missing] = -1

    def literal(as_heads, as_dependents, root, offsets, *outputs):
        total = 0
        for (start, end), tree in zip(itertools.pairwise(starts), gold, strict=True):
            vectors = as_heads[start:end], as_dependents[start:end]
            hidden = reference.pair_hidden(*vectors, root, offsets)
            total += reference.scorer_loss(loss, hidden, tree, *outputs)
        return total

    value, gradients = _core.EdgeScorer(*inputs[2:]).loss(
        _core.Loss[loss], starts, *inputs[:2], *map(np.concatenate, zip(*gold, strict=True))
    )
    exact = [array.astype(np.float64) for array in inputs]
    assert value == pytest.approx(literal(*exact), rel=1e-4)
    assert len(gradients) == len(inputs)
    for k, gradient in enumerate(gradients):
        direction = random.normal(size=exact[k].shape)
        slope = reference.slope(
            lambda moved, k=k: literal(*exact[:k], moved, *exact[k + 1 :]), exact[k], direction
        )
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(("width", "label_count"), [(1, 2), (21, 16), (128, 70)])
def test_eight_bit_products_round_as_documented(width, label_count, instruction_set):
    inputs = scorer_inputs(np.random.default_rng(width), 19, width, label_count, 2)
    hidden, weights = reference.pair_hidden(*inputs[:4]), inputs[4]
    step = np.maximum(hidden.max(axis=2, keepdims=True), 1e-20) / 127
    weight_step = reference.weight_steps(weights)
    rounded_weights = weight_step * np.round(weights / weight_step)
    scores = step * np.round(hidden / step) @ rounded_weights + inputs[5]
    arcs = _core.EdgeScorer(*inputs[2:], precision=INT8).arc_scores(*inputs[:2])
    errors = np.abs(arcs[1:, 1:] - scores[1:, 1:, 1:].max(axis=2))
    # A number halfway between two bytes may round the other way in single precision.
    assert np.mean(errors < 1e-4) > 0.98
    assert errors.max() < 0.03


@pytest.mark.parametrize("signs", [[1], [-1], [1, 1, -1, -1], [1, -1]])
def test_the_largest_inputs_and_weights_do_not_overflow(signs, instruction_set):
    width = 200
    weights = np.resize(np.float32(signs), (2, width)).T.copy()
    ones, zeros = np.ones((3, width), np.float32), np.zeros((1, width), np.float32)
    scorer = _core.EdgeScorer(zeros[0], zeros, weights, zeros[0, :2], precision=INT8)
    arcs = scorer.arc_scores(ones, ones)
    np.testing.assert_allclose(arcs[1:, 1:], 2 * weights[:, 1].sum(), rtol=0.04, atol=1e-3)
