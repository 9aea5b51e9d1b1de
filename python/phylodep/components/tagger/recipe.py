"""The tagger's recipes."""

from msgspec.structs import replace

from phylodep.components.recipe import Budget, Encoding, Noise, Rehearsal, Walk
from phylodep.inputs.clues import Glosses, Listing, Usage
from phylodep.inputs.input import Share
from phylodep.inputs.spelling import Bits


class TaggerRecipe(Walk, frozen=True, kw_only=True):
    """Its `tag_size` is the width of a word's shape, and its `feature_size` that of its affixes."""

    network: Encoding
    affix_bits: Bits
    noise: Noise
    capitals: Share = 0  # Of the sentences in training, which it sees in capitals.
    affixes_ignore_case: bool = False


_REHEARSAL = Rehearsal(
    usage=0.6, listing=0.4, own_glosses=0.5, lent_glosses=0.12, disguised=0.4, at_leaves=0.4
)

DEFAULT_TAGGER = TaggerRecipe(
    network=Encoding(
        tag_size=16,
        feature_size=32,
        character_size=32,
        spelling_width=64,
        width=96,
        layers=1,
        coupled=True,
        clues=(Usage(), Listing(width=16), Glosses(width=24, bits=14, hidden=0.05)),
    ),
    affix_bits=14,
    noise=Noise(units=0.25, forms=0.05, all_forms=0.02, bundles=0.3),
    rehearsal=_REHEARSAL,
    capitals=0.4,
    affixes_ignore_case=True,
    rate=0.012,
    decay=0.025,
    refining_rate=0.015,
    budget=Budget(power=0.6, family=2, leaf=12, treebank=4, from_scratch=14, min_stages=1),
)

LARGE_TAGGER = replace(
    DEFAULT_TAGGER,
    noise=replace(DEFAULT_TAGGER.noise, all_encoded=0.1),
    rehearsal=replace(_REHEARSAL, disguised=0.2),
    rate=0.005,
    refining_rate=0.005,
    adapting_rate=0.012,
    stage_steps=500,
    budget=Budget(power=0.6, family=1, leaf=12, treebank=4, from_scratch=4, min_stages=1),
)
