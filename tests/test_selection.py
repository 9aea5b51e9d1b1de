"""Schluter & Agić (2017), and the tree that is learned from the same matrix."""

import json
import statistics
import subprocess
import sys

import numpy as np
import pytest

import phylodep
from phylodep.phylogeny.newick import read_tree, to_newick
from phylodep.similarity.clusters import link_weights
from phylodep.similarity.estimates import Estimate
from phylodep.similarity.results import FILES
from support import invented_treebank, run, small_recipe, write

PAPERS_TRUTH = Estimate(74.45, 9.4)
FAMILIES = [["cs", "pl", "ru", "sk"], ["da", "nl", "sv"], ["ja", "kk", "ko", "ta", "tr"]]


def planted(seed=0):
    """A family's parsers do well on each other, and best on its first language."""
    languages = [code for family in FAMILIES for code in family]
    family = np.repeat(range(len(FAMILIES)), list(map(len, FAMILIES)))
    uas = np.where(family[:, None] == family, 60.0, 35.0)
    uas += 6 * np.isin(languages, [members[0] for members in FAMILIES])
    np.fill_diagonal(uas, 70 + 8 * family)
    noise = np.random.default_rng(seed).uniform(-1, 1, uas.shape)
    return phylodep.TransferMatrix(languages, (uas + noise).round(2))


def test_the_papers_table_3():
    sizes = dict(pl=13, it=7, no=4, cu=4, sa=12, cop=1, he=4, id=1, nl=1)  # noqa: C408
    scores = [84.91, 85.11, 79.99, 73.72, 66.10, 85.01, 79.60, 77.73, 75.05]
    estimate = phylodep.extrapolate(dict(zip(sizes, scores, strict=True)), sizes)
    assert (*estimate, estimate.error(PAPERS_TRUTH)) == pytest.approx((77.95, 7.85, 5.05), abs=0.01)


def test_the_papers_table_4():
    scores = dict(enumerate([78.49, 68.08, 68.00, 79.71, 62.37, 69.29, 71.39, 79.60]))
    estimate = phylodep.extrapolate(scores, list(scores))
    assert (*estimate, estimate.error(PAPERS_TRUTH)) == pytest.approx((72.12, 6.45, 5.28), abs=0.01)


def test_weights_are_a_softmax_of_fractions_without_self_links():
    matrix = phylodep.TransferMatrix(list("abc"), np.array([[90, 60, 55]] * 3, dtype=float))
    assert link_weights(matrix, 0.025)[0] == pytest.approx(
        [0, 1 / (1 + np.exp(-2)), 1 / (1 + np.exp(2))]
    )


@pytest.mark.parametrize("seed", range(3))
def test_planted_clusters_are_recovered(seed, tmp_path):
    selection = phylodep.select(planted(seed), tmp_path, method="schluter-agic")
    found = {chosen: sorted(members) for chosen, members in selection.members.items()}
    assert found == {family[0]: family for family in FAMILIES}
    assert sum(selection.best.flows.values()) == pytest.approx(1)
    assert [one.temperature for one in selection.curve] == pytest.approx(np.arange(1, 201) / 200)
    assert selection.best.error == pytest.approx(min(one.error for one in selection.curve))
    assert selection.best.error < 1.5
    assert len(selection.curve[-1].members) == 1


@pytest.mark.parametrize("k", [1, 2, 3, 7, 12])
@pytest.mark.parametrize("temperature", [0.005, 0.05, 1])
def test_k_gives_exactly_so_many(k, temperature):
    members = phylodep.cluster(planted(), temperature, k=k).members
    assert len(members) == k
    assert all(chosen in cluster for chosen, cluster in members.items())
    assert sum(map(len, members.values())) == 12


def test_with_k_the_papers_method_keeps_the_central_languages_however_easy(tmp_path):
    matrix = planted()
    for family in FAMILIES:
        centre = matrix.languages.index(family[0])
        matrix.uas[centre, centre] += 10
    selection = phylodep.select(matrix, tmp_path, method="schluter-agic", k=3)
    assert sorted(selection.representatives) == [family[0] for family in FAMILIES]


def test_the_learned_tree_has_the_planted_families_and_places_the_others():
    tree = phylodep.learn_tree(planted(), others=["fo", "it's (odd)"])
    below_root = [sorted(tree.leaves(node)) for node in tree.children[tree.root]]
    assert sorted(below_root) == sorted([*FAMILIES, ["fo"], ["it's (odd)"]])
    assert read_tree(to_newick(tree)).parents == tree.parents


