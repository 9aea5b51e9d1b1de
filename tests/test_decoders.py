import itertools
from functools import cache

import numpy as np
import pytest

import phylodep
from support import is_tree

DECODERS = [phylodep.eisner, phylodep.spanning_tree]


@cache
def every_tree(words):
    """All single-rooted trees, and whether each is projective."""
    heads = np.indices((words + 1,) * words, dtype=np.int8).reshape(words, -1).T
    heads = heads[(heads == 0).sum(axis=1) == 1]
    with_root = np.pad(heads, ((0, 0), (1, 0)))
    ancestors = heads
    for _ in range(words):
        ancestors = np.take_along_axis(with_root, ancestors, axis=1)
    trees = heads[(ancestors == 0).all(axis=1)]
    assert len(trees) == words ** (words - 1)  # Cayley's formula.
    low, high = (pick(trees, np.arange(1, words + 1)) for pick in (np.minimum, np.maximum))
    crossing = np.zeros(len(trees), dtype=bool)
    for a, b in itertools.permutations(range(words), 2):
        crossing |= (low[:, a] < low[:, b]) & (low[:, b] < high[:, a]) & (high[:, a] < high[:, b])
    return trees, ~crossing


def total(scores, heads):
    return scores[np.arange(1, len(scores)), heads].sum(axis=-1, dtype=np.float64)


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("words", range(1, 8))
def test_equals_brute_force(decoder, words, instruction_set):
    random = np.random.default_rng(words)
    trees, projective = every_tree(words)
    allowed = trees[projective] if decoder is phylodep.eisner else trees
    for trial in range(24):
        scores = random.normal(size=(words + 1, words + 1)).astype(np.float32)
        if trial % 4 == 1:
            scores = scores.round()  # Ties.
        if trial % 4 == 2:
            scores[:, 0] += 5  # Every word wants the root.
        if trial % 4 == 3:
            scores[random.random(scores.shape) < 0.4] = -np.inf
        heads = decoder(scores)
        assert (allowed == heads).all(axis=1).any()
        assert total(scores, heads) == pytest.approx(total(scores, allowed).max(), abs=1e-5)


def best_projective_score(scores):
    @cache
    def complete(head, edge):
        step = 1 if edge > head else -1
        dependents = range(head + step, edge + step, step)
        return 0 if head == edge else max(arc(head, k) + complete(k, edge) for k in dependents)

    @cache
    def arc(head, dependent):
        start, end = sorted((head, dependent))
        inside = max(complete(start, k) + complete(end, k + 1) for k in range(start, end))
        return inside + scores[dependent, head]

    last = len(scores) - 1
    return max(scores[k, 0] + complete(k, 1) + complete(k, last) for k in range(1, last + 1))


def best_spanning_score(scores):
    """Recursive contraction, with a penalty that leaves one word on the root."""

    def contract(graph):
        best = {word: max(arcs, key=arcs.get) for word, arcs in graph.items()}
        for word in graph:
            path = []
            while word != 0 and word not in path:
                path.append(word)
                word = best[word]
            if word == 0:
                continue
            cycle, merged = path[path.index(word) :], {}
            for dependent, arcs in graph.items():
                given_up = arcs[best[dependent]] if dependent in cycle else 0
                for head, score in arcs.items():
                    into, source = (word if end in cycle else end for end in (dependent, head))
                    if into != source:
                        known = merged.setdefault(into, {}).get(source, -np.inf)
                        merged[into][source] = max(known, score - given_up)
            return sum(graph[member][best[member]] for member in cycle) + contract(merged)
        return sum(graph[word][head] for word, head in best.items())

    penalty, positions = 1e4, range(len(scores))
    graph = {
        word: {
            head: scores[word, head] - penalty * (head == 0) for head in positions if head != word
        }
        for word in positions[1:]
    }
    return contract(graph) + penalty


@pytest.mark.parametrize("words", [15, 16, 17, 33, 50])
def test_equals_the_textbook_algorithm_beyond_one_vector(words, instruction_set):
    scores = np.random.default_rng(words).normal(size=(words + 1, words + 1))
    for decoder, best in zip(DECODERS, [best_projective_score, best_spanning_score], strict=True):
        heads = decoder(scores)
        assert is_tree(heads)
        assert total(scores, heads) == pytest.approx(best(scores), abs=1e-4)


@pytest.mark.parametrize("decoder", DECODERS)
def test_deep_tree_needs_no_recursion(decoder):
    assert decoder(np.eye(1201, k=-1)).tolist() == list(range(1200))


@pytest.mark.parametrize("decoder", DECODERS)
def test_takes_labelled_strided_and_empty_scores(decoder):
    scores = np.random.default_rng(0).normal(size=(9, 9, 4))
    assert decoder(scores).tolist() == decoder(np.asfortranarray(scores.max(axis=2))).tolist()
    assert decoder([[0]]).tolist() == []


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize(
    "scores",
    [
        np.zeros((3, 4)),
        np.zeros(3),
        np.zeros((0, 0)),
        np.full((2, 2), np.nan),
        np.full((2, 2), 1e99),
    ],
)
def test_refuses_bad_scores(decoder, scores):
    with pytest.raises(ValueError, match="scores"):
        decoder(scores)


def test_refuses_what_is_not_a_number():
    with pytest.raises(TypeError, match="real numbers"):
        phylodep.eisner([["a"]])
