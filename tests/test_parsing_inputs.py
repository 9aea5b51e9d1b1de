"""Files that users bring to `parse`, each through the command and through Python."""

import csv
import gzip
import io
import os
import resource
import subprocess
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import conllu
import pytest

import phylodep
import phylodep.documents.conllu
from phylodep import _core
from phylodep._core import Arcs
from phylodep.documents.surface import Tokens
from phylodep.documents.symbols import FORM
from support import (
    CASES,
    COMMAND,
    arcs,
    assert_parsed,
    document_of,
    edit_column,
    invented_treebank,
    line,
    run,
    sentence,
    without_arcs,
    words_for,
    write,
)

CLEAN = invented_treebank(6, seed=11) + sentence(
    line(1, '"', "PUNCT"), line(2), line(3, ",", "PUNCT")
)


@pytest.fixture(params=["command", "python"])
def parse(request, model, tmp_path, caplog):
    """Returns the output. Refusals raise InputError, and notes collect in `parse.notes`."""

    def parse(content, lang="da", name="in.conllu", skip_bad=False):
        source, output = write(tmp_path / name, content), tmp_path / "out.conllu"
        if request.param == "python":
            phylodep.load(model.path).parse_file(source, output, lang, skip_bad=skip_bad)
            parse.notes = caplog.text
            return output.read_bytes().decode()
        result = run(
            "parse", source, "--model", model.path, "--lang", lang, *["--skip-bad"] * skip_bad
        )
        parse.notes = result.stderr
        if result.returncode:
            raise phylodep.InputError(result.stderr)
        return result.stdout

    return parse


def as_spreadsheet(text):
    saved = io.StringIO()
    rows = (row.split("\t") for row in text.splitlines())
    csv.writer(saved, "excel-tab").writerows(row + [""] * (10 - len(row)) for row in rows)
    return saved.getvalue().replace("\t,\t", '\t","\t')


SAME_OUTPUT = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "joined files with marks": CLEAN.replace("# sent_id", "\ufeff# sent_id"),
    "no final blank line": CLEAN[:-1],
    "no final line end": CLEAN[:-2],
    "extra blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "blank lines with spaces": CLEAN.replace("\n\n", "\n \t \n"),
    "blank line after a comment": CLEAN.replace("\n# text", "\n\n# text"),
    "no arcs": without_arcs(CLEAN),
    "empty arcs": edit_column(edit_column(CLEAN, 6, lambda _: ""), 7, lambda _: ""),
    "nonsense arcs": edit_column(edit_column(CLEAN, 6, lambda _: "-9?"), 7, lambda _: "x y"),
}
SAME_TREES = {
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "lower-case tags": edit_column(CLEAN, 3, str.lower),
    "features in another order": edit_column(CLEAN, 5, lambda f: "|".join(f.split("|")[::-1])),
    "stray spaces": edit_column(edit_column(CLEAN, 3, " {} ".format), 1, "{} ".format),
    "empty cells": CLEAN.replace("\t_", "\t"),
    "spreadsheet": as_spreadsheet(CLEAN),
    "quoted features": edit_column(CLEAN, 5, lambda f: f'"{f}"' if "," in f else f),
    "newer features": edit_column(CLEAN, 5, lambda f: f + "|ExtPos=ADV|Brand=New"),
}


@pytest.mark.parametrize("case", SAME_OUTPUT)
def test_gives_the_output_of_the_clean_file(case, parse, model):
    expected = model.parse(CLEAN, "da")
    assert parse(SAME_OUTPUT[case]) == model.parse(SAME_OUTPUT[case], "da") == expected


@pytest.mark.parametrize("case", SAME_TREES)
def test_gives_the_trees_of_the_clean_file(case, parse, model):
    assert arcs(parse(SAME_TREES[case])) == arcs(model.parse(CLEAN, "da"))


@pytest.mark.parametrize("case", SAME_TREES)
def test_gives_the_network_the_input_of_the_clean_file(case, model):
    def numbered(text):
        words = words_for(model.stored.part("da", "parser"), document_of(text, Arcs.IGNORED))
        return [array.tolist() for evidence in words.evidence for array in evidence]

    assert numbered(SAME_TREES[case]) == numbered(CLEAN)


def test_gzip(parse, model):
    assert parse(gzip.compress(CLEAN.encode()), name="in.conllu.gz") == model.parse(CLEAN, "da")
    with pytest.raises(phylodep.InputError, match=r"in\.conllu\.gz: not a whole gzip"):
        parse(gzip.compress(CLEAN.encode())[:-20], name="in.conllu.gz")


