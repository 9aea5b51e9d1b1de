import json

import phylodep
from phylodep.store.manifest import Measured
from support import invented_treebank, run, write, written_treebank


def test_each_language_has_its_source_its_words_and_any_score(text_model, written_release):
    listed = json.loads(run("languages", "--model", text_model.path, "--json").stdout)
    assert listed == [one._asdict() for one in text_model.languages()]
    danish, faroese = (next(one for one in listed if one["code"] == code) for code in ("da", "fo"))
    dev = text_model.evaluate(written_release, split="dev", start="words")["da"].scores
    assert (danish["name"], danish["source"], danish["las"]) == (
        "Danish",
        "treebank",
        round(dev.las, 2),
    )
    assert danish["words"] == text_model.manifest.data["da"].words
    assert (faroese["source"], faroese["words"], faroese["las"]) == ("relative", 0, None)
    assert "relative (North Germanic)" in run("languages", "--model", text_model.path).stdout


def test_an_adapted_language_has_its_cross_validated_score_and_costs_no_copy(text_model, tmp_path):
    trees = write(tmp_path / "mine.conllu", written_treebank(6, "new"))
    adapted = phylodep.adapt(trees, "Elfdalian", tmp_path / "m", model=text_model, under="da")
    (own,) = (one for one in adapted.languages() if one.name == "Elfdalian")
    assert own.las and own.measured == "from words, cross-validation"
    root = f"{adapted.manifest.nodes['World'].parts['parser'].weights}.safetensors"
    assert (adapted.path / root).samefile(text_model.path / root)


def test_a_poor_parse_is_announced_once_and_only_without_tags(text_model, caplog):
    def warnings(model, given, lang):
        caplog.clear()
        for _ in range(2):
            model.parse(given, lang)
        return [one for one in caplog.messages if "wrong" in one]

    model = phylodep.load(text_model.path)
    assert not warnings(model, invented_treebank(1), "fo") + warnings(model, "Balah lomir.", "da")
    (warning,) = warnings(model, "Balah lomir.", "fo")
    assert "no annotation of fo" in warning and "phylodep adapt" in warning
    model = phylodep.load(text_model.path)
    model.manifest.measured |= {"da": Measured(31, "text", "x"), "sv": Measured(60, "text", "x")}
    assert "da scores 31 LAS" in warnings(model, "Balah lomir.", "da")[0]
    assert not warnings(model, "Balah lomir.", "sv")
