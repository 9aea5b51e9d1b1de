"""The lemmatiser's recipe."""

from msgspec.structs import replace

from phylodep.components.recipe import Budget, Walk
from phylodep.inputs.input import Share, Size
from phylodep.inputs.spelling import Bits


class LemmatiserRecipe(Walk, frozen=True, kw_only=True):
    width: Size  # Of the vector that scores a word's edits.
    tag_size: Size
    affix_size: Size
    affix_bits: Bits
    edit_bits: Bits
    dropout: Share
    hidden_affixes: Share  # The words from which training hides them.
    rarity: Share  # A word that is n times as common as most is drawn 1 / n ** rarity of its times.


DEFAULT_LEMMATISER = LemmatiserRecipe(
    width=48,
    tag_size=16,
    affix_size=32,
    affix_bits=12,
    edit_bits=11,
    dropout=0.3,
    hidden_affixes=0.1,
    rarity=0.7,
    rate=0.005,
    refining_rate=0.005,
    batch=32,
    budget=Budget(power=0.6, family=0.5, leaf=5, treebank=2, from_scratch=2, min_stages=1),
)

# Its tagger reads the encoder's vectors of a whole stage at once.
LARGE_LEMMATISER = replace(DEFAULT_LEMMATISER, stage_steps=250)
