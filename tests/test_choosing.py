"""The last steps of the tagger and the lemmatiser, against lists of all the choices."""

import itertools

import numpy as np
import pytest

from phylodep import _core


@pytest.mark.parametrize("seed", range(20))
def test_a_word_takes_the_best_fitting_feature_of_each_attribute(seed):
    random = np.random.default_rng(seed)
    attributes = np.sort(random.integers(0, 4, 9)).astype(np.int32)
    fits, tags = random.random((3, 9)) < 0.7, random.integers(0, 3, 30).astype(np.int32)
    scores = random.normal(size=(30, 12)).astype(np.float32)
    bundles, of_word = _core.best_bundles(scores, attributes, fits, tags)
    assert len(set(map(tuple, bundles))) == len(bundles)
    for row, tag, bundle in zip(scores[:, 3:], tags, of_word, strict=True):
        allowed = fits[tag] & (row > 0)
        groups = (np.flatnonzero(allowed & (attributes == one)) for one in range(4))
        assert bundles[bundle] == [group[row[group].argmax()] for group in groups if len(group)]


BEGINNINGS = [("", ""), ("a", ""), ("é", "b")]
ENDS = [("", ""), ("", "é"), ("b", ""), ("ab", "a"), ("é", "a")]
EDITS = [*BEGINNINGS, *ENDS, ("", ""), ("", "")]  # The last two are cases.
FORMS = ["".join(letters) for n in (1, 2, 4) for letters in itertools.product("abé", repeat=n)]


def fitting(form):
    return [
        [n for n in range(3) if form[:-1].startswith(EDITS[n][0])],
        [n for n in range(3, 8) if form[1:].endswith(EDITS[n][0])],
        [8, 9],
    ]


def test_an_edit_fits_a_form_if_it_leaves_some_of_it():
    starts, items = _core.LemmaChoices(BEGINNINGS, ENDS, 2, []).fitting(FORMS)
    found = [sorted(group) for group in np.split(items, starts[1:-1])]
    assert found == [group for form in FORMS for group in fitting(form)]


@pytest.mark.parametrize("seed", range(10))
def test_a_known_lemma_wins_unless_it_is_far_behind(seed):
    random, forms = np.random.default_rng(seed), [form for form in FORMS if len(form) == 4]
    known = random.choice(FORMS, 40).tolist()
    words, vectors = (random.normal(size=(len(rows), 6)).astype("f") for rows in (forms, EDITS))
    found = _core.LemmaChoices(BEGINNINGS, ENDS, 2, known).best(forms, words, vectors)

    def total(form, scores, choice):
        (prefix, start), (suffix, end), _ = (EDITS[n] for n in choice)
        lemma = start + form.removeprefix(prefix).removesuffix(suffix) + end
        return scores[list(choice)].sum() + 4 * (lemma in known)

    for form, scores, choice in zip(forms, words @ vectors.T, found, strict=True):
        totals = [total(form, scores, one) for one in itertools.product(*fitting(form))]
        assert total(form, scores, choice) == pytest.approx(max(totals))
