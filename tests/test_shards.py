"""The root, trained in shards."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

import phylodep
from phylodep.components.lesson import Lesson
from phylodep.documents.symbols import FORM
from phylodep.training import shards
from phylodep.training.walk import Schedule
from support import contents, document_of, invented_treebank, small_recipe

DOCUMENT = document_of(invented_treebank(24))


class CountingLearner:
    """Its one weight grows by the number of words that it is given."""

    def __init__(self):
        self.lessons = []

    def train(self, weights, lesson):
        self.lessons.append(lesson)
        return {"words": weights["words"] + lesson.train.word_count}


def trained(learner):
    with ThreadPoolExecutor(1) as executor:
        sharded = shards.ShardedLearner(learner, 2, executor.submit)
        return sharded.train({"words": np.zeros(1)}, Lesson(0, DOCUMENT, None, (3, 0)))


def test_each_sentence_goes_to_one_shard_and_the_shards_are_averaged(monkeypatch):
    monkeypatch.setattr(shards, "_ROUND_SENTENCES", 4)
    learner = CountingLearner()
    assert trained(learner)["words"] == DOCUMENT.word_count / 2
    forms = [form for lesson in learner.lessons for form in lesson.train.column(FORM).by_word()]
    assert sorted(forms) == sorted(DOCUMENT.column(FORM).by_word())
    assert [lesson.rates for lesson in learner.lessons[::2]] == [(3, 2), (2, 1), (1, 0)]
    assert len({lesson.seed for lesson in learner.lessons}) == 6


def test_a_stage_diverges_if_a_shard_does():
    learner, results = CountingLearner(), iter([{"words": np.ones(1)}, None])
    learner.train = lambda *_: next(results)
    assert trained(learner) is None


def test_only_the_root_has_shards():
    recipe = small_recipe(shards=2)
    counts = [Schedule.of(recipe, 99, is_root=one, is_leaf=False).shards for one in (True, False)]
    assert counts == [2, 1]


def test_the_weights_are_the_same_on_any_number_of_workers(model, release, tmp_path):
    options = {"only": "tr", "recipe": small_recipe(), "shards": 2}
    one, three = (phylodep.train(release, tmp_path / str(n), jobs=n, **options) for n in (1, 3))
    assert contents(one.path) == contents(three.path)
    sharded, plain = (next(iter(m.manifest.nodes.values())).parts["parser"] for m in (one, model))
    assert sharded.weights != plain.weights
    assert one.evaluate(release / "UD_Turkish-Toy")["tr_toy"].scores.las > 80
