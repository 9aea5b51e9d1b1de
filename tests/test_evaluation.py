import json
import statistics
from dataclasses import replace

import numpy as np
import pytest
from udtools import udeval

import phylodep
from phylodep.documents.scoring import METRICS, Scores
from support import (
    invented_treebank,
    line,
    run,
    running_text,
    sentence,
    with_heads,
    write,
    written_treebank,
)

OFFICIAL = {"uas": "UAS", "las": "LAS", "upos": "UPOS", "features": "UFeats"}
OFFICIAL |= {"word_f1": "Words", "sentence_f1": "Sentences"}


def assert_official(scores, gold, system, tolerance=1e-9):
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, system)))
    expected = {ours: 100 * theirs[name].f1 for ours, name in OFFICIAL.items()}
    assert {name: scores.percent(name) for name in OFFICIAL} == pytest.approx(
        expected, abs=tolerance
    )


def test_agrees_with_the_official_scorer(model, tmp_path):
    gold = write(tmp_path / "sv.conllu", invented_treebank(40).replace("\tamod\t", "\tunheard\t"))
    model.parse_file(gold, tmp_path / "system", "tr")
    scores = phylodep.evaluate(gold, tmp_path / "system")
    assert_official(scores, gold, tmp_path / "system")
    assert scores.las < scores.uas
    assert model.evaluate(gold, lang="tr")["sv"].scores.as_dict() == scores.as_dict()
    assert (
        json.loads(run("evaluate", gold, tmp_path / "system", "--json").stdout) == scores.as_dict()
    )


@pytest.mark.parametrize("lang", ["da", "sv", "zh"])
def test_agrees_with_the_official_scorer_from_raw_text(lang, text_model, tmp_path):
    treebank = written_treebank(40, seed=7).replace("\t.\t", "\tetc\t", 9)
    gold, system = write(tmp_path / "da.conllu", treebank), tmp_path / "system"
    write(system, text_model.parse(running_text(treebank), lang))
    scores = phylodep.evaluate(gold, system)
    assert 0 < scores.las < scores.percent("word_f1") < 100
    assert_official(scores, gold, system)
    direct = text_model.evaluate(gold, lang=lang, start="text")["da"]
    assert direct.scores.as_dict() == scores.as_dict()


@pytest.mark.parametrize(
    ("start", "setting", "column"),
    [
        ("tags", "gold tags", "LAS"),
        ("words", "gold words", "UPOS"),
        ("text", "raw text", "word F1"),
    ],
)
def test_names_the_setting(start, setting, column, text_model, written_release):
    table = run("evaluate", written_release, "--model", text_model.path, "--from", start).stdout
    header, row, *_ = table.splitlines()
    assert column in header
    assert row.endswith(setting)


def test_subtypes_count_only_in_their_own_score(tmp_path):
    gold = write(tmp_path / "gold", with_heads(0, 1, 1, 1))
    system = with_heads(0, 1, 1, 3).replace("dep", "dep:x", 1)
    scores = phylodep.evaluate(gold, write(tmp_path / "system", system))
    assert (scores.uas, scores.las, scores.las_with_subtypes) == (75, 75, 50)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (with_heads(0) + with_heads(0, 1).replace("bala", "x"), "system:3: .*gold:3"),
        (with_heads(0), "end of .*system: .*gold:3"),
        ("", "no sentences"),
    ],
)
def test_files_with_another_text_are_refused(system, message, tmp_path):
    gold = write(tmp_path / "gold", with_heads(0) + with_heads(0, 1))
    with pytest.raises(phylodep.InputError, match=message):
        phylodep.evaluate(gold, write(tmp_path / "system", system))


def test_reports_sentences_that_were_trained_on(model, release, tmp_path):
    trained_on = (release / "UD_Turkish-Toy/tr_toy-ud-train.conllu").read_text().split("\n\n")
    text = "\n\n".join([*trained_on[:3], invented_treebank(5, seed=99)])
    assert model.evaluate(write(tmp_path / "da.conllu", text))["da"].seen_sentences == 3


def with_correct(results, correct):
    """The results, as if these numbers of words were right in sentences of ten."""
    scores = Scores(
        np.full(len(correct), 10),
        dict.fromkeys(METRICS, np.array(correct)),
        10 * len(correct),
        len(correct),
    )
    return {code: replace(result, scores=scores) for code, result in results.items()}


def test_mean_and_deviation_over_seeds_with_kinds_apart(model, release):
    results = model.evaluate(release)
    comparison = phylodep.Comparison([with_correct(results, [n, n]) for n in (5, 6, 10)])
    assert [(row.kind, row.sentences) for row in comparison.means] == [("trained", 6)]
    for row in comparison.rows + comparison.means:
        assert row.mean["las"] == pytest.approx(70)
        assert row.deviation["las"] == pytest.approx(statistics.stdev([50, 60, 100]))
    assert [row[0] for row in comparison.table().rows] == [
        "da_toy",
        "sv_toy",
        "tr_toy",
        "mean",
        "fo_toy",
    ]


def test_the_bootstrap_is_paired_and_as_wide_as_theory_says(model, release):
    results, random = model.evaluate(release), np.random.default_rng(0)
    base, gains = random.integers(1, 8, 400), random.integers(-1, 3, 400)
    comparison = phylodep.Comparison(
        [with_correct(results, base + gains)], [with_correct(results, base)]
    )
    difference = comparison.rows[0].difference
    assert difference.mean == pytest.approx(10 * gains.mean())
    assert difference.high - difference.low == pytest.approx(
        2 * 1.96 * 10 * gains.std() / 20, rel=0.1
    )
    assert difference.low < difference.mean < difference.high


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("text", "North Germanic"),
        ("tsv", "fo_toy\tunseen-language\tNorth Germanic\t25\t"),
        ("markdown", "| fo_toy | unseen-language | North Germanic | 25 |"),
        ("latex", r"fo\_toy & unseen-language & North Germanic & 25 &"),
        ("json", '"node": "North Germanic"'),
    ],
)
def test_formats(style, expected, model, release):
    models = ["--model", model.path, "--model", model.path, "--against", model.path]
    assert expected in run("evaluate", release, *models, "--format", style).stdout


def test_no_lemma_score_passes_100_where_few_words_have_one(tmp_path):
    gold = sentence(
        line(1, "ab", head=0, relation="root").replace("ab\t_", "ab\tab"),
        line(2, "cd", head=1, relation="dep"),
        line(3, "ef", head=1, relation="dep"),
        line(4, "gh", head=1, relation="dep"),
    )
    system = sentence(gold.split("\n")[0], line(2, "cdefgh", head=1, relation="dep"))
    scores = phylodep.evaluate(write(tmp_path / "gold", gold), write(tmp_path / "system", system))
    assert scores.percent("lemmas") == 100
