import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
from support import arcs, contents, invented_treebank, run, small_recipe, write


def test_has_one_parser_for_each_node_of_the_pruned_tree(model):
    parents = {name: node.parent for name, node in model.manifest.nodes.items()}
    north = "Mainland Scandinavian"
    assert parents == {"World": None, north: "World", "da": north, "sv": north, "tr": "World"}
    assert model.nodes == list(parents)
    assert "cs" in model.manifest.tree


def test_learns_each_language_and_its_unseen_relative(model, release):
    results = model.evaluate(release)
    assert {code: result.route.node for code, result in results.items()} == {
        "da_toy": "da",
        "fo_toy": "Mainland Scandinavian",
        "sv_toy": "sv",
        "tr_toy": "tr",
    }
    assert all(result.scores.las > 95 for result in results.values())


def test_learns_subtypes(release, tmp_path):
    swedish = release / "UD_Swedish-Toy"
    trained = phylodep.train(swedish, tmp_path, recipe=small_recipe())
    assert trained.evaluate(swedish)["sv_toy"].scores.las_with_subtypes == 100


@pytest.mark.parametrize(("language", "subtypes"), [("sv", {"nmod:gen"}), ("kk", set())])
def test_predicts_only_the_subtypes_of_the_language_at_hand(model, language, subtypes):
    trees = arcs(model.parse(invented_treebank(20), language))
    assert {relation for tree in trees for _, relation in tree if ":" in relation} == subtypes


def test_a_leaf_learns_its_own_subtype_and_not_its_sisters(release, tmp_path):
    files = sorted(release.glob("*/*-train.conllu"))  # A toy's dev score is perfect too soon.
    danish = phylodep.train(files, tmp_path, only="da", recipe=small_recipe())
    trees = arcs(danish.parse(invented_treebank(20), "da"))
    assert {relation for tree in trees for _, relation in tree if ":" in relation} == {"nmod:poss"}


def test_a_child_starts_from_its_parents_weights(release, tmp_path):
    frozen = phylodep.train(release, tmp_path, only="tr", recipe=small_recipe(refining_rate=0))
    parent, child = (frozen.stored.weights([n], "parser") for n in ("World", "tr"))
    assert all(np.allclose(parent[name], child[name], atol=1e-6) for name in parent)


def test_only_trains_the_same_nodes_as_a_whole_run_and_can_be_extended(model, release, tmp_path):
    part = phylodep.train(release, tmp_path, only=["Faroese"], recipe=small_recipe())
    assert part.nodes == ["World", "Mainland Scandinavian"]
    assert "da has no finished parser" in part.route("da").note
    reports = []
    phylodep.train(release, tmp_path, recipe=small_recipe(), jobs=1, progress=reports.append)
    assert {report.node for report in reports} == {"da", "sv", "tr"}
    assert contents(tmp_path) == contents(model.path)


def test_the_seed_matters(model, release, tmp_path):
    other = phylodep.train(release, tmp_path, only="eu", recipe=small_recipe(), seed=1)
    assert (
        other.manifest.nodes["World"].parts["parser"].weights
        != model.manifest.nodes["World"].parts["parser"].weights
    )


def test_test_files_are_never_read(release, tmp_path):
    write(tmp_path / "data/da_x-ud-train.conllu", invented_treebank(5))
    write(tmp_path / "data/da_x-ud-test.conllu", b"\xff not CoNLL-U")
    assert phylodep.train(tmp_path / "data", tmp_path / "m", recipe=small_recipe()).nodes == ["da"]


def test_independent_models_have_no_ancestors(release, tmp_path):
    alone = phylodep.train(release, tmp_path, only="da,sv", independent=True, recipe=small_recipe())
    assert [alone.manifest.nodes[name].parent for name in alone.nodes] == [None, None]
    assert list(alone.evaluate(release)) == ["da_toy", "sv_toy"]
    with pytest.raises(phylodep.ModelError, match="no parser for fo"):
        alone.parse("", "fo")


def test_the_paper_recipe_validates_on_the_training_set(release, tmp_path):
    recipe = small_recipe("paper", stage_steps=60)
    trained = phylodep.train(release / "UD_Swedish-Toy", tmp_path, recipe=recipe)
    history = trained.manifest.nodes["sv"].parts["parser"].history
    assert [stage.kept for stage in history[-6:]] == [True] + [False] * 5
    assert history[-6].score > 90


def test_a_language_with_two_treebanks_has_a_leaf_for_each(tmp_path):
    data = {code: write(tmp_path / code, invented_treebank(9, code)) for code in ("no_a", "no_b")}
    trained = phylodep.train(data, tmp_path / "m", recipe=small_recipe())
    routes = [trained.route(name) for name in ("Norwegian", "no_b", "no_c")]
    assert [(route.node, route.kind) for route in routes] == [
        ("no", "trained"),
        ("no_b", "trained"),
        ("no", "same-language"),
    ]


def test_real_divergence_leaves_a_model_that_parses(release, tmp_path, caplog):
    recipe = small_recipe(refining_rate=1e30)
    trained = phylodep.train(release, tmp_path, only="tr", recipe=recipe)
    assert (
        trained.manifest.nodes["tr"].parts["parser"].weights
        == trained.manifest.nodes["World"].parts["parser"].weights
    )
    assert "tr diverged" in caplog.text


def test_the_longest_remaining_path_goes_first(release, tmp_path):
    reports = []
    with ThreadPoolExecutor(1) as executor:
        options = {"executor": executor, "jobs": 1, "progress": reports.append}
        tree = "(tr,(da,sv)North)All;"
        phylodep.train(
            sorted(release.glob("*/*train*")), tmp_path, tree=tree, recipe=small_recipe(), **options
        )
    assert [report.node for report in reports[:2]] == ["All", "North"]


def test_an_invalid_recipe_is_refused(release, tmp_path):
    recipe = small_recipe(network=replace(small_recipe().network, width=0))
    with pytest.raises(phylodep.InputError, match="width"):
        phylodep.train(release, tmp_path / "m", recipe=recipe)
    assert not (tmp_path / "m").exists()


SCRIPT = """
import json, logging, os, random, signal, sys, threading
import numpy, phylodep, psutil, support

def state():
    return [
        dict(os.environ), os.getcwd(), sys.argv[:], random.getstate(),
        str(numpy.random.get_state()), signal.getsignal(signal.SIGINT), threading.active_count(),
        logging.root.handlers[:], sys.float_info.min / 2 > 0,
        psutil.Process().children(), psutil.Process().num_fds(),
    ]

print("once")
before = state()
for out in ("first", "second"):
    model = phylodep.train(sys.argv[1], out, recipe=support.small_recipe())
model.parse(support.invented_treebank(1), "sv")
print(json.dumps([state() == before, "dynet" in sys.modules, "distributed" in sys.modules]))
"""


def test_an_unguarded_script_trains_twice_and_is_left_as_it_was(release, tmp_path):
    result = subprocess.run(
        [sys.executable, write(tmp_path / "script.py", SCRIPT), release / "UD_Swedish-Toy"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.splitlines() == ["once", json.dumps([True, False, False])]
    assert result.stderr == ""
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_the_demo_parses_an_unseen_language():
    result = run("demo")
    assert result.returncode == 0
    assert "Portuguese, parsed by its ancestor" in result.stdout
    assert "words/s" in result.stderr and "auto chose cy" in result.stderr
    assert int(result.stdout.split("LAS ")[1].split()[0]) > 50
