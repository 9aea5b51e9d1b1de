"""`analyse`, `analyse_many`, offsets, and several files at once."""

import random
import re
import unicodedata

import conllu
import pytest

import phylodep
from phylodep.components.tokeniser import splitter
from phylodep.runtime import batches
from support import (
    contents,
    running_text,
    validator_errors,
    without_marks,
    word_rows,
    write,
    written_treebank,
)
from test_plain_text import PIECES

GOLD = written_treebank(6, seed=5)
TEXT = running_text(GOLD)


BLANKS = " \n\t\r\u00a0\u2028\u3000\ufeff\u200b\u200d\x01"


def visible(text):
    return [character for character in text if character not in BLANKS]


def random_text(seed, pieces=60):
    chance = random.Random(seed)
    text = "".join(
        chance.choices([*PIECES, "\r\n", "\ufeff", "क़", "ệ"], k=chance.randrange(pieces))
    )
    return unicodedata.normalize(chance.choice(["NFC", "NFD"]), text) if seed % 3 else text


def test_objects_say_what_the_conllu_says(text_model):
    text = "Zum bamohz dikor nasuj.\n\nBalah dikor nasuj."
    document = text_model.analyse(text, lang="da", confidence=True)
    assert str(document) == text_model.parse(text, "da", confidence=True)
    for ours, theirs in zip(document.sentences, conllu.parse(str(document)), strict=True):
        assert (ours.text, ours.metadata["sent_id"]) == (
            text[ours.start : ours.end],
            theirs.metadata["sent_id"],
        )
        words = [word for word in theirs if isinstance(word["id"], int)]
        for word, expected in zip(ours.words, words, strict=True):
            for name in ("id", "form", "upos", "head", "deprel"):
                assert getattr(word, name) == expected[name]
            assert word.feats == (expected["feats"] or {})
            assert word.misc.get("SpaceAfter") == expected["misc"].get("SpaceAfter")
            assert word.confidence == pytest.approx(
                float(expected["misc"]["ArcConfidence"]), abs=1e-3
            )
    token = document.sentences[0].tokens[0]
    assert (token.form, [word.form for word in token.words], token.end) == (
        "Zum",
        ["Zup", "demv"],
        3,
    )
    assert str(token.words[0].feats) == "Definite=Def"
    assert "Zup" in str(phylodep.show(document))


@pytest.mark.parametrize("seed", range(60))
def test_offsets_index_the_callers_own_string(seed, text_model, monkeypatch):
    text, layout = (
        random_text(seed, 60 if seed % 2 else 1500),
        ["text", "lines", "words"][seed % 7 % 3],
    )
    monkeypatch.setattr(splitter, "BLOCK", 200)
    document = text_model.analyse(text, "da", layout=layout)
    end, between = 0, ""
    for token in (token for sentence in document.sentences for token in sentence.tokens):
        written = unicodedata.normalize("NFC", text[token.start : token.end])
        assert written == token.form or (
            " " in token.form and visible(written) == visible(token.form)
        )
        assert token.start >= end
        end, between = token.end, between + text[end : token.start]
    assert not (between + text[end:]).strip(BLANKS)


def test_the_command_writes_offsets_into_the_file_as_it_was_saved(text_model, interface, tmp_path):
    text = "\ufeff" + unicodedata.normalize("NFD", TEXT).replace(" ", "\r\n", 3)
    source, out = write(tmp_path / "a.txt", text), tmp_path / "out"
    arguments = ["parse", source, "--text", "--offsets", "--model", text_model.path, "--lang", "da"]
    interface(
        [*arguments, "-o", out],
        lambda: text_model.parse_file(source, out, "da", layout="text", offsets=True),
    )
    output = out.read_text("utf-8")
    tokens = re.findall(r"(?m)^[\d-]+\t(\S+)\t.*TokenRange=(\d+):(\d+)", output)
    assert "".join(form for form, _, _ in tokens) == TEXT.replace(" ", "")
    assert all(unicodedata.normalize("NFC", text[int(a) : int(b)]) == form for form, a, b in tokens)
    assert output == str(text_model.analyse(text, "da", offsets=True))


