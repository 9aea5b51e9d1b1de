"""The parser's recipes."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from phylodep.components.parser.calibration import Calibration
from phylodep.components.recipe import Budget, Encoding, Noise, Rehearsal, Walk
from phylodep.inputs.clues import Glosses, Usage
from phylodep.inputs.input import Size
from phylodep.inputs.tags import TagChances


class Network(Encoding, frozen=True, kw_only=True):
    shared: bool  # One stack of LSTMs, or one for heads and one for dependents.
    scorer_width: Size
    reach: Annotated[int, Meta(ge=0, le=4096)]  # The longest distance that the scorer tells apart.
    screened: bool = False  # A rough score picks the few heads whose labels are worth scoring.
    decoder: Literal["eisner", "spanning_tree"]


class ParserRecipe(Walk, frozen=True, kw_only=True):
    network: Network
    loss: Literal["squared_hinge", "softmax"]
    noise: Noise
    optimiser: Literal["adadelta", "adam"]
    calibration: Calibration = Calibration()
    constrained: bool = True  # Under UD's scheme, give only analyses that obey its rules.


_REHEARSAL = Rehearsal(
    usage=0.6,
    listing=0.5,
    own_glosses=0.5,
    lent_glosses=0.12,
    disguised=0.25,
    untagged=0.4,
    at_leaves=0.25,
)

DEFAULT_PARSER = ParserRecipe(
    network=Network(
        tag_size=32,
        feature_size=64,
        character_size=32,
        spelling_width=32,
        width=96,
        layers=2,
        coupled=True,
        clues=(TagChances(), Usage(), Glosses(width=15, bits=12, hidden=0.05)),
        shared=True,
        screened=True,
        scorer_width=128,
        reach=8,
        decoder="spanning_tree",
    ),
    loss="softmax",
    noise=Noise(
        units=0.12,
        tags=0.02,
        merged_tags=0.15,
        forms=0.1,
        all_forms=0.04,
        bundles=0.05,
        all_bundles=0.04,
    ),
    rehearsal=_REHEARSAL,
    optimiser="adam",
    rate=0.005,
    refining_rate=0.003,
    budget=Budget(power=0.7, family=1.2, leaf=7, treebank=2.5, from_scratch=6, min_stages=2),
    dev_sentences=2000,
    calibration=Calibration(
        unseen=((0.77, -0.19), (0.83, -0.35)),
        little_data=((0.62, -0.37), (0.55, -0.84)),
        much_data=((0.84, -0.03), (0.81, -0.14)),
    ),
)

LARGE_PARSER = replace(
    DEFAULT_PARSER,
    network=replace(DEFAULT_PARSER.network, width=128),
    noise=replace(DEFAULT_PARSER.noise, units=0.2, untagged=0.6, all_encoded=0.05),
    rehearsal=replace(_REHEARSAL, disguised=0.15),  # A sentence in disguise has to be encoded anew.
    rate=0.003,
    refining_rate=0.0015,
    adapting_rate=0.005,
    calibration=Calibration(
        unseen=((0.71, -0.23), (0.68, -0.47)),
        little_data=((0.55, -0.4), (0.48, -0.85)),
        much_data=((0.52, -0.32), (0.44, -0.46)),
    ),
    stage_steps=500,  # A stage's vectors then take about 100 MB.
)

# Dehouck & Denis (2019) as written. They give no layer sizes, so these are ours.
PAPER_PARSER = ParserRecipe(
    network=Network(
        tag_size=32,
        feature_size=32,
        character_size=32,
        spelling_width=32,
        width=100,
        layers=1,
        shared=False,
        scorer_width=100,
        reach=0,
        decoder="eisner",
    ),
    loss="squared_hinge",
    noise=Noise(),
    sampling="branch",
    optimiser="adadelta",
    rate=1,
    refining_rate=1,
    batch=1,
    stage_steps=500,
    budget=None,
    reboots=5,
    dev_sentences=500,
    fixed_dev=False,
    validate_on_train=True,
    average_path=False,
    constrained=False,
)
