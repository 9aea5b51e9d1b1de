import random
import shutil
import unicodedata

import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
from phylodep.components.lemmatiser.choices import Choices
from phylodep.components.lemmatiser.edits import Case, applied, edits_between
from phylodep.components.lemmatiser.network import softmax_gradient
from phylodep.components.lemmatiser.table import LemmaTable
from phylodep.writing.plain import lowered
from support import (
    edit_column,
    edit_word,
    lemmatised,
    running_text,
    small_recipe_for_text,
    word_rows,
    write,
    written_treebank,
)


def lemmas(text):
    return [row[2] for rows in word_rows(text) for row in rows]


def blanked(text, *columns):
    for column in columns:
        text = edit_column(text, column, lambda _: "_")
    return text


GOLD = lemmatised(written_treebank(15, "probe"))


def accuracy(model, lang, tmp_path):
    (result,) = model.evaluate(write(tmp_path / "gold", GOLD), lang=lang, start="words").values()
    return result.scores.percent("lemmas")


@pytest.mark.parametrize("seed", range(200))
def test_the_edits_of_a_pair_fit_its_form_and_give_its_lemma(seed):
    chance = random.Random(seed)
    form, lemma = ("".join(chance.choices("abcİé", k=chance.randint(1, 7))) for _ in range(2))
    if (edits := edits_between(form, lemma)) is None:
        assert not set(lowered(form)) & set(lowered(lemma))
    else:
        assert applied(form, *edits, Case.LOWER) == lowered(lemma)
        beginnings, ends = ([("zz", ""), edit] for edit in edits)
        choices = Choices(LemmaTable(beginnings=beginnings, ends=ends, known={}, lemmas=[]), bits=4)
        fitting = choices.fitting([form])
        for edit, group in zip(edits, np.split(fitting.items, fitting.starts[1:]), strict=False):
            assert {choices.edits[n] for n in group} == {("", ""), edit}


def test_the_gradient_is_the_slope_of_the_loss():
    scores, starts = np.random.default_rng(0).normal(size=7).astype("f"), np.int32([0, 3, 4, 7])
    is_right = np.array([0, 1, 0, 1, 1, 0, 1], dtype=bool)

    def loss(values):
        groups = zip(np.split(np.exp(values), [3, 4]), np.split(is_right, [3, 4]), strict=True)
        return -sum(np.log(powers[right].sum() / powers.sum()) for powers, right in groups)

    slopes = [(loss(scores + step) - loss(scores - step)) / 2e-4 for step in 1e-4 * np.eye(7)]
    np.testing.assert_allclose(softmax_gradient(scores, starts, is_right), slopes, atol=1e-4)


def test_learns_endings_prefixes_case_and_irregular_forms(lemma_model, tmp_path):
    assert accuracy(lemma_model, "da", tmp_path) > 97
    phylodep.pack(lemma_model.path, tmp_path / "small")
    assert accuracy(phylodep.load(tmp_path / "small"), "da", tmp_path) > 95
    decomposed = unicodedata.normalize("NFD", blanked(GOLD, 2, 3))
    assert lemmas(lemma_model.parse(decomposed, "da")) == lemmas(
        lemma_model.parse(blanked(GOLD, 2, 3), "da")
    )


def test_a_treebank_with_no_lemmas_teaches_none(lemma_model, text_model, tmp_path):
    assert not lemma_model.manifest.nodes["sv"].parts["lemmatiser"].history
    for lang in ("sv", "fo"):
        rows = [
            row for rows in word_rows(lemma_model.parse(blanked(GOLD, 2, 3), lang)) for row in rows
        ]
        assert all(row[2].lower() == row[1].lower() for row in rows)
    assert "lemmatiser" not in text_model.manifest.recipes
    (result,) = lemma_model.evaluate(
        write(tmp_path / "sv.conllu", blanked(GOLD, 2)), start="words"
    ).values()
    assert result.scores.as_dict()["lemmas"] is None


def test_fills_lemmas_where_the_tagger_fills_tags_or_when_asked(lemma_model, interface, tmp_path):
    tagged = edit_word(blanked(GOLD, 2, 5), 1, tag="_").replace("\t.\t_", "\t.\tstop")
    assert {rows[0][2] == "_" for rows in word_rows(lemma_model.parse(tagged, "da"))} == {False}
    assert {rows[1][2] for rows in word_rows(lemma_model.parse(tagged, "da"))} == {"_"}
    source, out = write(tmp_path / "in", tagged), tmp_path / "out"
    for fill, columns in {"lemma": [2], "feats": [5], "lemma,feats": [2, 5]}.items():
        arguments = ["parse", source, "--model", lemma_model.path, "--lang", "da", "--fill", fill]
        interface(
            [*arguments, "-o", out],
            lambda fill=fill: lemma_model.parse_file(source, out, "da", fill=fill),
        )
        rows = word_rows(out.read_text("utf-8"))
        verbs = [row for words in rows for row in words if row[3] == "VERB"]
        assert [column for column in (2, 5) if verbs[0][column] != "_"] == columns
        assert {words[-1][2] for words in rows} == {"stop"}
    with pytest.raises(phylodep.InputError, match="cannot fill in 'gloss'"):
        lemma_model.parse(tagged, "da", fill="gloss")


def test_a_lemma_does_not_depend_on_other_sentences(lemma_model):
    blocks = [block + "\n\n" for block in blanked(GOLD, 2, 3).split("\n\n")[:-1]]
    assert "".join(lemma_model.parse(one, "da") for one in blocks) == lemma_model.parse(
        "".join(blocks), "da", threads=2
    )


def test_guessed_lemmas_are_not_learned_from_until_one_is_corrected(lemma_model, tmp_path):
    parsed = edit_word(lemma_model.parse(running_text(GOLD), "fo"), 1, relation="vocative")
    for name, text in {"unread": parsed, "read": parsed.replace("\t.\t.\t", "\t.\tstop\t")}.items():
        adapted = phylodep.adapt(
            write(tmp_path / "a", text),
            "fo",
            tmp_path / name,
            model=lemma_model,
            cross_validate=False,
        )
        assert bool(adapted.manifest.nodes["fo"].parts["lemmatiser"].history) == (name == "read")


def test_adapt_teaches_lemmas_even_to_a_model_that_has_no_lemmatiser(
    lemma_model, text_model, tmp_path
):
    mine = write(tmp_path / "mine.conllu", lemmatised(written_treebank(45, "mine")))
    for name, source in {"with": lemma_model, "without": text_model}.items():
        adapted = phylodep.adapt(mine, "fo", tmp_path / name, model=source, cross_validate=False)
        assert accuracy(adapted, "fo", tmp_path) > 85
        assert adapted.parse(running_text(GOLD), "da") == source.parse(running_text(GOLD), "da")


def test_training_again_adds_it_to_a_model_and_other_lemmas_are_other_data(
    lemma_release, lemma_model, tmp_path
):
    recipe = small_recipe_for_text()
    phylodep.train(
        lemma_release, tmp_path / "m", recipe=replace(recipe, others={"lemmatiser": None})
    )
    completed = phylodep.train(lemma_release, tmp_path / "m", recipe=recipe)
    assert completed.manifest.nodes == lemma_model.manifest.nodes
    changed = shutil.copytree(lemma_release, tmp_path / "changed")
    write(
        changed / "da.conllu",
        (lemma_release / "da.conllu").read_text("utf-8").replace("\tI\t", "\twe\t"),
    )
    with pytest.raises(phylodep.ModelError, match=r"other data \(da\)"):
        phylodep.train(changed, tmp_path / "m", recipe=recipe)
