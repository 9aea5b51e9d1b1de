"""A language with several treebanks."""

import pytest

import phylodep
from phylodep.documents.source import Leniency
from phylodep.documents.symbols import FEATS
from phylodep.phylogeny.newick import family_tree
from phylodep.training.data import columns_of, read_training_sets, set_apart
from phylodep.training.plan import Plan
from phylodep.treebanks.discovery import find_treebanks
from support import edit_column, invented_treebank, run, small_recipe, write

FEATS_COLUMN = 5


@pytest.fixture
def data(tmp_path):
    def with_features(text, features):
        return edit_column(text, FEATS_COLUMN, lambda _: features)

    folder = tmp_path / "data"
    write(folder / "da_one.conllu", with_features(invented_treebank(40, 1), "Case=Nom"))
    write(folder / "da_bare.conllu", with_features(invented_treebank(30, 2), "_"))
    write(folder / "da_odd.conllu", invented_treebank(20, 3, verb_last=True))
    write(folder / "sv.conllu", invented_treebank(10, 4))
    return folder


def plan_of(data):
    components = phylodep.RECIPES["default"].components()
    sets = read_training_sets(
        find_treebanks(data), Leniency(), columns=columns_of(components.values())
    )
    return Plan(set_apart(sets, ["da_odd"]), family_tree(), components, seed=0)


def test_the_language_trains_as_a_leaf_and_each_treebank_only_briefly(data):
    plan, budget = plan_of(data), phylodep.RECIPES["default"].budget
    language, refined, apart = (plan.curriculum(n, "parser") for n in ("da", "da_one", "da_odd"))
    assert language.is_leaf
    assert [one.sentences for one in (language, refined, apart)] == [70, 40, 20]
    factors = [one.recipe.budget.leaf for one in (language, refined, apart)]
    assert factors == [budget.leaf, budget.treebank, budget.leaf]


def test_no_ancestor_learns_from_a_treebank_that_is_apart(data):
    plan = plan_of(data)
    assert plan.curriculum(next(iter(plan.manifest.nodes)), "parser").sentences == 80


def test_a_treebank_with_no_features_does_not_teach_the_languages_tagger(data):
    (examples,) = plan_of(data).curriculum("da", "tagger").train.values()
    assert len(examples) == 40
    assert not examples.is_missing(FEATS).any()


def test_a_treebank_that_is_apart_gets_its_own_parser_and_leaves_the_languages_alone(
    data, tmp_path
):
    model = phylodep.train(data, tmp_path / "model", apart="da_odd", recipe=small_recipe())
    scores = {
        lang: model.evaluate(data / "da_odd.conllu", lang=lang)["da_odd"].scores.las
        for lang in ("da_odd", "da")
    }
    assert scores["da_odd"] > 90 > scores["da"]
    assert model.evaluate(data / "da_one.conllu", lang="da")["da_one"].scores.las > 90


def test_an_unknown_treebank_cannot_be_set_apart(data, tmp_path):
    result = run("train", data, "--out", tmp_path / "model", "--apart", "da_none")
    assert (result.returncode, "no treebank to train on has the code" in result.stderr) == (1, True)
