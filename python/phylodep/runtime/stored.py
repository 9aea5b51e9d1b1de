"""A model's folder, opened: its manifest, its components, and their parts at any node."""

from typing import Any

import numpy as np

from phylodep.arrays import Weights, joined
from phylodep.caching import cached
from phylodep.clues.wordbook import Wordbook
from phylodep.components.component import Component, Part
from phylodep.components.registry import components_from
from phylodep.documents.recognition import Hashes
from phylodep.documents.symbols import UD_LABELS
from phylodep.errors import InputError, ModelError
from phylodep.inputs.pretrained import Pretrained
from phylodep.pretrained.pin import Pin
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Manifest, Training
from phylodep.store.parameters import as_base
from phylodep.store.weights import read_mean
from phylodep.writing.signature import Signature


class StoredModel:
    """Reads nothing but the manifest until a part is asked for."""

    def __init__(self, folder: ModelFolder, manifest: Manifest | None = None) -> None:
        self.folder, self.manifest = folder, manifest or folder.read_manifest()
        self.treebanks_below = self.manifest.treebanks_below()
        try:
            self.components: dict[str, Component[Any]] = components_from(self.manifest.recipes)
        except InputError as error:
            raise ModelError(f"{folder.manifest_path}: {error}") from None

    @property
    def pin(self) -> Pin | None:
        """Of the pretrained encoder that it reads, if it is a large model."""
        inputs = (one for component in self.components.values() for one in component.inputs)
        return next((one.pin for one in inputs if isinstance(one, Pretrained)), None)

    def part(self, node: str, name: str, *, is_borrowed: bool = False) -> Part:
        """What a component is at a node, to its own language or to one that borrows from it."""
        if not self.manifest.nodes[node].has(name):
            raise ModelError(
                f"the model has no finished {name} for {node}: "
                "its training command adds one, when run again without --parser-only"
            )
        component, training = self.components[name], self.manifest.nodes[node].parts[name]
        weights = self.weights(self.averaged(node, name, is_borrowed=is_borrowed), name)
        table = self.folder.read_table(
            training.table, component.table_type, f"the {name} table of {node}"
        )
        words = sum(self.manifest.data[code].worth for code in self.treebanks_below[node])
        vocabulary = self.manifest.vocabulary_of(node)
        return Part(component, vocabulary, table, weights, 0 if is_borrowed else words, is_borrowed)

    def wordbook(self, node: str) -> Wordbook:
        """Only a leaf that was adapted with raw text or a lexicon has anything in it."""
        adaptation = self.manifest.nodes[node].adaptation
        if adaptation is None or adaptation.wordbook is None:
            return Wordbook()
        return self.folder.read_table(adaptation.wordbook, Wordbook, f"the wordbook of {node}")

    def weights(self, nodes: list[str], name: str) -> Weights:
        """The mean of a component's at some nodes."""
        try:
            parameters = self.components[name].parameters(self.manifest.vocabulary_of(nodes[-1]))
        except KeyError as error:
            raise ModelError(f"{self.folder.path} is damaged: it has no list of {error}") from None
        parts = [self.manifest.nodes[node].parts[name] for node in nodes]
        purpose, last = f"the {name} weights of {nodes[-1]}", parts[-1]
        if self.manifest.vocabulary_of(nodes[-1]) == self.manifest.vocabulary or not last.bases:
            return read_mean(self.folder, parts, parameters, purpose)
        own = read_mean(self.folder, [Training(weights=last.weights)], parameters, purpose)
        common = self.components[name].parameters(self.manifest.vocabulary)
        bases = Training(weights=last.bases[-1], bases=last.bases[:-1])
        base = as_base(read_mean(self.folder, [bases], common, purpose), common, parameters)
        return {key: array + base.get(key, 0) for key, array in own.items()}

    def averaged(self, node: str, name: str, *, is_borrowed: bool) -> list[str]:
        """The nodes whose mean weights a language gets.

        A close ancestor may have been trained on one language, and have forgotten the others.
        """
        if self.manifest.nodes[node].adaptation is None:
            is_mean = is_borrowed and self.components[name].recipe.average_path
            return self.manifest.path_to(node) if is_mean else [node]
        if (parent := self.lender(node, name)) is not None:
            return self.averaged(parent, name, is_borrowed=is_borrowed)
        return [node]

    def lender(self, node: str, name: str) -> str | None:
        """The parent, if an adapted leaf has learned nothing of its own for a component."""
        own = self.manifest.nodes[node]
        if own.parent is None or not (parent := self.manifest.nodes[own.parent]).has(name):
            return None
        is_shared = own.parts[name].weights == parent.parts[name].weights
        return own.parent if is_shared and own.adaptation and own.adaptation.is_borrowed else None

    def obeys_ud(self, node: str) -> bool:
        """Whether its recipe asks for UD's rules, and its relations are those of UD 2."""
        is_ud = UD_LABELS.issuperset(self.manifest.vocabulary_of(node).get("labels", ()))
        adaptation = self.manifest.nodes[node].adaptation
        is_ud &= not (adaptation and adaptation.is_other_scheme)
        return is_ud and self.components["parser"].recipe.constrained

    def treebanks_behind(self, node: str) -> set[str]:
        """Those that the node or one of its ancestors was trained on."""
        return {code for step in self.manifest.path_to(node) for code in self.treebanks_below[step]}

    def training_hashes(self, node: str) -> Hashes:
        """Of the sentences of those treebanks."""
        treebanks = self.treebanks_behind(node)
        return joined(
            [one for code, one in self.sentence_hashes.items() if code in treebanks], np.uint64
        )

    @cached
    def sentence_hashes(self) -> dict[str, Hashes]:
        purpose = "the hashes of its sentences"
        return self.folder.read_hashes(self.manifest.sentence_hashes, np.uint64, purpose)

    @cached
    def signatures(self) -> dict[str, Signature]:
        """By treebank. A model of an earlier release has none."""
        if self.manifest.signatures is None:
            return {}
        return self.folder.read_hashes(self.manifest.signatures, np.uint32, "its signatures")
