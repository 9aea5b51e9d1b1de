"""A recipe for a whole model, and the named ones."""

from typing import Any

from msgspec.structs import asdict, replace

from phylodep.components.component import Component
from phylodep.components.lemmatiser.recipe import LARGE_LEMMATISER
from phylodep.components.parser.recipe import (
    DEFAULT_PARSER,
    LARGE_PARSER,
    PAPER_PARSER,
    ParserRecipe,
)
from phylodep.components.recipe import Budget, Noise, Walk
from phylodep.components.registry import component_types, components_from
from phylodep.components.tagger.component import Tagger
from phylodep.components.tagger.recipe import LARGE_TAGGER
from phylodep.components.tokeniser.component import Tokeniser
from phylodep.errors import InputError


class Recipe(ParserRecipe, frozen=True, kw_only=True):
    """The parser's recipe, with those of the other components. None leaves one out.

    Attributes:
        others: By name, for any further component. One that is not named has its default recipe.

    >>> recipe = replace(RECIPES["default"], others={"lemmatiser": None})
    """

    tagger: Walk | None = Tagger.default_recipe
    tokeniser: Walk | None = Tokeniser.default_recipe
    others: dict[str, Walk | None] = {}  # noqa: RUF012 (a Struct copies it)

    def components(self) -> dict[str, Component[Any]]:
        """Checked, and without any that would build on one that is left out."""
        parser = asdict(self)
        named = {name: parser.pop(name) for name in ("tagger", "tokeniser")} | parser.pop("others")
        recipes = {name: kind.default_recipe for name, kind in component_types().items()}
        recipes |= named | {"parser": parser}
        found = components_from({name: one for name, one in recipes.items() if one is not None})
        handed_on = {name for component in found.values() for name in component.hands_on}
        return {name: one for name, one in found.items() if one.needs_vectors <= handed_on}


RECIPES = {
    "default": Recipe(**asdict(DEFAULT_PARSER)),
    # `train` adds the encoder.
    "large": Recipe(
        **asdict(LARGE_PARSER), tagger=LARGE_TAGGER, others={"lemmatiser": LARGE_LEMMATISER}
    ),
    "paper": Recipe(**asdict(PAPER_PARSER)),
}

# For measuring transfer. Forms and features are blank there, so their inputs are the least.
DELEXICALISED = replace(
    RECIPES["default"],
    network=replace(
        DEFAULT_PARSER.network,
        feature_size=1,
        character_size=1,
        spelling_width=1,
        width=48,
        coupled=False,
        screened=False,
        clues=(),
        scorer_width=64,
        decoder="eisner",
    ),
    noise=Noise(units=0.1, tags=0.02),
    rehearsal=None,
    rate=0.01,
    budget=Budget(power=0.5, family=0, leaf=25, from_scratch=0, min_stages=1),
)


def recipe_named(recipe: str | Recipe) -> Recipe:
    if isinstance(recipe, str) and recipe not in RECIPES:
        raise InputError(f"no recipe is named {recipe!r}: choose from {', '.join(RECIPES)}")
    return RECIPES[recipe] if isinstance(recipe, str) else recipe
