"""Finds a node of a tree by any name that a user may give it."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from phylodep.errors import InputError
from phylodep.phylogeny.newick import family_tree
from phylodep.phylogeny.tree import Tree

# The languages that Schluter & Agić (2017) and de Lhoneux & Nivre (2016) chose to stand for UD.
NAMED_SETS = {
    "schluter-agic": ["pl", "it", "no", "cu", "sa", "cop", "he", "id", "nl"],
    "de-lhoneux-nivre": ["cs", "zh", "fi", "en", "grc", "kk", "ta", "he"],
}


@cache
def language_names() -> dict[str, list[str]]:
    """By UD's code for a language: its name, then other codes and names."""
    lines = Path(__file__).with_name("languages.txt").read_text("utf-8").splitlines()
    rows = (line.split(": ") for line in lines if not line.startswith("#"))
    return {code: names.split(", ") for code, names in rows}


def is_language(node: str) -> bool:
    return node in language_names()


def expand_names(names: str | Iterable[str]) -> list[str]:
    """From a list or from text with commas. The name of a set gives its languages."""
    given = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
    return [code for name in given if name for code in NAMED_SETS.get(name.lower(), [name])]


@cache
def _built_in() -> "NodeFinder":
    return NodeFinder(family_tree())


def language_of(name: str) -> str:
    """UD's code for a language or a treebank. A name that UD lacks stays as it is."""
    return node if (node := _built_in().get(name)) and is_language(node) else name


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("-", " ").split()).casefold()


class NodeFinder:
    """Knows a tree's nodes by name, UD code, ISO 639-3 code and treebank code, in any case."""

    def __init__(self, tree: Tree) -> None:
        self._exact = {node: node for node in tree}
        folded_nodes = {_folded(node): node for node in tree}
        for code, names in language_names().items():
            # A user's tree may call a language by any of its names.
            known = [
                folded_nodes[key] for key in map(_folded, [code, *names]) if key in folded_nodes
            ]
            if code in tree or (known and not is_language(known[0])):
                for name in [code, *names]:
                    self._exact.setdefault(name, code if code in tree else known[0])
        self._folded = {_folded(name): node for name, node in reversed(self._exact.items())}

    def get(self, name: str) -> str | None:
        # `hsb_ufal` and `UD_Upper_Sorbian-UFAL` fall back on their language.
        folder = name.removeprefix("UD_").partition("-")[0] if name.startswith("UD_") else name
        tag = re.match(r"[A-Za-z]{2,3}(?=-)", name)  # As `en-US` and `zh-Hant`.
        for candidate in (name, folder, name.partition("_")[0], tag[0] if tag else name):
            if node := self._exact.get(candidate) or self._folded.get(_folded(candidate)):
                return node
        return None

    def names_node(self, name: str) -> bool:
        """Whether this is a name of the node itself, and not of a treebank under it."""
        return _folded(name) in self._folded

    def find(self, name: str) -> str:
        if (node := self.get(name)) is None:
            raise InputError(self.explain_missing(name))
        return node

    def hint(self, name: str) -> str:
        import difflib  # Only here, as parsing has no need of it.

        spellings = {_folded(spelling): spelling for spelling in self._exact}
        nearest = [spellings[key] for key in difflib.get_close_matches(_folded(name), spellings)]
        shown = [n if n == self._exact[n] else f"{n} ({self._exact[n]})" for n in nearest]
        return f" The nearest names are {', '.join(shown)}." if shown else ""

    def explain_missing(self, name: str) -> str:
        return (
            f"{name!r} has no place in the tree.{self.hint(name)} To parse a language that the "
            "tree lacks, name a relative, a family or the root. To train on one, use `adapt "
            "--under`, or start its file names with its code (xyz-train.conllu) and give --tree a "
            "Newick file that has this code as a leaf."
        )