RICH = sentence(
    "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC",
    "#no key,   odd  spacing\t",
    "# note = a",
    "# note = b",
    "0.1\tgone\t_\tVERB\t_\t_\t_\t_\t0:root\tCopyOf=3",
    "1-2\tbalama\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
    "1\tbala\tlemma\tDET\tX\tDefinite=Def\t_\t_\t2:det|3:x\tZ=1|A=2|Z=3",
    line(2, "ma"),
    "2.1\tgone\t_\tVERB\t_\t_\t_\t_\t2:conj\t_",
    line(3, "sike", "VERB"),
)


def test_all_but_the_arcs_passes_through_and_stays_out_of_the_tree(parse):
    output = parse(RICH)
    assert without_arcs(output) == RICH
    assert set(RICH.split("\n")) - set(output.split("\n")) == {
        row for row in RICH.split("\n") if row.split("\t")[0].isdigit()
    }
    assert_parsed(output)


@pytest.mark.parametrize(
    "form",
    [
        "_",
        "#",
        "10 000",
        "a\u2028b",
        "a\x85\x0cb",
        "👩‍🔬",
        "\u200b",
        " ",
        "=1+1",
        "<b>",
        "x" * 99_999,
    ],
    ids=lambda form: ascii(form[:6]),
)
def test_any_form_is_an_ordinary_word(form, parse):
    text = sentence(line(1, form), line(2, form, "VERB"))
    output = parse(text)
    assert without_arcs(output) == text
    assert_parsed(output)


def test_unseen_symbols_are_parsed_sensibly(parse):
    gold = invented_treebank(10, seed=2)
    unseen = edit_column(gold, 1, lambda form: "".join(chr(0x0E01 + ord(c) % 40) for c in form))
    unseen = edit_column(unseen, 3, lambda tag: "NOVEL" if tag == "PUNCT" else tag)
    found, expected = (sum(arcs(text), []) for text in (parse(unseen), gold))  # noqa: RUF017
    assert sum(a[0] == b[0] for a, b in zip(found, expected, strict=True)) > 0.8 * len(found)


def test_one_word_and_no_words(parse):
    assert arcs(parse(sentence(line(1)))) == [[("0", "root")]]
    assert parse("") == parse("\n\n") == parse("# just\n\n# comments\n") == ""
    assert parse(CLEAN + "# the end").endswith("\n\n# the end\n")


def test_a_sentence_with_no_words_keeps_its_own_comments(parse):
    text = (CASES / "empty-sentence.conllu").read_text()
    assert without_arcs(parse(text)) == without_arcs(text)
    assert "in.conllu:1: this sentence has no words" in parse.notes


def test_a_form_keeps_its_own_quotes_unless_a_spreadsheet_saved_the_file():
    forms = ['"word,"', '"', ",", "1,5"]
    text = sentence(*(line(number, form) for number, form in enumerate(forms, start=1)))
    for saved in (text, as_spreadsheet(text)):
        assert document_of(saved, Arcs.IGNORED).column(FORM).by_word() == forms


def test_keys_of_misc_are_matched_whole():
    text = sentence(
        line(1)[:-1] + "CorrectSpaceAfter=No", line(2)[:-1] + "A=b|SpaceAfter=No", line(3)
    )
    assert Tokens(document_of(text, Arcs.IGNORED)).text() == "bala balabala "


