"""Who wrote each field of a parsed file: a model, or a person."""

import re
import shutil

import conllu
import pytest
from udapi.block.ud.jointoken import JoinToken
from udapi.block.ud.splittoken import SplitToken

import phylodep
from editing import FIELDS, Editor, through_udapi, with_punctuation_fixed
from phylodep._core import Arcs
from phylodep.documents.source import Leniency
from phylodep.treebanks.annotation import read_annotation
from support import (
    CASES,
    VERSION_2,
    arcs,
    checked,
    document_of,
    edit_column,
    edit_word,
    invented_treebank,
    lemmatised,
    line,
    running_text,
    sentence,
    without_marks,
    word_rows,
    write,
    written_treebank,
)
from test_parsing_inputs import as_spreadsheet

STORY = (CASES / "story.txt").read_text("utf-8")


def released(name):
    return (VERSION_2 / f"{name}.conllu").read_text("utf-8")


@pytest.fixture(scope="module")
def bundled():
    return phylodep.load()


@pytest.fixture(scope="module", params=["marks", "0.2 fingerprints"])
def pile(request, bundled):
    return bundled.parse(STORY, "en") if request.param == "marks" else released("pile")


def own(text, name):
    """The sentences, counted from 1, in which a field is a person's in every word."""
    document = document_of(text, Arcs.PARTIAL)
    return [n for n, count in enumerate(document.count(document.is_guessed(name)), 1) if not count]


def in_sentence(text, number, edit):
    blocks = [block + "\n\n" for block in text.split("\n\n")[:-1]]
    blocks[number - 1] = edit(blocks[number - 1])
    return "".join(blocks)


def learned(text, tmp_path, **options):
    return read_annotation([write(tmp_path / "a", text)], Leniency(**options), arcs=Arcs.PARTIAL)


TOOLS = ["split_token", "join_tokens", "delete_token", "split_sentence", "join_sentences"]
TOOLS += ["move_word", "move_punctuation", "restyle"]


@pytest.fixture(scope="module")
def long_pile(lemma_model):
    return lemma_model.parse(running_text(lemmatised(written_treebank(12, "pile"))), "da")


@pytest.mark.parametrize("seed", range(300))
def test_no_guess_becomes_annotation_and_no_correction_is_lost(seed, long_pile):
    editor = Editor(long_pile, seed)
    for _ in range(seed % 3 * 3):
        editor.correct()
    for tool in editor.chance.choices(TOOLS, k=editor.chance.randint(1, 10)):
        getattr(editor, tool)()
    document = document_of(editor.text(), Arcs.PARTIAL)
    for name in FIELDS:
        states = document.is_guessed(name), document.is_missing(name)
        for word, is_guess, is_missing in zip(editor.words, *states, strict=True):
            is_moved = word.is_reattached and name in ("head", "deprel")
            if name in word.corrected:
                assert not is_guess, (name, word.cells)
            elif (word.origin, name) not in editor.read and not is_moved:
                assert is_guess or is_missing, (name, word.cells)


def test_a_change_vouches_for_its_own_kind_of_field_in_its_own_sentence(pile, caplog, tmp_path):
    text = in_sentence(pile, 1, lambda one: edit_word(one, 8, relation="obl:tmod"))
    text = in_sentence(text, 2, lambda one: edit_word(one, 4, tag="ADP"))
    text = in_sentence(text, 3, lambda one: edit_word(one, 3, head=5, features="Case=Dat"))
    assert (own(text, "head"), own(text, "upos")) == ([1, 3], [2, 3])
    assert len(learned(text, tmp_path)) == 3
    # With marks, the pile has lemmas too, and nobody has vouched for those.
    kinds = "2 in the arcs" if "Phylodep=" in pile else "1 wholly; 1 in the arcs"
    assert f"3 taken as checked ({kinds}" in caplog.text
    assert "3 left as guesses (3 unedited)" in caplog.text


RESAVED = {
    "spreadsheet": as_spreadsheet,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "conllu": lambda text: "".join(one.serialize() for one in conllu.parse(text)),
    "udapi": through_udapi,
    "features reordered": lambda t: edit_column(t, 5, lambda f: "|".join(f.split("|")[::-1])),
    "tags in lower case": lambda text: edit_column(text, 3, str.lower),
    "one arc blanked": lambda text: edit_word(text, 2, head="_", relation="_"),
    "one word detached": lambda text: edit_word(text, 1, head=0, relation="root"),
    "the stop moved": lambda text: re.sub(r"\t\d+\tpunct", "\t1\tpunct", text),
    "the stop removed": lambda text: re.sub(r"\d+\t\.\t.*\n", "", text),
}


@pytest.mark.parametrize("case", RESAVED)
def test_what_tools_do_is_no_check(case, pile, tmp_path):
    assert not len(learned(RESAVED[case](pile), tmp_path))


