"""`phylodep.pack`."""

from copy import deepcopy

from phylodep.arrays import Weights
from phylodep.errors import ModelError
from phylodep.files import StrPath
from phylodep.runtime.stored import StoredModel
from phylodep.store.compression import steps_for
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Training
from phylodep.store.weights import is_packed, read_mean, write_packed


def pack(model: StrPath, out: StrPath) -> None:
    """Copies a model into about a thirtieth of the space, at a small cost in accuracy.

    Args:
        model: Its folder, which is not changed.
        out: A new or empty folder.
    """
    source, target = StoredModel(ModelFolder(model)), ModelFolder(out)
    small = deepcopy(source.manifest)

    def pack_down(
        name: str, component: str, root: Weights, base: Weights, bases: list[str]
    ) -> None:
        """The error of rounding a node is part of its children's change, so none adds up."""
        weights, kind = source.weights([name], component), source.components[component]
        parameters = kind.parameters(small.vocabulary_of(name))
        training, stored = small.nodes[name].parts[component], weights
        if not is_packed(source.folder, training):  # To round it again would only lose more.
            steps = steps_for(root or weights, parameters, kind.coarseness, is_root=not bases)
            training.weights = write_packed(target, weights, steps, base, bases).weights
            training.bases, training.rows = bases, []
            target.copy_files(source.folder, bases)
            stored = read_mean(target, [training], parameters, f"the {component} of {name}")
        for child, node in small.nodes.items():
            if node.parent == name and node.has(component) and not node.adaptation:
                pack_down(child, component, root or weights, stored, training.summands)

    target.check_as_output()
    with target.locked():
        if target.manifest_path.exists():
            raise ModelError(f"{target.path} holds a model: choose a new or empty folder")
        for name, node in small.nodes.items():
            for component in node.parts:
                if not node.has(component):
                    node.parts[component] = Training()
                elif node.parent is None or node.adaptation:
                    pack_down(name, component, {}, {}, [])
        target.copy_files(source.folder, small.digests)
        target.commit(small)
