import random
import zlib

import numpy as np
import pytest
import safetensors.numpy
from msgspec.structs import replace

import phylodep
from phylodep.clues.glosses import features_in, tags_in
from phylodep.clues.pooling import pooled
from phylodep.clues.usage import keys_of, measures_of, profile_of, profiles_in
from phylodep.documents.symbols import UD_TAGS
from support import (
    contents,
    document_of,
    edit_column,
    invented_treebank,
    line,
    run,
    running_text,
    sentence,
    small_recipe_for_text,
    word_rows,
    write,
    written_treebank,
)

GLOSSES = {"NOUN": "dog", "VERB": "see", "ADJ": "big", "DET": "the", "PRON": "my", "PROPN": "Ana"}


def glossed(text):
    rows = [row.split("\t") for row in text.split("\n")]
    for row in rows:
        if len(row) == 10 and row[3] in GLOSSES:
            row[9] = f"Gloss={GLOSSES[row[3]]}"
    return "\n".join(map("\t".join, rows))


def tag_score(model, gold, **options):
    (result,) = model.evaluate(gold, lang="fo", **{"start": "words"} | options).values()
    return result.scores.percent("upos")


@pytest.fixture(scope="module")
def guesser(tmp_path_factory):
    """Its forms say nothing of their tags, so that it has need of clues."""
    folder, recipe = tmp_path_factory.mktemp("guesser"), small_recipe_for_text()
    write(folder / "data/da.conllu", glossed(invented_treebank(200)))
    write(folder / "data/sv.conllu", invented_treebank(200, 1))
    tagger = replace(recipe.tagger, budget=replace(recipe.budget, from_scratch=400))
    recipe = replace(recipe, tagger=tagger, tokeniser=None, others={"lemmatiser": None})
    return phylodep.train(folder / "data", folder / "model", only="fo", recipe=recipe)


def test_the_tagger_learns_to_read_glosses_and_only_that_setting_shows_them(guesser, tmp_path):
    plain = write(tmp_path / "plain.conllu", invented_treebank(30, "new"))
    gold = write(tmp_path / "gold.conllu", glossed(plain.read_text("utf-8")))
    assert tag_score(guesser, gold) == tag_score(guesser, plain) < 80
    assert tag_score(guesser, gold, start="glosses") > 95
    table = run("evaluate", gold, "--model", guesser.path, "--lang", "fo", "--from", "glosses")
    assert table.stdout.endswith("glosses\n")


def test_a_list_with_some_mistakes_helps(guesser, tmp_path):
    text, chance = invented_treebank(30, "new"), random.Random(0)
    rows = (row for rows in word_rows(text) for row in rows)
    entries = (f"{row[1]}\t{row[3] if chance.random() > 0.1 else 'ADJ'}\n" for row in rows)
    gold, lexicon = write(tmp_path / "gold.conllu", text), write(tmp_path / "l", "".join(entries))
    assert tag_score(guesser, gold, lexicon=lexicon) > tag_score(guesser, gold) + 10


@pytest.mark.parametrize(
    ("gloss", "tags", "features"),
    [
        ("go-3SG.PST", [], "Number=Sing Person=3 Tense=Past"),
        ("2Plur.Fut", ["AUX"], "Number=Plur Person=2 Tense=Fut"),
        ("=ERG", ["ADP"], "Case=Erg"),
        ("1SG>3PL", ["PRON"], ""),
        ("all", [], ""),
        ("3", [], "Person=3"),
    ],
)
def test_what_abbreviations_say(gloss, tags, features):
    assert (tags_in(gloss), sorted(features_in(gloss))) == (tags, features.split())


def test_a_glosss_features_reach_a_model_that_never_saw_one():
    for gloss, number in {"sheep-PL": "Plur", "sheep.SG": "Sing"}.items():
        given = sentence(line(1, "the", "DET"), line(2, "sheep", "_")[:-1] + f"Gloss={gloss}")
        assert f"Number={number}" in word_rows(phylodep.load().parse(given, "en"))[0][1][5]