def test_the_command_takes_a_matrix_and_scores_and_other_sets(tmp_path):
    matrix = planted()
    table = write(tmp_path / "given.tsv", matrix.table().render("tsv"))
    scores = write(tmp_path / "mine.tsv", "language\tUAS\nCzech\t80\nda_ddt\t90\nja\t70\n")
    out = tmp_path / "out"
    options = ["--scores", scores, "--compare", "pl,sv", "--method", "schluter-agic"]
    result = run("select", "--matrix", table, "--out", out, *options)
    assert sorted(json.loads((out / "selection.json").read_text())["representatives"]) == [
        "cs",
        "da",
        "ja",
    ]
    filled, own = [80] * 4 + [90] * 3 + [70] * 5, matrix.own_scores
    rows = {row.split()[0]: row.split()[1:] for row in result.stdout.splitlines() if row}
    assert rows[str(scores)] == [f"{f(filled):.2f}" for f in (statistics.mean, statistics.stdev)]
    assert rows["pl,sv"][0] == f"{(own['pl'] + own['sv']) / 2:.2f}"
    assert (out / "matrix.tsv").read_bytes() == table.read_bytes()
    assert len((out / "clusters.tsv").read_text().splitlines()) == 13


TABLE = "\tda\tsv\nda\t80.5\t60\nsv\t55\t70\n"
SAVED = {
    "m.tsv": "\ufeff" + TABLE.replace("\n", "\t\r\n") + "\t\t\r\n",
    "commas.csv": TABLE.replace("\t", ","),
    "no corner.tsv": '"da"\t"sv"\n"da"\t80.5\t60\n"sv"\t55\t70',
    "reordered.tsv": "from\tSwedish\tDanish\nda\t60\t80,5\nsv\t70%\t55\n",
    "fractions.tsv": "\tda\tsv\nda\t.805\t.6\nsv\t.55\t.7\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_matrix_as_users_save_it(name, tmp_path):
    matrix = phylodep.TransferMatrix.read(write(tmp_path / name, SAVED[name]))
    assert matrix.languages == ["da", "sv"]
    np.testing.assert_allclose(matrix.uas, [[80.5, 60], [55, 70]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.replace("55", "NaN"), "m:3: 'NaN' is not a score"),
        (TABLE.replace("\t60", ""), "m:2: expected 2"),
        (TABLE.replace("\nsv", "\nDanish"), "m:3: a second row for da"),
        (TABLE.replace("\nsv", "\nfi"), "m:1: the columns"),
        (TABLE.replace("\t", ";"), "m:1: expected columns"),
        (TABLE.encode("utf-16"), "m:1: not UTF-8"),
        ("", "m: expected columns"),
    ],
)
def test_a_bad_matrix_gets_file_line_and_cause(content, message, tmp_path):
    with pytest.raises(phylodep.InputError, match=message):
        phylodep.TransferMatrix.read(write(tmp_path / "m", content))


def test_a_misspelt_keyword_is_refused(tmp_path):
    with pytest.raises(TypeError, match="'K'"):
        phylodep.select(planted(), tmp_path, K=2)


def test_a_missing_extra_says_how_to_install_it(release, tmp_path):
    code = (
        "import sys; sys.modules['infomap'] = None; from phylodep.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "select", release, "--out", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "pip install '.[select]'" in result.stderr) == (1, True)


def test_from_treebanks_to_a_tree_that_trains(release, tmp_path):
    def select(data, out, **options):
        reports = []
        options |= {"recipe": small_recipe(), "progress": reports.append}
        return phylodep.select(data, tmp_path / out, **options), {report.node for report in reports}

    first, trained = select(release, "a")
    assert (trained, first.left_out) == ({"da", "sv", "tr"}, ["fo"])
    (da_on_da, da_on_sv, da_on_tr), _, _ = first.matrix.uas
    again = phylodep.TransferMatrix.read(tmp_path / "a/matrix.tsv", tmp_path / "a/sizes.tsv")
    assert again.words == first.matrix.words and min(again.words.values()) > 100
    assert phylodep.select(again, tmp_path / "a").as_dict() == first.as_dict() | {"left_out": []}
    assert min(da_on_da, da_on_sv) > da_on_tr

    # Test files play no part, and a new language costs one parser.
    extra = write(tmp_path / "kk-train.conllu", invented_treebank(30, verb_last=True))
    junk = write(tmp_path / "kk-test.conllu", b"\xff")
    second, trained = select([release, extra, junk], "a")
    assert trained == {"kk"}
    assert np.array_equal(np.delete(np.delete(second.matrix.uas, 1, 0), 1, 1), first.matrix.uas)
    select([release, extra], "b", jobs=1)
    assert all(
        (tmp_path / "a" / f).read_bytes() == (tmp_path / "b" / f).read_bytes() for f in FILES
    )

    tree = tmp_path / "a" / "tree.nwk"
    model = phylodep.train(
        [release, extra], tmp_path / "m", tree=tree, only="da", recipe=small_recipe()
    )
    parents = {name: node.parent for name, node in model.manifest.nodes.items()}
    assert parents["da"] == parents["sv"] != parents["tr"] == parents["kk"]


@pytest.mark.parametrize(
    ("name", "leaves"), [("schluter-agic", ["nl"]), ("de-lhoneux-nivre", ["en"])]
)
def test_only_accepts_the_named_sets(name, leaves, tmp_path):
    data = {code: write(tmp_path / code, invented_treebank(5)) for code in ("en", "nl")}
    model = phylodep.train(data, tmp_path / "m", only=name, recipe=small_recipe())
    assert model.nodes[1:] == leaves
