import json
import pickle
import subprocess
import sys

import msgspec
import numpy as np
import pytest

import phylodep
from phylodep.components.recipe import Packing
from phylodep.runtime.stored import StoredModel
from phylodep.store.compression import packed, steps_for
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import encode
from support import (
    VERSION_1,
    VERSION_2,
    invented_treebank,
    run,
    running_text,
    small_recipe,
    without_marks,
    write,
    written_treebank,
)

TEXT = invented_treebank(3)


def weights_of(folder, node):
    return ModelFolder(folder).arrays_path(
        phylodep.load(folder).manifest.nodes[node].parts["parser"].weights
    )


def test_can_be_moved_and_its_manifest_reformatted(model, model_copy):
    manifest = model_copy / "manifest.json"
    write(manifest, msgspec.json.format(manifest.read_bytes(), indent=4).replace(b"\n", b"\r\n"))
    assert phylodep.load(model_copy).parse(TEXT, "da") == model.parse(TEXT, "da")


@pytest.mark.parametrize(
    "parse",
    [*VERSION_1.glob("??.conllu"), *VERSION_2.glob("??.conllu")],
    ids=lambda p: str(p)[-19:],
)
def test_earlier_formats_open_and_parse_as_their_own_releases_did(parse, tmp_path):
    old, lang = phylodep.load(parse.parent / "model", precision="float32"), parse.stem
    expected = parse.read_text("utf-8")
    parsed = old.parse(running_text(expected), lang)
    assert without_marks(parsed) == without_marks(expected)
    old.report(tmp_path / "page.html")
    assert "Danish (da)" in (tmp_path / "page.html").read_text("utf-8")


def test_a_packed_copy_is_small_and_parses_alike(model, release, tmp_path):
    assert run("pack", model.path, "--out", tmp_path).returncode == 0
    whole, small = (one.evaluate(release) for one in (model, phylodep.load(tmp_path)))
    assert all(small[code].scores.las > whole[code].scores.las - 2 > 90 for code in whole)
    assert (
        weights_of(tmp_path, "da").stat().st_size < weights_of(model.path, "da").stat().st_size / 10
    )
    with pytest.raises(phylodep.ModelError, match="holds a model"):
        phylodep.pack(model.path, tmp_path)


def test_rounding_errors_do_not_add_up_down_the_tree(text_model, tmp_path):
    phylodep.pack(text_model.path, tmp_path)
    small = phylodep.load(tmp_path)
    for part, component in small.stored.components.items():
        nodes, parameters = small.manifest.nodes, component.parameters(small.manifest.vocabulary)
        assert nodes["da"].parts[part].bases == nodes["World"].parts[part].summands
        root, exact = (text_model.stored.weights([node], part) for node in ("World", "da"))
        steps = steps_for(root, parameters, component.coarseness, is_root=False)
        for name, array in small.stored.weights(["da"], part).items():
            assert np.sqrt(np.mean(np.square(array - exact[name]))) < steps[name] / 2


