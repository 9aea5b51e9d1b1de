"""Algorithm 1, with a learner whose weights are the list of stages that they went through."""

from types import SimpleNamespace

import pytest

import phylodep
from phylodep.components.lesson import Lesson
from phylodep.training.walk import Schedule, Task


class ScriptedLearner:
    def __init__(self, scores):
        self.scores = scores

    def initial_weights(self, seed):
        return ["start"]

    def train(self, weights, lesson):
        return None if self.scores[lesson.seed] is None else [*weights, lesson.seed]

    def score(self, weights, document):
        return self.scores[weights[-1]]


def walk(scores, *, reboots=2, stages=None, has_dev=True, at_once=100):
    document = SimpleNamespace(word_count=1)
    schedule, weights, history = Schedule(1, stages, 1, reboots), None, []
    lessons = [
        Lesson(n, document, document if has_dev else None, (1, 1)) for n in range(len(scores))
    ]
    while not schedule.is_over(history):
        following = lessons[len(history) :][:at_once]
        weights, history, _ = Task(ScriptedLearner(scores), schedule, weights, history, following)()
    return weights, [stage.kept for stage in history]


@pytest.mark.parametrize("at_once", [1, 2, 100])
def test_hands_down_the_best_weights_after_r_reboots_in_a_row(at_once):
    weights, kept = walk([10, 9, 11, 11, 12, 5, 12, 99], at_once=at_once)
    assert weights == ["start", 0, 2, 4]
    assert kept == [True, False, True, False, True, False, False]


def test_with_no_dev_set_the_budget_ends_the_node():
    assert walk([3, 2, 1, 0], stages=3, has_dev=False)[0] == ["start", 0, 1, 2]


@pytest.mark.parametrize("has_dev", [True, False])
def test_a_diverging_node_falls_back_on_its_best_weights(has_dev):
    assert walk([1, 2, None, None], has_dev=has_dev) == (
        ["start", 0, 1],
        [True, True, False, False],
    )


def test_the_paper_recipe_is_the_papers():
    recipe = phylodep.RECIPES["paper"]
    schedule = Schedule.of(recipe, 10_000, is_root=False, is_leaf=True)
    assert schedule == Schedule(stage_sentences=500, stages=None, rate=1, reboots=5)
    assert (recipe.batch, recipe.dev_sentences, recipe.optimiser) == (1, 500, "adadelta")


def test_the_rate_falls_to_zero_over_the_budget():
    assert [Schedule(1, 2, 0.5, 1).rates(stage) for stage in range(2)] == [(0.5, 0.25), (0.25, 0)]
