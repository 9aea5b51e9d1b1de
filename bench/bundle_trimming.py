"""Takes out of a packed model what does not earn its bytes."""

from msgspec.structs import replace

from phylodep.clues.wordbook import Wordbook
from phylodep.components.lemmatiser.table import LemmaTable
from phylodep.components.tokeniser.table import TokeniserTable
from phylodep.phylogeny.languages import is_language
from phylodep.writing.characters import UNSPACED_SCRIPTS

KNOWN_FORMS = 1500  # Of a lemmatiser's table, which has the irregular ones first.
PROFILED_FORMS, PROFILED_ENDINGS = 1200, 400  # The rest take nine tenths of the space, for 0.1 LAS.


def trim_tables(folder, manifest):
    for node in filter(lambda node: node.has("parser"), manifest.nodes.values()):
        tokeniser, lemmatiser = node.parts["tokeniser"], node.parts["lemmatiser"]
        words = folder.read_table(tokeniser.table, TokeniserTable, "a tokeniser's table")
        tokeniser.table = folder.write_table(_without_rare_words(words))
        lemmas = folder.read_table(lemmatiser.table, LemmaTable, "a lemmatiser's table")
        known = dict(list(lemmas.known.items())[:KNOWN_FORMS])
        lemmatiser.table = folder.write_table(replace(lemmas, known=known))
        if (adaptation := node.adaptation) and adaptation.wordbook:
            wordbook = folder.read_table(adaptation.wordbook, Wordbook, "a wordbook")
            adaptation.wordbook = folder.write_table(_with_fewer_profiles(wordbook))


def merge_treebanks(manifest):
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


def _with_fewer_profiles(wordbook):
    """The commonest come first, and an ending's key begins with a tab."""
    forms = [key for key in wordbook.profiles if not key.startswith("\t")]
    endings = [key for key in wordbook.profiles if key.startswith("\t")]
    kept = forms[:PROFILED_FORMS] + endings[:PROFILED_ENDINGS]
    return replace(wordbook, profiles={key: wordbook.profiles[key] for key in kept})