def test_profiles_are_the_same_under_a_cipher():
    text = written_treebank(60)
    cipher = str.maketrans("aeioubdk", "eiouadkb")
    lower = edit_column(text, 1, str.lower)
    own, other = (
        profiles_in(document_of(one))
        for one in (lower, edit_column(lower, 1, lambda form: form.translate(cipher)))
    )
    assert {form.translate(cipher): profile for form, profile in own.items()} == other
    (known, unknown) = measures_of([profile_of(form, own) for form in (".", "zzzq")])
    assert known[0] > unknown[0] == 0 and unknown.any()


def test_pooling_mends_a_tag_from_the_words_with_the_same_ending():
    document, tags = document_of(written_treebank(80)), sorted(UD_TAGS)
    gold, random = document.column("upos").map(tags.index), np.random.default_rng(0)
    scores = 2 * np.eye(len(tags))[gold] + random.normal(size=(len(gold), len(tags)))
    chances = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    before, after = (
        np.mean(one.argmax(axis=1) == gold) for one in (chances, pooled(keys_of(document), chances))
    )
    assert after > before + 0.2


def test_raw_text_alone_makes_a_leaf_that_stores_no_sentence(text_model, tmp_path):
    text = running_text(written_treebank(30, "raw"))
    arguments = "--lang", "fo", "--model", text_model.path, "--out", tmp_path / "model"
    assert run("adapt", "--raw", write(tmp_path / "raw.txt", text), *arguments).returncode == 0
    adapted, words = phylodep.load(tmp_path / "model"), text.split()
    assert words[1] in adapted.stored.wordbook("fo").profiles and adapted.route("fo").is_borrowed
    before, after = (word_rows(one.parse(text, "fo")) for one in (text_model, adapted))
    assert [[row[1] for row in rows] for rows in before] == [[r[1] for r in rows] for rows in after]
    for name, content in contents(adapted.path).items():
        if name != "manifest.json" and "table" in (arrays := safetensors.numpy.load(content)):
            content = zlib.decompress(arrays["table"].tobytes())
        assert " ".join(words[1:3]).encode() not in content


def test_a_wordbook_outlives_more_adapting_and_packing(text_model, tmp_path):
    raw = write(tmp_path / "raw.txt", running_text(written_treebank(30, "raw")))
    trees, options = write(tmp_path / "fo.conllu", written_treebank(8, "fo")), {"jobs": 1}
    lexicon = write(tmp_path / "list", "zub\tadv\n")
    first = phylodep.adapt(trees, "fo", tmp_path / "1", model=text_model, raw=raw, **options)
    node = first.manifest.nodes["fo"]
    assert node.adaptation.self_taught_words > 100 and node.assessment
    assert not first.route("fo").is_borrowed
    phylodep.adapt([], "fo", tmp_path / "2", model=first, lexicon=lexicon, **options)
    phylodep.pack(tmp_path / "2", tmp_path / "3")
    wordbook = phylodep.load(tmp_path / "3").stored.wordbook("fo")
    assert wordbook.profiles == first.stored.wordbook("fo").profiles and "zub" in wordbook.entries


def test_a_large_model_takes_the_same_clues(large_model, tmp_path):
    raw = write(tmp_path / "raw.txt", running_text(written_treebank(10, "raw")))
    trees = write(tmp_path / "fo.conllu", written_treebank(3, "fo"))
    clues = {"raw": raw, "lexicon": write(tmp_path / "list", "zub\t\t\tNumber=Dual\n")}
    adapted = phylodep.adapt(trees, "fo", tmp_path / "model", model=large_model, **clues)
    assert adapted.manifest.nodes["fo"].adaptation.self_taught_words
    assert "Number=Dual" in adapted.parse("Zub lomir.", "fo")


def test_raw_text_that_is_empty_is_refused(text_model, tmp_path):
    with pytest.raises(phylodep.InputError, match="no text to learn from"):
        phylodep.adapt([], "fo", tmp_path / "m", model=text_model, raw=write(tmp_path / "r", "\n"))
