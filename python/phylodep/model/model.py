"""A trained model: a parser for every language of its tree."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.errors import InputError
from phylodep.files import StrPath, open_output
from phylodep.model.folder import ModelFolder
from phylodep.model.parser import Parser
from phylodep.model.routing import Route, Router
from phylodep.model.weights import average
from phylodep.treebanks.corpus import Corpus
from phylodep.treebanks.discovery import Data, find_treebanks
from phylodep.treebanks.reader import Problem, Source, read_trees, refuse
from phylodep.treebanks.scoring import Scores

if TYPE_CHECKING:
    from conllu import TokenList

log = logging.getLogger(__name__)

_LOADED_PARSERS = 8


@dataclass(frozen=True)
class Evaluation:
    """How a model did on one treebank, from its gold words, tags and features."""

    route: Route
    scores: Scores
    seen_sentences: int  # Those that the parser was trained on, at its node or above.
    trained_on_test: bool


class Model:
    """Loads each node's weights when they are first needed. Several threads may share one."""

    def __init__(self, path: StrPath, precision: str | None = None) -> None:
        if precision is not None and precision not in _core.Precision.__members__:
            raise InputError("precision must be float32 or int8")
        self.precision = precision or _core.fastest_precision().name
        self._folder = ModelFolder(path)
        self.manifest = self._folder.read_manifest()
        self._router = Router(self.manifest)
        self._parser = lru_cache(_LOADED_PARSERS)(self._load_parser)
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
        return [name for name, node in self.manifest.nodes.items() if node.finished]

    def route(self, lang: str) -> Route:
        """Which node parses a language, and why."""
        return self._router.route(lang)

    @overload
    def parse(
        self, sentences: str, lang: str, *, threads: int = ..., skip_bad: bool = ...
    ) -> str: ...
    @overload
    def parse(
        self, sentences: "TokenList", lang: str, *, threads: int = ..., skip_bad: bool = ...
    ) -> "TokenList": ...
    @overload
    def parse(
        self,
        sentences: Iterable["TokenList"],
        lang: str,
        *,
        threads: int = ...,
        skip_bad: bool = ...,
    ) -> list["TokenList"]: ...
    def parse(
        self,
        sentences: "str | TokenList | Iterable[TokenList]",
        lang: str,
        *,
        threads: int = 1,
        skip_bad: bool = False,
    ) -> "str | TokenList | list[TokenList]":
        """Fills in HEAD and DEPREL, in a copy of CoNLL-U text or of `conllu` sentences.

        With `skip_bad`, a sentence that cannot be parsed is passed through and does not raise.
        """
        if isinstance(sentences, str):
            blocks = self._parse(Source.from_text(sentences), lang, threads, skip_bad)
            return b"".join(blocks).decode()

        from phylodep.treebanks import token_lists  # `conllu` would slow the command's start.

        def parse_text(text: str) -> str:
            return self.parse(text, lang, threads=threads, skip_bad=skip_bad)

        return token_lists.parse(sentences, parse_text)

    def parse_file(
        self,
        source: StrPath,
        output: StrPath,
        lang: str,
        *,
        threads: int = 1,
        skip_bad: bool = False,
    ) -> None:
        """As `parse`, in constant memory. `-` is standard input or output, and `.gz` is gzip."""
        if "-" not in (source, output) and Path(output).is_file() and Path(output).samefile(source):
            raise InputError(f"{output} is the input, whose trees would be lost: name another file")
        with Source.open(source) as text, open_output(output) as stream:
            stream.writelines(self._parse(text, lang, threads, skip_bad))

    def evaluate(
        self,
        data: Data,
        *,
        split: str = "test",
        lang: str | None = None,
        threads: int = 1,
        skip_bad: bool = False,
    ) -> dict[str, Evaluation]:
        """Parses and scores each treebank's test files, or the files named. By treebank code.

        Each is parsed as the language that its name gives, or as `lang`.
        """
        results = {}
        for treebank in find_treebanks(data):
            if not (files := treebank.files_to_score(split)):
                log.warning("%s is left out, as it has no %s file", treebank.code, split)
            elif lang is None and not self._router.can_parse(treebank.code):
                log.warning("%s is left out: no parser has that name (see --lang)", treebank.code)
            else:
                gold = read_trees(files, on_problem=_note if skip_bad else refuse)
                if not len(gold):
                    raise InputError(f"{files[0]}: no sentences to score")
                results[treebank.code] = self._evaluate(treebank.code, gold, lang, threads)
        if not results:
            raise InputError("there is nothing to score")
        return results

    def _evaluate(self, code: str, gold: Corpus, lang: str | None, threads: int) -> Evaluation:
        route = self.route(lang or code)
        trained_on = self._router.treebanks_behind(route.node)
        known = [hashes for other, hashes in self._sentence_hashes.items() if other in trained_on]
        seen = np.isin(gold.sentence_hashes(), np.concatenate(known) if known else [])
        return Evaluation(
            route=route,
            scores=self._parser_for(route).score(gold, _checked(threads)),
            seen_sentences=int(seen.sum()),
            trained_on_test=code in trained_on and self.manifest.data[code].trained_on_test,
        )

    def _parse(self, source: Source, lang: str, threads: int, skip_bad: bool) -> Iterator[bytes]:
        route = self.route(lang)
        parser = self._parser_for(route)
        if route.note and route not in self._announced:
            self._announced.add(route)
            log.warning("%s", route.note)
        held_back = b""  # A file of nothing but comments gives no output.
        has_sentences = False
        on_problem = _note if skip_bad else refuse
        for document in source.documents(tags=True, trees=False, on_problem=on_problem):
            corpus = Corpus.of(document)
            heads, relations = parser.parse(corpus, _checked(threads))
            held_back += document.with_trees(heads, relations.indices, relations.values)
            has_sentences = has_sentences or bool(len(corpus) or document.problems)
            if has_sentences:
                yield held_back
                held_back = b""

    def _parser_for(self, route: Route) -> Parser:
        return self._parser(route.node, route.kind == "unseen-language")

    def _load_parser(self, node: str, is_borrowed: bool) -> Parser:
        manifest = self.manifest
        # A close ancestor may have been trained on one language, and have forgotten the others.
        path = (
            self._router.path_to(node) if is_borrowed and manifest.recipe.average_path else [node]
        )
        weights = average([self._folder.read_weights(manifest, ancestor) for ancestor in path])
        # Subtypes are one language's own, so a relative gets plain labels.
        relations = [] if is_borrowed else manifest.nodes[node].relations
        precision = _core.Precision[self.precision]
        return Parser(manifest.recipe.network, manifest.vocabulary, weights, relations, precision)

    @cached_property
    def _sentence_hashes(self) -> dict[str, NDArray[np.uint64]]:
        return self._folder.read_sentence_hashes(self.manifest)


def load(path: StrPath, *, precision: str | None = None) -> Model:
    """Opens a stored model. Nothing in its files is run as code.

    `precision` is that of the matrix products, "float32" or "int8". By default it is the faster.
    """
    return Model(path, precision)


def _note(problem: Problem) -> None:
    log.warning("%s; skipped", problem)


def _checked(threads: int) -> int:
    if not 1 <= threads <= 1024:
        raise InputError("threads must be from 1 to 1024")
    return threads