@pytest.mark.parametrize("size", [1, 300, 100_000])
def test_many_inputs_of_any_kind_give_what_each_gives_alone(size, text_model, monkeypatch):
    words = [[row[1] for row in rows] for rows in word_rows(GOLD)]
    inputs = [random_text(seed) for seed in range(80)]
    inputs += [
        "",
        " ",
        TEXT * 9,
        GOLD,
        words,
        words[0],
        [],
        conllu.parse(GOLD),
        conllu.parse(GOLD)[0],
    ]
    random.Random(0).shuffle(inputs)
    monkeypatch.setattr(batches, "BLOCK", size)
    for given, found in zip(inputs, text_model.analyse_many(iter(inputs), "da"), strict=True):
        alone = text_model.analyse(given, "da")
        assert (str(found), found.sentences) == (str(alone), alone.sentences)
        if isinstance(given, str) and given.strip():
            assert str(found) == text_model.parse(given, "da")


def test_words_and_conllu_objects(text_model):
    (sentence,) = text_model.analyse([["Balah", "dikor", "nasuj", "."]], "da").sentences
    assert [(word.upos, word.head, word.start) for word in sentence.words[:2]] == [
        ("NOUN", 2, None),
        ("VERB", 0, None),
    ]
    kept = text_model.analyse(conllu.parse(GOLD), "da", keep_arcs=True)
    assert str(kept) == GOLD


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([[["a", ""]]], "'' cannot be a word"),
        ([[["a"], ["b\tc"]]], "sentence 2"),
        ([[[]]], "has 0 words"),
        (["Fine.", "1\tbad\tline"], "<text 2>:1: expected 10"),
        (["Fine.", "a\n\ud800"], "<text 2>:2: not UTF-8"),
    ],
)
def test_bad_input_is_named(inputs, message, text_model):
    with pytest.raises(phylodep.InputError, match=message):
        list(text_model.analyse_many(inputs, "da"))


def test_a_sentence_past_the_limit_is_passed_over(text_model):
    text = "Balah dikor\n" + "a " * 2001 + "\nBalah dikor"
    document = text_model.analyse(text, "da", layout="words", skip_bad=True, confidence=True)
    assert [one.words[0].head is None for one in document.sentences] == [False, True, False]


@pytest.fixture
def parse(interface, text_model):
    def parse(inputs, output, layout="text"):
        arguments = ["parse", *inputs, "--model", text_model.path, "--lang", "da", "-o", output]
        interface(
            arguments + ["--text"] * (layout == "text"),
            lambda: text_model.parse_file(inputs, output, "da", layout=layout),
        )

    return parse


def ids_in(path):
    return re.findall("# (?:sent_id|newdoc id) = (.*)", path.read_text("utf-8"))


def test_several_files_are_documents_with_ids_of_their_own(parse, tmp_path):
    two = "Balah dikor nasuj. Temoh sukar lomij."
    for name in ("texts/my story.txt", "texts/b.md", "texts/.hidden.txt", "texts/c.pdf", "b.txt"):
        write(tmp_path / name, two)
    parse([tmp_path / "texts", tmp_path / "b.txt"], tmp_path / "all.conllu")
    names = ["b", "my_story", "b.2"]
    assert ids_in(tmp_path / "all.conllu") == [n + end for n in names for end in ("", "-1", "-2")]
    assert not validator_errors(tmp_path / "all.conllu")

    for _ in range(2):
        parse([tmp_path / "texts", tmp_path / "b.txt"], f"{tmp_path}/new/")
    files = contents(tmp_path / "new")
    assert (
        b"".join(files[f"{name}.conllu"] for name in names)
        == (tmp_path / "all.conllu").read_bytes()
    )

    write(tmp_path / "new/b.2.conllu", "mine")
    (tmp_path / "new/b.conllu").unlink()
    with pytest.raises(phylodep.InputError, match="would be lost"):
        parse([tmp_path / "texts", tmp_path / "b.txt"], tmp_path / "new")
    assert not (tmp_path / "new/b.conllu").exists()


def test_conllu_files_keep_the_ids_that_are_unique(parse, tmp_path):
    one = GOLD.split("\n\n")[0] + "\n\n"
    write(tmp_path / "in/a.conllu", f"# newdoc id = own\n# sent_id = 1\n{one}")
    write(tmp_path / "in/b.conllu", f"# sent_id = 1\n{one}# sent_id = x\n{one}{one}")
    parse([tmp_path / "in"], tmp_path / "out", "conllu")
    assert ids_in(tmp_path / "out") == ["own", "1", "b", "b-1", "x", "b-3"]
    assert (
        word_rows(without_marks((tmp_path / "out").read_text("utf-8")))[0][0][:6]
        == word_rows(one)[0][0][:6]
    )
    with pytest.raises(phylodep.InputError, match="is the input"):
        parse([tmp_path / "in"], tmp_path / "in", "conllu")
    with pytest.raises(phylodep.InputError, match=r"no \.txt or \.md files"):
        parse([tmp_path / "in"], tmp_path / "out")
