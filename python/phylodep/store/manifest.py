"""All that a stored model says of itself. docs/model-format.md describes the file."""

import hashlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from phylodep.documents.symbols import label_of
from phylodep.errors import InputError, ModelError
from phylodep.phylogeny.tree import Tree
from phylodep.store.recipe import Part, Recipe
from phylodep.store.vocabulary import ROOT, Vocabulary

FORMAT = "phylodep-model"
VERSION = 2  # It adds fields with defaults to version 1, whose files read as they are.

# A file of arrays is named by its SHA-256, so no name that a user chose ever becomes a path.
Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Count = Annotated[int, Meta(ge=1)]
Natural = Annotated[int, Meta(ge=0)]
Percentage = Annotated[float, Meta(ge=0, le=100)]


class Stage(Struct, frozen=True, forbid_unknown_fields=True):
    """One round of training at a node. One that is not kept is the paper's reboot."""

    words: Natural
    score: float | None  # On the dev set, if there was a dev set and training did not diverge.
    kept: bool


class Training(Struct, forbid_unknown_fields=True):
    """How far one part of one node has come."""

    history: list[Stage] = []
    weights: Digest | None = None  # The best so far.
    finished: bool = False
    # In a packed model the weights are differences, to which these files are added.
    bases: list[Digest] = []

    @property
    def files(self) -> list[str]:
        return [*self.bases, self.weights] if self.weights else []


class Errors(Struct, frozen=True, array_like=True):
    """Of the words that have one relation."""

    words: Count
    wrong_head: Natural
    wrong_label: Natural  # Under the right head.


class Assessment(Struct, frozen=True, forbid_unknown_fields=True):
    """How a language's parser did on sentences that it was not trained on, given their tags."""

    source: str
    las: Annotated[dict[str, Percentage], Meta(min_length=1)]  # At each step on the way to it.
    errors: dict[str, Errors]  # By gold label.

    @property
    def words(self) -> int:
        return sum(errors.words for errors in self.errors.values())


class Adaptation(Struct, frozen=True, forbid_unknown_fields=True):
    """Of a leaf that `adapt` made."""

    start: str  # The language or family whose weights it began with.
    replaced: bool  # Whether the language had a leaf before.
    vocabulary: Vocabulary
    las_from_words: tuple[Percentage, Percentage] | None  # With its own tags, before and after.


class Node(Struct, forbid_unknown_fields=True):
    """A node of the pruned tree, which has weights of its own."""

    parent: str | None
    stands_for: Annotated[list[str], Meta(min_length=1)]  # Nodes of the whole tree, top down.
    relations: list[str]  # Whose subtypes it predicts. A family has none.
    parts: dict[Part, Training]
    assessment: Assessment | None = None
    adaptation: Adaptation | None = None

    def has(self, part: Part) -> bool:
        return part in self.parts and self.parts[part].finished


class TreebankRecord(Struct, frozen=True, forbid_unknown_fields=True):
    leaf: str
    sentences: Natural
    words: Natural
    dev_sentences: int
    trained_on_test: bool
    digest: str
    features: list[str]  # Which its tagger may predict.
    scripts: list[str]  # Which its tokeniser has learned to split.
    adapted: bool = False  # If so, it trained its leaf alone.


class Manifest(Struct, forbid_unknown_fields=True):
    recipe: Recipe
    seed: int
    independent: bool
    tree: dict[str, str | None]
    data: dict[str, TreebankRecord]
    vocabulary: Vocabulary
    nodes: dict[str, Node]
    sentence_hashes: Digest | None = None
    expansions: Digest | None = None

    @property
    def digests(self) -> set[str]:
        """Of all the files that it names."""
        parts = (part for node in self.nodes.values() for part in node.parts.values())
        weights = (digest for part in parts for digest in part.files)
        return set(filter(None, [self.sentence_hashes, self.expansions, *weights]))

    def vocabulary_of(self, node: str) -> Vocabulary:
        adaptation = self.nodes[node].adaptation
        return adaptation.vocabulary if adaptation else self.vocabulary


class _Header(Struct):
    format: str
    version: int


class _File(_Header):
    checksum: str
    model: msgspec.Raw


def encode(manifest: Manifest) -> bytes:
    model = msgspec.json.encode(manifest)
    file = _File(FORMAT, VERSION, _checksum(model), msgspec.Raw(model))
    return msgspec.json.format(msgspec.json.encode(file), indent=1) + b"\n"


def decode(content: bytes, source: str) -> Manifest:
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT:
            raise ModelError(f"{source} is not the manifest of a phylodep model")
        if header.version > VERSION:
            raise ModelError(
                f"{source} has format version {header.version}, and this phylodep reads up to "
                f"{VERSION}: upgrade phylodep"
            )
        file = msgspec.json.decode(content, type=_File)
        if file.version < 1 or file.checksum != _checksum(file.model):
            raise ModelError(f"{source} has been altered: its checksum does not match")
        manifest = msgspec.json.decode(file.model, type=Manifest)
        _check(manifest)
    except (msgspec.DecodeError, InputError, UnicodeError, RecursionError) as error:
        raise ModelError(f"{source} is damaged, or not a phylodep model's: {error}") from None
    return manifest


def _checksum(model: bytes | msgspec.Raw) -> str:
    # Of the compact form, which a change of line ends or indentation leaves alone.
    return hashlib.sha256(msgspec.json.format(model, indent=-1)).hexdigest()


def _check(manifest: Manifest) -> None:
    tree = Tree(manifest.tree)
    ready: set[tuple[str | None, Part]] = {(None, part) for part in manifest.recipe.parts}
    earlier: set[str | None] = {None}
    for name, node in manifest.nodes.items():
        if node.stands_for[-1] != name or not all(other in tree for other in node.stands_for):
            raise InputError(f"node {name!r} is not in the tree")
        if node.parent not in earlier:
            raise InputError(f"node {name!r} does not come after its parent")
        earlier.add(name)
        if node.parts.keys() != manifest.recipe.parts.keys():
            raise InputError(f"node {name!r} lacks the parts of its recipe")
        for part in filter(node.has, node.parts):
            if node.parts[part].weights is None or (node.parent, part) not in ready:
                raise InputError(f"node {name!r} lacks its weights or its parent")
            ready.add((name, part))
        if node.adaptation:
            _check_vocabulary(node.adaptation.vocabulary)
    if not all(record.leaf in tree for record in manifest.data.values()):
        raise InputError("a treebank is not in the tree")
    _check_vocabulary(manifest.vocabulary)


def _check_vocabulary(vocabulary: Vocabulary) -> None:
    for symbols in (vocabulary.tags, vocabulary.features, vocabulary.characters):
        if symbols[:1] != [""] or not all(symbols[1:]):
            raise InputError("its lists of symbols must each start with the one empty string")
    if vocabulary.labels[:1] != [ROOT] or len(vocabulary.labels) < 2:
        raise InputError("it lacks labels")
    if not set(map(label_of, vocabulary.relations)) <= set(vocabulary.labels):
        raise InputError("a relation has no label")
    if len(set(filter(None, vocabulary.relations))) < len(vocabulary.relations):
        raise InputError("a relation is empty or listed twice")
    written = "".join(vocabulary.tags + vocabulary.features + vocabulary.relations)
    if any(blank in written for blank in "\t\r\n"):
        raise InputError("a symbol would break a line of CoNLL-U")