GOOD = sentence("# fine", line(1))
MALFORMED = {
    "too few columns": (sentence(line(1), "2\ta\tb"), 5, "10 columns .* found 3"),
    "too many columns": (sentence(line(1) + "\t_"), 4, "found 11"),
    "spaces for tabs": (sentence(line(1).replace("\t", " ")), 4, "spaces"),
    "no blank line": (sentence(line(1), line(2), line(1)), 6, "blank line is missing"),
    "an ID twice": ((CASES / "duplicate-id.conllu").read_text(), 6, "two words have the ID 1"),
    "escape codes": ((CASES / "esc-id.conllu").read_text(), 4, r"ID is '1\?\[2J'"),
    "out of order": (sentence(line(1), line(3), line(2)), 5, "expected 2, found 3"),
    "range as a date": (sentence(line("02-Jan")), 4, "ID is '02-Jan'"),
    "quoted comment": (sentence('"# text = a, b"', line(1)), 4, "spreadsheet"),
    "no words": (sentence(line("1-2")), 4, "no words"),
    "no tags": (sentence(line(1, tag="_"), line(2, tag="")), 4, "UPOS tags"),
    "too long": (sentence(*map(line, range(1, _core.MAX_WORDS + 2))), 4, "limit is 2000"),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_a_bad_sentence_is_refused_with_its_line_or_passed_through(case, parse):
    bad, number, cause = MALFORMED[case]
    with pytest.raises(phylodep.InputError, match=rf"in\.conllu:{number}: .*{cause}"):
        parse(GOOD + bad + GOOD)
    parsed = parse(GOOD)
    assert parse(GOOD + bad + GOOD, skip_bad=True) == parsed + bad + parsed
    assert f"in.conllu:{number}: " in parse.notes


@pytest.mark.parametrize(("encoding", "number"), [("latin-1", 4), ("utf-16", 1)])
def test_other_encodings(encoding, number, parse):
    with pytest.raises(phylodep.InputError, match=rf"in\.conllu:{number}: not UTF-8"):
        parse((GOOD + sentence(line(1, "é"))).encode(encoding))


def test_a_file_with_no_end_of_sentence_is_refused(parse):
    with pytest.raises(phylodep.InputError, match="no blank line"):
        parse("# " + "x" * 20_000_000)


def test_a_very_long_sentence_among_short_ones(parse):
    output = parse(CLEAN + sentence(*map(line, range(1, 1501))) + CLEAN)
    assert_parsed(output)
    assert arcs(output)[:7] == arcs(output)[8:]


@pytest.mark.parametrize("name", ["DA", "da_toy", "Danish", "danish", "dan", "UD_Danish-Toy"])
def test_names_of_a_language(name, parse, model):
    text = invented_treebank(6)  # Its subtypes tell the two apart.
    assert parse(text, name) == model.parse(text, "da") != model.parse(text, "sv")


@pytest.mark.parametrize("name", ["fo", "fao", "FAROESE", "fo_oft"])
def test_the_user_is_told_which_ancestor_parses(name, parse, model):
    assert parse(CLEAN, name) == model.parse(CLEAN, "Icelandic")
    assert "fo has no training data, so it is parsed by its ancestor North Germanic" in parse.notes


def test_an_unknown_language_gets_the_nearest_names(parse):
    with pytest.raises(phylodep.InputError, match=r"Upper Sorbian \(hsb\).*--tree"):
        parse(CLEAN, "Uper Sorbian")


@pytest.mark.parametrize("block", [1, 7, 300])
def test_blocks_may_end_anywhere(block, model, monkeypatch):
    text = SAME_OUTPUT["blank line after a comment"] + RICH
    expected = model.parse(text, "da")
    monkeypatch.setattr(phylodep.documents.conllu, "_BLOCK", block)
    assert model.parse(text, "da") == model.parse(text, "da", threads=2) == expected
    with pytest.raises(phylodep.InputError, match=f":{text.count(chr(10)) + 1}: "):
        model.parse(text + "oops", "da")


def test_threads_change_nothing(model):
    text = invented_treebank(400, seed=5)
    with ThreadPoolExecutor(4) as pool:
        assert (
            len(set(pool.map(lambda n: model.parse(text, "da", threads=n), [1, 2, 3, 4] * 3))) == 1
        )


def test_token_lists_give_token_lists_and_are_not_changed(model):
    given = conllu.parse(without_arcs(CLEAN) + RICH)
    parsed = model.parse(iter(given), "da")
    assert parsed == conllu.parse(model.parse(CLEAN + RICH, "da"))
    assert given == conllu.parse(without_arcs(CLEAN) + RICH)
    bare = conllu.TokenList([{"id": 1, "form": "bala", "upos": "NOUN"}])
    assert model.parse(bare, "da")[0]["deprel"] == "root"


def test_standard_input_and_gzip_output(model, tmp_path):
    output = tmp_path / "out.conllu.gz"
    run("parse", "-", "--model", model.path, "--lang", "da", "-o", output, input=CLEAN.encode())
    assert gzip.decompress(output.read_bytes()).decode() == model.parse(CLEAN, "da")


def test_a_failed_write_leaves_the_older_output(model, tmp_path):
    source, output = write(tmp_path / "in", CLEAN), write(tmp_path / "out", "older")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    result = run(
        "parse",
        source,
        "--model",
        model.path,
        "--lang",
        "da",
        "-o",
        output,
        "--force",
        preexec_fn=fill_disk,
    )
    assert (result.returncode, str(output) in result.stderr) == (1, True)
    with pytest.raises(phylodep.InputError, match="10 columns"):
        model.parse_file(write(source, CLEAN + "oops"), output, "da", force=True)
    assert sorted(os.listdir(tmp_path)) == ["in", "out"]  # noqa: PTH208
    assert output.read_text() == "older"


def test_a_closed_pipe_ends_quietly(model, tmp_path):
    source = write(tmp_path / "in", CLEAN * 500)
    command = [*COMMAND, "parse", source, "--model", model.path, "--lang", "da"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_missing_input_is_named(model):
    result = run("parse", "absent.conllu", "--model", model.path, "--lang", "da")
    assert (result.returncode, result.stderr) == (
        1,
        "phylodep: absent.conllu: No such file or directory\n",
    )