@pytest.mark.parametrize("array", ["steps", "changed", "codes"])
def test_packed_weights_of_another_size_are_refused(array, model_copy):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    weights = StoredModel(folder).weights(["da"], "parser")
    arrays = packed(weights, dict.fromkeys(weights, 0.01))
    manifest.nodes["da"].parts["parser"].rows = []
    arrays[array] = arrays[array][: len(arrays[array]) // 2]
    manifest.nodes["da"].parts["parser"].weights = folder.write_arrays(arrays)
    write(folder.manifest_path, encode(manifest))
    with pytest.raises(phylodep.ModelError, match="do not fit"):
        phylodep.load(model_copy).parse(TEXT, "da")


def test_a_node_stores_only_the_characters_that_it_has_changed(text_model):
    stored, characters = text_model.stored, text_model.manifest.vocabulary["characters"]
    rows = text_model.manifest.nodes["da"].parts["parser"].rows
    of_root, own = (stored.folder.read_arrays(one, "")["embedding.characters.rows"] for one in rows)
    assert len(of_root) == len(characters)
    is_han = np.array([one >= "\u4e00" for one in characters])
    assert len(own) > 10 and is_han.sum() > 10 and not is_han[own].any()
    root, danish = (stored.weights([n], "parser")["embedding.characters"] for n in ("World", "da"))
    assert np.array_equal((root == danish).all(axis=1), ~np.isin(range(len(root)), own))


@pytest.mark.parametrize("version", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_earlier_formats_are_packed_and_adapted_whole(version, tmp_path):
    old, text = phylodep.load(version / "model"), running_text(written_treebank(3))
    phylodep.pack(old.path, tmp_path / "small")
    assert phylodep.load(tmp_path / "small").parse(text, "da")
    data = write(tmp_path / "a.conllu", written_treebank(3))
    adapted = phylodep.adapt(data, "nl", tmp_path / "new", model=old)
    assert all(adapted.parse(text, lang) == old.parse(text, lang) for lang in ("da", "fo"))
    assert all(adapted.manifest.nodes[name] == node for name, node in old.manifest.nodes.items())


def test_loaded_languages_are_kept_up_to_a_size(model, monkeypatch):
    def reads_of(cache_megabytes):
        loaded, nodes = phylodep.load(model.path, cache_megabytes=cache_megabytes), []
        read = loaded.stored.part
        monkeypatch.setattr(
            loaded.stored, "part", lambda *a, **k: nodes.append(a[0]) or read(*a, **k)
        )
        for lang in ["da", "sv", "da", "tr", "da", "sv"]:
            assert loaded.parse(TEXT, lang) == model.parse(TEXT, lang)
        return nodes

    size = sum(array.nbytes for array in model.stored.weights(["da"], "parser").values()) / 1e6
    assert reads_of(3.5 * size) == ["da", "sv", "tr"]
    assert reads_of(2.5 * size) == ["da", "sv", "tr", "sv"]
    assert len(reads_of(0)) == 6


FORK = """
import os, sys, threading, phylodep
model, is_loading, may_go_on = phylodep.load(), threading.Event(), threading.Event()
read = model.stored.part
def slowly(*arguments, **options):
    if threading.current_thread() is not threading.main_thread():
        is_loading.set()
        may_go_on.wait()
    return read(*arguments, **options)
model.stored.part = slowly
threading.Thread(target=model.parse, args=["Hello.", "en"]).start()
is_loading.wait()
if os.fork() == 0:
    os._exit("root" not in model.parse("Hello.", "en"))
may_go_on.set()
sys.exit(os.wait()[1])
"""


def test_a_child_that_is_forked_while_a_language_loads_can_parse():
    subprocess.run([sys.executable, "-c", FORK], check=True, timeout=60)


def test_can_be_sent_to_another_process(model):
    assert pickle.loads(pickle.dumps(model)).parse(TEXT, "da") == model.parse(TEXT, "da")


def test_weights_are_loaded_on_demand(model_copy):
    weights_of(model_copy, "tr").unlink()
    partial = phylodep.load(model_copy)
    assert partial.parse(TEXT, "da")
    with pytest.raises(phylodep.ModelError, match="weights of tr is missing"):
        partial.parse(TEXT, "tr")


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("manifest", lambda content: content[:-40], "damaged"),
        ("manifest", lambda content: b"", "damaged"),
        ("manifest", lambda content: content.replace(b'"NOUN"', b'"NOON"'), "altered"),
        ("manifest", lambda content: content.replace(b'"version":3', b'"version":4'), "upgrade"),
        ("manifest", lambda content: json.dumps({"format": "x", "version": 1}), "not the manifest"),
        ("weights", lambda content: content[:-1], "truncated"),
        ("weights", lambda content: content[:-1] + bytes([content[-1] ^ 1]), "altered"),
    ],
)
def test_damage_gets_a_message(file, damage, message, model_copy):
    path = weights_of(model_copy, "da") if file == "weights" else model_copy / "manifest.json"
    write(path, damage(path.read_bytes()))
    with pytest.raises(phylodep.ModelError, match=message):
        phylodep.load(model_copy).parse(TEXT, "da")
    result = run("parse", "-", "--model", model_copy, "--lang", "da", input=TEXT.encode())
    assert (result.returncode, message in result.stderr, path.name in result.stderr) == (
        1,
        True,
        True,
    )


def test_weights_of_another_shape_are_refused(model_copy):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    weights = folder.read_arrays(manifest.nodes["da"].parts["parser"].weights, "")
    weights["scorer.root"] = np.zeros(1, np.float32)
    manifest.nodes["da"].parts["parser"].weights = folder.write_arrays(weights)
    write(folder.manifest_path, encode(manifest))
    with pytest.raises(phylodep.ModelError, match="do not fit"):
        phylodep.load(model_copy).parse(TEXT, "da")


def test_a_manifest_cannot_point_outside_its_folder(model_copy):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    manifest.nodes["da"].parts["parser"].weights = "../elsewhere"
    write(folder.manifest_path, encode(manifest))
    with pytest.raises(phylodep.ModelError, match="weights"):
        phylodep.load(model_copy)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(phylodep.ModelError, match=r"no manifest\.json"):
        phylodep.load(tmp_path)


@pytest.mark.parametrize("average_path", [True, False])
def test_an_unseen_language_gets_the_mean_weights_of_its_ancestors(average_path, model_copy):
    folder, random = ModelFolder(model_copy), np.random.default_rng(0)
    manifest = folder.read_manifest()
    manifest.recipes["parser"]["average_path"] = average_path
    middle = folder.read_arrays(manifest.nodes["World"].parts["parser"].weights, "")
    expected = phylodep.load(model_copy).parse(TEXT, "World")
    noise = {name: random.standard_normal(a.shape, np.float32) for name, a in middle.items()}
    for node, sign in (("World", 1), ("Mainland Scandinavian", -1)):
        moved = {name: middle[name] + sign * noise[name] for name in middle}
        manifest.nodes[node].parts["parser"].weights = folder.write_arrays(moved)
        manifest.nodes[node].parts["parser"].rows = manifest.nodes["World"].parts["parser"].rows
    write(folder.manifest_path, encode(manifest))
    assert (phylodep.load(model_copy).parse(TEXT, "fo") == expected) == average_path


def test_a_recipe_can_pack_each_node_before_its_children_train(release, tmp_path):
    recipe = small_recipe(packing=Packing(family=2, leaf=1), refining_epsilon=0.01)
    model = phylodep.train(release, tmp_path / "model", recipe=recipe)
    nodes = model.manifest.nodes
    assert nodes["da"].parts["parser"].bases == nodes[nodes["da"].parent].parts["parser"].summands
    assert all(result.scores.las > 90 for result in model.evaluate(release).values())
    phylodep.pack(model.path, tmp_path / "again")
    assert phylodep.load(tmp_path / "again").manifest == model.manifest
