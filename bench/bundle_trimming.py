"""Takes out of a packed model what does not earn its bytes."""

import msgspec
from msgspec.structs import replace

from phylodep.components.lemmatiser.table import LemmaTable
from phylodep.components.tokeniser.table import TokeniserTable
from phylodep.phylogeny.languages import is_language
from phylodep.writing.characters import UNSPACED_SCRIPTS

KNOWN_FORMS = 1500  # Of a lemmatiser's table, which has the irregular ones first.


def trim(folder, manifest, recipe):
    """`recipe` is the one that `adapt` is to go by, whose leaves are not packed."""
    _merge_treebanks(manifest)
    for node in manifest.nodes.values():
        tokeniser, lemmatiser = node.parts["tokeniser"], node.parts["lemmatiser"]
        words = folder.read_table(tokeniser.table, TokeniserTable, "a tokeniser's table")
        tokeniser.table = folder.write_table(_without_rare_words(words))
        lemmas = folder.read_table(lemmatiser.table, LemmaTable, "a lemmatiser's table")
        known = dict(list(lemmas.known.items())[:KNOWN_FORMS])
        lemmatiser.table = folder.write_table(replace(lemmas, known=known))
    components = recipe.components()
    manifest.recipes = {name: msgspec.to_builtins(components[name].recipe) for name in components}


def _merge_treebanks(manifest):
    """Each is then parsed by its language's node, unless it was trained apart from that."""
    for record in manifest.data.values():
        language = manifest.tree[record.leaf]
        if is_language(language) and not record.apart:
            del manifest.nodes[record.leaf], manifest.tree[record.leaf]
            record.leaf = language


def _without_rare_words(table):
    """Where there are spaces, a word that was seen once says little about where others end."""
    if not UNSPACED_SCRIPTS.isdisjoint(table.scripts):
        return table
    kept = {word: count for word, count in table.lexicon.items() if count > 1 or " " in word}
    return replace(table, lexicon=kept)
