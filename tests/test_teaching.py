"""A small model that learns from raw text, as a large one has annotated it."""

import pytest

import phylodep
from phylodep.documents.document import Document
from phylodep.training.data import TrainingSet
from support import (
    contents,
    document_of,
    running_text,
    small_recipe_for_text,
    write,
    written_treebank,
)

RAW = running_text(written_treebank(120, "raw"))


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    """A small model that has seen only another script."""
    folder = tmp_path_factory.mktemp("stranger")
    data = write(folder / "zh.conllu", written_treebank(40, "zh", spaces=False))
    return phylodep.train(data, folder / "model", recipe=small_recipe_for_text())


def las(model, release):
    return model.evaluate(release / "da-test.conllu", start="words")["da"].scores.las


def test_learns_from_raw_text_alone(
    stranger, large_model, written_release, interface, tmp_path, caplog
):
    raw, out = write(tmp_path / "story.txt", RAW), tmp_path / "taught"
    arguments = ["adapt", "--raw", raw, "--teacher", large_model.path, "--model", stranger.path]
    interface(
        [*arguments, "--lang", "da", "--out", out],
        lambda: phylodep.adapt([], "da", out, model=stranger, raw=raw, teacher=large_model),
    )
    taught = phylodep.load(out)
    assert las(taught, written_release) > las(stranger, written_release) + 15
    assert taught.stored.pin is None
    *_, record = taught.manifest.data.values()
    assert (record.words, record.model_labelled.sentences) == (0, pytest.approx(120, abs=10))
    assert taught.manifest.nodes["da"].assessment is None
    taught.parse("Balah lomir.", "da")
    assert "da was taught by a model and never scored" in caplog.text


def test_a_later_adaptation_keeps_what_was_taught(stranger, large_model, tmp_path):
    raw, few = write(tmp_path / "raw.txt", RAW), write(tmp_path / "f.conllu", written_treebank(6))
    taught = phylodep.adapt(few, "da", tmp_path / "a", model=stranger, raw=raw, teacher=large_model)
    *_, record = taught.manifest.data.values()
    assert (record.sentences, taught.manifest.nodes["da"].assessment) == (6, None)
    again = phylodep.adapt(few, "da", tmp_path / "b", model=taught, cross_validate=False)
    assert again.manifest.nodes["da"].adaptation.start == "da"


def test_train_teaches_each_language_of_a_folder(large_model, tmp_path):
    write(tmp_path / "raw" / "fo.txt", RAW)
    write(tmp_path / "raw" / "Danish.news.txt", RAW)
    data = write(tmp_path / "da_toy-train.conllu", written_treebank(5))
    options = {"raw": tmp_path / "raw", "teacher": large_model.path, "parser_only": True}
    options["recipe"] = small_recipe_for_text()
    model = phylodep.train(data, tmp_path / "m", **options)
    records = model.manifest.data
    assert {code: one.sentences for code, one in records.items()} == {"da_toy": 5, "fo": 0}
    assert all(one.model_labelled.words > 500 for one in records.values())
    assert not any(node.assessment for node in model.manifest.nodes.values())

    before = contents(model.path)
    assert contents(phylodep.train(data, model.path, **options).path) == before
    write(tmp_path / "raw" / "fo.txt", RAW + " Tomo.")
    with pytest.raises(phylodep.ModelError, match=r"other data \(fo\)"):
        phylodep.train(data, model.path, **options)


@pytest.mark.parametrize(("own", "copies"), [(1, 10), (10, 5), (300, 2)])
def test_peoples_sentences_weigh_more(own, copies):
    train, taught = document_of(written_treebank(own)), document_of(written_treebank(200))
    assert len(TrainingSet(train, Document.join([]), taught=taught).material) == 200 + own * copies


def test_refusals(stranger, large_model, written_release, tmp_path):
    raw, out = write(tmp_path / "da.txt", " \n"), tmp_path / "out"
    with pytest.raises(phylodep.InputError, match="no text to learn from"):
        phylodep.adapt([], "da", out, model=stranger, raw=raw, teacher=large_model)
    with pytest.raises(phylodep.InputError, match="--raw needs --teacher"):
        phylodep.train(written_release, out, raw=raw)
    with pytest.raises(phylodep.InputError, match="--teacher needs some text"):
        phylodep.train(written_release, out, teacher=large_model)
    assert not out.exists()
