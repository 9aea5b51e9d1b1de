from collections.abc import Mapping, Sequence
from enum import Enum, IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Indices: TypeAlias = NDArray[np.int32]
_Floats: TypeAlias = NDArray[np.float32]
_Mask: TypeAlias = NDArray[np.bool_]
_Reals: TypeAlias = NDArray[np.floating[Any]]
_Column: TypeAlias = tuple[list[str], _Indices]
_Words: TypeAlias = tuple[_Indices, Sequence[Sequence[NDArray[Any]]]]
_Characters: TypeAlias = tuple[_Indices, _Indices, _Indices]
_BiLstm: TypeAlias = Sequence[Sequence[_Floats]]

MAX_WORDS: int
NO_HEAD: int
NO_LABEL: int
SCREEN_MARGIN: float
MARK_KEY: str
CHECKED_KEY: str
ARC_CONFIDENCE_KEY: str
NEGATION: int
NO_COPULA: int
REACH: int
LONGEST_ENTRY: int
INSIDE: int
WORD: int
TOKEN: int
SENTENCE: int

def instruction_sets() -> list[str]: ...
def select_instruction_set(name: str) -> None: ...
def fastest_precision() -> Precision: ...
def floats(numbers: list[float]) -> _Floats: ...
def eisner(scores: _Floats) -> _Indices: ...
def spanning_tree(scores: _Floats) -> _Indices: ...
def margins(scores: _Reals, heads: _Indices, labels: _Indices) -> tuple[_Reals, _Reals]: ...
def hinge_loss(scores: _Reals, heads: _Indices, labels: _Indices) -> tuple[float, _Reals]: ...

class Precision(Enum):
    float32 = 0
    int8 = 1

class Decoder(Enum):
    eisner = 0
    spanning_tree = 1

class Loss(Enum):
    squared_hinge = 0
    softmax = 1

class Scheme(Enum):
    branch = 0
    recursive = 1
    language = 2
    square_root = 3

class TreeSampler:
    def __init__(
        self, parents: Sequence[int], sizes: Sequence[int], scheme: Scheme, seed: int
    ) -> None: ...
    def draw(self, node: int, count: int) -> tuple[_Indices, _Indices]: ...

class EdgeScorer:
    def __init__(
        self,
        root: _Floats,
        offsets: _Floats,
        label_weights: _Floats,
        label_bias: _Floats,
        screen: _Floats | None = None,
        *,
        precision: Precision = ...,
    ) -> None: ...
    def arc_scores(self, as_heads: _Floats, as_dependents: _Floats) -> _Floats: ...
    def loss(
        self,
        kind: Loss,
        starts: _Indices,
        as_heads: _Floats,
        as_dependents: _Floats,
        heads: _Indices,
        labels: _Indices,
    ) -> tuple[float, list[_Floats]]: ...

class InputLayer:
    @staticmethod
    def index(table: _Floats) -> InputLayer: ...
    @staticmethod
    def bag(table: _Floats) -> InputLayer: ...
    @staticmethod
    def sequence(table: _Floats, reader: _BiLstm, precision: Precision) -> InputLayer: ...
    @staticmethod
    def dense(width: int) -> InputLayer: ...

class Encoder:
    def __init__(
        self,
        inputs: Sequence[InputLayer],
        stacks: Sequence[Sequence[_BiLstm]],
        projections: Sequence[_Floats],
        precision: Precision = ...,
    ) -> None: ...
    def encode(self, words: _Words, threads: int = ..., *, states: bool = ...) -> list[_Floats]: ...

def tag_number(tag: str) -> int: ...

class Grammar:
    def __init__(self, relations: Sequence[str], labels: int, most_loss: float = ...) -> None: ...
    def count_faults(
        self, starts: _Indices, kinds: _Indices, heads: _Indices, labels: _Indices
    ) -> int: ...
    def external_tag(self, kind: int, label: int) -> str: ...

