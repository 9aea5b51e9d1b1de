"""Finds a new leaf's place in a model, and puts it there with every other language unchanged."""

import itertools
from copy import deepcopy
from dataclasses import dataclass

from msgspec.structs import replace

from phylodep.errors import InputError, ModelError
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Manifest, Measured, Node, TreebankRecord


@dataclass(frozen=True)
class Site:
    leaf: str
    family: str | None  # Its parent in the whole tree.

    @staticmethod
    def find(manifest: Manifest, lang: str, under: str | None) -> "Site":
        tree = Tree(manifest.tree)
        finder = NodeFinder(tree)
        # With `under`, a name such as `my_dialect` is not taken for a treebank of Burmese.
        if (leaf := finder.get(lang)) and (under is None or finder.names_node(lang)):
            if tree.children[leaf] and not is_language(leaf):
                raise InputError(f"{leaf} is a family: name a language, and give that to --under")
            return Site(leaf, tree.parents[leaf])
        if under is None:
            raise InputError(
                f"{lang!r} has no place in the tree.{finder.hint(lang)} For a language that the "
                "tree lacks, add --under with a relative, a family or the root."
            )
        if not lang.strip() or not lang.isprintable() or lang == "auto":
            raise InputError(f"{lang!r} cannot be the name of a language")
        near = finder.find(under)
        is_family = tree.children[near] and not is_language(near)
        return Site(lang.strip(), near if is_family else tree.parents[near] or near)


def adapted_treebanks(manifest: Manifest, leaf: str) -> list[str]:
    return [code for code, data in manifest.data.items() if data.adapted and data.leaf == leaf]


def grafted(
    source: Manifest, site: Site, node: Node, record: TreebankRecord
) -> tuple[Manifest, str]:
    """A copy with the leaf, and its new treebank's code. The node's parent is where it began."""
    manifest, leaf = deepcopy(source), site.leaf
    manifest.tree.setdefault(leaf, site.family)
    if node.parent != leaf:  # It has forgotten what earlier sentences taught it.
        for code in adapted_treebanks(manifest, leaf):
            del manifest.data[code]

    nodes: dict[str, Node] = {}
    heirs: dict[str | None, str | None] = {}
    for name, old in manifest.nodes.items():
        old.parent = heirs.get(old.parent, old.parent)
        # Irish may stand for Celtic too, and Breton must go on getting those weights.
        old.stands_for = [other for other in old.stands_for if other != leaf]
        if name == leaf:
            heirs[leaf] = old.stands_for[-1] if old.stands_for else old.parent
            old.assessment = None
        if old.stands_for:
            nodes[old.stands_for[-1]] = old
    manifest.nodes = nodes | {leaf: replace(node, parent=heirs.get(node.parent, node.parent))}

    manifest.left_to_small = [code for code in manifest.left_to_small if code != leaf]
    manifest.measured.pop(leaf, None)
    if node.adaptation and (scores := node.adaptation.las_from_words):
        manifest.measured[leaf] = Measured(round(scores[1], 2), "words", "cross-validation")

    codes = (f"{leaf}_adapted{number or ''}" for number in itertools.count())
    code = next(code for code in codes if code not in manifest.data)
    manifest.data[code] = replace(record, adapted=True)
    return manifest, code


def check_replaceable(out: ModelFolder, source: StoredModel, leaf: str) -> None:
    """An output is replaced only if all that it would lose is an earlier try at this leaf."""
    if not out.manifest_path.exists():
        return
    if out.path.samefile(source.folder.path):
        raise ModelError(f"{out.path} is the model to adapt, which stays as it is: name another")
    nodes = out.read_manifest().nodes
    if leaf in nodes and nodes.pop(leaf).adaptation:
        weights = {part.weights for node in nodes.values() for part in node.parts.values()}
        if weights <= {None, *source.manifest.digests}:
            return
    raise ModelError(
        f"{out.path} holds a model with more than an earlier try at {leaf}, which would be lost: "
        "name another folder (and to add to this one, give it as --model)"
    )
