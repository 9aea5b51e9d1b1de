"""All that a stored model says of itself. docs/model-format.md describes the file."""

import hashlib
import math
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from phylodep.errors import InputError, ModelError
from phylodep.phylogeny.tree import Tree

FORMAT = "phylodep-model"
VERSION = 3

# A parser taught on 40,000 words is about as good as one that people's 2,000 have adapted.
_WORTH_OF_MODEL_LABELS = 0.05

# A file of arrays is named by its SHA-256, so no name that a user chose ever becomes a path.
Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Natural = Annotated[int, Meta(ge=0)]
Percentage = Annotated[float, Meta(ge=0, le=100)]


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Any part of a manifest."""


class Stage(Record):
    """One round of training at a node. One that is not kept is the paper's reboot."""

    words: Natural
    score: float | None  # On the dev set, if there was a dev set and training did not diverge.
    kept: bool


class Training(Record):
    """How far one component has come at one node, and the files that it has there.

    Attributes:
        weights: The best so far.
        bases: In a packed model the weights are differences, to which these files are added.
        rows: The inherited arrays, such as that of the characters: the root's, and then the rows
            that each node on the way has changed. If this is empty, `weights` has them whole.
        table: What the component counted in the node's data.
    """

    history: list[Stage] = []
    weights: Digest | None = None
    finished: bool = False
    bases: list[Digest] = []
    rows: list[Digest] = []
    table: Digest | None = None

    @property
    def summands(self) -> list[str]:
        return [*self.bases, self.weights] if self.weights else []


class Errors(Record, array_like=True):
    """Of the words that have one relation."""

    words: Annotated[int, Meta(ge=1)]
    wrong_head: Natural
    wrong_label: Natural  # Under the right head.


class Assessment(Record):
    """How a language's parser did on sentences that it was not trained on, given their tags."""

    source: str
    las: Annotated[dict[str, Percentage], Meta(min_length=1)]  # At each step on the way to it.
    errors: dict[str, Errors]  # By gold label.

    @property
    def words(self) -> int:
        return sum(errors.words for errors in self.errors.values())


class Adaptation(Record):
    """Of a leaf that `adapt` made."""

    start: str  # The language or family whose weights it began with.
    replaced: bool  # Whether the language had a leaf before.
    vocabulary: dict[str, list[str]]  # Lists that it uses in place of the model's.
    las_from_words: tuple[Percentage, Percentage] | None  # With its own tags, before and after.
    is_other_scheme: bool = False  # Than UD's, even if its labels have UD's names.
    is_borrowed: bool = False  # It has seen no annotation, so its tables are still its ancestor's.
    wordbook: Digest | None = None
    self_taught_words: Natural = 0  # Of raw text, which it labelled and then trained on.
    added_symbols: dict[str, list[str]] = {}  # Which it has at the ends of the model's other lists.


class Node(Record):
    """A node of the pruned tree, which has weights of its own."""

    parent: str | None
    stands_for: Annotated[list[str], Meta(min_length=1)]  # Nodes of the whole tree, top down.
    parts: dict[str, Training]  # By component.
    assessment: Assessment | None = None
    adaptation: Adaptation | None = None

    def has(self, component: str) -> bool:
        return component in self.parts and self.parts[component].finished


class ModelLabelled(Record):
    """Raw text that a teacher annotated. It is trained on, and nothing is ever scored on it."""

    sentences: Natural
    words: Natural
    digest: str


class TreebankRecord(Record):
    """Its sizes and digests are of what people annotated."""

    leaf: str
    sentences: Natural
    words: Natural
    dev_sentences: int
    trained_on_test: bool
    digest: str  # Of its words, tags and trees.
    other_digests: dict[str, str] = {}  # Of each other column that was trained on.
    adapted: bool = False  # If so, it trained its leaf alone.
    apart: bool = False  # Likewise, as it does not agree with the others of its language.
    model_labelled: ModelLabelled | None = None

    @property
    def worth(self) -> int:
        """In words that people annotated."""
        taught = self.model_labelled.words if self.model_labelled else 0
        return self.words + math.ceil(taught * _WORTH_OF_MODEL_LABELS)


class Measured(Record):
    """What a user can expect, who has no tags."""

    las: Percentage
    start: Literal["words", "text"]
    source: str  # The sentences that it was measured on.


