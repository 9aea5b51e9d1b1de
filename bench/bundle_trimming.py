"""Takes out of a packed model what does not earn its bytes."""

import numpy as np
from msgspec.structs import replace

from phylodep.clues.wordbook import Wordbook
from phylodep.components.lemmatiser.table import LemmaTable
from phylodep.components.tokeniser.table import TokeniserTable
from phylodep.phylogeny.languages import is_language
from phylodep.writing.characters import UNSPACED_SCRIPTS

# Of a lemmatiser's table, which has the irregular and the common ones first. These are so few that
# `adapt` keeps them all, so they can then be sorted, which compresses better.
KNOWN_FORMS, KNOWN_LEMMAS = 1000, 4000
PROFILED_FORMS, PROFILED_ENDINGS = 900, 300  # The rest take over nine tenths of the space.
SIGNED_RUNS = 1000  # Of each treebank's letters, for `--lang auto`.


def trim_tables(folder, manifest):
    for node in filter(lambda node: node.has("parser"), manifest.nodes.values()):
        tokeniser, lemmatiser = node.parts["tokeniser"], node.parts["lemmatiser"]
        words = folder.read_table(tokeniser.table, TokeniserTable, "a tokeniser's table")
        is_only_taught = node.adaptation and not node.adaptation.replaced
        tokeniser.table = folder.write_table(_without_rare_words(words, is_only_taught))
        lemmas = folder.read_table(lemmatiser.table, LemmaTable, "a lemmatiser's table")
        lemmatiser.table = folder.write_table(_with_fewer_lemmas(lemmas))
        if (adaptation := node.adaptation) and adaptation.wordbook:
            wordbook = folder.read_table(adaptation.wordbook, Wordbook, "a wordbook")
            adaptation.wordbook = folder.write_table(_with_fewer_profiles(wordbook))


def trim_signatures(folder, manifest):
    """The last byte of each number says how rare its run is."""
    signatures = folder.read_arrays(manifest.signatures, "the signatures")
    commonest = {
        code: np.sort(runs[np.argsort(runs & 255, kind="stable")[:SIGNED_RUNS]])
        for code, runs in signatures.items()
    }
    manifest.signatures = folder.write_arrays(commonest)


def merge_treebanks(manifest):
    """Each is then parsed by its language's node, unless it was trained apart from that."""
    for record in manifest.data.values():
        language = manifest.tree[record.leaf]
        if is_language(language) and not record.apart:
            del manifest.nodes[record.leaf], manifest.tree[record.leaf]
            record.leaf = language


def _without_rare_words(table, is_only_taught):
    """Where there are spaces, a rare word says little about where others end, clitics apart."""
    if not UNSPACED_SCRIPTS.isdisjoint(table.scripts):
        return table
    least = 5 if is_only_taught else 2 if table.splits_letters else 3
    kept = {word: count for word, count in table.lexicon.items() if count >= least or " " in word}
    return replace(table, lexicon=kept)


def _with_fewer_lemmas(table):
    known = sorted(list(table.known.items())[:KNOWN_FORMS])
    return replace(table, known=dict(known), lemmas=sorted(table.lemmas[:KNOWN_LEMMAS]))


def _with_fewer_profiles(wordbook):
    """The commonest come first, and an ending's key begins with a tab."""
    forms = [key for key in wordbook.profiles if not key.startswith("\t")]
    endings = [key for key in wordbook.profiles if key.startswith("\t")]
    kept = forms[:PROFILED_FORMS] + endings[:PROFILED_ENDINGS]
    return replace(wordbook, profiles={key: wordbook.profiles[key] for key in kept})
