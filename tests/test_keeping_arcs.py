"""`--keep-arcs`, `--confidence` and earlier guesses."""

import itertools
import random
import re

import conllu
import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
from phylodep._core import Arcs
from phylodep.components.component import Request
from phylodep.components.parser.predictor import scorer_of
from phylodep.documents.source import Leniency
from phylodep.documents.symbols import DEPREL, UPOS
from phylodep.treebanks.annotation import read_annotation
from support import (
    arcs,
    assert_parsed,
    checked,
    document_of,
    edit_column,
    edit_word,
    invented_treebank,
    is_tree,
    line,
    random_part,
    run,
    running_text,
    sentence,
    small_recipe,
    without_arcs,
    without_marks,
    word_rows,
    words_for,
    write,
    written_treebank,
)

GOLD = invented_treebank(4, seed=5)
BARE = without_arcs(GOLD)


def annotated(*pairs):
    return sentence(*(line(n, head=h, relation=r) for n, (h, r) in enumerate(pairs, start=1)))


def learned_from(text, tmp_path, **options):
    return read_annotation([write(tmp_path / "a", text)], Leniency(**options), arcs=Arcs.PARTIAL)


@pytest.mark.parametrize("decoder", ["eisner", "spanning_tree"])
@pytest.mark.parametrize("seed", range(25))
def test_finds_the_best_tree_around_the_given_arcs(decoder, seed):
    chance, network = random.Random(seed), replace(small_recipe().network, decoder=decoder)
    part = random_part(small_recipe(network=network).components()["parser"], document_of(GOLD), 0.5)
    length = 2 + seed % 4
    trees = [t for t in itertools.product(range(length + 1), repeat=length) if is_tree(t)]
    given = {word: chance.choice(trees)[word] for word in [chance.randrange(length)]}
    allowed = [t for t in trees if all(t[word] == head for word, head in given.items())]
    given |= {w: h for w, h in enumerate(chance.choice(allowed)) if chance.random() < 0.3}
    allowed = [t for t in trees if all(t[word] == head for word, head in given.items())]

    text = sentence(
        *(
            line(n + 1, chance.choice(["da", "kibo", "lu"]), head=given.get(n, "_"))
            for n in range(length)
        )
    )
    document = document_of(text, Arcs.PARTIAL)
    vectors = part.component.encoder.load(part.weights).encode(words_for(part, document))
    scores = scorer_of(part.weights).arc_scores(*vectors)
    best = max(allowed, key=lambda tree: scores[range(1, length + 1), tree].sum())
    assert tuple(part.predictor()(document, Request()).heads) == best


def test_keeps_crossing_arcs_and_unknown_relations(model):
    text = annotated((3, "odd:one"), (4, "_"), ("_", "_"), ("_", "nsubj"), ("_", "_"))
    result = run(
        "parse", "-", "--model", model.path, "--lang", "da", "--keep-arcs", input=text.encode()
    )
    assert_parsed(result.stdout)
    (tree,) = arcs(result.stdout)
    assert (tree[0], tree[1][0]) == (("3", "odd:one"), "4")
    assert tree[1][1] != "_"


def test_a_whole_tree_passes_through(model):
    odd = edit_word(GOLD, 1, relation="mine")
    assert model.parse(odd, "tr", keep_arcs=True) == odd


@pytest.mark.parametrize(
    ("pairs", "heads"),
    [
        ([(0, "root"), (0, "_"), (2, "det")], [0, -1, 2]),
        ([(0, "root"), (0, "root"), (2, "det")], [-1, -1, 2]),
        ([("_", "_"), (0, "_"), (2, "root")], [-1, 0, 2]),
        ([("", ""), (1, ""), ("_", "root")], [-1, 1, -1]),
    ],
)
def test_what_counts_as_annotated(pairs, heads, model, tmp_path):
    assert learned_from(annotated(*pairs), tmp_path).heads.tolist() == heads
    parsed = model.parse(annotated(*pairs), "da", keep_arcs=True)
    assert_parsed(parsed)
    assert all(
        head in (-1, int(found)) for head, (found, _) in zip(heads, arcs(parsed)[0], strict=True)
    )


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ([2, 1, "_"], ":1: a cycle"),
        (["_", 2, "_"], ":2: a cycle"),
        (["_", "_", 4], ":3: HEAD 4 is out of range"),
        (["x", "_", "_"], ":1: HEAD is 'x'"),
    ],
)
def test_arcs_that_fit_no_tree_get_a_message(heads, message, model):
    text = annotated(*((head, "dep") for head in heads))
    with pytest.raises(phylodep.InputError, match=message):
        model.parse(text, "da", keep_arcs=True)
    assert model.parse(text, "da", keep_arcs=True, skip_bad=True) == text


def test_unedited_guesses_are_made_anew_and_counted(model, caplog):
    guessed = phylodep.load().parse(BARE, "ko")
    assert arcs(guessed) != arcs(model.parse(BARE, "da"))
    assert model.parse(guessed, "da", keep_arcs=True) == model.parse(BARE, "da")
    assert "4 left as guesses" in caplog.text


