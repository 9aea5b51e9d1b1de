"""The tokeniser's model: its chain against every path, and what it learns."""

import itertools

import numpy as np
import pytest

from phylodep import _core
from phylodep.components.tokeniser.multiwords import learn_multiwords, seams
from phylodep.components.tokeniser.table import TokeniserTable, counted
from phylodep.documents.surface import Tokens
from support import document_of, line, sentence


def score_of(path, scores):
    """The first column scores a boundary that follows another, or the start of the text."""
    pairs = zip((1, *path), path, scores, strict=False)
    return sum(row[this] + row[0] * (before > 0) for before, this, row in pairs if this > 0)


@pytest.mark.parametrize("seed", range(40))
def test_the_chain_agrees_with_a_list_of_all_paths(seed):
    numbers = np.random.default_rng(seed)
    scores = numbers.normal(0, 2, (seed % 5 + 1, 4)).astype(np.float32)
    paths = np.array(list(itertools.product(range(4), repeat=len(scores))))
    totals = np.array([score_of(path, scores) for path in paths])

    chances = np.exp(totals) / np.exp(totals).sum()
    is_alone = (paths > 0) & (np.column_stack([np.ones(len(paths)), paths[:, :-1]]) > 0)
    expected = [chances @ is_alone, *(chances @ (paths == kind) for kind in (1, 2, 3))]
    np.testing.assert_allclose(_core.boundary_probabilities(scores).T, expected, atol=1e-5)

    least, most = np.sort(numbers.choice(np.int32([0, 0, 1, 2, 3, 3]), (2, len(scores))), axis=0)
    totals[((paths < least) | (paths > most)).any(axis=1)] = -np.inf
    assert _core.best_boundaries(scores, least, most).tolist() == paths[totals.argmax()].tolist()


def test_a_known_word_changes_the_scores_only_where_it_stands():
    table = np.random.default_rng(0).normal(size=(1024, 4)).astype(np.float32)
    codes = np.int32(list(map(ord, "甲乙丙丁戊己庚辛壬癸")))
    text = codes, np.full_like(codes, _core.CharacterKind.UNSPACED), np.zeros_like(codes)
    lexicons = (TokeniserTable(scripts=[], lexicon={word: 9}) for word in ("子丑", "丁戊"))
    most = np.full_like(codes, _core.SENTENCE)
    without, known = (
        _core.boundary_scores(table, text, one.loaded_lexicon(), most) for one in lexicons
    )
    assert np.flatnonzero((without != known).any(axis=1)).tolist() == [2, 3, 4]


def treebank(*tokens):
    """One sentence. A token is a form, or a tuple of a form and its words."""
    lines, number = [], 1
    for form, *words in ((token,) if isinstance(token, str) else token for token in tokens):
        if words:
            lines.append("\t".join([f"{number}-{number + len(words) - 1}", form, *"_" * 8]))
        lines += (line(number + n, word) for n, word in enumerate(words or [form]))
        number += len(words) or 1
    return document_of(sentence(*lines), _core.Arcs.IGNORED)


@pytest.mark.parametrize(("gap", "splits_letters"), [("_", False), ("SpaceAfter=No", True)])
def test_runs_of_letters_are_split_only_if_the_treebank_does_so(gap, splits_letters):
    first = line(1, "can").rpartition("\t")[0] + "\t" + gap
    document = document_of(sentence(first, line(2, "not")), _core.Arcs.IGNORED)
    assert counted(document).splits_letters == splits_letters


@pytest.mark.parametrize(
    ("seen", "unseen"),
    [
        (("disse-me", "disse", "me"), ("Trouxe-me", "Trouxe", "me")),
        (("fazê-lo", "fazer", "lo"), ("dizê-lo", "dizer", "lo")),
        (("அவனும்", "அவன்", "உம்"), ("அவளும்", "அவள்", "உம்")),
        (("የሰበረው", "የ", "ሰበር", "ኧ", "ው"), ("የነገረው", "የ", "ነገር", "ኧ", "ው")),
        (("Ինչո՞ւ", "Ինչու", "՞"), ("Ինչպե՞ս", "Ինչպես", "՞")),
    ],
)
def test_an_unseen_token_is_respelled_as_a_seen_one(seen, unseen):
    multiwords, (token, *words) = learn_multiwords(Tokens(treebank(seen))), unseen
    cuts = [0, *seams(token.lower(), [word.lower() for word in words]), len(token)]
    assert multiwords.words_of([token[i:j] for i, j in itertools.pairwise(cuts)]) == words


def test_a_token_that_may_be_one_word_is_expanded_only_at_a_seam():
    multiwords = learn_multiwords(Tokens(treebank("des", ("des", "de", "les"), ("au", "à", "le"))))
    assert multiwords.words_of(["des"]) == ["des"]
    assert multiwords.words_of(["D", "es"]) == ["De", "les"]
    assert multiwords.words_of(["au"]) == ["à", "le"]


def test_counts_words_abbreviations_and_marks_that_are_letters():
    table = counted(treebank("The", "k'a", "etc.", "Anna", "ts'i'", "the", "'", "end."))
    assert table.lexicon.items() >= {"the": 2, "Anna": 1, "k'a": 1}.items()
    assert (table.abbreviations, table.letters) == (["etc"], ("", "'", "'"))
