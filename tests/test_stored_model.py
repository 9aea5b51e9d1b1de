import json
import pickle

import msgspec
import numpy as np
import pytest

import phylodep
from phylodep.store.compression import packed, steps_for
from phylodep.store.folder import ModelFolder
from support import VERSION_1, VERSION_2, invented_treebank, run, running_text, without_marks, write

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
    small, folder = phylodep.load(tmp_path).manifest, ModelFolder(text_model.path)
    for part in ("parser", "tagger", "tokeniser"):
        assert small.nodes["da"].parts[part].bases == small.nodes["World"].parts[part].files
        root, exact = (folder.read_weights(text_model.manifest, n, part) for n in ("World", "da"))
        steps = steps_for(part, root, is_root=False)
        for name, array in ModelFolder(tmp_path).read_weights(small, "da", part).items():
            assert np.sqrt(np.mean(np.square(array - exact[name]))) < steps[name] / 2


@pytest.mark.parametrize("array", ["steps", "changed", "codes"])
def test_packed_weights_of_another_size_are_refused(array, model_copy):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    weights = folder.read_weights(manifest, "da")
    arrays = packed(weights, steps_for("parser", weights, is_root=True))
    arrays[array] = arrays[array][: len(arrays[array]) // 2]
    manifest.nodes["da"].parts["parser"].weights = folder.write_arrays(arrays)
    folder.write_manifest(manifest)
    with pytest.raises(phylodep.ModelError, match="do not fit"):
        phylodep.load(model_copy).parse(TEXT, "da")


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
        ("manifest", lambda content: content.replace(b'"version": 2', b'"version": 3'), "upgrade"),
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
    weights = folder.read_weights(manifest, "da") | {"scorer.root": np.zeros(1, np.float32)}
    manifest.nodes["da"].parts["parser"].weights = folder.write_arrays(weights)
    folder.write_manifest(manifest)
    with pytest.raises(phylodep.ModelError, match="do not fit"):
        phylodep.load(model_copy).parse(TEXT, "da")


def test_a_manifest_cannot_point_outside_its_folder(model_copy):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    manifest.nodes["da"].parts["parser"].weights = "../elsewhere"
    folder.write_manifest(manifest)
    with pytest.raises(phylodep.ModelError, match="weights"):
        phylodep.load(model_copy)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(phylodep.ModelError, match=r"no manifest\.json"):
        phylodep.load(tmp_path)


@pytest.mark.parametrize("average_path", [True, False])
def test_an_unseen_language_gets_the_mean_weights_of_its_ancestors(average_path, model_copy):
    folder, random = ModelFolder(model_copy), np.random.default_rng(0)
    manifest = folder.read_manifest()
    manifest.recipe = msgspec.structs.replace(manifest.recipe, average_path=average_path)
    middle = folder.read_weights(manifest, "World")
    expected = phylodep.load(model_copy).parse(TEXT, "World")
    noise = {name: random.standard_normal(a.shape, np.float32) for name, a in middle.items()}
    for node, sign in (("World", 1), ("North Germanic", -1)):
        moved = {name: middle[name] + sign * noise[name] for name in middle}
        manifest.nodes[node].parts["parser"].weights = folder.write_arrays(moved)
    folder.write_manifest(manifest)
    assert (phylodep.load(model_copy).parse(TEXT, "fo") == expected) == average_path
