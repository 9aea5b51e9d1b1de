import conllu
import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
from phylodep.components.lesson import Lesson
from phylodep.components.recipe import Noise
from phylodep.components.tagger.classes import Classes
from phylodep.components.tagger.component import Tagger
from phylodep.documents.symbols import FEATS, UPOS
from phylodep.networks import dy, optimiser
from support import (
    arcs,
    assert_parsed,
    document_of,
    edit_column,
    random_part,
    run,
    running_text,
    small_recipe_for_text,
    word_rows,
    write,
    written_treebank,
)

GOLD = written_treebank(8, seed=4)
UNTAGGED = edit_column(edit_column(GOLD, 3, lambda _: "_"), 5, lambda _: "_")
FEATURES = ["Case=Acc", "Case=Nom", "NumType=Card", "Number=Plur", "Number[psor]=Sing"]
VOCABULARY = {"tags": ["", "ADJ", "NOUN"], "features": ["", "Abbr=Yes", *FEATURES]}
GROUPS = [[0, 1, 2], [3, 4], [5], [6], [7]]


def columns(text, *numbers):
    return [[row[number] for number in numbers] for rows in word_rows(text) for row in rows]


def test_probabilities_are_a_softmax_in_each_group_with_a_zero_for_none():
    scores = np.random.default_rng(0).normal(0, 30, (50, 8)).astype(np.float32)
    found = Classes(VOCABULARY, FEATURES).probabilities(scores)
    for group in GROUPS:
        powers = np.exp(scores[:, group].astype(np.float64))
        expected = powers / (1 + powers.sum(axis=1, keepdims=True))
        np.testing.assert_allclose(found[:, group], expected, atol=1e-6)


def test_each_word_takes_the_best_allowed_value_above_zero_of_each_attribute():
    numbers = np.random.default_rng(0)
    scores, allowed = numbers.integers(-2, 3, (200, 5)).astype("f"), numbers.random((200, 5)) < 0.8
    bundles = Classes(VOCABULARY, FEATURES).best_features(
        scores, allowed, np.arange(200, dtype="i")
    )
    for word, row in enumerate(scores * allowed):
        best = [max(group, key=lambda n: row[n - 3]) - 3 for group in GROUPS[1:]]
        expected = sorted((FEATURES[n] for n in best if row[n] > 0), key=str.lower)
        assert bundles.at(word) == ("|".join(expected) or "_")


def test_dynets_gradient_is_the_slope_of_the_engines_loss(monkeypatch):
    recipe = replace(small_recipe_for_text().tagger, noise=Noise(), affix_bits=4, batch=99)
    document = document_of(GOLD)
    part = random_part(Tagger(recipe), document, 0.2)
    classes, plan = (
        Classes(part.vocabulary, part.table.features),
        part.component.encoder(part.vocabulary),
    )
    words, weights = plan.reader(part.vocabulary)(document, None), part.weights
    tags = np.eye(len(classes.tags), dtype=bool)[document.column(UPOS).map(classes.tags.index)]
    gold = np.hstack([tags, classes.marks(document.column(FEATS).by_word())])

    def loss(weights):
        narrow = classes.narrowed(weights)
        scores = plan.load(narrow).encode(words)[0] + narrow["classes.bias"]
        attributes = np.array(
            [""] * len(classes.tags) + [f.split("=")[0] for f in classes.features]
        )
        totals = [1 + np.exp(scores[:, attributes == a], dtype="d").sum(1) for a in set(attributes)]
        return np.log(totals).sum() - scores[gold].sum(dtype="d")

    def plain_trainer(collection, **_):
        trainer = dy.SimpleSGDTrainer(collection)
        trainer.set_clip_threshold(-1)
        return trainer

    monkeypatch.setattr(dy, "AdamTrainer", plain_trainer)
    monkeypatch.setattr(optimiser, "_WARM_UP_STEPS", 1)
    for name, stepped in part.component.train(part, Lesson(0, document, None, (1, 1))).items():
        gradient = weights[name] - stepped
        step = 0.01 * gradient / np.linalg.norm(gradient)
        rise = loss(weights | {name: weights[name] + step}) - loss(
            weights | {name: weights[name] - step}
        )
        assert rise / 0.02 == pytest.approx(np.linalg.norm(gradient), rel=0.02), name


