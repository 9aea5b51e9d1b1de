"""Finds the languages of a model that a text is spelled most like. It loads no network."""

from phylodep.phylogeny.languages import is_language, language_of
from phylodep.runtime.stored import StoredModel
from phylodep.writing.signature import Match, matches

SAMPLE_CHARACTERS = 20_000
# From this likeness on, a text is nearly always in that language or in a close relative of it.
ALIKE = 0.33


def likest(stored: StoredModel, text: str) -> list[Match]:
    """The languages that it can parse, the likeliest first."""
    manifest, found = stored.manifest, dict[str, Match]()
    for code, likeness in matches(text[:SAMPLE_CHARACTERS], stored.signatures):
        # It may know the spelling of a language that it has no data for.
        name = manifest.data[code].leaf if code in manifest.data else language_of(code)
        # Spelling cannot tell one treebank's conventions from another's.
        if (parent := manifest.tree.get(name) or "") in manifest.nodes and is_language(parent):
            name = parent
        is_trained = name in manifest.nodes and manifest.nodes[name].has("parser")
        is_borrowed = code not in manifest.data and name in manifest.tree
        if is_trained or is_borrowed or name in manifest.left_to_small:
            found.setdefault(name, Match(name, likeness))
    return list(found.values())
