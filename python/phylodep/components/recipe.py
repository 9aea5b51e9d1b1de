"""What all components' recipes have in common. A recipe is plain data, stored with a model."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from phylodep.damping import ADAM_EPSILON
from phylodep.inputs.input import Share, Size

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Amount = Annotated[float, Meta(ge=0, le=1e30)]
Factor = Annotated[float, Meta(gt=0, le=1000)]


class PlainData(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Compared by value, and checked when it is read from JSON."""


class Budget(PlainData, frozen=True, kw_only=True):
    """A node takes `factor * sentences ** power` steps, over which its rate falls to zero."""

    power: Share
    family: Amount  # The factor of an inner node.
    leaf: Amount
    # That of each of a language's several treebanks, once the language has trained on all of them
    # as a leaf does. With none, the language is a family to them.
    treebank: Amount | None = None
    from_scratch: Amount  # Added to the factor of a node with no parent.
    min_stages: Count


class Packing(PlainData, frozen=True, kw_only=True):
    """Each node is packed when it finishes, so that what trains after it makes up for the rounding.

    The fields multiply the coarseness with which `pack` would round such a node.
    """

    family: Factor
    leaf: Factor


class Rehearsal(PlainData, frozen=True, kw_only=True):
    """The share of the sentences in which `train` simulates each thing about a new language."""

    usage: Share = 0  # It has raw text.
    listing: Share = 0  # It has a word list.
    own_glosses: Share = 0  # Of the sentences that have glosses, those that show them.
    lent_glosses: Share = 0
    disguised: Share = 0  # Its spelling is strange.
    untagged: Share = 0  # Its tags are the tagger's guesses.
    at_leaves: Share = 0  # What the shares are multiplied by there. No leaf disguises or borrows.


class Walk(PlainData, frozen=True, kw_only=True):
    """How a component goes down the tree. Its own recipe is a subclass."""

    sampling: Literal["branch", "recursive", "language", "square_root"] = "square_root"
    rate: Amount  # Of a node with no parent.
    # Of its weights. Without it a long run makes them so large that the nodes below learn little.
    decay: Share = 0
    refining_rate: Amount
    adapting_rate: Amount | None = None  # For `adapt`, if it is not the refining rate.
    batch: Count = 16  # Sentences for each step, on average.
    stage_steps: Count = 2000  # At most. With one sentence for each step, the paper's k.
    budget: Budget | None  # With none, only reboots end a node.
    shards: Count = 1  # Of a node with no parent. They train at once, and are averaged.
    reboots: Count = 3  # The paper's r: this many discarded stages in a row end a node.
    dev_sentences: Count = 1000  # The paper's k'.
    fixed_dev: bool = True  # Draw a node's dev sentences once, not for each stage.
    validate_on_train: bool = False  # Where there is no dev set. If not, every stage is kept there.
    average_path: bool = True  # Give an unseen language the mean weights of all its ancestors.
    rehearsal: Rehearsal | None = None
    packing: Packing | None = None
    # Adam's, below the root. If it is large, weights that hardly matter stay put, and pack small.
    refining_epsilon: Factor = ADAM_EPSILON


class Encoding(PlainData, frozen=True, kw_only=True):
    """The sizes of the parser's or the tagger's encoder."""

    tag_size: Size
    feature_size: Size
    character_size: Size
    spelling_width: Size  # Of the character LSTM, in each direction.
    width: Size  # Of the sentence LSTMs, in each direction.
    layers: Annotated[int, Meta(ge=1, le=32)]
    coupled: bool = False  # Each LSTM forgets as much as it admits, which saves a gate.
    clues: tuple[Any, ...] = ()  # The `Input`s that a language may lack, after the usual three.
    more_inputs: tuple[Any, ...] = ()  # Any other registered `Input`s, which stand last.


class Noise(PlainData, frozen=True, kw_only=True):
    """The share of each thing that training hides from those inputs."""

    units: Share = 0  # Of every layer of the network.
    tags: Share = 0
    untagged: Share = (
        0  # Sentences with neither tags nor features. If any, guessed ones may go unread.
    )
    merged_tags: Share = 0  # Sentences in which two like tags become one.
    forms: Share = 0
    all_forms: Share = 0  # Sentences with no forms, as in an unknown script.
    bundles: Share = 0  # Whole FEATS fields.
    all_bundles: Share = 0  # Sentences with no features.
    all_encoded: Share = (
        0  # Sentences with no vectors from the pretrained encoder, if there is one.
    )
