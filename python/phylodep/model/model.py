"""A trained model: a tokeniser, a tagger and a parser for every language of its tree."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.errors import InputError, UnsplittableError
from phylodep.files import StrPath, open_output
from phylodep.model.evaluation import Evaluation, Start, score_from
from phylodep.model.folder import ModelFolder
from phylodep.model.pipeline import Layout, Pipeline
from phylodep.model.placement import Candidate, Sample, rank
from phylodep.model.routing import Route, Router
from phylodep.treebanks.corpus import Corpus
from phylodep.treebanks.discovery import Data, find_treebanks
from phylodep.treebanks.reader import Source, is_conllu, read_trees, refuse, skip

if TYPE_CHECKING:
    from conllu import TokenList

log = logging.getLogger(__name__)

AUTO = "auto"
_LOADED_PIPELINES = 8


class Options(TypedDict, total=False):
    """Those of `Model.parse`."""

    layout: Layout | None
    retag: bool  # Replace the input's tags and features, and do not just fill in missing ones.
    threads: int
    skip_bad: bool  # Pass through a sentence that cannot be parsed, and do not raise.


class Model:
    """Loads each node's weights when they are first needed. Several threads may share one."""

    def __init__(self, path: StrPath, precision: str | None = None) -> None:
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
            return b"".join(self._parse(Source.from_text(sentences), lang, **options)).decode()

        from phylodep.treebanks import token_lists  # `conllu` would slow the command's start.

        options["layout"] = "conllu"
        return token_lists.parse(sentences, lambda text: self.parse(text, lang, **options))

    def parse_file(
        self, source: StrPath, output: StrPath, lang: str, **options: Unpack[Options]
    ) -> None:
        """As `parse`, in constant memory, and from CoNLL-U unless `layout` says otherwise.

        `-` is standard input or output, and `.gz` is gzip.
        """
        if "-" not in (source, output) and Path(output).is_file() and Path(output).samefile(source):
            raise InputError(f"{output} is the input, which would be lost: name another file")
        with Source.open(source) as text, open_output(output) as stream:
            stream.writelines(self._parse(text, lang, **options))

    def place(
        self, source: StrPath, *, threads: int = 1, skip_bad: bool = False
    ) -> list[Candidate]:
        """Ranks the parsers for a CoNLL-U file of tagged sentences, with or without trees."""
        with Source.open(source) as text:
            on_problem = skip if skip_bad else refuse
            documents = text.documents(tags=True, trees=False, on_problem=on_problem)
            sample = Sample(documents, use_trees=True)
        if not len(sample.tagged):
            raise InputError(f"{text.name}: no sentences to place")
        return self._rank(sample, _checked(threads))

    def evaluate(
        self,
        data: Data,
        *,
        start: Start = "tags",
        split: str = "test",
        lang: str | None = None,
        threads: int = 1,
        skip_bad: bool = False,
    ) -> dict[str, Evaluation]:
        """Parses and scores each treebank's test files, or the files named. By treebank code.

        Each is parsed as the language that its name gives, or as `lang`, starting from its gold
        "tags", its gold "words" or its raw "text".
        """
        results = {}
        for treebank in find_treebanks(data):
            code = treebank.code
            if not (files := treebank.files_to_score(split)):
                log.warning("%s is left out, as it has no %s file", code, split)
            elif lang is None and not self._router.can_parse(code):
                log.warning("%s is left out: no parser has that name (see --lang)", code)
            else:
                gold = read_trees(
                    files, tags=start == "tags", on_problem=skip if skip_bad else refuse
                )
                if not len(gold):
                    raise InputError(f"{files[0]}: no sentences to score")
                try:
                    results[code] = self._evaluate(code, gold, start, lang or code, threads)
                except UnsplittableError as error:
                    log.warning("%s; left out", error)
        if not results:
            raise InputError("there is nothing to score")
        return results

    def _evaluate(
        self, code: str, gold: Corpus, start: Start, lang: str, threads: int
    ) -> Evaluation:
        route = self.route(lang)
        trained_on = self._router.treebanks_behind(route.node)
        known = [hashes for other, hashes in self._sentence_hashes.items() if other in trained_on]
        seen = np.isin(gold.sentence_hashes(), np.concatenate(known) if known else [])
        return Evaluation(
            route=route,
            start=start,
            scores=score_from(start, self.pipeline(lang), gold, code, _checked(threads)),
            seen_sentences=int(seen.sum()),
            trained_on_test=code in trained_on and self.manifest.data[code].trained_on_test,
        )

    def _parse(
        self,
        source: Source,
        lang: str,
        *,
        layout: Layout | None = None,
        retag: bool = False,
        threads: int = 1,
        skip_bad: bool = False,
    ) -> Iterator[bytes]:
        threads, on_problem = _checked(threads), skip if skip_bad else refuse
        if lang != AUTO:
            self._announce(self.route(lang))
            documents = self.pipeline(lang).read(source, layout or "conllu", on_problem)
        elif layout in (None, "conllu"):
            rest = source.documents(tags=True, trees=False, on_problem=on_problem)
            first = list(itertools.islice(rest, 1))
            documents, sample = itertools.chain(first, rest), Sample(first, use_trees=False)
            lang = self._rank(sample, threads)[0].name
            log.warning("--lang auto chose %s", lang)
        else:
            raise InputError("--lang auto needs tagged CoNLL-U: name a language or a family")
        return self.pipeline(lang).annotate(documents, retag=retag, threads=threads)

    def _rank(self, sample: Sample, threads: int) -> list[Candidate]:
        routes = self._router.distinct_routes()
        return rank(routes, lambda name: self.pipeline(name).parser, sample, threads)

    def _announce(self, route: Route) -> None:
        if route.note and route not in self._announced:
            self._announced.add(route)
            log.warning("%s", route.note)

    @cached_property
    def _sentence_hashes(self) -> dict[str, NDArray[np.uint64]]:
        return self._folder.read_sentence_hashes(self.manifest)


def load(path: StrPath, *, precision: str | None = None) -> Model:
    """Opens a stored model. Nothing in its files is run as code.

    `precision` is that of the matrix products, "float32" or "int8". By default it is the faster.
    """
    return Model(path, precision)


def _checked(threads: int) -> int:
    if not 1 <= threads <= 1024:
        raise InputError("threads must be from 1 to 1024")
    return threads
