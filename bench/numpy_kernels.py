"""The core's kernels as one would write them in vectorised numpy."""

import numpy as np


def eisner_score(scores):
    """The best projective tree's score, a width at a time. It is spared finding the tree itself."""
    arcs, n = scores[1:, 1:], len(scores) - 1
    # Indexed [start, width] and [end, width], so that all the splits of a width are two slices.
    left_from, left_to, right_from, right_to, leftward, rightward = np.zeros((6, n, n), np.float32)
    for width in range(1, n):
        starts, ends, reverse = slice(n - width), slice(width, n), slice(width - 1, None, -1)
        inside = (right_from[starts, :width] + left_to[ends, reverse]).max(axis=1)
        rightward[starts, width] = inside + arcs.diagonal(-width)
        leftward[ends, width] = inside + arcs.diagonal(width)
        left = (left_from[starts, :width] + leftward[ends, width:0:-1]).max(axis=1)
        right = (rightward[starts, 1 : width + 1] + right_to[ends, reverse]).max(axis=1)
        left_from[starts, width] = left_to[ends, width] = left
        right_from[starts, width] = right_to[ends, width] = right
    return (scores[1:, 0] + left_from[0] + right_to[-1, ::-1]).max()


def spanning_tree(scores):
    graph = scores.astype(np.float64)
    graph[:, 0] -= 1e4  # Leaves one word on the root.
    np.fill_diagonal(graph, -np.inf)
    return _contract(graph)[1:]


def _contract(graph):
    heads = graph.argmax(axis=1)
    heads[0] = 0
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    if not ancestors.any():
        return heads
    cycle = [ancestors.max()]
    while heads[cycle[-1]] != cycle[0]:
        cycle.append(heads[cycle[-1]])
    cycle = np.array(cycle)
    rest = np.delete(np.arange(len(heads)), cycle)
    entering = graph[np.ix_(cycle, rest)] - graph[cycle, heads[cycle], np.newaxis]
    leaving = graph[np.ix_(rest, cycle)]
    smaller = np.full((len(rest) + 1,) * 2, -np.inf)
    smaller[:-1, :-1] = graph[np.ix_(rest, rest)]
    smaller[-1, :-1], smaller[:-1, -1] = entering.max(axis=0), leaving.max(axis=1)
    *outer, source = _contract(smaller)
    from_cycle = np.equal(outer, len(rest))
    heads[rest] = np.where(from_cycle, cycle[leaving.argmax(axis=1)], np.append(rest, 0)[outer])
    heads[cycle[entering[:, source].argmax()]] = rest[source]
    return heads


def margins(scores, heads, labels):
    words = np.arange(len(heads))
    gold = scores[words + 1, heads, labels][:, np.newaxis]
    over_heads, over_labels = gold - scores[1:].max(axis=2), gold - scores[words + 1, heads]
    over_heads[words, heads] = over_heads[words, words + 1] = over_labels[words, labels] = np.inf
    return over_heads, over_labels


def hinge_loss(scores, heads, labels):
    words = np.arange(1, len(scores))
    by_head, by_label = (np.maximum(0, 1 - margin) for margin in margins(scores, heads, labels))
    gradient = np.zeros_like(scores)
    best = scores[1:].argmax(axis=2)[..., np.newaxis]
    np.put_along_axis(gradient[1:], best, 2 * by_head[..., np.newaxis], axis=2)
    gradient[words, heads] = 2 * by_label
    gradient[words, heads, labels] = -2 * (by_head.sum(axis=1) + by_label.sum(axis=1))
    return np.square(by_head).sum() + np.square(by_label).sum(), gradient


def _scores(as_heads, as_dependents, root, offsets, weights, bias):
    dependents = np.vstack([np.zeros_like(root), as_dependents])[:, np.newaxis]
    hidden = np.maximum(np.vstack([root, as_heads]) + offsets[0] + dependents, 0)
    return hidden, hidden @ weights + bias


def arc_scores(*inputs):
    return _scores(*inputs)[1][:, 1:, 1:].max(axis=2)


def edge_loss(inputs, heads, labels):
    hidden, scores = _scores(*inputs)
    loss, gradient = hinge_loss(scores, heads, labels)
    back = (gradient @ inputs[4].T) * (hidden > 0)
    weight_gradient = np.tensordot(hidden, gradient, axes=([0, 1], [0, 1]))
    return loss, (back.sum(axis=0), back.sum(axis=1), weight_gradient, gradient.sum(axis=(0, 1)))


def bilstm(layer, inputs):
    results = []
    for (weights, recurrent, bias), way in zip(layer, (1, -1), strict=True):
        width = len(recurrent)
        hidden = cell = np.zeros(width, np.float32)
        states = []
        for product in (inputs @ weights + bias)[::way]:
            gates = product + hidden @ recurrent
            admit, forget, emit = (1 / (1 + np.exp(-gates[: 3 * width]))).reshape(3, -1)
            cell = forget * cell + admit * np.tanh(gates[3 * width :])
            hidden = emit * np.tanh(cell)
            states.append(hidden)
        results.append(states[::way])
    return np.hstack(results)
