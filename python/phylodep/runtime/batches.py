"""Analyses many small inputs together, as each call of a component has a cost of its own."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from phylodep.arrays import starts_of
from phylodep.components.options import ParseOptions
from phylodep.components.tokeniser.splitter import BLOCK
from phylodep.documents.conllu import is_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.word_lists import as_word_lists, document_of_words
from phylodep.runtime.pipeline import Pipeline

_CHARACTERS_A_WORD = 5


class _Text(NamedTuple):
    name: str  # For messages.
    text: str


def analyse_all(
    pipeline: Pipeline, inputs: Iterable[Any], options: ParseOptions
) -> Iterator[Document]:
    """A document for each input, which is the same as if that had come alone."""
    as_text = options if options.is_plain_text else replace(options, layout="text")
    batch: list[_Text | Document] = []
    size = 0
    for number, given in enumerate(inputs, start=1):
        one = _read(pipeline, given, options, "<text>" if number == 1 else f"<text {number}>")
        batch.append(one)
        size += len(one.text) if isinstance(one, _Text) else _CHARACTERS_A_WORD * one.word_count
        if size + len(batch) >= BLOCK:
            yield from _analyse_batch(pipeline, batch, as_text)
            batch, size = [], 0
    yield from _analyse_batch(pipeline, batch, as_text)


def _read(pipeline: Pipeline, given: Any, options: ParseOptions, name: str) -> _Text | Document:
    """Plain text is left to be split along with the others of its batch."""
    if isinstance(given, str):
        if options.is_plain_text or (options.layout is None and not is_conllu(given)):
            return _Text(name, given)
    elif isinstance(given, Document):
        given = str(given)
    else:
        given = given if isinstance(given, list) else list(given)  # A `TokenList` is a list.
        if (sentences := as_word_lists(given)) is not None:
            pipeline.predictor("tagger")  # So that a model with none is refused.
            return document_of_words(sentences)
        from phylodep.documents.token_lists import as_conllu  # It is slow to import `conllu`.

        given = as_conllu(given)
    source = replace(Source.from_text(given, options, name), is_one_block=True)
    return Document.join(list(pipeline.read(source, replace(options, layout="conllu"))))


def _analyse_batch(
    pipeline: Pipeline, batch: Sequence[_Text | Document], options: ParseOptions
) -> Iterator[Document]:
    for _, run in itertools.groupby(batch, type):
        alike: list[Any] = list(run)
        analyse = _analyse_texts if isinstance(alike[0], _Text) else _analyse_documents
        yield from analyse(pipeline, alike, options)


def _analyse_texts(
    pipeline: Pipeline, texts: list[_Text], options: ParseOptions
) -> Iterator[Document]:
    splitter = pipeline.splitter(options)
    for is_short, run in itertools.groupby(texts, lambda one: splitter.is_short(one.text)):
        alike = list(run)
        if is_short and (split := splitter.read_short([one.text for one in alike])):
            yield from _apart(pipeline.annotate(split[0], options), split[1])
            continue
        for name, text in alike:
            blocks = splitter.read(Source.from_text(text, options, name))
            yield Document.join([pipeline.annotate(block, options) for block in blocks])


def _analyse_documents(
    pipeline: Pipeline, documents: list[Document], options: ParseOptions
) -> Iterator[Document]:
    for document, component in itertools.product(documents, pipeline.components):
        document.load_columns([*component.needs, *component.fills])
    whole = pipeline.annotate(Document.join(documents), options)
    for document, own in zip(documents, _apart(whole, list(map(len, documents))), strict=True):
        yield replace(own, page=document.page, comments=document.comments)


def _apart(whole: Document, counts: list[int]) -> Iterator[Document]:
    return itertools.starmap(whole.part, itertools.pairwise(starts_of(counts).tolist()))
