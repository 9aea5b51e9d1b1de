"""Data that users bring to `train`, each through the command and through Python."""

import gzip
import unicodedata

import pytest

import phylodep
from phylodep.cli import main
from phylodep.training import recipes
from support import (
    invented_treebank,
    small_recipe,
    with_heads,
    write,
    written_treebank,
)

TEXT, OTHER = invented_treebank(4), invented_treebank(3, seed=1)


@pytest.fixture(params=["command", "python"])
def train(request, tmp_path, monkeypatch, capsys):
    """Writes files and trains on their folder. Refusals raise InputError."""
    monkeypatch.setitem(recipes.RECIPES, "default", small_recipe(batch=1, stage_steps=50))

    def train(files, out="model", **options):
        data, out = tmp_path / f"data for {out}", tmp_path / out
        for name, content in files.items():
            write(data / name, content)
        if request.param == "python":
            return phylodep.train(data, out, **options)
        arguments = ["train", str(data), "--out", str(out)]
        for name, value in options.items():
            arguments += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
        if main(arguments):
            raise phylodep.InputError(capsys.readouterr().err)
        return phylodep.load(out)

    return train


def sizes(model):
    return {code: record.sentences for code, record in model.manifest.data.items()}


def test_files_as_people_save_them_give_the_same_model(train):
    messy = "\ufeff" + unicodedata.normalize("NFD", OTHER).replace("\n", "\r\n").rstrip()
    files = {
        "da_x-ud-train-b.conllu.gz": gzip.compress(messy.encode()),
        "da_x-ud-train-a.conllu": TEXT,
    }
    clean = train({"da_x-ud-train.conllu": TEXT + OTHER}, out="clean")
    assert train(files).manifest == clean.manifest


BAD_TREES = [
    (with_heads(0, 3, 2), 2, "cycle"),
    (with_heads(0, 0), 6, "several roots"),
    (with_heads(2, 1), 8, "no root"),
    (with_heads(0, 7), 12, "out of range"),
    (with_heads(0, "_"), 15, "HEAD is '_'"),
]


def test_bad_trees_are_all_listed_before_training_or_left_out(train, tmp_path, caplog):
    files = {"da-train.conllu": "".join(case[0] for case in BAD_TREES) + TEXT}
    files["da-dev.conllu"] = with_heads(1)
    with pytest.raises(phylodep.InputError, match=r"da-dev\.conllu:1: no root") as refusal:
        train(files)
    for _, number, cause in BAD_TREES:
        assert refusal.match(rf"da-train\.conllu:{number}: .*{cause}")
    assert not (tmp_path / "model").exists()
    assert sizes(train(files, skip_bad=True)) == {"da": 4}
    assert "6 bad sentences left out" in caplog.text


@pytest.mark.parametrize("content", ["", "# only a comment\n"])
def test_an_empty_file(train, content):
    with pytest.raises(phylodep.InputError, match=r"da\.conllu: no sentences"):
        train({"da.conllu": content})


def test_one_word_sentences(train):
    assert train({"da.conllu": with_heads(0)}).parse(with_heads(0, 1), "da")


def test_layouts(train, caplog):
    model = train(
        {
            "UD_Tamil/ta-ud-train.conllu": TEXT,  # As in UD 1.4.
            "UD_Tamil/ta-ud-dev.conllu": OTHER,
            "UD_Tamil/draft.conllu": "oops",
            "UD_Tamil/not-to-release/ta-ud-train.conllu": "oops",
            "renamed/qtd_sagt-ud-train.conllu": OTHER,
            "renamed/sources/qtd_sagt-ud-train.conllu": "oops",
            "UD_Tamil-Other/ta_other-ud-test.conllu": OTHER,
            "UD_Telugu-X/te_x-ud-test.conllu": OTHER,
        },
        only="te",
    )
    assert sizes(model) == {"qtd_sagt": 3, "ta": 4}
    assert model.manifest.nodes["qtd"].parent == "World"
    routes = [model.route(code) for code in ("ta_other", "te_x")]
    assert [(r.node, r.kind) for r in routes] == [
        ("ta", "same-language"),
        ("ta", "unseen-language"),
    ]
    assert "draft.conllu is left out" in caplog.text
    assert "ta_other, te_x" in caplog.text


