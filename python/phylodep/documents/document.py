"""The one thing that passes between all steps: sentences as flat arrays."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep._core import NO_HEAD
from phylodep.arrays import Floats, Indices, Mask, gather, indices, joined, starts_of
from phylodep.caching import cached
from phylodep.documents.column import BLANK, Column
from phylodep.documents.plain_forms import in_capitals, in_ordinary_case, plain_forms
from phylodep.documents.sentences import Sentence, sentences_of
from phylodep.documents.symbols import (
    CONFIDENCE,
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    LEMMA,
    MULTIWORD,
    TOKEN_MISC,
    UPOS,
)

DIGESTED = (FORM, UPOS, FEATS, DEPREL, MULTIWORD)  # Stored digests depend on this.
_USUAL_COLUMNS = (*DIGESTED, LEMMA)


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Sentences laid end to end. Every array but `starts` has an entry for each word.

    Attributes:
        starts: Each sentence's first word, and then the number of words.
        heads: The ID of each word's head, which is 0 for the root, or `NO_HEAD`.
        gaps: What stands between each word and the next, as a `Gap`.
        columns: By name, which is one of `symbols` or a key of MISC. Read them with `column`.
        guessed: For each column that has guesses, and for HEAD, the words whose value is one.
        vectors: Numbers that components hand on, such as the tagger's states.
        page: The CoNLL-U that it was read from, which is written back around the guesses.
        comments: Each sentence's comment lines, if there is no page or they differ from its own.
        spans: For plain text, where each word's token starts and ends in it: (words, 2).

    `sentences` gives all this as objects, and `str` as CoNLL-U.
    """

    starts: Indices
    heads: Indices
    gaps: NDArray[np.uint8]
    columns: dict[str, Column]
    guessed: Mapping[str, Mask] = field(default_factory=dict)
    vectors: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    page: _core.Page | None = None
    comments: list[str] | None = None
    spans: NDArray[np.int64] | None = None

    @staticmethod
    def of_words(
        starts: Indices,
        gaps: NDArray[np.uint8],
        columns: dict[str, Column],
        spans: NDArray[np.int64] | None = None,
    ) -> "Document":
        """With no arcs."""
        heads = np.full(len(gaps), NO_HEAD, dtype=np.int32)
        return Document(starts, heads, gaps, columns, spans=spans)

    @staticmethod
    def join(parts: Sequence["Document"]) -> "Document":
        """The sentences of one document after those of another."""
        if len(parts) == 1:
            return parts[0]
        names = {name for part in parts for name in part._column_names()}
        guessed = {name for part in parts for name in part.guessed}
        vectors = {}
        if any(CONFIDENCE in part.vectors for part in parts):
            vectors[CONFIDENCE] = joined([part._confidences() for part in parts], np.float32)
        spans = [part.spans for part in parts if part.spans is not None]
        is_text = len(spans) == len(parts)
        return Document(
            starts_of(joined([part.lengths for part in parts], np.int32)),
            joined([part.heads for part in parts], np.int32),
            joined([part.gaps for part in parts], np.uint8),
            {name: Column.join([part.column(name) for part in parts]) for name in names},
            {name: joined([part.is_guessed(name) for part in parts], np.bool_) for name in guessed},
            vectors,
            comments=[one for part in parts for one in part.comments or ()] if is_text else None,
            spans=np.concatenate([np.zeros((0, 2), np.int64), *spans]) if is_text else None,
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __str__(self) -> str:
        return self.written().text.decode()

    def __repr__(self) -> str:
        return f"<phylodep.Document with {len(self)} sentences and {self.word_count} words>"

    @cached
    def sentences(self) -> list[Sentence]:
        return sentences_of(self)

    @cached
    def plain_forms(self) -> Column:
        """With plain marks for typographic ones, and with nothing invisible."""
        return plain_forms(self.column(FORM))

    @cached
    def in_capitals(self) -> Mask:
        """The words of the sentences that are written all in capitals."""
        return in_capitals(self.plain_forms, self.starts)

    @cached
    def seen_forms(self) -> Column:
        """What the networks read: the plain forms, with those sentences in ordinary case."""
        return in_ordinary_case(self.plain_forms, self.starts, self.in_capitals)

    @property
    def word_count(self) -> int:
        return int(self.starts[-1])

    @property
    def lengths(self) -> Indices:
        """Of the sentences, in words."""
        return self.starts[1:] - self.starts[:-1]

    def column(self, name: str) -> Column:
        """One that the document lacks is blank."""
        if name not in self.columns:
            if self.page is None:
                return Column.blank(self.word_count)
            self.columns[name] = Column(*self.page.column(name))
        return self.columns[name]

    def load_columns(self, names: Iterable[str]) -> None:
        """Reads more columns from the page, which `take` and `join` leave behind."""
        for name in set(names) - {HEAD}:
            self.column(name)

    def comment_lines(self) -> list[str]:
        if self.comments is not None:
            return self.comments
        return self.page.comments if self.page else [""] * len(self)

    def is_guessed(self, *names: str) -> Mask:
        """The words of which any of these fields is a model's guess, and no person's work."""
        words = np.zeros(self.word_count, dtype=np.bool_)
        for name in self.guessed.keys() & names:
            words |= self.guessed[name]
        return words

    def is_missing(self, name: str) -> Mask:
        return np.equal(self.heads, NO_HEAD) if name == HEAD else self.column(name).is_blank()

    def count(self, words: Mask) -> NDArray[np.int64]:
        """How many of these words each sentence has."""
        return np.add.reduceat(words, self.starts[:-1], dtype=np.int64)

    def with_columns(self, columns: Mapping[str, Column]) -> "Document":
        return replace(self, columns={**self.columns, **columns})

    def with_vectors(self, vectors: Mapping[str, NDArray[Any]]) -> "Document":
        return replace(self, vectors={**self.vectors, **vectors})

    def with_guesses(self, predicted: "Document", wanted: Mapping[str, Mask]) -> "Document":
        """Takes some fields of some words from a prediction for the same words, as guesses."""
        columns = {
            name: self.column(name).with_values(predicted.column(name), words)
            for name, words in wanted.items()
            if name != HEAD
        }
        guessed = {name: words | self.is_guessed(name) for name, words in wanted.items()}
        return replace(
            self,
            heads=np.where(wanted.get(HEAD, False), predicted.heads, self.heads),
            columns={**self.columns, **columns},
            guessed={**self.guessed, **guessed},
            vectors=predicted.vectors,
        )

    def with_ranges(self) -> "Document":
        """With each token's place in the text as `TokenRange`, if it is known."""
        if self.spans is None:
            return self
        items = self.column(TOKEN_MISC).by_word()
        ranges = Column.of(
            f"{others}|TokenRange={start}:{end}".removeprefix(f"{BLANK}|")
            for others, (start, end) in zip(items, self.spans.tolist(), strict=True)
        )
        return self.with_columns({TOKEN_MISC: ranges})

    def shouted(self, words: Mask) -> "Document":
        """With some words in capitals, for training on."""
        columns = {name: self.column(name) for name in (FORM, MULTIWORD)}
        return self.with_columns(
            {name: one.with_values(one.renamed(str.upper), words) for name, one in columns.items()}
        )

    def without(self, names: Collection[str]) -> "Document":
        """With these fields blank in every word."""
        blank = {name: Column.blank(self.word_count) for name in names if name != HEAD}
        return replace(
            self,
            heads=np.full_like(self.heads, NO_HEAD) if HEAD in names else self.heads,
            columns={**self.columns, **blank},
            guessed={name: words for name, words in self.guessed.items() if name not in names},
        )

    def without_guesses(self, names: Iterable[str]) -> "Document":
        """With the guesses in these fields left blank."""
        doomed = {name: self.guessed[name] for name in names if name in self.guessed}
        if not doomed:
            return self
        blank = self.without(doomed)
        return replace(self.with_guesses(blank, doomed), guessed=blank.guessed)

    def blocks(self, sentences: int = 1000) -> Iterator["Document"]:
        """Its runs of so many sentences, for work whose memory would grow with the whole."""
        for first in range(0, len(self), sentences):
            yield self.take(indices(np.arange(first, min(first + sentences, len(self)))))

    def part(self, first: int, end: int) -> "Document":
        """A run of sentences. Unlike `take`, it copies next to nothing, and keeps comments."""
        words = slice(self.starts[first], self.starts[end])
        columns = {name: self.column(name) for name in self._column_names()}
        return Document(
            self.starts[first : end + 1] - words.start,
            self.heads[words],
            self.gaps[words],
            {name: Column(one.values, one.indices[words]) for name, one in columns.items()},
            {name: mask[words] for name, mask in self.guessed.items()},
            {name: rows[words] for name, rows in self.vectors.items()},
            comments=None if self.comments is None else self.comments[first:end],
            spans=None if self.spans is None else self.spans[words],
        )

    def take(self, sentences: Indices) -> "Document":
        """The given sentences, in that order, repeats included."""
        starts, words = gather(self.starts, sentences)
        return Document(
            starts,
            self.heads[words],
            self.gaps[words],
            {name: self.column(name).take(words) for name in self._column_names()},
            {name: mask[words] for name, mask in self.guessed.items()},
            {name: rows[words] for name, rows in self.vectors.items()},
        )

    def sample(self, words: int) -> "Document":
        """Whole sentences from all over it, with about so many words at most."""
        return self.take(indices(np.arange(0, len(self), max(1, self.word_count / words))))

    def where(self, sentences: Mask) -> "Document":
        return self if sentences.all() else self.take(indices(np.flatnonzero(sentences)))

    def has_arcs(self) -> Mask:
        """The sentences in which any word has a head."""
        return self.count(~self.is_missing(HEAD)) > 0

    def has_whole_tree(self) -> Mask:
        """The sentences in which a person has given every head and relation."""
        is_open = self.is_missing(HEAD) | self.is_missing(DEPREL) | self.is_guessed(HEAD, DEPREL)
        return np.equal(self.count(is_open), 0)

    def whole_trees(self) -> "Document":
        return self.where(self.has_whole_tree())

    def digest(self, names: Iterable[str] = DIGESTED) -> str:
        """Identifies the trees and some columns, however the files were saved or split."""
        digest = hashlib.sha256(self.starts.tobytes() + self.heads.tobytes() + self.gaps.tobytes())
        for column in map(self.column, names):
            digest.update(column.composed().encode() + column.indices.tobytes())
        return digest.hexdigest()

    def written(self) -> _core.Written:
        """As CoNLL-U, with a mark on each word that says which of its fields are guesses."""
        names = [*self.guessed, *(() if self.page else (FORM, MULTIWORD, TOKEN_MISC))]
        columns = {name: self.column(name) for name in names if name != HEAD}
        confidences = self.vectors.get(CONFIDENCE, np.zeros(0, dtype=np.float32))
        annotation = dict(self.guessed), columns, self.heads, confidences, self.comments or []
        if self.page:
            return self.page.write(*annotation)
        return _core.write_words(self.starts, self.gaps, *annotation)

    def _confidences(self) -> Floats:
        return self.vectors.get(CONFIDENCE, np.zeros(self.word_count, dtype=np.float32))

    def _column_names(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *(_USUAL_COLUMNS if self.page else ())]))
