"""What a new leaf begins with."""

import numpy as np

from phylodep.arrays import Weights
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_texts
from phylodep.model.model import Model
from phylodep.store.folder import ModelFolder
from phylodep.store.recipe import Part
from phylodep.training.adapting.graft import adapted_treebanks
from phylodep.training.adapting.inventories import carried_over, extended, relabelled

# If the files have this share of an adapted leaf's sentences, they are all its data over again.
_SAME_DATA = 0.8


class Start:
    def __init__(self, source: Model, leaf: str, under: str | None, document: Document) -> None:
        near = under or _nearest(source, leaf, document)
        route, self.pipeline = source.route(near), source.pipeline(near)
        self.name, self.node, self.recipe = route.ancestor, route.node, source.manifest.recipe
        self.known = source.training_hashes(route.node)
        old = self.pipeline.vocabulary
        self.vocabulary = new = extended(old, document)
        self.parts = list(filter(self.pipeline.has, self.recipe.parts))
        self._weights = {p: carried_over(self.pipeline.weights(p), p, old, new) for p in self.parts}
        # How many words of the language itself it was trained on, in the same scheme.
        is_own = route.node == leaf and set(old.labels) <= set(new.labels)
        self.own_words = self.pipeline.trained_words if is_own else 0

    def weights(self, part: Part, document: Document) -> Weights:
        """To train on these sentences, which are all that new labels may be learned from."""
        if part != "parser":
            return self._weights[part]
        vocabularies = self.pipeline.vocabulary, self.vocabulary
        return relabelled(self._weights[part], *vocabularies, document, self.pipeline.parser)


def _nearest(source: Model, leaf: str, document: Document) -> str:
    """The language itself, unless its leaf came from these very sentences and can be made anew."""
    manifest = source.manifest
    adaptation = manifest.nodes[leaf].adaptation if leaf in manifest.nodes else None
    if adaptation is None or adaptation.start == leaf:
        return leaf
    hashes = ModelFolder(source.path).read_sentence_hashes(manifest)
    earlier = np.concatenate([hashes[code] for code in adapted_treebanks(manifest, leaf)])
    is_same_data = np.isin(earlier, hashes_of_texts(document)).mean() >= _SAME_DATA
    return adaptation.start if is_same_data else leaf
