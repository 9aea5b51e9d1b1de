"""Chooses the node that parses a language: its own, or its lowest trained ancestor."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from phylodep.caching import cached
from phylodep.errors import ModelError
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel

# Whether the model was trained on this very treebank, on others of its language, or on neither.
Acquaintance = Literal["trained", "same-language", "unseen-language"]

_REMEMBERED_NAMES = 1024


@dataclass(frozen=True)
class Route:
    language: str  # As the tree names it.
    node: str  # Whose weights parse it.
    ancestor: str  # What the node is to the language: `ga` is `Celtic` to Breton.
    kind: Acquaintance
    is_borrowed: bool  # For an unseen language or a whole family, and so no language's own.
    note: str  # For the user, if the parser is not the language's own.


class Router:
    def __init__(self, stored: StoredModel) -> None:
        self._stored, manifest = stored, stored.manifest
        self._tree = Tree(manifest.tree)
        self.route = lru_cache(_REMEMBERED_NAMES)(self._route)
        self._parsers = {
            covered: name
            for name, node in manifest.nodes.items()
            if node.has("parser")
            for covered in node.stands_for
        }

    @cached
    def _finder(self) -> NodeFinder:
        return NodeFinder(self._tree)

    def can_parse(self, name: str) -> bool:
        return self._lowest_trained(self._finder.get(name)) is not None

    def _route(self, name: str) -> Route:
        language = name if name in self._tree else self._finder.find(name)
        if (ancestor := self._lowest_trained(language)) is None:
            finished = ", ".join(dict.fromkeys(self._parsers.values())) or "none yet"
            raise ModelError(f"the model has no parser for {name}; its finished nodes: {finished}")
        node, kind = self._parsers[ancestor], self._kind(name, language)
        is_family = bool(self._tree.children[language]) and not is_language(language)
        is_borrowed = is_family or kind == "unseen-language"
        if ancestor == language:
            return Route(language, node, ancestor, kind, is_borrowed, "")

        reason = "has no training data" if kind == "unseen-language" else "has no finished parser"
        note = f"{language} {reason}, so it is parsed by its ancestor {ancestor}"
        if ancestor != node:
            note += f", which was trained on {node} alone"
        if self._stored.averaged(node, "parser", is_borrowed=is_borrowed)[1:]:
            note += ", averaged with the ancestors above"
        return Route(language, node, ancestor, kind, is_borrowed, note)

    def distinct_routes(self) -> list[Route]:
        """One for each parser that a name can give, ancestors first."""
        routes: dict[tuple[str, bool], Route] = {}
        for route in map(self.route, self._parsers):
            routes.setdefault((route.node, route.is_borrowed), route)
        if not routes:
            raise ModelError("the model has no finished parser yet")
        return list(routes.values())

    def _lowest_trained(self, language: str | None) -> str | None:
        return next((node for node in self._tree.lineage(language) if node in self._parsers), None)

    def _kind(self, name: str, language: str) -> Acquaintance:
        treebanks = self._stored.treebanks_below[language]
        node = self._stored.manifest.nodes.get(language)
        if not treebanks or (node and node.adaptation and node.adaptation.is_borrowed):
            return "unseen-language"
        is_own = name in (language, *treebanks) or self._finder.names_node(name)
        return "trained" if is_own else "same-language"
