"""The default selection, and what it predicts of a parser that it has not seen."""

import json
from dataclasses import replace

import numpy as np
import pytest

import phylodep
from phylodep.similarity.regression import Regression, _students_quantile
from phylodep.similarity.strata import Wishes, stratified
from phylodep.similarity.traits import Traits
from support import run, write
from test_selection import planted


def invented(random, count=40):
    """A matrix, and another parser's scores, which also depend on ease and on size."""
    languages = [f"x{number}" for number in range(count)]
    ease, size = random.normal(size=(2, count))
    uas = 45 + 6 * ease + random.uniform(-9, 9, (count, count))
    np.fill_diagonal(uas, 62 + 6 * ease + 2 * size)
    words = dict(zip(languages, np.exp(9 + size).astype(int).tolist(), strict=True))
    scores = 60 + 8 * ease + 5 * size + random.normal(0, 3, count)
    matrix = phylodep.TransferMatrix(languages, uas, words=words)
    return matrix, dict(zip(languages, scores.tolist(), strict=True))


def test_it_beats_chance_and_its_intervals_hold():
    random, errors, by_chance, means_held, scores_held = np.random.default_rng(0), [], [], [], []
    for trial in range(200):
        (matrix, scores), k = invented(random), 5 + trial % 8
        traits, truth = Traits.of(matrix), np.mean(list(scores.values()))
        chosen = stratified(traits, k, Wishes())
        found = Regression(traits).predict({code: scores[code] for code in chosen})
        errors.append(abs(found.mean.value - truth))
        by_chance.append(abs(random.choice(list(scores.values()), k, False).mean() - truth))
        means_held.append(found.mean.low <= truth <= found.mean.high)
        others = scores.keys() - chosen.keys()
        scores_held += (found.scores[c].low <= scores[c] <= found.scores[c].high for c in others)
    assert np.mean(errors) < 0.45 * np.mean(by_chance)
    assert 0.85 < np.mean(means_held) < 0.98
    assert 0.85 < np.mean(scores_held) < 0.98


def test_predictions_are_those_of_ridge_regression():
    matrix, scores = invented(np.random.default_rng(1))
    traits, known = Traits.of(matrix), dict(list(scores.items())[:6])
    inputs = np.column_stack([np.ones(40), traits.points])
    slopes = np.linalg.solve(
        inputs[:6].T @ inputs[:6] + np.diag([0, 1, 1, 1]), inputs[:6].T @ list(known.values())
    )
    found = [one.value for one in Regression(traits).predict(known).scores.values()]
    assert found == pytest.approx([*known.values(), *(inputs @ slopes)[6:]])


def test_with_every_score_given_nothing_is_in_doubt():
    matrix, scores = invented(np.random.default_rng(2))
    found, values = Regression(Traits.of(matrix)).predict(scores), list(scores.values())
    assert found.mean == pytest.approx([np.mean(values)] * 3)
    assert found.deviation == pytest.approx(np.std(values, ddof=1))


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 6.314), (2, 2.920), (9, 1.833), (120, 1.658)])
def test_students_t_is_as_in_the_tables(freedom, tabled):
    assert _students_quantile(0.95, freedom) == pytest.approx(tabled, abs=0.001)


@pytest.mark.parametrize("seed", range(20))
def test_any_wishes_are_met_and_every_language_has_one_representative(seed):
    random = np.random.default_rng(seed)
    matrix, _ = invented(random, 12)
    shuffled, (asked, barred) = (
        random.permutation(matrix.languages).tolist(),
        random.integers(0, 6, 2),
    )
    wishes = Wishes(frozenset(shuffled[:asked]), frozenset(shuffled[6 : 6 + barred]))
    for k in wishes.counts(matrix.languages):
        members = stratified(Traits.of(matrix), k, wishes)
        assert len(members) == k
        assert wishes.include <= members.keys() and wishes.exclude.isdisjoint(members)
        assert all(code in own for code, own in members.items())
        assert sorted(code for own in members.values() for code in own) == sorted(shuffled)


def test_languages_that_are_all_alike_give_the_plain_mean(tmp_path):
    matrix = phylodep.TransferMatrix(list("abcdef"), np.full((6, 6), 50.0))
    selection = phylodep.select(matrix, tmp_path)
    scores = dict(zip(selection.representatives, [60, 70], strict=True))
    assert selection.extrapolate(scores).mean == pytest.approx(65)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"include": "Finnish"}, "fi is not among"),
        ({"include": "cs", "exclude": "Czech"}, "both included and excluded"),
        ({"include": "cs,pl,da", "k": 2}, "from 3 to 12"),
        ({"exclude": "cs", "k": 12}, "from 1 to 11"),
        ({"exclude": planted().languages}, "every language"),
        ({"method": "best"}, "stratified, schluter-agic"),
        ({"method": "schluter-agic", "exclude": "cs"}, "only the stratified"),
    ],
)
def test_choices_that_cannot_be_met_are_refused(options, message, tmp_path):
    with pytest.raises(phylodep.InputError, match=message):
        phylodep.select(planted(), tmp_path, **options)


def test_the_command_takes_wishes_sizes_and_scores(tmp_path):
    matrix = planted()
    matrix = replace(matrix, words={code: 1000 * len(code) ** 2 for code in matrix.languages})
    table = write(tmp_path / "m.tsv", matrix.table().render("tsv"))
    sizes = write(tmp_path / "s.tsv", matrix.sizes().render("tsv").replace("4000", "4,000"))
    scores = {code: uas / 2 for code, uas in matrix.own_scores.items() if code != "pl"}
    mine = write(tmp_path / "mine.csv", "".join(f"{c},{s}\n" for c, s in scores.items()))
    options = ["--include", "Turkish", "--exclude", "pl", "--scores", mine, "--compare", "da,sv"]
    result = run("select", "--matrix", table, "--sizes", sizes, "--out", tmp_path / "o", *options)
    found = json.loads((tmp_path / "o/selection.json").read_text())
    assert (found["method"], len(found["representatives"])) == ("stratified", 4)
    assert "tr" in found["representatives"] and "training words" in result.stdout
    rows = {row.split()[0]: row.split()[1:] for row in result.stdout.splitlines() if row}
    value, low, high = map(float, rows["pl"])
    assert low < value < high and value == pytest.approx(matrix.own_scores["pl"] / 2, abs=1)
    assert rows["cs"] == [f"{scores['cs']:.2f}"]
    assert float(rows["da,sv"][0]) > found["expected_error"]


@pytest.mark.parametrize(
    ("content", "message"), [("cs\t12\npl\t1.5\n", "s:2: expected a"), ("cs\t12\n", "size for pl")]
)
def test_bad_sizes_get_file_and_cause(content, message, tmp_path):
    table = write(tmp_path / "m", planted().table().render("tsv"))
    with pytest.raises(phylodep.InputError, match=message):
        phylodep.TransferMatrix.read(table, write(tmp_path / "s", content))


def test_one_of_two_languages_is_as_good_as_a_random_one(tmp_path):
    matrix = phylodep.TransferMatrix(["da", "sv"], np.array([[80.0, 60], [55, 70]]))
    selection = phylodep.select(matrix, tmp_path)
    assert selection.expected_error() == pytest.approx(selection.regression.error_by_chance(1))


def test_a_representative_needs_its_score(tmp_path):
    selection = phylodep.select(planted(), tmp_path, include="cs", k=1)
    with pytest.raises(phylodep.InputError, match="no score for cs"):
        selection.predict({"pl": 50})
