"""`phylodep.pack`."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache

from phylodep.arrays import Weights
from phylodep.errors import ModelError
from phylodep.files import StrPath
from phylodep.runtime.stored import StoredModel
from phylodep.store.compression import steps_for
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Training
from phylodep.store.parameters import as_base
from phylodep.store.weights import is_packed, write_packed


def pack(model: StrPath, out: StrPath) -> None:
    """Copies a model into about a thirtieth of the space, at a small cost in accuracy.

    Args:
        model: Its folder, which is not changed.
        out: A new or empty folder.
    """
    source, target = StoredModel(ModelFolder(model)), ModelFolder(out)
    target.check_as_output()
    with target.locked():
        if target.manifest_path.exists():
            raise ModelError(f"{target.path} holds a model: choose a new or empty folder")
        small = StoredModel(target, deepcopy(source.manifest))
        roots = cache(lambda node, component: source.weights([node], component))
        for name, node in small.manifest.nodes.items():  # Ancestors come first.
            for component in node.parts:
                if not node.has(component):
                    node.parts[component] = Training()
                else:
                    _pack_part(source, small, name, component, roots)
        target.copy_files(source.folder, small.manifest.digests)
        target.commit(small.manifest)


def _pack_part(
    source: StoredModel,
    small: StoredModel,
    name: str,
    component: str,
    roots: Callable[[str, str], Weights],
) -> None:
    """The error of rounding a node is part of its children's change, so none adds up."""
    manifest, kind = small.manifest, source.components[component]
    training = manifest.nodes[name].parts[component]
    if lender := source.lender(name, component):
        lent = manifest.nodes[lender].parts[component]
        training.weights, training.bases, training.rows = lent.weights, lent.bases, []
        return
    if is_packed(source.folder, training):  # To round it again would only lose more.
        small.folder.copy_files(source.folder, training.summands)
        return
    parameters, weights = (
        kind.parameters(manifest.vocabulary_of(name)),
        source.weights([name], component),
    )
    above = [
        node
        for node in manifest.path_to(name)[:-1]
        if manifest.nodes[node].has(component) and not manifest.nodes[node].adaptation
    ]
    root, base, bases = weights, Weights(), []
    if above:
        root = roots(above[0], component)
        common = kind.parameters(manifest.vocabulary)
        base = as_base(small.weights(above[-1:], component), common, parameters)
        bases = manifest.nodes[above[-1]].parts[component].summands
    coarseness = kind.coarseness
    if packing := kind.recipe.packing:  # Then only a leaf that was adapted since is not yet packed.
        coarseness *= packing.leaf
    steps = steps_for(root, parameters, coarseness, is_root=not above)
    training.weights = write_packed(small.folder, weights, steps, base, bases).weights
    training.bases, training.rows = bases, []