class Manifest(Record):
    recipes: dict[str, dict[str, Any]]  # By component.
    seed: int
    independent: bool
    tree: dict[str, str | None]
    data: dict[str, TreebankRecord]
    vocabulary: dict[str, list[str]]
    nodes: dict[str, Node]
    sentence_hashes: Digest | None = None
    signatures: Digest | None = None
    measured: dict[str, Measured] = {}  # By node of the whole tree.
    left_to_small: list[str] = []  # Languages that the bundled small model parses in its place.

    @property
    def digests(self) -> set[str]:
        """Of all the files that it names."""
        parts = (part for node in self.nodes.values() for part in node.parts.values())
        files = (digest for part in parts for digest in (*part.summands, *part.rows, part.table))
        wordbooks = (node.adaptation.wordbook for node in self.nodes.values() if node.adaptation)
        return set(filter(None, [self.sentence_hashes, self.signatures, *files, *wordbooks]))

    def vocabulary_of(self, node: str) -> dict[str, list[str]]:
        if (adaptation := self.nodes[node].adaptation) is None:
            return self.vocabulary
        added = adaptation.added_symbols
        grown = {name: listed + added.get(name, []) for name, listed in self.vocabulary.items()}
        return grown | adaptation.vocabulary

    def path_to(self, node: str) -> list[str]:
        """The nodes whose weights were handed down to this one, and itself."""
        path = [node]
        while (parent := self.nodes[path[0]].parent) is not None:
            path.insert(0, parent)
        return path

    def treebanks_below(self) -> dict[str, list[str]]:
        """For every node of the whole tree, those that it trains on, the smallest first."""
        tree = Tree(self.tree)
        below: dict[str, list[str]] = {node: [] for node in tree}
        for code, record in sorted(self.data.items(), key=lambda pair: (pair[1].words, pair[0])):
            is_alone = record.adapted or record.apart
            for node in [record.leaf] if is_alone else tree.lineage(record.leaf):
                below[node].append(code)
        return below


class _Header(Struct):
    format: str
    version: int


class _File(_Header):
    checksum: str
    model: msgspec.Raw


def encode(manifest: Manifest) -> bytes:
    model = msgspec.json.encode(manifest)
    checksum = hashlib.sha256(model).hexdigest()
    return msgspec.json.encode(_File(FORMAT, VERSION, checksum, msgspec.Raw(model))) + b"\n"


def unwrap(content: bytes, source: str) -> tuple[int, msgspec.Raw]:
    """The format's version, and the model's JSON once its checksum has been checked."""
    header = msgspec.json.decode(content, type=_Header)
    if header.format != FORMAT:
        raise ModelError(f"{source} is not the manifest of a phylodep model")
    if header.version > VERSION:
        raise ModelError(
            f"{source} has format version {header.version}, and this phylodep reads up to "
            f"{VERSION}: upgrade phylodep"
        )
    file = msgspec.json.decode(content, type=_File)
    # Of the compact form, which a change of line ends or indentation leaves alone.
    checksum = hashlib.sha256(msgspec.json.format(file.model, indent=-1)).hexdigest()
    if file.version < 1 or file.checksum != checksum:
        raise ModelError(f"{source} has been altered: its checksum does not match")
    return file.version, file.model


def check(manifest: Manifest) -> None:
    """Raises InputError unless its nodes, treebanks and symbols fit together."""
    tree, earlier = Tree(manifest.tree), dict[str, Node]()
    for name, node in manifest.nodes.items():
        if node.stands_for[-1] != name or not all(other in tree for other in node.stands_for):
            raise InputError(f"node {name!r} is not in the tree")
        if (parent := node.parent) is not None and parent not in earlier:
            raise InputError(f"node {name!r} does not come after its parent")
        if not node.parts.keys() <= manifest.recipes.keys():
            raise InputError(f"node {name!r} has a component with no recipe")
        for component in filter(node.has, node.parts):
            has_start = parent is None or node.adaptation or earlier[parent].has(component)
            if node.parts[component].weights is None or not has_start:
                raise InputError(f"node {name!r} lacks its weights or its parent")
        if node.adaptation:
            _check_symbols(manifest.vocabulary_of(name))
        earlier[name] = node
    if not all(record.leaf in tree for record in manifest.data.values()):
        raise InputError("a treebank is not in the tree")
    _check_symbols(manifest.vocabulary)


def _check_symbols(vocabulary: dict[str, list[str]]) -> None:
    for name, symbols in vocabulary.items():
        if "" in symbols[1:] or len(set(symbols)) < len(symbols):
            raise InputError(f"one of its {name} is empty or listed twice")
        if any(blank in "".join(symbols) for blank in "\t\r\n"):
            raise InputError("a symbol would break a line of CoNLL-U")
