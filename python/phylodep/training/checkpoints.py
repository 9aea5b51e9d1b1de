"""A run's hold on its output folder. A checkpoint is the model, with some nodes unfinished."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from phylodep.arrays import Weights
from phylodep.components.component import Component, Part
from phylodep.components.registry import component_types, components_from
from phylodep.errors import ModelError
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel
from phylodep.store.compression import steps_for
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Training, TreebankRecord
from phylodep.store.weights import write_packed, write_weights
from phylodep.training.jobs import Job
from phylodep.training.plan import Plan
from phylodep.training.walk import Outcome

log = logging.getLogger(__name__)

# Where the default recipes of 0.2.0 differed from today's.
_EARLIER_DEFAULTS: dict[str, dict[str, dict[str, Any]]] = {
    "parser": {
        "network": {"spelling_width": 48, "width": 128},
        "noise": {"units": 0.15, "forms": 0.15, "all_forms": 0.15, "all_bundles": 0.1},
        "calibration": {
            "unseen": [[0.65, -0.64], [0.4, -2.16]],
            "little_data": [[0.6, -0.62], [0.39, -1.56]],
            "much_data": [[0.62, -0.23], [0.43, -0.42]],
        },
    },
    "tagger": {"budget": {"from_scratch": 8}},
}


class NodeJob(Job):
    """Starts from the node's parent, and saves itself into the model's folder."""

    def __init__(
        self,
        plan: Plan,
        stored: StoredModel,
        node: str,
        name: str,
        parent: Job | None,
        supports: Sequence[Job],
    ) -> None:
        curriculum = plan.curriculum(node, name, is_supported=bool(supports))
        super().__init__(plan.components[name], curriculum, parent, supports)
        self._plan, self._stored, self._name, self._parent = plan, stored, name, parent

    @property
    def state(self) -> Training:
        return self._stored.manifest.nodes[self.node].parts[self._name]

    def part(self) -> Part:
        source = self if self.state.weights else self._parent
        weights = self._stored.weights([source.node], self._name) if source else {}
        table = self._plan.table(self.node, self._name)
        return Part(self.component, self._stored.manifest.vocabulary, table, weights)

    def save(self, outcome: Outcome, *, finished: bool) -> None:
        folder, manifest = self._stored.folder, self._stored.manifest
        training = self._write(outcome.weights, finished=finished)
        training.history, training.finished = outcome.history, finished
        training.table = folder.write_table(self._plan.table(self.node, self._name))
        manifest.nodes[self.node].parts[self._name] = training
        if finished and outcome.history and not any(stage.kept for stage in outcome.history):
            log.warning(
                "%s diverged in every stage, and its %s is as it began", self.node, self._name
            )
        folder.commit(manifest)

    def _write(self, weights: Weights, *, finished: bool) -> Training:
        stored, parent = self._stored, self._parent
        parameters = self.component.parameters(stored.manifest.vocabulary)
        if not (finished and (packing := self.component.recipe.packing)):
            inherited = parent.state.rows if parent else []
            return write_weights(stored.folder, weights, parameters, inherited)
        coarseness = self.component.coarseness
        if parent is None:
            steps = steps_for(weights, parameters, coarseness, is_root=True)
            return write_packed(stored.folder, weights, steps, {}, [])
        coarseness *= packing.leaf if self.curriculum.is_leaf else packing.family
        root = stored.weights(stored.manifest.path_to(self.node)[:1], self._name)
        steps = steps_for(root, parameters, coarseness, is_root=False)
        base = stored.weights([parent.node], self._name)
        return write_packed(stored.folder, weights, steps, base, parent.state.summands)


def jobs_of(plan: Plan, stored: StoredModel, nodes: list[str], names: Collection[str]) -> list[Job]:
    """`nodes` has ancestors first. In the result, each job comes after all that it waits for."""
    jobs: dict[tuple[str | None, str], Job] = {}
    for name, component in plan.components.items():
        for node in nodes if name in names else []:
            parent = jobs.get((plan.manifest.nodes[node].parent, name))
            earlier = (jobs[node, other] for other in names if (node, other) in jobs)
            supports = [job for job in earlier if component.learns_from(job.component)]
            jobs[node, name] = NodeJob(plan, stored, node, name, parent, supports)
    return list(jobs.values())


def tree_as_begun(folder: ModelFolder, built_in: Tree) -> Tree:
    """The built-in tree may have grown since the model in the folder was begun."""
    return Tree(folder.read_manifest().tree) if folder.manifest_path.exists() else built_in


def as_begun(
    folder: ModelFolder, components: dict[str, Component[Any]]
) -> dict[str, Component[Any]]:
    """With the recipes of the model in the folder, where they lack only what was added since."""
    if not folder.manifest_path.exists():
        return components
    recipes = {name: msgspec.to_builtins(one.recipe) for name, one in components.items()}
    for name, stored in folder.read_manifest().recipes.items():
        asked = _as_stored(recipes.get(name))
        if _is_part_of(stored, asked) or _is_part_of(stored, _with_earlier_defaults(name, asked)):
            recipes[name] = stored
    return components_from(recipes)


def _with_earlier_defaults(name: str, recipe: Any) -> Any:
    """Who asks for a default's value means, of a model of 0.2.0, that release's."""
    if recipe is None:
        return None
    default, earlier = _as_stored(component_types()[name].default_recipe), dict(recipe)
    for part, values in _EARLIER_DEFAULTS.get(name, {}).items():
        if recipe[part] and all(recipe[part][key] == default[part][key] for key in values):
            earlier[part] = recipe[part] | values
    return earlier


def _as_stored(recipe: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(recipe))


def _is_part_of(earlier: object, later: object) -> bool:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return all(_is_part_of(value, later.get(key)) for key, value in earlier.items())
    return earlier == later


@contextmanager
def claim(folder: ModelFolder, plan: Plan) -> Iterator[StoredModel]:
    """Starts the planned model in the folder, or resumes it there, with any component it lacks."""
    with folder.locked():
        if not folder.manifest_path.exists():
            folder.commit(plan.manifest)
        stored, planned = StoredModel(folder), plan.manifest
        if differences := _differences(stored, plan):
            raise ModelError(
                f"{folder.path} holds a model trained with {' and '.join(differences)}. Resume it "
                "with its own data and settings, choose another folder, or delete it."
            )
        manifest = stored.manifest
        manifest.recipes, manifest.data = planned.recipes, planned.data
        # An earlier release may have numbered the symbols otherwise, and its weights go by that.
        manifest.vocabulary = planned.vocabulary | manifest.vocabulary
        for node in manifest.nodes.values():
            node.parts = {name: node.parts.get(name, Training()) for name in planned.recipes}
        yield StoredModel(folder, manifest)


def _differences(stored: StoredModel, plan: Plan) -> list[str]:
    ours, theirs = plan.manifest, stored.manifest
    codes = sorted(ours.data.keys() | theirs.data.keys())
    changed = [code for code in codes if not _is_same(theirs.data.get(code), ours.data.get(code))]
    listed = ", ".join(changed[:5]) + (", ..." if changed[5:] else "")
    recipes = {name: one.recipe for name, one in plan.components.items()}
    findings = {
        f"other data ({listed})": bool(changed),
        "another recipe": any(
            recipes.get(name) != one.recipe for name, one in stored.components.items()
        ),
        f"seed {theirs.seed}": theirs.seed != ours.seed,
        f"independent={theirs.independent}": theirs.independent != ours.independent,
        "another tree": not changed and list(theirs.tree.items()) != list(ours.tree.items()),
    }
    return [finding for finding, holds in findings.items() if holds]


def _is_same(stored: TreebankRecord | None, planned: TreebankRecord | None) -> bool:
    """The plan may have more columns, for the components that it adds."""
    if stored is None or planned is None:
        return False
    shared = {name: planned.other_digests.get(name, "") for name in stored.other_digests}
    return stored == replace(planned, other_digests=shared)
