"""Passes batches of spaCy's documents through a model."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from phylodep._core import MAX_WORDS
from phylodep.components.options import ParseOptions
from phylodep.documents.document import Document
from phylodep.errors import InputError
from phylodep.model import Model
from phylodep.runtime.batches import analyse_all
from phylodep.spacy_plugin.annotating import annotate
from phylodep.spacy_plugin.tokens import doc_of

_BATCH = 1000


class Component:
    """With `tokenise` it gives new documents, and otherwise annotates the tokens that they have."""

    def __init__(self, model: Model, lang: str, tokenise: bool, options: dict[str, Any]) -> None:
        model.route(lang)  # So that an unknown language is refused at once.
        self._model, self._lang, self._tokenise = model, lang, tokenise
        self._options: dict[str, Any] = {"layout": "text"} | options
        if not ParseOptions(**self._options).is_plain_text:
            raise InputError("the layout of a spaCy document is that of plain text")

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = _BATCH) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(itertools.islice(remaining, batch_size)):
            yield from self._retokenised(batch) if self._tokenise else self._annotated(batch)

    def _analyses(self, inputs: Iterable[Any]) -> Iterator[Document]:
        return self._model.analyse_many(inputs, self._lang, **self._options)

    def _retokenised(self, docs: list[Doc]) -> Iterator[Doc]:
        texts = [doc.text for doc in docs]
        for old, text, analysis in zip(docs, texts, self._analyses(texts), strict=True):
            new = doc_of(old.vocab, text, analysis)
            new._context = old._context  # Which `nlp.pipe(as_tuples=True)` has put there.
            yield new

    def _annotated(self, docs: list[Doc]) -> Iterator[Doc]:
        sentences = list(map(_sentences_in, docs, self._sentence_starts(docs)))
        words = (
            [[" ".join(doc[token].text.split()) for token in one] for one in own]
            for doc, own in zip(docs, sentences, strict=True)
        )
        for doc, own, analysis in zip(docs, sentences, self._analyses(words), strict=True):
            tokens = np.array([token for one in own for token in one], dtype=np.intp)
            yield annotate(doc, analysis, tokens, np.arange(len(tokens)), tokens)

    def _sentence_starts(self, docs: list[Doc]) -> Iterator[list[int]]:
        """As offsets in the text. They are our tokeniser's unless a document has its own."""
        options = replace(ParseOptions(**self._options), retag=False, fill="")
        splitter = self._model.pipeline(self._lang, options).only([])
        has_own = [doc.has_annotation("SENT_START") for doc in docs]
        texts = (doc.text for doc, is_split in zip(docs, has_own, strict=True) if not is_split)
        splits = analyse_all(splitter, texts, options)
        for doc, is_split in zip(docs, has_own, strict=True):
            if is_split:
                yield [sentence.start_char for sentence in doc.sents]
            else:
                split = next(splits)
                yield [] if split.spans is None else split.spans[split.starts[:-1], 0].tolist()


def _sentences_in(doc: Doc, starts: list[int]) -> list[list[int]]:
    """The numbers of each one's tokens, but for white space."""
    offsets, is_space = doc.to_array(["IDX", "IS_SPACE"]).reshape(-1, 2).astype(np.intp).T
    tokens = np.flatnonzero(is_space == 0)
    sentences = [one.tolist() for one in np.split(tokens, offsets[tokens].searchsorted(starts))]
    return [one[n : n + MAX_WORDS] for one in sentences for n in range(0, len(one), MAX_WORDS)]
