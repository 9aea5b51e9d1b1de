import csv

import pytest

import phylodep
from fieldwork import LEXICONS, saved
from phylodep.clues.categories import Categories
from phylodep.clues.lexicons.reading import read_wordbook
from phylodep.clues.listing import Listings
from phylodep.clues.wordbook import Entry
from support import line, run, running_text, sentence, word_rows, write, written_treebank


def entries(tmp_path, content, pos_map=""):
    return read_wordbook([write(tmp_path / "list", content)], pos_map).entries


def analysis(model, word, **options):
    return model.analyse([["The", word, "barks", "."]], "en", **options).sentences[0].words[1]


@pytest.mark.parametrize("name", LEXICONS)
def test_every_format_gives_the_same_entries(name, tmp_path):
    assert read_wordbook([saved(tmp_path, name)], "").entries == {
        "kúma": [Entry("NOUN", "kúma", gloss="dog")],
        "taka": [Entry("VERB", "taka", gloss="see"), Entry("ADP", "taka", gloss="at")],
    }


@pytest.mark.parametrize(
    ("category", "tags"),
    [("N", "NOUN"), ("v.tr.", "VERB"), ("Proper Noun", "PROPN"), ("n, adj", "NOUN ADJ"), ("", "")],
)
def test_usual_parts_of_speech_are_mapped(category, tags):
    assert Categories({}).tags_of(category) == tags.split()


def test_others_are_listed_with_their_counts_until_the_user_maps_them(tmp_path, caplog):
    content = "a\tclf\nb\tclf\nc\tn\n"
    assert list(entries(tmp_path, content)) == ["c"] and "'clf' (2)" in caplog.text
    own = write(tmp_path / "map", "CLF\tnoun\nn\tPROPN\n")
    tags = [one.tag for (one,) in entries(tmp_path, content, own).values()]
    assert tags == ["NOUN", "NOUN", "PROPN"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tn\nb\tn\tb\tdog\n", "list:2: 'dog' is not like Case=Nom"),
        ('a,n\n"b"c,n\n', "list:2: a cell's quotation marks"),
        (b"a\tn\n\xe9\tn\n", "list:2: not UTF-8"),
        (b"PK\3\4", "is a workbook"),
    ],
)
def test_a_bad_list_gets_its_line_and_cause(content, cause, tmp_path):
    with pytest.raises(phylodep.InputError, match=cause):
        entries(tmp_path, content)


def test_an_inflected_form_is_known_by_its_headword():
    listing = Listings({"walk": {"VERB"}, "wall": {"NOUN"}, "kitabu": {"NOUN"}})
    assert listing("walk") == "VERB"
    assert "stem!VERB" in listing("walked") and "end!NOUN" in listing("vitabu")


def test_a_list_gives_tags_lemmas_and_features_and_is_read_again_when_saved(lemma_model, tmp_path):
    words, path = [["Bala", "dokir", "."]], tmp_path / "list.tsv"
    for lemma in ("one", "other"):
        write(path, f"BALA\t\t{lemma}\tNumber=Dual\n")
        word = lemma_model.analyse(words, "da", lexicon=path).sentences[0].words[0]
        assert (word.lemma, str(word.feats)) == (lemma, "Number=Dual")
    assert lemma_model.analyse(words, "da").sentences[0].words[0].lemma != "other"


def test_context_chooses_among_listed_tags_and_a_given_tag_stays(tmp_path):
    model, path = phylodep.load(), write(tmp_path / "list", "blick\tn\nblick\tconj\nzorp\tadv\n")
    assert analysis(model, "blick", lexicon=path).upos == "NOUN"
    assert analysis(model, "zorp").upos != analysis(model, "zorp", lexicon=path).upos == "ADV"
    given = sentence(line(1, "zorp", "VERB"))
    assert word_rows(model.parse(given, "en", lexicon=path))[0][0][3] == "VERB"


def test_an_adapted_leaf_keeps_its_list_and_the_last_list_counts(tmp_path):
    lists = [write(tmp_path / tag, f"zorp\t{tag}\n") for tag in ("intj", "adv")]
    options = [item for path in lists for item in ("--lexicon", path)]
    assert (
        "word list of 1 forms"
        in run("adapt", "--lang", "en", "--out", tmp_path / "m", *options).stdout
    )
    assert analysis(phylodep.load(tmp_path / "m"), "zorp").upos == "ADV"


def test_suggested_vocabulary_reads_back_and_a_guess_stays_a_guess(text_model, tmp_path):
    text = running_text(written_treebank(6, "new")) + " Zub =sum(a) zub zub."
    source, table = write(tmp_path / "story.txt", text), tmp_path / "words.tsv"
    arguments = "--lang", "da", "--model", text_model.path, "--words", "--vocabulary", "-o", table
    assert run("suggest", source, *arguments).returncode == 0
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    counts = {row[0]: row[2] for row in rows}
    assert counts["zub"] == "2" and "'=sum(a)" in counts
    assert not read_wordbook([table], "").entries

    write(table, "".join(f"{row[0]}\t{row[1].rstrip('?')}\n" for row in rows[:-1]))
    assert "=sum(a)" in read_wordbook([table], "").entries or rows[-1][0] == "'=sum(a)"
    left = text_model.vocabulary(source, "da", layout="words", lexicon=table)
    assert [one.form for one in left] == [rows[-1][0].lstrip("'")]
    with pytest.raises(phylodep.InputError, match="is the input"):
        text_model.vocabulary(source, "da", layout="words", lexicon=table, output=table, force=True)
