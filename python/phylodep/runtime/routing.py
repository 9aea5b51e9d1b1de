"""Chooses the node that parses a language: its own, or its lowest trained ancestor."""

from dataclasses import dataclass
from typing import Literal

from phylodep.errors import ModelError
from phylodep.phylogeny.languages import NodeFinder, is_language
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel

# Whether the model was trained on this very treebank, on others of its language, or on neither.
Acquaintance = Literal["trained", "same-language", "unseen-language"]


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
        self._finder = NodeFinder(self._tree)
        self._parsers = {
            covered: name
            for name, node in manifest.nodes.items()
            if node.has("parser")
            for covered in node.stands_for
        }

    def can_parse(self, name: str) -> bool:
        return self._lowest_trained(self._finder.get(name)) is not None

    def route(self, name: str) -> Route:
        language = self._finder.find(name)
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
        if not treebanks:
            return "unseen-language"
        is_other_treebank = name not in treebanks and not self._finder.names_node(name)
        return "same-language" if is_other_treebank else "trained"
