import re

import pytest

import phylodep
from support import (
    checked,
    edit_word,
    line,
    run,
    running_text,
    sentence,
    validator_errors,
    word_rows,
    write,
    written_treebank,
)


def blocks(text):
    return [block + "\n\n" for block in text.split("\n\n")[:-1]]


def words(name, text):
    rows = (line(n, form, head=n - 1, relation="dep") for n, form in enumerate(text.split(), 1))
    return sentence(f"# sent_id = {name}", *rows)


@pytest.fixture(scope="module")
def pile(text_model):
    return blocks(text_model.parse(running_text(written_treebank(5, "pile")), "da"))


@pytest.fixture
def merged(tmp_path):
    def merged(*files, **options):
        first, *rounds = (write(tmp_path / f"f{n}", "".join(one)) for n, one in enumerate(files))
        result = phylodep.merge(first, rounds, tmp_path / "out", **options)
        return blocks((tmp_path / "out").read_text("utf-8")), result.conflicts

    return merged


def test_corrections_go_back_in_order_and_an_unread_copy_undoes_none(pile, merged):
    fourth, second = edit_word(pile[3], 1, relation="list"), checked(pile[1])
    result = merged(pile, [fourth, pile[0], second], [pile[3]])
    assert result == ([pile[0], second, pile[2], fourth, pile[4]], [])


def test_more_work_on_a_sentence_is_no_conflict_and_other_work_is(pile, merged):
    tagged = edit_word(pile[2], 1, tag="SYM")
    whole, other = edit_word(tagged, 1, relation="list"), edit_word(pile[2], 1, tag="X")
    for rounds in ([tagged], [whole]), ([whole], [tagged]):
        assert merged(pile, *rounds) == ([*pile[:2], whole, *pile[3:]], [])
    sentences, (conflict,) = merged(pile, [whole], [other])
    assert sentences[2] == other and re.search(
        r"f2:\d+ and .*f1:\d+ correct the sentence 3", conflict
    )


def test_sentences_that_were_cut_joined_or_retyped_find_their_places(merged, caplog):
    texts = ["aa bb cc", "dd ee", "ff gg", "hh ii jj kk"]
    pile = [re.sub(r"\d\tdep", "_\t_", words(*one)) for one in enumerate(texts, 1)]
    cut = [words(1, "aa"), words("1-bis", "bb cc")]
    joined, retyped, stranger = words(2, "dd ee ff gg"), words(4, "hh ix jj kk"), words(1, "zz yy")
    assert merged(pile, [stranger, retyped, joined, *cut])[0] == [*cut, joined, retyped, stranger]
    assert "f1:2: the pile has no such sentence" in caplog.text


def test_a_release_has_only_checked_sentences_and_no_marks(text_model, pile, tmp_path):
    source, output = write(tmp_path / "pile", "".join(pile)), tmp_path / "out"
    assert "nothing to release" in run("merge", source, "--release").stderr
    first, second, third = (one.conllu for one in text_model.suggest(source, "da", top=3))
    done = write(tmp_path / "round", checked(first + second) + edit_word(third, 1, relation="list"))
    assert run("merge", source, done, "--release", "-o", output).returncode == 0
    text = output.read_text("utf-8")
    assert not re.search("(?i)phylodep|confidence|highlight", text) and not validator_errors(output)
    expected = sorted(word_rows(first + second), key=lambda rows: "".join(pile).index(rows[0][1]))
    assert [[row[:9] for row in rows] for rows in word_rows(text)] == [
        [row[:9] for row in rows] for rows in expected
    ]
    assert "is the input" in run("merge", source, done, "-o", source, "--force").stderr


def test_an_adapted_model_splits_anew_only_what_nobody_has_touched(tmp_path):
    gold = write(tmp_path / "gold.conllu", written_treebank(30))
    model = phylodep.adapt(gold, "fo", tmp_path / "model", cross_validate=False)
    story = "Balah  lomir zum kanij.\n\nDukoh nesar zum tobij.\n\nMisah bunar zum dalej.\n\n"
    first, second, third = blocks(phylodep.load().parse(story, "World"))
    joined = phylodep.load().parse(first.replace("\tBalah", "\tBalaha"), "fo", keep_arcs=True)
    others = edit_word(second, 1, tag="SYM") + edit_word(third, 1, misc="Gloss=x") + joined
    assert "3-4\tzum" not in first + others

    anew, *rest = blocks(model.parse(first + others, "fo", keep_arcs=True))
    assert "3-4\tzum" in anew and r"SpacesAfter=\s\s" in anew and r"SpacesAfter=\n\n" in anew
    assert not any("3-4" in one for one in rest)
    assert "3-4" not in model.parse(first, "fo", keep_arcs=True, keep_tokens=True)
    assert "3-4\tzum" in model.suggest(write(tmp_path / "pile", first), "fo")[0].conllu
