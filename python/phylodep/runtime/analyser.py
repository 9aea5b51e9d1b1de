"""Parses strings, objects and files with a stored model."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from phylodep import _core
from phylodep.caching import cached
from phylodep.components.component import Predictor
from phylodep.components.options import ParseOptions
from phylodep.documents.conllu import is_conllu, read_conllu, write_conllu
from phylodep.documents.document import Document
from phylodep.documents.odd_symbols import with_odd_tags_noted
from phylodep.documents.recognition import is_bare_parse
from phylodep.documents.source import Source
from phylodep.documents.symbols import FORM
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.outputs import Inputs, Output
from phylodep.runtime.batches import analyse_all
from phylodep.runtime.cache import PredictorCache
from phylodep.runtime.consulting import Consultants
from phylodep.runtime.corpus import Naming, files_named, is_folder
from phylodep.runtime.expectations import warning_of
from phylodep.runtime.identification import SAMPLE_CHARACTERS
from phylodep.runtime.pipeline import Pipeline
from phylodep.runtime.placement import Candidate, rank, rank_by_spelling
from phylodep.runtime.resplitting import split_anew
from phylodep.runtime.routing import Route, Router
from phylodep.runtime.stored import StoredModel
from phylodep.runtime.streaming import worked_through
from phylodep.store.folder import ModelFolder

if TYPE_CHECKING:
    from conllu import TokenList

log = logging.getLogger(__name__)

AUTO = "auto"
CACHE_MEGABYTES = 1000
_DEFAULTS = ParseOptions()


class Analyser:
    """Loads each node's weights when they are first needed. Several threads may share one.

    Every method that parses takes the fields of `ParseOptions` as keywords.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        precision: str | None = None,
        cache_megabytes: float = CACHE_MEGABYTES,
    ) -> None:
        if precision is not None and precision not in _core.Precision.__members__:
            raise InputError("precision must be float32 or int8")
        self.precision = precision or _core.fastest_precision().name
        self.cache_megabytes = cache_megabytes
        self.stored = StoredModel(ModelFolder(path))
        self.manifest, self.path = self.stored.manifest, self.stored.folder.path
        self.router = Router(self.stored)
        self._cache = PredictorCache(cache_megabytes, _core.Precision[self.precision])
        self._consultants = Consultants(self.stored)
        self._warning_of = cache(warning_of)
        self._notes: set[str] = set()

    @property
    def nodes(self) -> list[str]:
        """The nodes that have a finished parser."""
        return [name for name, node in self.manifest.nodes.items() if node.has("parser")]

    def serving(self, lang: str) -> Self:
        """Itself, or the small model for a language that a large one would parse worse."""
        is_left = self.router.route(lang).language in self.manifest.left_to_small
        return self._small if is_left else self

    @cached
    def _small(self) -> Self:
        return type(self)(None, self.precision, self.cache_megabytes)

    def route(self, lang: str) -> Route:
        """Which node parses a language, and why."""
        if (model := self.serving(lang)) is self:
            return self.router.route(lang)
        route = model.route(lang)
        note = f"the encoder does not know {route.language}, so the small model is used"
        return replace(route, note=f"{note}. {route.note}" if route.note else note)

    def pipeline(self, lang: str, options: ParseOptions = _DEFAULTS) -> Pipeline:
        if (model := self.serving(lang)) is not self:
            return model.pipeline(lang, options)
        route = self.route(lang)
        node, is_borrowed = route.node, route.is_borrowed

        def load(name: str) -> Predictor:
            read = partial(self.stored.part, node, name, is_borrowed=is_borrowed)
            return self._cache.get((node, name, is_borrowed), read)

        has = self.manifest.nodes[node].has
        components = [one for name, one in self.stored.components.items() if has(name)]
        return Pipeline(self.stored, node, components, load, self._consultants.of(node, options))

    def analyse(self, given: Any, lang: str, **options: Any) -> Document:
        """Splits, tags, lemmatises and parses one input, as far as it needs that.

        Args:
            given: Plain text; CoNLL-U; a list of sentences, each a list of words; or one or more
                `conllu.TokenList`s.
            lang: A language, or any node of the tree.

        >>> word = load().analyse("Two dogs bark.", lang="en").sentences[0].words[1]
        >>> word.form, word.upos, word.start, word.end
        ('dogs', 'NOUN', 4, 8)
        """
        return next(self.analyse_many([given], lang, **options))

    def analyse_many(self, inputs: Iterable[Any], lang: str, **options: Any) -> Iterator[Document]:
        """As `analyse` for each input, but much faster for short ones. It reads a little ahead."""
        if isinstance(inputs, str):
            raise TypeError("analyse_many takes many inputs: give one string to analyse")
        if lang == AUTO:
            raise InputError("analyse needs a language or a family, which `place` can suggest")
        chosen = ParseOptions(**options)
        documents = analyse_all(self._announced(lang, chosen), inputs, chosen)
        return map(Document.with_ranges, documents) if chosen.offsets else documents

    @overload
    def parse(self, sentences: str, lang: str, **options: Any) -> str: ...
    @overload
    def parse(self, sentences: "TokenList", lang: str, **options: Any) -> "TokenList": ...
    @overload
    def parse(
        self, sentences: Iterable["TokenList"], lang: str, **options: Any
    ) -> list["TokenList"]: ...
    def parse(self, sentences: Any, lang: str, **options: Any) -> Any:
        """Fills in trees and what else is missing. `conllu` sentences give copies of themselves.

        A string gives CoNLL-U. Unless `layout` says otherwise, it is read as CoNLL-U if it looks
        like that, and as running text if not. With `lang="auto"`, `place` chooses the parser.
        """
        if not isinstance(sentences, str):
            from phylodep.documents import token_lists  # It is slow to import `conllu`.

            options["layout"] = "conllu"
            return token_lists.parse(sentences, lambda text: self.parse(text, lang, **options))
        options["layout"] = options.get("layout") or ("conllu" if is_conllu(sentences) else "text")
        chosen = ParseOptions(**options)
        pipeline, documents = self.read(Source.from_text(sentences, chosen), lang, chosen)
        return "".join(map(bytes.decode, _conllu_of(pipeline, documents, chosen)))

    def parse_file(
        self, source: Paths, output: StrPath, lang: str, *, force: bool = False, **options: Any
    ) -> None:
        """As `parse`, in constant memory, and from CoNLL-U unless `layout` says otherwise.

        Args:
            source: A file, a `.gz` file or `-` for standard input; a folder; or a list of those.
            output: Likewise. A folder gets a file for each input.
            lang: A language, any node of the tree, or "auto".
            force: Replace an output that has been edited, or is not phylodep's.
        """
        chosen, given = ParseOptions(**options), listed(source)
        files = files_named(given, is_plain_text=chosen.is_plain_text)
        inputs = [*files.values(), *chosen.clue_files]
        is_one_file = list(files.values()) == given[:1]
        naming = Naming(keeps_ids=not chosen.is_plain_text)

        def parsed(name: str) -> Iterator[bytes]:
            with Source.open(files[name], chosen) as opened:
                pipeline, documents = self.read(opened, lang, chosen)
                named = documents if is_one_file else naming(documents, name)
                yield from _conllu_of(pipeline, named, chosen)

        if not is_folder(output):
            (target,) = self.outputs([output], inputs, force=force)
            target.write(itertools.chain.from_iterable(map(parsed, files)))
            return
        paths = [Path(output, f"{name}.conllu") for name in files]
        targets = self.outputs(paths, inputs, force=force)
        Path(output).mkdir(parents=True, exist_ok=True)
        for name, target in zip(files, targets, strict=True):
            target.write(parsed(name))

    def outputs(
        self, paths: Iterable[StrPath], inputs: Iterable[StrPath], *, force: bool
    ) -> list[Output]:
        """Places to write, none of which may be an input or one of the model's own files."""
        read = Inputs(itertools.chain(inputs, self.stored.folder.files(self.manifest)))
        return [Output(path, read, force=force, looks_unedited=is_bare_parse) for path in paths]

    def read(
        self, source: Source, lang: str, options: ParseOptions
    ) -> tuple[Pipeline, Iterator[Document]]:
        """The language's pipeline, and the source's words in blocks."""
        if lang != AUTO:
            pipeline = self._announced(lang, options)
            documents = pipeline.read(source, options)
        elif options.is_plain_text and not source.is_interlinear:
            opening, source = source.peek(SAMPLE_CHARACTERS)
            lang = _first_of(rank_by_spelling(self.stored, opening))
            pipeline = self._announced(lang, options)
            documents = pipeline.read(source, options)
        else:
            can_tag = self.stored.signatures and all(
                self.manifest.nodes[n].has("tagger") for n in self.nodes
            )
            rest = read_conllu(source, options.arcs, needs_tags=not can_tag)
            first = list(itertools.islice(rest, 1))
            lang = _first_of(
                rank(self.stored, self.precision, first, options.threads, use_trees=False)
            )
            pipeline = self._announced(lang, options)
            documents = pipeline.with_categories(itertools.chain(first, rest), source, options)
        if options.is_plain_text:
            return pipeline, documents
        manifest = pipeline.stored.manifest
        adaptation = manifest.nodes[pipeline.node].adaptation
        may_split = options.keep_arcs and not options.keep_tokens and FORM in pipeline.fills
        if may_split and adaptation and not adaptation.is_borrowed:
            documents = split_anew(documents, pipeline.splitter(replace(options, layout="lines")))
        if options.retag:
            return pipeline, documents
        known = manifest.vocabulary_of(pipeline.node).get("tags", [])
        return pipeline, with_odd_tags_noted(source, documents, known)

    def _announced(self, lang: str, options: ParseOptions) -> Pipeline:
        route, pipeline = self.route(lang), self.pipeline(lang, options)
        self._note_once(route.note)
        pipeline.on_guessed_tags = partial(
            self._note_once, self._warning_of(pipeline.stored, route)
        )
        return pipeline

    def _note_once(self, note: str) -> None:
        if note and note not in self._notes:
            self._notes.add(note)
            log.warning("%s", note)


def _first_of(ranking: list[Candidate]) -> str:
    log.warning("--lang auto chose %s", ranking[0].name)
    return ranking[0].name


def _conllu_of(
    pipeline: Pipeline, documents: Iterable[Document], options: ParseOptions
) -> Iterator[bytes]:
    def work(document: Document) -> tuple[Document, _core.Written]:
        annotated = pipeline.annotate(document, options)
        return document, (annotated.with_ranges() if options.offsets else annotated).written()

    return write_conllu(worked_through(work, documents, options.threads))
