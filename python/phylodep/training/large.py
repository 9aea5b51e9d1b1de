"""Turns a recipe into one for a large model, which also reads a pretrained encoder."""

import os
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from phylodep.components.tagger.recipe import TaggerRecipe
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.inputs.pretrained import Pretrained
from phylodep.pretrained.pin import DEFAULT_ENCODER, Pin
from phylodep.pretrained.supply import fetch, pin_of
from phylodep.runtime.stored import StoredModel
from phylodep.store.folder import ModelFolder
from phylodep.training.recipes import RECIPES, Recipe, recipe_named

Reading = TypeVar("Reading", Recipe, TaggerRecipe)


def chosen_recipe(
    recipe: str | Recipe, encoder: StrPath | bool, layer: int | None, folder: ModelFolder
) -> Recipe:
    """From `train`'s arguments. An encoder and the recipe "large" each imply the other."""
    if encoder is False and recipe != "large":
        if layer is not None:
            raise InputError("--encoder-layer needs --encoder")
        return recipe_named(recipe)
    base = RECIPES["large"] if recipe == "default" else recipe_named(recipe)
    source = DEFAULT_ENCODER if isinstance(encoder, bool) else os.fspath(encoder)
    pin = _pin_in(folder, source, layer) or pin_of(source, layer)
    tagger = _reading(base.tagger, pin) if isinstance(base.tagger, TaggerRecipe) else base.tagger
    return replace(_reading(base, pin), tagger=tagger)


def _pin_in(folder: ModelFolder, source: str, layer: int | None) -> Pin | None:
    """A run that resumes keeps to its encoder, even if a later revision has come out."""
    pin = StoredModel(folder).pin if folder.manifest_path.exists() else None
    if pin and pin.source in (source, str(Path(source).absolute())) and layer in (None, pin.layer):
        fetch(pin, may_download=True)
        return pin
    return None


def _reading(recipe: Reading, pin: Pin) -> Reading:
    encoder = Pretrained(pin=pin, width=pin.width, all_hidden=recipe.noise.all_encoded)
    inputs = (*recipe.network.more_inputs, encoder)
    return replace(recipe, network=replace(recipe.network, more_inputs=inputs))
