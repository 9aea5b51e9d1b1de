"""On the UD 2.2 folder that PHYLODEP_UD names."""

import conllu
import pytest
from msgspec.structs import replace

import phylodep
from phylodep.documents.source import STRICT
from phylodep.documents.symbols import FORM
from phylodep.phylogeny.newick import family_tree
from phylodep.runtime.routing import Router
from phylodep.runtime.stored import StoredModel
from phylodep.store.folder import ModelFolder
from phylodep.training.data import read_training_sets
from phylodep.training.plan import Plan
from phylodep.training.recipes import RECIPES
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from support import edit_column, running_text, validator_errors, without_arcs, write
from test_evaluation import assert_official


@pytest.fixture(scope="module")
def slavic(ud, tmp_path_factory):
    recipe = phylodep.RECIPES["default"]
    tagger = replace(recipe.tagger, budget=replace(recipe.tagger.budget, from_scratch=1))
    recipe = replace(recipe, budget=replace(recipe.budget, from_scratch=1), tagger=tagger)
    data = [ud / "UD_Upper_Sorbian-UFAL", ud / "UD_Slovak-SNK"]
    return phylodep.train(data, tmp_path_factory.mktemp("slavic"), only="hsb", recipe=recipe)


def test_upper_sorbian_beats_the_papers_independent_model(slavic, ud):
    assert slavic.evaluate(ud / "UD_Upper_Sorbian-UFAL")["hsb_ufal"].scores.las > 50.37


def test_upper_sorbian_from_raw_text(slavic, ud, tmp_path):
    (gold,) = (ud / "UD_Upper_Sorbian-UFAL").glob("*-test.conllu")
    text = running_text(gold.read_text("utf-8"))
    system = write(tmp_path / "system", slavic.parse(text, "hsb"))
    scores = phylodep.evaluate(gold, system)
    assert scores.percent("word_f1") > 95
    assert scores.las > 20
    assert_official(scores, gold, system, tolerance=0.005)
    assert not validator_errors(system)


def test_every_test_file_passes_through_unchanged(model, ud):
    paths = sorted(ud.glob("*/*-test.conllu"))
    assert paths
    for path in paths:
        text = path.read_bytes().decode()
        before, after = (
            edit_column(one, 8, lambda _: "_") for one in (text, model.parse(text, "da"))
        )
        assert without_arcs(after) == without_arcs(before), path


@pytest.mark.parametrize("treebank", ["UD_Amharic-ATT", "UD_English-EWT", "UD_Vietnamese-VTB"])
def test_scores_and_reading_agree_with_other_tools(treebank, slavic, ud, tmp_path):
    (gold,) = (ud / treebank).glob("*-test.conllu")
    slavic.parse_file(gold, tmp_path / "system", "hsb")
    scores = phylodep.evaluate(gold, tmp_path / "system")
    assert_official(scores, gold, tmp_path / "system")

    ours = read_annotation([gold])
    sentences = conllu.parse(gold.read_text("utf-8"))
    theirs = [(w["form"], w["head"]) for s in sentences for w in s if isinstance(w["id"], int)]
    forms = [ours.column(FORM).values[form] for form in ours.column(FORM).indices]
    assert list(zip(forms, ours.heads.tolist(), strict=True)) == theirs


def test_unseen_languages_get_the_ancestors_of_the_papers_table_2(ud):
    sets = read_training_sets(find_treebanks(ud), STRICT)
    manifest = Plan(
        sets, family_tree(), {"parser": RECIPES["paper"].components()["parser"]}, 0
    ).manifest
    for node in manifest.nodes.values():
        node.parts["parser"].finished = True
    expected = dict.fromkeys(["pcm", "th", "wbp", "yo"], "World") | {
        "am": "Semitic",
        "br": "Celtic",
        "fo": "North Germanic",
        "sa": "Indic",
        "kpv": "Finno-Permic",
        "tl": "Austronesian",
        "yue": "Sinitic",  # All the Sino-Tibetan data is in it.
    }
    router = Router(StoredModel(ModelFolder(None), manifest))
    assert {code: router.route(code).ancestor for code in expected} == expected
