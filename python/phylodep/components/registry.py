"""Which components and inputs there are. A model names them, and only these are ever run."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any, TypeVar

import msgspec

from phylodep.components.component import Component
from phylodep.errors import InputError
from phylodep.inputs.clues import Glosses, Listing, Usage
from phylodep.inputs.input import HandedOn, Input
from phylodep.inputs.pretrained import Pretrained
from phylodep.inputs.spelling import Affixes, Shapes, Spelling
from phylodep.inputs.tags import Features, TagChances, Tags

# Each is a folder of this package, whose `COMPONENT` is its class.
_BUILT_IN = [
    "tokeniser",
    "tagger",
    "lemmatiser",
    "parser",
]

Registered = TypeVar("Registered", bound=type[Component[Any]] | type[Input])

_components: dict[str, type[Component[Any]]] = {}
_inputs: dict[str, type[Input]] = {
    kind.__name__: kind
    for kinds in (
        (Affixes, Shapes, Spelling),
        (Features, TagChances, Tags),
        (Glosses, Listing, Usage),
        (HandedOn, Pretrained),
    )
    for kind in kinds
}


def register(kind: Registered) -> Registered:
    """Makes a subclass of `Component` or of `Input` known. It may be used as a decorator.

    A registered component is trained by `train` wherever the data has its columns. Its class must
    be in a module that can be imported, as it is trained in another process.
    """
    if issubclass(kind, Input):
        _inputs[kind.__name__] = kind
    elif issubclass(kind, Component):
        _components[kind.name] = kind
    return kind


def component_types(names: Collection[str] = _BUILT_IN) -> dict[str, type[Component[Any]]]:
    """All those from outside, and these of the built-in ones, which are imported only now."""
    wanted = (name for name in _BUILT_IN if name in names)
    built_in = {name: import_module(f"{__package__}.{name}").COMPONENT for name in wanted}
    return built_in | _components


def components_from(recipes: Mapping[str, object]) -> dict[str, Component[Any]]:
    """By name, each after those that fill what it needs. A recipe may be as JSON gives it.

    Raises:
        InputError: A name is not registered, or a recipe is not valid.
    """
    types = component_types(recipes)
    for name in recipes.keys() - types.keys():
        raise InputError(f"the component {name!r} is not registered")
    in_order: list[Component[Any]] = []
    for name, kind in types.items():
        if name in recipes:
            component = kind(_checked(recipes[name], type(kind.default_recipe)))
            component.connect(in_order)
            users = (n for n, one in enumerate(in_order) if not one.needs.isdisjoint(kind.fills))
            in_order.insert(next(users, len(in_order)), component)
    return {component.name: component for component in in_order}


def input_from(described: object) -> Input:
    """From an `Input`, or from one as JSON gives it."""
    fields = msgspec.to_builtins(described)
    name = fields.get("type") if isinstance(fields, dict) else described
    if not isinstance(name, str) or name not in _inputs:
        raise InputError(f"the input {name!r} is not registered")
    checked: Input = _checked(fields, _inputs[name])
    return checked


def _checked(value: object, kind: type[msgspec.Struct]) -> Any:
    try:
        return msgspec.convert(msgspec.to_builtins(value), kind)
    except msgspec.ValidationError as error:
        raise InputError(f"the recipe is not valid: {error}") from None
