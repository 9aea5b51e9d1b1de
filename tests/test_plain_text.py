"""From plain text to trees."""

import gzip
import random
import unicodedata

import conllu
import numpy as np
import pytest

import phylodep
from phylodep.components.tokeniser import splitter
from phylodep.hashing import SpanHasher
from support import (
    assert_parsed,
    rebuilt_text,
    run,
    running_text,
    small_recipe_for_text,
    validator_errors,
    without_spaces,
    word_rows,
    write,
    written_treebank,
)

GOLD = written_treebank(12, seed=5)
TEXT = running_text(GOLD)
PIECES = [
    *"     \n\n\t\r\u00a0\u2028\u3000.,!?\"'()-#_|=\\«»。።।",
    *["zum", "ZUM", "Bala", "10", "3.5", "e\u0301", "\u0301", "한", "\u1112\u1161", "İ", "ß", "ǅ"],
    *["Привет", "שלום", "مرحبا", "नमस्ते", "👩‍🔬", "👍🏽", "\u200b", "\u200d", "\x01", "\n\n", "<b>"],
    *TEXT.split()[:30],
]


def forms(output):
    return [[row[1] for row in rows] for rows in word_rows(output)]


def test_a_spans_hash_depends_on_its_items_alone():
    items = np.random.default_rng(0).integers(0, 3, 40)
    starts, ends = (side.astype(np.int32) for side in np.triu_indices(41, 1))
    hashes = SpanHasher(items)(starts, ends).tolist()
    spans = [tuple(items[start:end]) for start, end in zip(starts, ends, strict=True)]
    assert len(set(spans)) == len(set(hashes)) == len(set(zip(spans, hashes, strict=True)))


def test_learns_to_split_with_spaces_and_without(text_model, written_release):
    results = text_model.evaluate(written_release, start="text")
    assert list(results) == ["da", "zh"]
    for result in results.values():
        assert result.scores.percent("word_f1") > 95
        assert result.scores.percent("sentence_f1") == 100
        assert result.scores.las > 85


def test_multiword_tokens_are_expanded_from_the_table_and_at_seams(text_model):
    (parsed,) = conllu.parse(text_model.parse("Zum bamohz dikor tekopnasujz.", "da"))
    assert [(token["id"], token["form"]) for token in parsed] == [
        *[((1, "-", 2), "Zum"), (1, "Zup"), (2, "demv"), (3, "bamohz"), (4, "dikor")],
        *[((5, "-", 6), "tekopnasujz"), (5, "tekop"), (6, "nasujz"), (7, ".")],
    ]


def test_a_relative_gets_no_multiword_tokens(text_model):
    output = text_model.parse("Zum bamohz dikor tekopnasujz.", "fo")
    assert forms(output) == [["Zum", "bamohz", "dikor", "tekopnasujz", "."]]


@pytest.mark.parametrize("layout", ["text", "lines", "words"])
@pytest.mark.parametrize("lang", ["da", "fo"])
def test_output_is_valid_and_spells_the_input(layout, lang, text_model, tmp_path):
    text = "".join(random.Random(layout + lang).choices(PIECES, k=3000))
    output = text_model.parse(text, lang, layout=layout)
    assert rebuilt_text(output) == unicodedata.normalize("NFC", text)
    comments = [row[9:] for row in output.split("\n") if row.startswith("# text = ")]
    assert "".join(comments).replace(" ", "") == running_text(output).replace(" ", "")
    assert not validator_errors(write(tmp_path / "out.conllu", output))


@pytest.mark.parametrize("block", [1, 50, 333])
def test_blocks_may_end_anywhere(block, text_model, monkeypatch):
    text = "".join(random.Random(0).choices(PIECES, k=200)) + TEXT
    expected = text_model.parse(text, "da", layout="text")
    monkeypatch.setattr(splitter, "BLOCK", block)
    assert text_model.parse(text, "da", layout="text") == expected


SAVED = {
    "CRLF and wrapped lines": TEXT.replace(" ", " \r\n", 20).encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "decomposed accents": unicodedata.normalize("NFD", TEXT).encode(),
    "odd spaces": ("\n \t" + TEXT.replace(" ", "\u00a0 \t") + "\n\n\n").encode(),
}