def test_a_checkout_of_one_treebank(train):
    files = {
        "da_x-ud-train.conllu": TEXT,
        "not-to-release/da.conllu": "oops",
        "a/sv.conllu": "oops",
    }
    assert sizes(train(files)) == {"da_x": 4}


def test_a_treebank_with_no_text_is_left_out_unless_asked_for(train, caplog):
    files = {
        "ja_a-ud-train.conllu": TEXT,
        "ja_b-ud-train.conllu": with_heads(0, 1).replace("bala", "_"),
    }
    assert list(sizes(train(files))) == ["ja_a"]
    assert "ja_b is left out" in caplog.text
    assert list(sizes(train(files, out="asked", keep_textless=True, only="eu"))) == ["ja_a", "ja_b"]


def test_a_test_only_treebank_is_trained_on_when_asked_and_scores_say_so(train, tmp_path):
    files = {"fo_x-ud-test.conllu": TEXT}
    with pytest.raises(phylodep.InputError, match="--train-on-test"):
        train(files)
    results = train(files, train_on_test="Faroese").evaluate(tmp_path / "data for model")
    assert (results["fo_x"].trained_on_test, results["fo_x"].seen_sentences) == (True, 4)
    assert "trained on its test file" in phylodep.Comparison([results]).table().render()


def test_new_relations_and_features_are_learned_but_not_extpos(train):
    text = TEXT.replace("Mood=Ind", "ExtPos=ADV|Brand=New").replace("\tobj\t", "\tcomp:obj@x\t")
    vocabulary = train({"da.conllu": text}).manifest.vocabulary
    assert "Brand=New" in vocabulary["features"]
    assert "comp:obj@x" in vocabulary["subtypes"]
    assert not any("ExtPos" in feature for feature in vocabulary["features"])


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("(da,(da,sv));", "two nodes named 'da'"),
        ("(da,(sv,no);", "not a Newick tree"),
        ("(da,no);", "'sv_x' has no place"),
    ],
)
def test_bad_trees_of_languages(train, tree, message, tmp_path):
    with pytest.raises(phylodep.InputError, match=message):
        train(
            {"da.conllu": TEXT, "sv_x-ud-test.conllu": TEXT}, tree=write(tmp_path / "t.nwk", tree)
        )


@pytest.mark.parametrize(
    "tree", ["((da,sv)95,(no,fo)95);", "[&R] ((da:0.1,sv:0.2)0.98:1,(no,fo)87.5/100);"]
)
def test_trees_as_phylogenetic_programs_write_them(train, tree, tmp_path):
    for out, given in {"text": tree, "file": write(tmp_path / "t.nwk", tree)}.items():
        parents = train({"da.conllu": TEXT}, out, tree=given).manifest.tree
        assert parents["da"] == parents["sv"] != parents["no"] == parents["fo"]


def test_a_node_name_never_becomes_a_path_or_a_formula(train, tmp_path):
    name = "=../../<b>|x"
    model = train({"xyz.conllu": TEXT, "da.conllu": TEXT}, tree=f"(xyz,da,fo)'{name}';", only="fo")
    assert model.nodes == [name]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data for model", "model"]
    table = phylodep.Comparison(
        [model.evaluate({"fo": tmp_path / "data for model/da.conllu"})]
    ).table()
    assert f"\t'{name}\t" in table.render("tsv")
    assert r" =../../\<b\>\|x " in table.render("markdown")
    assert r" =../../\textless{}b\textgreater{}\textbar{}x " in table.render("latex")


def test_a_model_that_was_trained_on_some_of_a_test_file_is_scored_on_the_rest(tmp_path, caplog):
    seen, rest = written_treebank(8, "seen"), written_treebank(2, "rest")
    test = write(tmp_path / "fo_x-ud-test.conllu", seen)
    model = phylodep.train(test, tmp_path / "m", train_on_test="fo", recipe=small_recipe())
    results = model.evaluate(write(test, seen + rest))
    assert (results["fo_x"].scores.sentences, results["fo_x"].seen_sentences) == (2, 0)
    assert "only the other 2 count" in caplog.text
    compared = phylodep.Comparison([results], [phylodep.load().evaluate(test, lang="World")])
    assert "trained on the rest of its test file" in compared.table().render()
