"""Reads and writes trees in Newick format, the built-in one among them."""

import itertools
import os
import re
from functools import cache
from pathlib import Path

from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.phylogeny.tree import Tree

TreeLike = Tree | StrPath | None

# Where an inner node's name stands, many programs write its support: `95`, `0.98` or `87.5/100`.
_SUPPORT = re.compile(r"[0-9][0-9./eE+-]*")


@cache
def family_tree() -> Tree:
    """The built-in tree of the languages of Universal Dependencies."""
    return _parse(Path(__file__).with_name("families.nwk").read_text("utf-8"), "built in")


def read_tree(tree: TreeLike) -> Tree:
    """From a Newick file or string. None gives the built-in tree."""
    if tree is None:
        return family_tree()
    if isinstance(tree, Tree):
        return tree
    if isinstance(tree, str) and re.match(r"\s*(\[[^]]*\]\s*)*\(", tree):
        return _parse(tree, "<tree>")
    try:
        return _parse(Path(tree).read_text("utf-8-sig"), os.fspath(tree))
    except UnicodeDecodeError:
        raise InputError(f"{tree}: not UTF-8: save the file in that encoding") from None


def to_newick(tree: Tree) -> str:
    texts: dict[str, str] = {}
    for node in reversed(tree.parents):
        children = ",".join(texts.pop(child) for child in tree.children[node])
        name = node if node.isalpha() else "'" + node.replace("'", "''") + "'"
        texts[node] = f"({children}){name}" if children else name
    return texts[tree.root] + ";\n"


def _parse(text: str, source: str) -> Tree:
    import newick  # Only here, as parsing has no need of it.

    try:
        roots = newick.loads(re.sub(r"\A(\s*\[[^]]*\])*", "", text).strip(), strip_comments=True)
    except (ValueError, IndexError, RecursionError) as error:
        raise InputError(f"{source}: not a Newick tree ({error})") from None
    if len(roots) != 1:
        raise InputError(f"{source}: expected one Newick tree, found {len(roots)}")

    parents: dict[str, str | None] = {}
    unnamed = (f"group {number}" for number in itertools.count(1))
    pending: list[tuple[newick.Node, str | None]] = [(roots[0], None)]
    while pending:
        node, parent = pending.pop()
        if not node.name and not node.descendants:
            raise InputError(f"{source}: a leaf of the tree has no name")
        if node.name and not (node.descendants and _SUPPORT.fullmatch(node.name)):
            name = node.unquoted_name
        else:
            name = "World" if parent is None else next(unnamed)
        if name in parents:
            raise InputError(f"{source}: the tree has two nodes named {name!r}")
        parents[name] = parent
        pending += [(child, name) for child in reversed(node.descendants)]
    return Tree(parents)
