"""The tokeniser, tagger and parser that one language gets, one after another."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, TypeVar

from phylodep import _core
from phylodep.arrays import Weights
from phylodep.errors import InputError, ModelError
from phylodep.model.folder import ModelFolder
from phylodep.model.manifest import Manifest
from phylodep.model.parser import Parser
from phylodep.model.recipe import Part
from phylodep.model.routing import Router
from phylodep.model.weights import average
from phylodep.treebanks.corpus import Corpus
from phylodep.treebanks.reader import Problem, Source

if TYPE_CHECKING:
    from phylodep.model.tagger import Tagger
    from phylodep.tokeniser.splitter import Splitter

# CoNLL-U; running text; a sentence on each line; and that with spaces between all its words.
Layout = Literal["conllu", "text", "lines", "words"]
Result = TypeVar("Result")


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
        self._folder, self._manifest, self._precision = folder, manifest, precision
        self._node, self._is_borrowed = node, is_borrowed
        self._path = router.path_to(node)
        self._treebanks = sorted(router.treebanks_below(node), key=lambda c: manifest.data[c].words)

    @cached_property
    def parser(self) -> Parser:
        manifest = self._manifest
        # Subtypes are one language's own, so a relative gets plain labels.
        relations = [] if self._is_borrowed else manifest.nodes[self._node].relations
        network, weights = manifest.recipe.network, self._weights("parser")
        return Parser(network, manifest.vocabulary, weights, relations, self._precision)

    @cached_property
    def tagger(self) -> "Tagger":
        from phylodep.model.tagger import Tagger

        manifest, weights = self._manifest, self._weights("tagger")
        assert manifest.recipe.tagger is not None
        features = {name for code in self._treebanks for name in manifest.data[code].features}
        return Tagger(
            manifest.recipe.tagger, manifest.vocabulary, weights, features, self._precision
        )

    @cached_property
    def tokeniser(self) -> "Splitter":
        from phylodep.tokeniser.boundaries import BoundaryFinder
        from phylodep.tokeniser.splitter import Splitter

        manifest, table = self._manifest, self._weights("tokeniser")["boundaries"]
        scripts = {name for code in self._treebanks for name in manifest.data[code].scripts}
        stored = {} if self._is_borrowed else self._folder.read_expansions(manifest)
        # The largest treebank comes last, and has the last word.
        expansions = {k: v for code in self._treebanks for k, v in stored.get(code, {}).items()}
        return Splitter(BoundaryFinder(table, scripts, is_borrowed=self._is_borrowed), expansions)

    def read(
        self, source: Source, layout: Layout, on_problem: Callable[[Problem], None]
    ) -> Iterator[_core.Document]:
        if layout == "conllu":
            return source.documents(
                tags=not self._has("tagger"), trees=False, on_problem=on_problem
            )
        if layout not in ("text", "lines", "words"):
            raise InputError("layout must be conllu, text, lines or words")
        from phylodep.tokeniser.splitter import Splitter

        splitter = Splitter(None, {}) if layout == "words" else self.tokeniser
        self._require("tagger")
        return splitter.documents(source, by_lines=layout != "text", on_problem=on_problem)

    def annotate(
        self, documents: Iterable[_core.Document], *, retag: bool, threads: int
    ) -> Iterator[bytes]:
        """CoNLL-U with trees, and with the tags that were missing."""
        work = partial(self._annotate, retag=retag, threads=threads)
        held_back = b""  # A file of nothing but comments gives no output.
        has_sentences = False
        for text, is_empty in _read_ahead(work, documents) if threads > 1 else map(work, documents):
            held_back += text
            has_sentences = has_sentences or not is_empty
            if has_sentences:
                yield held_back
                held_back = b""

    def _annotate(
        self, document: _core.Document, *, retag: bool, threads: int
    ) -> tuple[bytes, bool]:
        """Also says whether the document has no sentences."""
        corpus = Corpus.of(document)
        if retag or (self._has("tagger") and "_" in corpus.tags.values):
            tagged = self.tagger.tag(corpus, threads)
            text = document.with_tags(tagged.tags, tagged.bundles, retag=retag)
            document = _core.Document(text, 1, tags=False, trees=False)
            corpus = Corpus.of(document)
        parsed = self.parser.parse(corpus, threads)
        is_empty = not (len(corpus) or document.problems)
        return document.with_trees(parsed.heads, parsed.relations), is_empty

    def _has(self, part: Part) -> bool:
        return self._manifest.nodes[self._node].has(part)

    def _require(self, part: Part) -> None:
        if not self._has(part):
            raise ModelError(
                f"the model has no finished {part} for {self._node}: "
                "its training command adds one, when run again without --parser-only"
            )

    def _weights(self, part: Part) -> Weights:
        self._require(part)
        # A close ancestor may have been trained on one language, and have forgotten the others.
        is_mean = self._is_borrowed and self._manifest.recipe.parts[part].average_path
        nodes = self._path if is_mean else [self._node]
        return average([self._folder.read_weights(self._manifest, node, part) for node in nodes])


def _read_ahead(
    work: Callable[[_core.Document], Result], documents: Iterable[_core.Document]
) -> Iterator[Result]:
    """As `map`, but the next document is read, and the last result written, during the work."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as worker:
        futures = (worker.submit(work, document) for document in documents)
        for future, _ in itertools.pairwise(itertools.chain(futures, [None])):
            assert future is not None
            yield future.result()
