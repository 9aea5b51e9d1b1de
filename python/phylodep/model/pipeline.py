"""The tokeniser, tagger and parser that one language gets, one after another."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np

from phylodep import _core
from phylodep._core import Arcs
from phylodep.arrays import Weights
from phylodep.caching import cached
from phylodep.documents.conllu import read_conllu, write_conllu
from phylodep.documents.document import CONFIDENCE, Document
from phylodep.documents.source import Leniency, Source
from phylodep.documents.symbols import DEPREL, FEATS, HEAD, UPOS
from phylodep.errors import InputError, ModelError
from phylodep.model.confidence import calibrated
from phylodep.model.parser import Parser
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Manifest
from phylodep.store.recipe import Part
from phylodep.store.routing import Router

if TYPE_CHECKING:
    from phylodep.model.tagger import Tagger
    from phylodep.tokeniser.splitter import Splitter

# CoNLL-U; running text; a sentence on each line; and that with spaces between all its words.
Layout = Literal["conllu", "text", "lines", "words"]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Settings(Leniency):
    """`Model.parse` says what they mean."""

    layout: Layout | None = None
    retag: bool = False
    keep_arcs: bool = False
    confidence: bool = False
    threads: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.threads <= 1024:
            raise InputError("threads must be from 1 to 1024")
        if self.layout not in (None, "conllu", "text", "lines", "words"):
            raise InputError("layout must be conllu, text, lines or words")

    @property
    def is_plain_text(self) -> bool:
        return self.layout not in (None, "conllu")

    def read_conllu(self, source: Source, *, tags: bool) -> Iterator[Document]:
        return read_conllu(
            source, Arcs.PARTIAL if self.keep_arcs else Arcs.IGNORED, needs_tags=tags
        )


class Pipeline:
    """Each part is loaded, and its code imported, when it is first needed."""

    def __init__(
        self,
        folder: ModelFolder,
        manifest: Manifest,
        router: Router,
        precision: _core.Precision,
        node: str,
        is_borrowed: bool,
    ) -> None:
        self._folder, self._manifest, self._router = folder, manifest, router
        self._precision, self.node, self._is_borrowed = precision, node, is_borrowed
        self._treebanks = sorted(router.treebanks_below(node), key=lambda c: manifest.data[c].words)
        self._records = [manifest.data[code] for code in self._treebanks]
        self.vocabulary = manifest.vocabulary_of(node)
        self.features = {name for record in self._records for name in record.features}
        self.trained_words = 0 if is_borrowed else sum(record.words for record in self._records)
        # Subtypes are one language's own, so a relative gets plain labels.
        self.relations = [] if is_borrowed else manifest.nodes[node].relations

    @cached
    def parser(self) -> Parser:
        network, weights = self._manifest.recipe.network, self.weights("parser")
        return Parser(network, self.vocabulary, weights, self.relations, self._precision)

    @cached
    def tagger(self) -> "Tagger":
        from phylodep.model.tagger import Tagger

        recipe, weights = self._manifest.recipe.tagger, self.weights("tagger")
        assert recipe is not None
        return Tagger(recipe, self.vocabulary, weights, self.features, self._precision)

    @cached
    def tokeniser(self) -> "Splitter":
        from phylodep.tokeniser.boundaries import BoundaryFinder
        from phylodep.tokeniser.splitter import Splitter

        table = self.weights("tokeniser")["boundaries"]
        scripts = {name for record in self._records for name in record.scripts}
        stored = {} if self._is_borrowed else self._folder.read_expansions(self._manifest)
        # The largest treebank comes last, and has the last word.
        expansions = {k: v for code in self._treebanks for k, v in stored.get(code, {}).items()}
        return Splitter(BoundaryFinder(table, scripts, is_borrowed=self._is_borrowed), expansions)

    def has(self, part: Part) -> bool:
        return self._manifest.nodes[self.node].has(part)

    def weights(self, part: Part) -> Weights:
        self._require(part)
        nodes = self._router.averaged(self.node, part, is_borrowed=self._is_borrowed)
        return self._folder.read_mean(self._manifest, nodes, part)

    def read(self, source: Source, settings: Settings) -> Iterator[Document]:
        if not settings.is_plain_text:
            return settings.read_conllu(source, tags=not self.has("tagger"))
        from phylodep.tokeniser.splitter import Splitter

        splitter = Splitter(None, {}) if settings.layout == "words" else self.tokeniser
        self._require("tagger")
        by_lines = settings.layout != "text"
        return splitter.documents(source, by_lines=by_lines)

    def annotate(self, documents: Iterable[Document], settings: Settings) -> Iterator[bytes]:
        """CoNLL-U with trees, and with the tags that were missing."""

        def work(document: Document) -> tuple[Document, _core.Written]:
            return document, self.analyse(document, settings).written()

        return write_conllu((_read_ahead if settings.threads > 1 else map)(work, documents))

    def analyse(self, document: Document, settings: Settings) -> Document:
        has_tagger = self.has("tagger")
        if settings.keep_arcs:  # Then earlier guesses are made anew, by what may be a better model.
            document = document.without_guesses(
                [HEAD, DEPREL, *([UPOS, FEATS] if has_tagger else [])]
            )
        lacks_tag = document.is_missing(UPOS) & has_tagger | settings.retag
        if settings.retag or lacks_tag.any():
            wanted = {
                UPOS: lacks_tag,
                FEATS: lacks_tag & document.is_missing(FEATS) | settings.retag,
            }
            document = document.with_guesses(self.tagger.tag(document, settings.threads), wanted)

        parsed, probabilities = self.parser.complete(
            document,
            settings.threads,
            keep_arcs=settings.keep_arcs,
            probabilities=settings.confidence,
        )
        wanted = {name: document.is_missing(name) for name in (HEAD, DEPREL)}
        document = document.with_guesses(parsed, wanted)
        if not settings.confidence:
            return document
        shares = document.count(document.is_guessed(UPOS)) / document.lengths
        confidences = calibrated(
            probabilities, self.trained_words, np.repeat(shares, document.lengths)
        )
        return document.with_vectors({"probability": probabilities, CONFIDENCE: confidences})

    def _require(self, part: Part) -> None:
        if not self.has(part):
            raise ModelError(
                f"the model has no finished {part} for {self.node}: "
                "its training command adds one, when run again without --parser-only"
            )


def _read_ahead(
    work: Callable[[Document], Result], documents: Iterable[Document]
) -> Iterator[Result]:
    """As `map`, with two documents at work, so that no core waits while one is read or written."""
    rest = iter(documents)
    first = list(itertools.islice(rest, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as workers:
        futures = (workers.submit(work, one) for one in itertools.chain(first, rest))
        pending = deque(itertools.islice(futures, 2))
        for future in futures:
            pending.append(future)
            yield pending.popleft().result()
        yield from (future.result() for future in pending)
