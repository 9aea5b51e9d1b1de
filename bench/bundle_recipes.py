"""How the bundled models' recipes differ from the named ones, so that every language fits.

All of it was chosen on dev sets, by accuracy for each byte.
"""

from msgspec.structs import replace

import phylodep
from phylodep.components.lemmatiser.recipe import DEFAULT_LEMMATISER
from phylodep.components.recipe import Packing

DEFAULT = phylodep.RECIPES["default"]

# Rounding takes away most of what a longer run would add. The root's budget is the usual one.
_PARSER = replace(
    DEFAULT,
    budget=replace(DEFAULT.budget, leaf=4.5, family=0.8, from_scratch=6.4, min_stages=1),
    refining_rate=0.004,
    refining_epsilon=0.003,
    packing=Packing(family=0.6, leaf=0.35),
)
_TAGGER = replace(DEFAULT.tagger, refining_epsilon=0.001, packing=Packing(family=4, leaf=2.2))
_LEMMATISER = replace(
    DEFAULT_LEMMATISER,
    budget=replace(DEFAULT_LEMMATISER.budget, leaf=3.5),
    refining_epsilon=0.001,
    packing=Packing(family=4, leaf=1.5),
)
SMALL = replace(_PARSER, tagger=_TAGGER, others={"lemmatiser": _LEMMATISER})
