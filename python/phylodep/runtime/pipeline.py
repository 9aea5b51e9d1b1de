"""The components that one language gets, one after another."""

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phylodep._core import MAX_WORDS
from phylodep.clues.wordbook import Consultant
from phylodep.components.component import Component, Predictor, Request
from phylodep.components.options import ParseOptions
from phylodep.components.tokeniser.multiwords import Multiwords
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.symbols import CONFIDENCE, TAG_CHANCES, UPOS
from phylodep.errors import InputError
from phylodep.runtime.stored import StoredModel
from phylodep.writing.plain import plain


class Pipeline:
    """Knows of a component only what it needs and fills.

    Args:
        stored: The model that they are of.
        node: Whose weights they have.
        components: Those that the language has, each after any that it needs.
        load: Gives a component's predictor by name, and raises if the language lacks it.
        consultant: Knows the language's wordbook, if it has one.
    """

    def __init__(
        self,
        stored: StoredModel,
        node: str,
        components: Sequence[Component[Any]],
        load: Callable[[str], Predictor],
        consultant: Consultant,
    ) -> None:
        self.stored, self.node, self.components, self._load = stored, node, components, load
        self._obeys_ud, self.consultant = stored.obeys_ud(node), consultant
        self.fills = {name for component in components for name in component.fills}
        self.on_guessed_tags: Callable[[], None] = lambda: None  # Where that is most of them.
        self._predictors: dict[str, Predictor] = {}

    def only(self, names: Collection[str]) -> "Pipeline":
        """One that splits text as this does, and then runs just these components."""
        kept = copy.copy(self)
        kept.components = [one for one in self.components if one.name in names]
        return kept

    def predictor(self, name: str) -> Predictor:
        """It stays loaded as long as the pipeline does, whatever the cache drops."""
        if name not in self._predictors:
            self._predictors[name] = self._load(name)
        return self._predictors[name]

    def splitter(self, options: ParseOptions) -> Splitter:
        splitter = (
            Splitter(None, Multiwords())
            if options.layout == "words"
            else self.predictor("tokeniser")
        )
        assert isinstance(splitter, Splitter)
        self.predictor("tagger")  # So that a model with none is refused before any work.
        return replace(
            splitter, by_lines=options.layout in ("lines", "words"), letters=plain(options.letters)
        )

    def read(self, source: Source, options: ParseOptions) -> Iterator[Document]:
        """In blocks of whole sentences. A glossed text has its own words, whatever the layout."""
        if options.is_plain_text and not source.is_interlinear:
            return self.splitter(options).read(source)
        documents = read_conllu(source, options.arcs, needs_tags=UPOS not in self.fills)
        return self.with_categories(documents, source, options)

    def with_categories(
        self, documents: Iterator[Document], source: Source, options: ParseOptions
    ) -> Iterator[Document]:
        """Where XPOS has a linguist's own parts of speech, which say something of the tags."""
        if source.is_interlinear or options.pos_map:
            return self.consultant.with_categories(documents, source.name)
        return documents

    def is_constrained(self, options: ParseOptions) -> bool:
        return self._obeys_ud and not options.unconstrained

    def annotate(self, document: Document, options: ParseOptions) -> Document:
        """Fills in what the document lacks, and marks that as guessed."""
        if unknown := options.filled - self.fills:
            known = ", ".join(sorted(self.fills))
            raise InputError(f"--fill: this model cannot fill in {min(unknown)!r}, only {known}")
        if options.retag:
            self.predictor("tagger")
        if len(document) == 1 and document.word_count > MAX_WORDS:  # A bad one, to be passed over.
            return document
        if options.keep_arcs:  # Earlier guesses are made anew, by what may be a better model.
            document = document.without_guesses(self.fills)

        # A component runs if a word wants its columns, or a later one wants its vectors.
        steps, vectors = [], {CONFIDENCE} if options.confidence else set()
        for component in reversed(self.components):
            wanted = component.wanted(document, options)
            is_wanted = any(map(np.count_nonzero, wanted.values()))
            if is_wanted or vectors.intersection(component.hands_on):
                steps.append((component, wanted))
                vectors |= component.vectors_for(document)
        is_constrained = self.is_constrained(options)
        document = self.consultant.with_clues(document)
        for component, wanted in reversed(steps):
            amended = document.guessed.keys() & component.amends
            wanted |= {name: document.guessed[name] for name in amended}
            request = Request(options.threads, frozenset(vectors), wanted, is_constrained)
            document = component.prepared(document, options.threads)
            predicted = self.predictor(component.name)(document, request)
            document = document.with_guesses(predicted, wanted)
            document = self.consultant.overruled(
                document, {name: wanted[name] for name in wanted if name in component.fills}
            )
        if 2 * np.count_nonzero(document.is_guessed(UPOS)) > document.word_count:
            self.on_guessed_tags()
        spent = {one.name for component, _ in steps for one in component.inputs} - {TAG_CHANCES}
        if not spent.isdisjoint(document.vectors):
            kept = {name: rows for name, rows in document.vectors.items() if name not in spent}
            return replace(document, vectors=kept)
        return document
