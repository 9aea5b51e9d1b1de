"""Finds the languages of a model that a text is spelled most like. It loads no network."""

from phylodep.phylogeny.languages import is_language
from phylodep.runtime.stored import StoredModel
from phylodep.writing.signature import Match, matches

SAMPLE_CHARACTERS = 20_000
# From this likeness on, a text is nearly always in that language or in a close relative of it.
ALIKE = 0.33


def likest(stored: StoredModel, text: str) -> list[Match]:
    """The languages that it can parse, the likeliest first."""
    manifest, found = stored.manifest, dict[str, Match]()
    for code, likeness in matches(text[:SAMPLE_CHARACTERS], stored.signatures):
        leaf = manifest.data[code].leaf if code in manifest.data else ""
        # Spelling cannot tell one treebank's conventions from another's.
        if (parent := manifest.tree.get(leaf) or "") in manifest.nodes and is_language(parent):
            leaf = parent
        if leaf in manifest.nodes and manifest.nodes[leaf].has("parser"):
            found.setdefault(leaf, Match(leaf, likeness))
    return list(found.values())
