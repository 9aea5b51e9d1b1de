import re
import xml.etree.ElementTree as ET

import pytest

import phylodep
from fieldwork import FORMS, GLOSSES, STORY, TEXTS, cldf_metadata, saved
from phylodep.documents.interlinear import formats
from support import assert_parsed, run, validator_errors, word_rows, write


def parsed(model, source, **options):
    model.parse_file(source, output := source.with_name("out.conllu"), "da", force=True, **options)
    return output.read_text("utf-8")


def items(text, key):
    found = [[re.search(f"\\b{key}=([^|]*)", row[9]) for row in rows] for rows in word_rows(text)]
    return [[one and one[1] for one in own] for own in found]


@pytest.mark.parametrize("name", TEXTS)
def test_every_format_gives_the_same_words_and_glosses(name, text_model, tmp_path, caplog):
    text = parsed(text_model, saved(tmp_path, name))
    assert_parsed(text)
    assert [[row[1] for row in rows] for rows in word_rows(text)] == FORMS
    assert items(text, "Gloss") == GLOSSES
    assert items(text, "MSeg")[0] == ["kúma-ri", "ne-sólo"]
    assert re.findall("# (?:text_en|translation) = (.*)", text) == [one for one, _ in STORY]
    assert re.findall("# sent_id = (.*)", text) == ["1", "2"]
    assert "took the tiers" in caplog.text
    if name.startswith("story"):
        assert [row[4] for row in word_rows(text)[0]] == ["n-sfx", "pfx-vi"]
        assert "# speaker_id = Ana\n# sent_timecode = 1000, 1900\n" in text
        assert "'dir' (1)" in caplog.text
    assert parsed(text_model, tmp_path / name, layout="text") == text


def test_the_output_is_valid(text_model, tmp_path):
    parsed(text_model, saved(tmp_path, "story.flextext"))
    assert not validator_errors(tmp_path / "out.conllu")


def test_the_sources_parts_of_speech_settle_the_tags(tmp_path):
    source, own = saved(tmp_path, "story.txt"), write(tmp_path / "map.csv", "pos,upos\ndir,ADP\n")
    rows = word_rows(parsed(phylodep.load(), source, pos_map=own))
    assert [[row[3] for row in one] for one in rows] == [["NOUN", "VERB"], ["PRON", "VERB", "ADP"]]


def test_a_line_that_does_not_align_is_named_and_never_shifted(text_model, tmp_path, caplog):
    text = re.sub(r"\\ge 1SG.*", r"\\ge 1SG see", TEXTS["story.txt"])
    output = parsed(text_model, write(tmp_path / "story.txt", text))
    assert items(output, "Gloss") == [GLOSSES[0], [None] * 3]
    assert "# unaligned_ge = 1SG see\n" in output
    assert re.search("story.txt: the tier ge does not align.*line 14", caplog.text)


def test_the_user_chooses_between_tiers_that_fit_as_well(text_model, tmp_path):
    text = re.sub(r"\\ge (.*)", lambda m: f"\\gf {m[1]}\n\\gn {m[1].upper()}", TEXTS["story.txt"])
    source = write(tmp_path / "story.txt", text)
    assert "which tier is the gloss: gf or gn?" in run("show", source).stderr
    assert items(parsed(text_model, source, tiers="gloss=gn"), "Gloss")[1] == ["1SG", "SEE", "AWAY"]
    for tiers, cause in {"gloss=gx": "has no tier 'gx'", "colour=gf": "The roles"}.items():
        with pytest.raises(phylodep.InputError, match=cause):
            parsed(text_model, source, tiers=tiers)


@pytest.mark.parametrize("entity", ['SYSTEM "secret.txt"', '"&b;&b;&b;"'])
def test_xml_fetches_and_expands_nothing(entity, tmp_path):
    write(tmp_path / "secret.txt", "secret")
    doctype = f'\n<!DOCTYPE document [<!ENTITY b "bb"><!ENTITY a {entity}>]>'
    text = TEXTS["story.flextext"].replace("\n", doctype, 1).replace("dog", "&a;")
    with pytest.raises(phylodep.InputError, match="DOCTYPE"):
        phylodep.show(write(tmp_path / "story.flextext", text))


@pytest.mark.parametrize("url", ["../examples.csv", "file:///examples.csv"])
def test_cldf_reads_only_its_own_folder(url, tmp_path):
    saved(tmp_path, "examples.csv")
    with pytest.raises(phylodep.InputError, match="in their folder"):
        phylodep.show(write(tmp_path / "set/Generic-metadata.json", cldf_metadata(url)))


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "LARGEST_FILE", 100)
    with pytest.raises(phylodep.InputError, match="export it in parts"):
        phylodep.show(saved(tmp_path, "story.eaf"))


def test_a_drawing_has_glosses_and_translations_as_text(tmp_path):
    drawing = phylodep.show(saved(tmp_path, "story.eaf"))
    assert re.search("dog-PL +kúmari", repr(drawing)) and STORY[1][0] in repr(drawing)
    drawing.save(tmp_path / "story.svg")
    texts = set(ET.parse(tmp_path / "story.svg").getroot().itertext())
    assert {"PST-sleep", f"‘{STORY[1][0]}’"} <= texts


def test_adapt_and_suggest_read_a_glossed_text(text_model, tmp_path):
    source = saved(tmp_path, "story.flextext")
    adapted = phylodep.adapt(source, "fo", tmp_path / "model", model=text_model, jobs=1)
    assert "kúmari" in adapted.stored.wordbook("fo").profiles
    assert "Gloss=dog-PL" in "".join(one.conllu for one in adapted.suggest(source, "fo"))
    with pytest.raises(phylodep.InputError, match="has no trees"):
        text_model.evaluate(source, lang="da")
