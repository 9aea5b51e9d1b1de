"""A trained model: a tokeniser, a tagger and a parser for every language of its tree."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.caching import cached
from phylodep.documents.conllu import is_conllu
from phylodep.documents.document import Document
from phylodep.documents.recognition import is_among, is_bare_parse
from phylodep.documents.source import Source
from phylodep.errors import InputError, UnsplittableError
from phylodep.files import StrPath
from phylodep.model.pipeline import Layout, Pipeline, Settings
from phylodep.outputs import Output
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Assessment
from phylodep.store.routing import Route, Router
from phylodep.treebanks.annotation import read_annotation

# What parsing does not need is imported where it is used, as it would slow the command's start.
if TYPE_CHECKING:
    from conllu import TokenList

    from phylodep.model.doubts import Doubt
    from phylodep.model.evaluation import Evaluation, Start
    from phylodep.model.placement import Candidate, Sample
    from phylodep.model.suggestions import Suggestion
    from phylodep.treebanks.discovery import Data

log = logging.getLogger(__name__)

AUTO = "auto"
_LOADED_PIPELINES = 8


class Reading(TypedDict, total=False):
    """Options of all the methods that parse a file."""

    retag: bool  # Replace the input's tags and features, and do not just fill in missing ones.
    accept: bool  # Take the model's earlier guesses for annotation, edited or not.
    threads: int
    skip_bad: bool  # Pass through a sentence that cannot be parsed, and do not raise.


class Options(Reading, total=False):
    """Those of `Model.parse`."""

    layout: Layout | None
    keep_arcs: bool  # Keep the heads and relations that the input has, and parse around them.
    confidence: bool  # Write the chance that each arc is right.


class Model:
    """Loads each node's weights when they are first needed. Several threads may share one."""

    def __init__(self, path: StrPath | None = None, precision: str | None = None) -> None:
        if precision is not None and precision not in _core.Precision.__members__:
            raise InputError("precision must be float32 or int8")
        self.precision = precision or _core.fastest_precision().name
        self._folder = ModelFolder(path)
        self.manifest = self._folder.read_manifest()
        self._router = Router(self.manifest)
        shared = self._folder, self.manifest, self._router, _core.Precision[self.precision]
        self._pipelines = lru_cache(_LOADED_PIPELINES)(partial(Pipeline, *shared))
        self._announced: set[Route] = set()

    def __repr__(self) -> str:
        return f"<phylodep.Model with {len(self.nodes)} trained nodes, in {self.path}>"

    def _repr_html_(self) -> str:
        from phylodep.report.model_page import tree_picture

        return tree_picture(self.manifest)

    def __reduce__(self) -> tuple[type["Model"], tuple[Path, str]]:
        return Model, (self.path, self.precision)

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def nodes(self) -> list[str]:
        """The nodes that have a finished parser."""
        return [name for name, node in self.manifest.nodes.items() if node.has("parser")]

    def route(self, lang: str) -> Route:
        """Which node parses a language, and why."""
        return self._router.route(lang)

    def pipeline(self, lang: str) -> Pipeline:
        route = self.route(lang)
        return self._pipelines(route.node, route.is_borrowed)

    @overload
    def parse(self, sentences: str, lang: str, **options: Unpack[Options]) -> str: ...
    @overload
    def parse(
        self, sentences: "TokenList", lang: str, **options: Unpack[Options]
    ) -> "TokenList": ...
    @overload
    def parse(
        self, sentences: Iterable["TokenList"], lang: str, **options: Unpack[Options]
    ) -> list["TokenList"]: ...
    def parse(
        self,
        sentences: "str | TokenList | Iterable[TokenList]",
        lang: str,
        **options: Unpack[Options],
    ) -> "str | TokenList | list[TokenList]":
        """Fills in the trees and any missing tags. `conllu` sentences give copies of themselves.

        A string gives CoNLL-U. Unless `layout` says otherwise, it is read as CoNLL-U if it looks
        like that, and as running text if not. With `lang="auto"`, `place` chooses the parser.
        """
        if isinstance(sentences, str):
            options["layout"] = options.get("layout") or (
                "conllu" if is_conllu(sentences) else "text"
            )
            settings = Settings(**options)
            parsed = self._parse(Source.from_text(sentences, settings), lang, settings)
            return "".join(map(bytes.decode, parsed))

        from phylodep.documents import token_lists

        options["layout"] = "conllu"
        return token_lists.parse(sentences, lambda text: self.parse(text, lang, **options))

    def parse_file(
        self,
        source: StrPath,
        output: StrPath,
        lang: str,
        *,
        force: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """As `parse`, in constant memory, and from CoNLL-U unless `layout` says otherwise.

        `-` is standard input or output, and `.gz` is gzip.
        """
        target = self._output(output, [source], force)
        with Source.open(source, Settings(**options)) as text:
            target.write(self._parse(text, lang, Settings(**options)))

    def suggest(
        self,
        source: StrPath,
        lang: str,
        *,
        top: int = 20,
        output: StrPath | None = None,
        force: bool = False,
        layout: Layout | None = None,
        **options: Unpack[Reading],
    ) -> list["Suggestion"]:
        """The sentences of a file most worth correcting next. `output` gets them parsed."""
        from phylodep.model.suggestions import suggestions

        target = None if output is None else self._output(output, [source], force)
        settings = Settings(layout, keep_arcs=True, confidence=True, **options)
        with Source.open(source, settings) as text:
            pipeline, documents = self._read(text, lang, settings)
            analyses = (pipeline.analyse(document, settings) for document in documents)
            found = suggestions(analyses, self.training_hashes(pipeline.node), _positive(top))
        if target:
            target.write(suggestion.conllu.encode() for suggestion in found)
        return found

    def doubts(
        self,
        source: StrPath,
        lang: str,
        *,
        top: int = 20,
        output: StrPath | None = None,
        force: bool = False,
        **options: Unpack[Reading],
    ) -> list["Doubt"]:
        """The annotated arcs of a file that look most wrong. `output` gets it, marked."""
        from phylodep.model.doubts import doubts, with_doubts_marked

        target = None if output is None else self._output(output, [source], force)
        settings = Settings(keep_arcs=True, confidence=True, **options)
        with Source.open(source, settings) as text:
            pipeline, documents = self._read(text, lang, settings)
            given = list(documents)
        analyses = [pipeline.analyse(document, settings) for document in given]
        self._warn_if_trained_on(analyses, pipeline.node)
        found = doubts(analyses, pipeline.parser, _positive(top), settings.threads)
        if target:
            target.write(with_doubts_marked(one, found) for one in given)
        return found

    def place(
        self, source: StrPath, *, threads: int = 1, skip_bad: bool = False
    ) -> list["Candidate"]:
        """Ranks the parsers for a CoNLL-U file of tagged sentences, with or without trees."""
        from phylodep.model.placement import Sample

        settings = Settings(keep_arcs=True, threads=threads, skip_bad=skip_bad)
        with Source.open(source, settings) as text:
            sample = Sample(settings.read_conllu(text, tags=True), use_trees=True)
        if not len(sample.tagged):
            raise InputError(f"{text.name}: no sentences to place")
        return self._rank(sample, threads)

    def evaluate(
        self,
        data: "Data",
        *,
        start: "Start" = "tags",
        split: str = "test",
        lang: str | None = None,
        threads: int = 1,
        accept: bool = False,
        skip_bad: bool = False,
    ) -> dict[str, "Evaluation"]:
        """Parses and scores each treebank's test files, or the files named. By treebank code.

        Each is parsed as the language that its name gives, or as `lang`, starting from its gold
        "tags", its gold "words" or its raw "text".
        """
        from phylodep.model.evaluation import Evaluation, score_from

        settings, results = Settings(threads=threads, accept=accept, skip_bad=skip_bad), {}
        for code, gold in self._gold(data, split, lang, settings, tags=start == "tags"):
            route = self.route(lang or code)
            try:
                scores = score_from(start, self.pipeline(lang or code), gold, code, threads)
            except UnsplittableError as error:
                log.warning("%s; left out", error)
                continue
            seen = is_among(gold, self.training_hashes(route.node))
            is_known = code in self._router.treebanks_behind(route.node)
            on_test = is_known and self.manifest.data[code].trained_on_test
            results[code] = Evaluation(route, start, scores, int(seen.sum()), on_test)
        if not results:
            raise InputError("there is nothing to score")
        return results

    def assess(self, lang: str, gold: Document, source: str, threads: int = 1) -> Assessment:
        """Scores each node on the way to a language's own."""
        from phylodep.model.assessment import assess

        path = self._router.path_to(self.route(lang).node)
        parses = {node: self._pipelines(node, False).parser.parse(gold, threads) for node in path}
        return assess(gold, parses, source)

    def report(
        self,
        output: StrPath,
        *,
        data: "Data | None" = None,
        split: str = "test",
        force: bool = False,
    ) -> None:
        """Writes a page of HTML. Its scores are those stored in training, or those on `data`."""
        from phylodep.report.model_page import model_page
        from phylodep.treebanks.discovery import files_of

        target = self._output(output, files_of(data) if data else [], force)
        scored = {}
        for code, gold in self._gold(data, split, None, Settings(), tags=True) if data else ():
            if not (route := self.route(code)).is_borrowed:
                scored[route.node] = self.assess(code, gold, f"{split} set")
        if data and not scored:
            raise InputError("the model was trained on none of these languages")
        target.write([model_page(self.path.name, self.manifest, scored).encode()])

    def training_hashes(self, node: str) -> NDArray[np.uint64]:
        """Of the sentences that a node or one of its ancestors was trained on."""
        treebanks = self._router.treebanks_behind(node)
        known = [hashes for code, hashes in self._sentence_hashes.items() if code in treebanks]
        return np.concatenate([np.zeros(0, np.uint64), *known])

    def _output(self, path: StrPath, inputs: Iterable[StrPath], force: bool) -> Output:
        return Output(
            path,
            [*inputs, *self._folder.files(self.manifest)],
            force=force,
            looks_unedited=is_bare_parse,
        )

    def _gold(
        self, data: "Data", split: str, lang: str | None, settings: Settings, *, tags: bool
    ) -> Iterator[tuple[str, Document]]:
        from phylodep.treebanks.discovery import find_treebanks

        for treebank in find_treebanks(data):
            code = treebank.code
            if not (files := treebank.files_to_score(split)):
                log.warning("%s is left out, as it has no %s file", code, split)
            elif lang is None and not self._router.can_parse(code):
                log.warning("%s is left out: no parser has that name (see --lang)", code)
            elif len(gold := read_annotation(files, settings, needs_tags=tags).whole_trees()):
                yield code, gold
            else:
                raise InputError(f"{files[0]}: no sentences to score")

    def _parse(self, source: Source, lang: str, settings: Settings) -> Iterator[bytes]:
        pipeline, documents = self._read(source, lang, settings)
        return pipeline.annotate(documents, settings)

    def _read(
        self, source: Source, lang: str, settings: Settings
    ) -> tuple[Pipeline, Iterator[Document]]:
        if lang != AUTO:
            self._announce(self.route(lang))
            documents = self.pipeline(lang).read(source, settings)
        elif not settings.is_plain_text:
            from phylodep.model.placement import Sample

            rest = settings.read_conllu(source, tags=True)
            first = list(itertools.islice(rest, 1))
            documents, sample = itertools.chain(first, rest), Sample(first, use_trees=False)
            lang = self._rank(sample, settings.threads)[0].name
            log.warning("--lang auto chose %s", lang)
        else:
            raise InputError("--lang auto needs tagged CoNLL-U: name a language or a family")
        return self.pipeline(lang), documents

    def _rank(self, sample: "Sample", threads: int) -> list["Candidate"]:
        from phylodep.model.placement import rank

        routes = self._router.distinct_routes()
        return rank(routes, lambda name: self.pipeline(name).parser, sample, threads)

    def _announce(self, route: Route) -> None:
        if route.note and route not in self._announced:
            self._announced.add(route)
            log.warning("%s", route.note)

    def _warn_if_trained_on(self, analyses: list[Document], node: str) -> None:
        known = self.training_hashes(node)
        if seen := sum(is_among(one, known).sum() for one in analyses):
            log.warning(
                "the model was trained on %d of these sentences, and doubts them less", seen
            )

    @cached
    def _sentence_hashes(self) -> dict[str, NDArray[np.uint64]]:
        return self._folder.read_sentence_hashes(self.manifest)


def load(path: StrPath | None = None, *, precision: str | None = None) -> Model:
    """Opens a stored model, by default the bundled one. Nothing in its files is run as code.

    `precision` is that of the matrix products, "float32" or "int8". By default it is the faster.
    """
    return Model(path, precision)


def _positive(top: int) -> int:
    if top < 1:
        raise InputError("top must be at least 1")
    return top