@pytest.mark.parametrize("seed", range(20))
def test_a_split_or_joined_sentence_or_token_is_no_check(seed, pile, tmp_path):
    editor = Editor(pile, seed)
    while editor.text() == pile:
        getattr(editor, TOOLS[seed % 5])()
    assert not len(learned(editor.text(), tmp_path))


def test_udapis_own_splitting_and_joining_is_no_check(bundled, tmp_path):
    text = re.sub(r"(\tbaker\t.*)", r"\1|SplitToken=bak er", bundled.parse(STORY, "en"))
    text = re.sub(r"(\t\.\t.*)", r"\1|JoinToken=Yes", text)
    edited = through_udapi(text, SplitToken(), JoinToken())
    assert "\ter\t" in edited and "\tdawn.\t" in edited
    assert not len(learned(edited, tmp_path))


def test_a_punctuation_fixer_is_no_check_even_of_poor_parses(bundled, ud, tmp_path):
    gold = (ud / "UD_Yoruba-YTB/yo_ytb-ud-test.conllu").read_text("utf-8")
    parsed = bundled.parse(running_text(gold), "yo")
    fixed = with_punctuation_fixed(parsed)
    assert sum(a != b for a, b in zip(arcs(parsed), arcs(fixed), strict=True)) > 30
    assert not len(learned(fixed, tmp_path))


def test_moved_punctuation_is_still_kept(bundled):
    text = re.sub(r"\t\d+\tpunct", "\t2\tpunct", bundled.parse(STORY, "en"))
    assert {tree[-1] for tree in arcs(bundled.parse(text, "en", keep_arcs=True))} == {
        ("2", "punct")
    }


def test_a_damaged_mark_or_lost_comments_leave_guesses(bundled, tmp_path):
    parsed = bundled.parse(STORY, "en")
    for text in (re.sub("#.*\n", "", parsed), re.sub(r"(Phylodep=...).*", r"\1", parsed)):
        assert not len(learned(text, tmp_path))


def test_an_explicit_mark_or_acceptance(pile, tmp_path):
    for value, expected in {"yes": ([1], [1]), "arcs": ([1], []), "Tags": ([], [1])}.items():
        text = f"# phylodep_checked = {value}\n{pile}"
        assert (own(text, "head"), own(text, "upos")) == expected
    assert len(learned(pile, tmp_path, accept=True).whole_trees()) == 6


def test_parsing_again_ends_an_explicit_mark_and_settles_checked_sentences(bundled):
    vouched = checked(bundled.parse(STORY, "en"))
    assert own(bundled.parse(vouched, "en"), "head") == []
    assert "Phylodep=" not in bundled.parse(vouched, "en", keep_arcs=True)


def test_marks_as_they_were_first_written_still_hold():
    text = sentence(
        line(1, "Dogs", "NOUN", "Number=Plur", 2, "compound").removesuffix("_")
        + "Phylodep=7sy.1.1NA..sqR.i9i.2.ule",
        line(2, "bark", "NOUN", "Number=Sing", 0, "root").removesuffix("_")
        + "Phylodep=7sy.2.TTB..sqR.jWQ.0.eYl",
    )
    assert (own(text, "head"), own(text, "upos")) == ([], [])
    assert (
        own(text.replace("compound", "nsubj"), "head")
        == own(text.replace("NOUN", "X"), "upos")
        == [1]
    )


@pytest.mark.parametrize(
    ("name", "with_arcs", "with_tags"),
    [
        ("pile", [], []),
        ("corrected", [1], []),
        ("tags-corrected", [1], [2]),
        ("retokenised", [], []),
    ],
)
def test_files_of_release_0_2(name, with_arcs, with_tags):
    assert (own(released(name), "head"), own(released(name), "upos")) == (with_arcs, with_tags)


def test_a_much_corrected_file_of_release_0_2(tmp_path, caplog):
    """Confidences show that the words are the same. With none, that is in doubt."""

    def corrected(text):
        text = edit_column(text, 7, lambda relation: relation if relation == "root" else "list")
        return edit_word(text, 1, tag="SYM")

    assert own(corrected(released("suggested")), "head") == [1, 2]
    assert not len(learned(corrected(released("pile")), tmp_path))
    assert "6 with changes that a 0.2 fingerprint cannot tell" in caplog.text
    assert own(re.sub("# phylodep_f.*\n", "", released("pile")), "head") == [1, 2, 3, 4, 5, 6]