class Parser:
    def __init__(
        self,
        encoder: Encoder,
        scorer: EdgeScorer,
        decoder: Decoder,
        subtypes: _Floats,
        relations: _Indices,
        labels: _Indices,
        grammar: Grammar | None = ...,
    ) -> None: ...
    def parse(
        self,
        words: _Words,
        threads: int,
        *,
        given: tuple[_Indices, _Indices] | None = ...,
        kinds: _Indices | None = ...,
        confidences: bool = ...,
    ) -> tuple[_Indices, _Indices, _Floats]: ...

class CharacterKind:
    LOWER: int
    UPPER: int
    UNCASED: int
    UNSPACED: int
    MARK: int
    DIGIT: int
    STOP: int
    OPENING: int
    CLOSING: int
    DASH: int
    PUNCTUATION: int
    SYMBOL: int
    SPACE: int
    COUNT: int

def best_bundles(
    scores: _Floats, attributes: _Indices, fits: _Mask, tags: _Indices
) -> tuple[list[list[int]], _Indices]: ...

class LemmaChoices:
    def __init__(
        self,
        beginnings: Sequence[tuple[str, str]],
        ends: Sequence[tuple[str, str]],
        cases: int,
        known_lemmas: Sequence[str],
    ) -> None: ...
    def fitting(self, forms: Sequence[str]) -> tuple[_Indices, _Indices]: ...
    def best(self, forms: Sequence[str], words: _Floats, vectors: _Floats) -> list[list[int]]: ...

class Lexicon:
    def __init__(
        self, codes: _Indices, starts: _Indices, counts: _Indices, are_names: _Mask
    ) -> None: ...

def boundary_scores(
    table: _Floats, text: _Characters, lexicon: Lexicon | None, most: _Indices
) -> _Floats: ...
def best_boundaries(scores: _Floats, least: _Indices, most: _Indices) -> _Indices: ...
def boundary_probabilities(scores: _Floats) -> _Floats: ...
def trained_boundaries(
    table: _Floats,
    text: _Characters,
    lexicon: Lexicon | None,
    gold: _Indices,
    order: _Indices,
    rates: _Floats,
    dropout: float,
) -> _Floats: ...

class Gap(IntEnum):
    SPACE = 0
    NO_SPACE = 1
    SAME_TOKEN = 2

class Arcs(Enum):
    IGNORED = 0
    PARTIAL = 1
    WHOLE = 2

class Verdict(IntEnum):
    NEVER_PARSED = 0
    CHECKED = 1
    ARCS_CHECKED = 2
    PARTLY_CHECKED = 3
    TOUCHED = 4
    UNEDITED = 5
    UNCLEAR = 6

class Written:
    text: bytes
    sentences: list[str]
    replaced_graphs: int
    kept_graphs: int

class Page:
    next_line: int
    has_only_words: bool
    has_marks: bool
    problems: list[tuple[int, str]]
    notes: list[tuple[int, str]]
    starts: _Indices
    lines: NDArray[np.int64]
    heads: _Indices
    gaps: NDArray[np.uint8]
    comments: list[str]
    sentences: list[str]
    text: str
    def __init__(
        self, text: bytes, first_line: int = ..., arcs: Arcs = ..., needs_tags: bool = ...
    ) -> None: ...
    def column(self, name: str) -> _Column: ...
    def review(self, labels: list[str]) -> tuple[dict[str, _Mask], NDArray[np.uint8]]: ...
    def write(
        self,
        guessed: dict[str, _Mask],
        columns: Mapping[str, _Column],
        heads: _Indices,
        confidences: _Floats,
        comments: Sequence[str],
    ) -> Written: ...

def write_words(
    starts: _Indices,
    gaps: NDArray[np.uint8],
    guessed: dict[str, _Mask],
    columns: Mapping[str, _Column],
    heads: _Indices,
    confidences: _Floats,
    comments: Sequence[str],
) -> Written: ...
