"""`Model.languages`: what a model knows of each language."""

from typing import Literal, NamedTuple

from phylodep.phylogeny.languages import is_language, language_names
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.analyser import Analyser
from phylodep.runtime.expectations import measured_for


class Language(NamedTuple):
    code: str  # For `lang`.
    name: str
    source: Literal["treebank", "taught", "clues", "relative"]  # Of most of what it knows.
    parsed_as: str  # Itself, or the family whose weights it borrows.
    words: int  # That people annotated.
    model_labelled_words: int
    las: float | None  # With no given tags.
    measured: str  # From what, and on which sentences.


def languages(model: Analyser) -> list[Language]:
    """All those of its tree that it can parse, in order of name."""
    tree = Tree(model.manifest.tree)
    # A leaf is a language too, unless it is one of a language's treebanks.
    codes = (
        node
        for node, parent in tree.parents.items()
        if is_language(node) or not (tree.children[node] or is_language(parent or ""))
    )
    found = [_language(model.serving(code), code) for code in filter(model.router.can_parse, codes)]
    return sorted(found, key=lambda language: language.name.casefold())


def _language(model: Analyser, code: str) -> Language:
    route, stored = model.route(code), model.stored
    is_own = route.ancestor == code and not route.is_borrowed
    records = [stored.manifest.data[one] for one in stored.treebanks_below[code] if is_own]
    words = sum(record.words for record in records)
    taught = sum(record.model_labelled.words for record in records if record.model_labelled)
    is_taught = sum(record.worth for record in records) > 2 * words
    leaf = stored.manifest.nodes.get(code)
    borrowing: Literal["clues", "relative"] = "clues" if leaf and leaf.adaptation else "relative"
    measured = measured_for(stored, route)
    return Language(
        code,
        language_names().get(code, [code])[0],
        borrowing if not is_own else "taught" if is_taught else "treebank",
        route.ancestor,
        words,
        taught,
        measured.las if measured else None,
        f"from {measured.start}, {measured.source}" if measured else "",
    )