def test_only_a_bare_parse_is_replaced_without_a_record(pile, bundled, interface, tmp_path):
    story = CASES / "story.txt"

    def parse_over(output):
        arguments = ["parse", story, "--text", "--lang", "en", "-o", output]
        interface(arguments, lambda: bundled.parse_file(story, output, "en", layout="text"))

    parse_over(write(tmp_path / "copy", pile))
    for edited in [
        released("corrected"),
        edit_word(pile, 1, misc="Gloss=the"),
        edit_column(pile, 2, lambda _: "lemma"),
        pile.replace("\tbaker\t", "\tBaker\t"),
        pile.replace("# sent_id = 2", "# sent_id = 2\n# note = odd"),
        pile.partition("\n\n")[2],
        pile + "# to do\n",
    ]:
        with pytest.raises(phylodep.InputError, match="would be lost"):
            parse_over(write(tmp_path / "edited", edited))


def test_guesses_are_never_scored_as_gold(pile, bundled, interface, tmp_path, caplog):
    path, page = write(tmp_path / "en.conllu", pile), tmp_path / "a.html"
    shutil.copy(path, tmp_path / "da.conllu")
    for arguments, call in [
        (["evaluate", path, "--bundled"], lambda: bundled.evaluate(path)),
        (["evaluate", path, path], lambda: phylodep.evaluate(path, path)),
        (["report", "-o", page, "--data", path], lambda: bundled.report(page, data=path)),
        (["select", tmp_path, "--out", page], lambda: phylodep.select(tmp_path, page)),
    ]:
        caplog.clear()
        with pytest.raises(phylodep.InputError, match="no sentences to"):
            interface(arguments, call)
        assert "6 left as guesses" in caplog.text
    assert bundled.evaluate(path, accept=True)["en"].scores.las == 100
    interface(["place", path, "--top", 1], lambda: bundled.place(path))
    assert {one.las for one in bundled.place(path)} == {None}


def test_only_checked_sentences_and_fields_are_scored(bundled, tmp_path):
    gold, pile = VERSION_2 / "corrected.conllu", VERSION_2 / "pile.conllu"
    split = write(tmp_path / "split", bundled.parse(STORY.replace("ver ro", "ver\n\nro"), "en"))
    for scores in (
        bundled.evaluate(gold, lang="en", start="words")["corrected"].scores,
        phylodep.evaluate(gold, pile),
        phylodep.evaluate(gold, split),
    ):
        found = scores.as_dict()
        assert (found["words"], found["las"], found["upos"]) == (9, 100, None)
        assert found["las_with_subtypes"] == pytest.approx(100 * 8 / 9)


def test_a_retokenised_and_corrected_sentence_is_not_suggested_again(text_model, tmp_path):
    pile = write(tmp_path / "pile", text_model.parse("Balah dikor nasuj. Temoh sukar lomij.", "da"))
    editor = Editor(pile.read_text("utf-8").partition("\n\n")[0] + "\n\n", 1)
    editor.words[0]["deprel"] = "vocative"
    editor.words[2]["form"] += editor.sentences[0].pop()["form"]
    done = write(tmp_path / "done", editor.text())
    assert text_model.suggest(done, "da") == []
    adapted = phylodep.adapt(done, "fo", tmp_path / "m", model=text_model)
    assert [one.sent_id for one in adapted.suggest(pile, "fo")] == ["2"]


def test_a_corrected_arc_is_no_longer_doubtful(bundled, interface, capsys, tmp_path):
    def doubtful(text):
        path = write(tmp_path / "a", text)
        interface(["show", path], lambda: print(phylodep.show(path)))
        return capsys.readouterr().out.count("doubtful")

    (one,) = bundled.suggest(
        write(tmp_path / "b", "Tala miku so ro na ke lu mi to."), "yo", layout="text"
    )
    assert doubtful(one.conllu) == len(one.doubtful) == 2  # A fifth of its arcs.
    child = next(row[0] for row in word_rows(one.conllu)[0][:-1] if row[6] != "0")
    assert doubtful(edit_word(one.conllu, child, relation="vocative")) == 0


def test_no_stale_graph_passes_for_a_new_one(model, interface, tmp_path, caplog):
    gold = edit_column(without_marks(model.parse(invented_treebank(2), "da")), 8, lambda _: "1:own")
    text, out = in_sentence(gold, 2, lambda one: edit_word(one, 1, relation="list")), tmp_path / "o"
    path = write(tmp_path / "in", text)
    arguments = ["parse", path, "--model", model.path, "--lang", "da", "-o", out]
    interface(arguments, lambda: model.parse_file(path, out, "da"))
    same, changed = word_rows(out.read_text("utf-8"))
    assert {row[8] for row in same} == {"1:own"}
    assert [row[8] for row in changed] == [f"{row[6]}:{row[7]}" for row in changed]
    assert "graph of an earlier tree in 1 sentence" in caplog.text
    assert model.parse(text, "da", keep_arcs=True) == text
    assert "1:own" in model.parse(edit_column(text, 6, lambda _: "_"), "da")
    assert "may not fit the new one" in caplog.text
