"""Training and parsing beside the literal version of the paper, on one core.

PHYLODEP_UD=ud-treebanks-v2.2 pytest bench/test_baseline.py -s
"""

import itertools

import conllu
import pytest
from msgspec.structs import replace

import phylodep
from literal import LiteralParser

# The literal version gets part of each file, to keep the benchmark short.
LITERAL_SENTENCES = 150


def read(folder, split):
    (path,) = folder.glob(f"*-{split}.conllu")
    return path.read_text("utf-8")


def timed(benchmark, group, work):
    """`work` returns how many words it handled."""
    benchmark.group = group
    words = benchmark.pedantic(work, rounds=3)
    benchmark.extra_info["words/s"] = speed = round(words / benchmark.stats["median"])
    print(f"\n{benchmark.name}: {speed:,} words/s")
    assert words > 1000


def train(folder, out, recipe):
    """A short run, with its start-up, dev scoring and checkpoints."""
    recipe = phylodep.RECIPES[recipe]
    if recipe.budget:
        recipe = replace(recipe, budget=replace(recipe.budget, power=0, leaf=300, from_scratch=0))
    else:
        recipe = replace(recipe, reboots=1)
    return phylodep.train(folder, out, recipe=recipe, parser_only=True, jobs=1)


@pytest.fixture(scope="module")
def literal(hungarian):
    return LiteralParser(conllu.parse(read(hungarian, "train")))


def test_train_literal(benchmark, hungarian, literal):
    sentences = conllu.parse(read(hungarian, "train"))[::6][:LITERAL_SENTENCES]
    losses = []

    def work():
        losses.append(sum(map(literal.train, sentences)))
        return sum(map(len, sentences))

    timed(benchmark, "train", work)
    assert losses[-1] < losses[0]


@pytest.mark.parametrize("recipe", phylodep.RECIPES)
def test_train(benchmark, hungarian, recipe, tmp_path):
    folders = (tmp_path / str(number) for number in itertools.count())

    def work():
        history = (
            train(hungarian, next(folders), recipe).manifest.nodes["hu"].parts["parser"].history
        )
        return sum(stage.words for stage in history)

    timed(benchmark, "train", work)


def test_parse_literal(benchmark, hungarian, literal):
    sentences = conllu.parse(read(hungarian, "test"))[::3][:LITERAL_SENTENCES]
    timed(benchmark, "parse", lambda: sum(len(literal.parse(one)[0]) for one in sentences))


def test_parse(benchmark, hungarian, tmp_path):
    """From CoNLL-U text to CoNLL-U text, which the literal version is spared."""
    model, text = train(hungarian, tmp_path, "default"), read(hungarian, "test")
    words = sum(map(len, conllu.parse(model.parse(text, "hu"))))
    timed(benchmark, "parse", lambda: model.parse(text, "hu") and words)