def test_learns_tags_and_features(text_model, written_release):
    for result in text_model.evaluate(written_release, start="words").values():
        assert min(map(result.scores.percent, ["upos", "features", "las"])) > 90


def test_missing_tags_are_filled_and_the_output_says_so(text_model):
    output = text_model.parse(UNTAGGED, "da")
    assert output.count("# phylodep_tagged = all\n") == 8
    assert columns(output, 3, 5) == columns(GOLD, 3, 5)
    assert_parsed(output)
    assert text_model.parse(output, "da") == text_model.parse(output, "da", retag=True) == output


def test_given_tags_and_features_are_kept_word_by_word(text_model):
    rows = [row.split("\t") for row in GOLD.split("\n\n")[0].split("\n") if "-" not in row[:3]]
    rows[0][3], rows[1][3], rows[1][5], rows[2][3], rows[2][5] = "INTJ", "_", "Own=Yes", "", "_"
    rows[0][5] = "_"
    output = text_model.parse("# mine\n" + "\n".join(map("\t".join, rows)), "da")
    gold = columns(GOLD, 3, 5)
    assert output.startswith("# mine\n# phylodep_tagged = 2 3\n")
    assert columns(output, 3, 5)[:3] == [["INTJ", "_"], [gold[1][0], "Own=Yes"], gold[2]]


def test_tagged_input_is_left_alone_unless_retagged(text_model, tmp_path):
    wrong = edit_column(GOLD, 3, lambda tag: "_" if tag == "_" else "X")
    assert "phylodep_tagged" not in text_model.parse(wrong, "da")
    source = write(tmp_path / "in", wrong)
    output = run("parse", source, "--model", text_model.path, "--lang", "da", "--retag").stdout
    assert columns(output, 3, 5) == columns(GOLD, 3, 5)


def test_a_sentences_tags_do_not_depend_on_its_neighbours(text_model):
    alone = "".join(text_model.parse(block + "\n\n", "sv") for block in UNTAGGED.split("\n\n"))
    assert alone == text_model.parse(UNTAGGED, "sv", threads=2)


def test_token_lists_get_their_tags(text_model):
    parsed = text_model.parse(conllu.parse(UNTAGGED), "da")
    expected = conllu.parse(text_model.parse(UNTAGGED, "da"))
    assert parsed == expected
    assert parsed[0].metadata["phylodep_tagged"] == "all"


def test_a_bad_sentence_among_untagged_ones_keeps_its_line(text_model, caplog):
    output = text_model.parse(UNTAGGED + "1\tbad\tline\n\n", "da", skip_bad=True)
    assert arcs(output[: output.index("1\tbad")]) == arcs(text_model.parse(UNTAGGED, "da"))
    assert [f":{UNTAGGED.count(chr(10)) + 1}: " in note for note in caplog.messages] == [True]


def test_a_parser_only_model_says_what_it_lacks_and_can_be_completed(
    text_model, written_release, tmp_path
):
    settings = {"data": written_release, "out": tmp_path, "recipe": small_recipe_for_text()}
    bare = phylodep.train(**settings, parser_only=True)
    with pytest.raises(phylodep.InputError, match="no UPOS"):
        bare.parse(UNTAGGED, "da")
    with pytest.raises(phylodep.ModelError, match=r"no finished tokeniser.*--parser-only"):
        bare.parse("Plain text.", "da")
    phylodep.train(**settings, jobs=1)
    # Its parser alone differs, as that has had no tagger to practise with.
    parts, whole = (one.manifest.nodes["da"].parts for one in (phylodep.load(tmp_path), text_model))
    assert [name for name in whole if parts[name] != whole[name]] == ["parser"]
    assert phylodep.load(tmp_path).evaluate(written_release, start="words")["da"].scores.las > 80


def test_a_long_document_is_tagged_as_its_parts_are(text_model, monkeypatch):
    text = running_text(written_treebank(5, "long"))
    whole = text_model.parse(text, "da")
    monkeypatch.setattr("phylodep.components.tagger.classes._WORDS_AT_ONCE", 7)
    assert text_model.parse(text, "da") == whole
