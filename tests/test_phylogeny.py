import pytest

from phylodep import InputError
from phylodep.phylogeny.languages import NodeFinder, language_names
from phylodep.phylogeny.newick import family_tree, read_tree
from support import write

TREE = family_tree()


def test_every_language_is_a_leaf_and_is_found_by_each_of_its_names():
    assert sorted(TREE.leaves("World")) == sorted(language_names())
    finder = NodeFinder(TREE)
    for code, names in language_names().items():
        assert {finder.find(name) for name in [code, code.upper(), *names]} == {code}


def test_depth():
    expected = ["cs", "Czechoslovak", "West Slavic", "Slavic", "Balto-Slavic", "Indo-European"]
    assert list(TREE.lineage("cs")) == [*expected, "World"]
    assert {TREE.parents[code] for code in ("pcm", "ht", "eu", "sux")} == {"World"}


@pytest.mark.parametrize(
    ("mixed", "first", "second"),
    [("qtd", "tr", "de"), ("qfn", "fy", "nl"), ("qhe", "hi", "en"), ("qee", "es", "en")],
)
def test_code_switching_stands_at_the_common_ancestor(mixed, first, second):
    common = next(node for node in TREE.lineage(first) if node in TREE.lineage(second))
    assert TREE.parents[mixed] == common


def test_pruning_collapses_only_children():
    chains = TREE.pruned(["ga", "cs", "sk"]).chains()
    assert chains == [
        ["World", "Indo-European"],
        ["Balto-Slavic", "Slavic", "West Slavic", "Czechoslovak"],
        ["cs"],
        ["sk"],
        ["Celtic", "Goidelic", "ga"],
    ]


def test_a_users_tree_may_have_lengths_quotes_language_names_and_unnamed_groups(tmp_path):
    text = "\ufeff(('Upper Sorbian':0.1,Czech:2),\r\n fao);\r\n"
    tree = read_tree(write(tmp_path / "tree.nwk", text))
    assert list(tree.lineage("Czech")) == ["Czech", "group 1", "World"]
    finder = NodeFinder(tree)
    assert [finder.find(name) for name in ("hsb_ufal", "cs", "fo")] == [
        "Upper Sorbian",
        "Czech",
        "fao",
    ]


@pytest.mark.parametrize(
    "text", ["", "(a,b", "(a,b));", "(a,,b);", "(a);(b);", "(" * 3000 + ")" * 3000], ids=len
)
def test_bad_newick_names_the_file(text, tmp_path):
    with pytest.raises(InputError, match=r"tree\.nwk"):
        read_tree(write(tmp_path / "tree.nwk", text))
