"""What a new leaf begins with."""

import logging
from typing import Any

import numpy as np

from phylodep.components.component import Component, Extension, Part
from phylodep.components.registry import component_types, components_from
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_texts, hashes_of_words
from phylodep.documents.symbols import FORM
from phylodep.model import Model
from phylodep.store.parameters import initial_weights
from phylodep.training.adapting.graft import adapted_treebanks
from phylodep.training.data import TrainingSet

log = logging.getLogger(__name__)

# If the files have this share of an adapted leaf's sentences, they are all its data over again.
_SAME_DATA = 0.8
# A tagger has fragile habits for unknown characters. On dev sets, fewer words often broke those
# without teaching it better ones.
_WORDS_FOR_A_SCRIPT = 150


def components_for(source: Model, near: str) -> dict[str, Component[Any]]:
    """Those that a language has, and any that the model lacks but that can build on them."""
    stored, has = source.stored.components, source.manifest.nodes[source.route(near).node].has
    recipes = {name: kind.default_recipe for name, kind in component_types().items()}
    known = components_from(recipes | {name: one.recipe for name, one in stored.items()})
    handed_on = {vector for name in filter(has, stored) for vector in stored[name].hands_on}
    return {
        name: one
        for name, one in known.items()
        if has(name) or frozenset() < one.needs_vectors <= handed_on
    }


class Origin:
    """The parts that served the language until now, or that serve the relative `under`.

    Attributes:
        name: The language or family that they are to it.
        parts: By component, as they are in the source.
        components: Those of the new leaf.
        vocabulary: The new leaf's own.
        is_borrowed: They are not the language's own, and nothing annotated will change that.
        frozen: The components that the data is too little for.
        keeps_scheme: The vocabulary has only grown.
        shared: By component, the files that serve the leaf as they are unless it trains further.
        own_words: How many words of the language itself they were trained on, in the same scheme.
    """

    def __init__(
        self,
        source: Model,
        leaf: str,
        under: str | None,
        given: TrainingSet,
        *,
        is_other_scheme: bool,
        has_text: bool = False,
    ) -> None:
        near, data = under or _nearest(source, leaf, given, has_text=has_text), given.material
        route, stored = source.route(near), source.stored
        self.name, self.node = route.ancestor, route.node
        self._is_unannotated = not len(data)
        self.is_borrowed = self._is_unannotated and (route.is_borrowed or route.node != leaf)
        self.known_sentences = stored.training_hashes(route.node)
        self.parts = {
            one.name: stored.part(route.node, one.name, is_borrowed=route.is_borrowed)
            for one in source.pipeline(near).components
        }
        self.components = {
            name: one
            for name, one in components_for(source, near).items()
            if name in self.parts or len(one.examples(data))
        }
        self.old_vocabulary = self.vocabulary = stored.manifest.vocabulary_of(route.node)
        for component in self.components.values():
            self.vocabulary = component.grown(
                self.vocabulary, data, is_other_scheme=is_other_scheme
            )
        self.frozen: set[str] = set()
        if _is_glimpse_of_new_script(data, self.old_vocabulary["characters"]):
            log.warning(
                "the model does not know this script, and its tagger needs %d words to learn it. "
                "Until then, the tagger stays as it is",
                _WORDS_FOR_A_SCRIPT,
            )
            self.vocabulary["characters"] = self.old_vocabulary["characters"]
            self.frozen = {"tagger"}
        self.keeps_scheme = all(
            set(old) <= set(self.vocabulary[name]) for name, old in self.old_vocabulary.items()
        )
        node = stored.manifest.nodes[route.node]
        is_lent = self.is_borrowed and route.is_borrowed and not node.adaptation
        is_same = self._is_unannotated and self.vocabulary == self.old_vocabulary
        self.shared = node.parts if is_lent and is_same and route.node != leaf else {}
        is_own = route.node == leaf and self.keeps_scheme
        self.own_words = max(part.words for part in self.parts.values()) if is_own else 0

    def extended(self, name: str, examples: Document, seed: int) -> Part:
        """To train on these sentences, which are all that it may know of the new language."""
        component = self.components[name]
        if self._is_unannotated:
            return self.parts[name]
        if name in self.parts:
            extension = Extension(examples, self.vocabulary, is_same_language=self.own_words > 0)
            return component.extended(self.parts[name], extension)
        table = component.merge([component.count(examples)], is_language=True)
        weights = initial_weights(component.parameters(self.vocabulary), seed)
        return Part(component, self.vocabulary, table, weights)


def _is_glimpse_of_new_script(data: Document, known: list[str]) -> bool:
    if data.word_count >= _WORDS_FOR_A_SCRIPT:
        return False
    letters = [one for one in data.column(FORM).composed() if one.isalpha()]
    return 2 * sum(map(set(known).__contains__, letters)) < len(letters)


def _nearest(source: Model, leaf: str, data: TrainingSet, *, has_text: bool) -> str:
    """The language itself, unless its leaf came from these very sentences and can be made anew."""
    manifest = source.manifest
    adaptation = manifest.nodes[leaf].adaptation if leaf in manifest.nodes else None
    if adaptation is None or adaptation.start == leaf:
        return leaf
    codes = adapted_treebanks(manifest, leaf)
    if not len(data.taught) and any(manifest.data[code].model_labelled for code in codes):
        return leaf  # It would lose what its teacher taught it.
    if adaptation.self_taught_words and not has_text:
        return leaf  # Or what it taught itself.
    earlier = np.concatenate([source.stored.sentence_hashes[code] for code in codes])
    given = np.append(hashes_of_texts(data.train), hashes_of_words(data.train))
    is_same_data = len(earlier) and np.isin(earlier, given).mean() >= _SAME_DATA
    return adaptation.start if is_same_data else leaf
