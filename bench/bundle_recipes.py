"""How the bundled models' recipes differ from the named ones, so that every language fits.

All of it was chosen on dev sets, by accuracy for each byte. A treebank's own leaf has no budget,
as only its language's is kept.
"""

from msgspec.structs import replace

import phylodep
from phylodep.components.lemmatiser.recipe import DEFAULT_LEMMATISER
from phylodep.components.recipe import Packing

_DEFAULT, _LARGE = phylodep.RECIPES["default"], phylodep.RECIPES["large"]


def _with_budget(recipe, **changes):
    return replace(recipe, budget=replace(recipe.budget, treebank=0, min_stages=1, **changes))


_LEMMATISER = replace(
    _with_budget(DEFAULT_LEMMATISER, leaf=3.5),
    refining_epsilon=0.001,
    packing=Packing(family=4, leaf=1.5),
)

# Rounding takes away most of what a longer run would add. The root's budget is the usual one.
SMALL = replace(
    _with_budget(_DEFAULT, leaf=4.5, family=0.8, from_scratch=6.4),
    refining_rate=0.004,
    refining_epsilon=0.003,
    packing=Packing(family=0.6, leaf=0.35),
    tagger=replace(
        _with_budget(_DEFAULT.tagger), refining_epsilon=0.001, packing=Packing(family=4, leaf=2.2)
    ),
    others={"lemmatiser": _LEMMATISER},
)

# A taught leaf moves further from its parent, so it is rounded more coarsely.
TAUGHT_PACKING = {"parser": 0.42, "tagger": 3.2}

# It shares the small one's tokenisers. It needs few disguises, each of which is encoded anew, as
# half its languages are strange to the encoder.
LARGE = replace(
    _with_budget(_LARGE, leaf=4, family=0.4, from_scratch=4),
    rehearsal=replace(_LARGE.rehearsal, disguised=0),
    refining_rate=0.003,
    refining_epsilon=0.003,
    packing=Packing(family=0.6, leaf=0.6),
    tagger=replace(
        _with_budget(_LARGE.tagger, leaf=4.5, family=0.7, from_scratch=6),
        rehearsal=replace(_LARGE.tagger.rehearsal, disguised=0.03),
        refining_rate=0.012,
        refining_epsilon=0.003,
        packing=Packing(family=4, leaf=2.5),
    ),
    tokeniser=None,
    others={
        "lemmatiser": replace(
            _with_budget(_LEMMATISER, leaf=2.5, family=0.2, from_scratch=1.3),
            stage_steps=_LARGE.others["lemmatiser"].stage_steps,
        )
    },
)
