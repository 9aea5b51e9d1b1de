"""The tokeniser's recipe."""

from phylodep.components.recipe import Budget, Walk
from phylodep.inputs.input import Share
from phylodep.inputs.spelling import Bits


class TokeniserRecipe(Walk, frozen=True, kw_only=True):
    """Models from before format 3 stored only `bits`, and get the defaults, which must stay."""

    bits: Bits  # It has `2 ** bits` rows of weights.
    uses_words: bool = False  # It sees a lexicon, and the lengths of the words that it makes.
    dropout: Share = 0  # Of the features at each place, in training.
    capitals: Share = 0  # Of the sentences in training, which it sees in capitals.
    abbreviations: Share = 0  # Of the long words in training, which it sees cut short.


DEFAULT_TOKENISER = TokeniserRecipe(
    bits=17,
    uses_words=True,
    dropout=0.2,
    capitals=0.03,
    abbreviations=0.003,
    rate=0.2,
    refining_rate=0.2,
    stage_steps=1000,
    budget=Budget(power=0.7, family=0.4, leaf=5, treebank=2, from_scratch=0.4, min_stages=1),
)