@pytest.mark.parametrize("case", SAVED)
def test_a_saved_file_gives_the_output_of_the_clean_text(case, text_model, tmp_path):
    source = write(tmp_path / "story.txt.gz", gzip.compress(SAVED[case]))
    result = run("parse", source, "--text", "--model", text_model.path, "--lang", "da")
    assert without_spaces(result.stdout) == text_model.parse(TEXT, "da")
    assert_parsed(result.stdout)


def test_text_with_no_punctuation_is_cut_at_line_ends(text_model, caplog, monkeypatch):
    text = "где мой дом\n" * 1000
    output = text_model.parse(text, "da")
    assert [len(words) for words in forms(output)] == [666] * 4 + [336]
    assert "<text>:222: no sentence ends" in caplog.text
    monkeypatch.setattr(splitter, "BLOCK", 700)
    assert text_model.parse(text, "da") == output


def test_layouts(text_model):
    text = "Balah dikor nasuj. Temoh sukar\nlomij.\n\nBalah"
    lengths = {
        layout: list(map(len, forms(text_model.parse(text, "da", layout=layout))))
        for layout in ("text", "lines", "words")
    }
    assert lengths == {"text": [4, 4, 1], "lines": [6, 2, 1], "words": [5, 1, 1]}
    assert text_model.parse(text, "da").count("# newpar\n") == 2
    assert text_model.parse(" \n", "da", layout="text") == ""


@pytest.mark.parametrize("lang", ["da", "zh", "World"])
def test_an_unseen_script_is_split_at_spaces_and_punctuation(lang, text_model):
    output = text_model.parse("Где мой дом, брат? Он там. मैं घर जाऊँगा। वह", lang)
    assert forms(output) == [
        ["Где", "мой", "дом", ",", "брат", "?"],
        ["Он", "там", "."],
        ["मैं", "घर", "जाऊँगा", "।"],
        ["वह"],
    ]


def test_a_treebank_with_no_spacing_marked_still_splits_off_punctuation(tmp_path):
    source = write(tmp_path / "da.conllu", GOLD.replace("SpaceAfter=No", "_"))
    trained = phylodep.train(source, tmp_path / "m", recipe=small_recipe_for_text())
    assert forms(trained.parse("Balah, dikor nasuj.", "da")) == [
        ["Balah", ",", "dikor", "nasuj", "."]
    ]


@pytest.mark.parametrize(
    ("lang", "text", "script"), [("th", "ฉันรักเธอ" * 2, "Thai"), ("da", "我們在家" * 4, "Han")]
)
def test_unknown_text_with_no_spaces_gets_a_message(lang, text, script, text_model, caplog):
    with pytest.raises(phylodep.InputError, match=f":3: the {script} script .* --words"):
        text_model.parse(f"\n\n{text}", lang)
    assert forms(text_model.parse(text, lang, skip_bad=True)) == [[text]]
    assert forms(text_model.parse(f"{TEXT}\n\n{text}", lang))[-1] == [text]
    assert f"<text>:3: the {script} script has no spaces" in caplog.text
    assert text[:2] in forms(text_model.parse(f"Balah dikor {text[:2]} nasuj.", lang))[0]
    assert forms(text_model.parse(" ".join(text), lang, layout="words")) == [list(text)]


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        ("Fine.\n\nCafé".encode("latin-1"), "text", "in:3: not UTF-8"),
        ("Fine.\n".encode("utf-16-le"), "text", "in:1: not UTF-8.*UTF-16"),
        (GOLD, "text", "in:1: this is CoNLL-U"),
        ("Fine.\n" + "a " * 2001, "words", "in:2: .* limit is 2000"),
        ("a" * 1_200_000, "words", "in:1: no sentence ends"),
        ("Plain text.", None, "in:1: .* --text"),
    ],
    ids=range(6),
)
def test_bad_text_gets_file_line_and_cause(content, layout, message, text_model, tmp_path):
    with pytest.raises(phylodep.InputError, match=message):
        text_model.parse_file(
            write(tmp_path / "in", content), tmp_path / "out", "da", layout=layout
        )


@pytest.mark.parametrize(
    "text", ["1. Balah dikor", "#balah dikor", "2 balah\tdikor", "# a\nb", "# Getting started"]
)
def test_a_string_that_is_not_conllu_is_text(text, text_model):
    assert running_text(text_model.parse(text, "da")).split() == text.split()


def test_broken_conllu_is_not_taken_for_text(text_model):
    with pytest.raises(phylodep.InputError, match="spaces do not separate"):
        text_model.parse(GOLD.replace("\t", " "), "da")