def test_a_fingerprint_from_an_earlier_release_still_holds(tmp_path):
    text = sentence(
        "# phylodep_fingerprint = b16f5903-b20bfbda-f0",
        line(1, "Dogs", "NOUN", "Number=Plur", 2, "nsubj"),
        line(2, "bark", "VERB", head=0, relation="root"),
    )
    document = learned_from(text, tmp_path)
    assert (document.heads.tolist(), document.is_guessed(UPOS).tolist()) == ([-1, 0], [True, False])


def test_an_edit_or_acceptance_makes_a_sentence_the_users(model, tmp_path):
    guessed = model.parse(BARE, "sv")
    edited, unmarked = edit_word(guessed, 1, relation="mine"), checked(guessed)
    for text, options in [(edited, {}), (unmarked, {}), (guessed, {"accept": True})]:
        assert len(learned_from(text, tmp_path, **options).whole_trees()) == 4
        kept = model.parse(text, "da", keep_arcs=True, **options)
        assert arcs(kept) == arcs(text)
        assert "Phylodep=" not in kept


def test_the_users_arcs_stay_theirs_in_a_completed_sentence(model, tmp_path):
    text = annotated((3, "mine"), (3, "_"), ("_", "_"), ("_", "_"))
    completed = model.parse(text, "tr", keep_arcs=True)
    document = learned_from(completed, tmp_path)
    assert document.heads.tolist() == [3, 3, -1, -1]
    assert list(map(document.column(DEPREL).at, range(4))) == ["mine", "_", "_", "_"]
    assert model.parse(completed, "da", keep_arcs=True) == model.parse(text, "da", keep_arcs=True)


def test_guessed_tags_are_made_anew_unless_one_was_edited(text_model):
    text = running_text(written_treebank(3, seed=9))
    words = edit_column(without_arcs(text_model.parse(text, "da")), 3, lambda _: "_")
    words = edit_column(words, 5, lambda _: "_")
    words = edit_column(words, 2, lambda _: "given")  # Only one of the models has a lemmatiser.
    poor, good = (
        phylodep.load().parse(words, "da"),
        text_model.parse(words, "da"),
    )
    assert without_arcs(poor) != without_arcs(good)
    assert text_model.parse(text_model.parse(poor, "zh"), "da", keep_arcs=True) == good

    edited = edit_word(poor, 1, tag="INTJ")
    kept = text_model.parse(edited, "da", keep_arcs=True)
    assert word_rows(without_arcs(kept)) == word_rows(without_arcs(edited))


def test_train_passes_over_guesses(model, tmp_path):
    data = write(tmp_path / "da.conllu", GOLD + model.parse(invented_treebank(3), "da"))
    for accept, sentences in [(False, 4), (True, 7)]:
        trained = phylodep.train(data, tmp_path / str(accept), recipe=small_recipe(), accept=accept)
        assert trained.manifest.data["da"].sentences == sentences
    only_guesses = write(tmp_path / "sv.conllu", model.parse(GOLD, "da"))
    result = run("train", only_guesses, "--out", tmp_path / "none")
    assert result.returncode == 1
    assert "4 left as guesses" in result.stderr and "no sentences to train on" in result.stderr


def test_train_takes_partial_trees_when_asked(tmp_path):
    data = write(tmp_path / "da.conllu", edit_word(invented_treebank(40), 2, head="_"))
    with pytest.raises(phylodep.InputError, match="HEAD is '_'"):
        phylodep.train(data, tmp_path / "model", recipe=small_recipe())
    trained = phylodep.train(data, tmp_path / "model", recipe=small_recipe(), partial=True)
    assert trained.evaluate(write(tmp_path / "da-test.conllu", GOLD))["da"].scores.las > 90


def confidences(text):
    return [
        [float(row[9].rpartition("=")[2]) for row in rows]
        for rows in word_rows(without_marks(text))
    ]


def test_confidence_is_written_once_and_removed_when_stale(model):
    text = edit_word(BARE, 1, misc="Gloss=a|b")
    parsed = model.parse(text, "da", confidence=True)
    assert model.parse(parsed, "da", confidence=True, threads=2) == parsed
    assert model.parse(parsed, "da") == model.parse(text, "da")
    assert re.search(r"\tGloss=a\|b\|ArcConfidence=0\.\d{3}\|Phylodep=", parsed)
    means = list(map(float, re.findall("# phylodep_confidence = (.*)", parsed)))
    assert means == pytest.approx(list(map(np.mean, confidences(parsed))), abs=0.001)


def test_a_kept_arc_gets_its_own_confidence(model):
    right, wrong, unknown = (
        np.array(
            [row[0] for row in confidences(model.parse(t, "da", keep_arcs=True, confidence=True))]
        )
        for t in (GOLD, edit_word(GOLD, 1, relation="punct"), edit_word(GOLD, 1, relation="odd"))
    )
    assert right.min() > 0.5 > wrong.max()
    assert not unknown.any()


def test_token_lists_give_what_their_text_gives(model):
    text = edit_word(edit_word(GOLD, 1, misc="A=b", relation="mine"), 2, head="_")
    for options in [{"keep_arcs": True, "confidence": True}, {"keep_arcs": True}, {}]:
        parsed = model.parse(conllu.parse(text), "da", **options)
        text = model.parse(text, "da", **options)
        assert "".join(one.serialize() for one in parsed) == text
