import os
import re
from pathlib import Path

import pytest

import phylodep
from calibration import Arcs
from phylodep.runtime.placement import rank_by_spelling
from phylodep.store.folder import BUNDLED_LARGE
from support import arcs, assert_parsed, invented_treebank, run, write


@pytest.fixture(scope="module")
def bundled():
    return phylodep.load()


@pytest.fixture(scope="module")
def large():
    return phylodep.load(BUNDLED_LARGE)


def test_is_small_and_has_only_the_files_that_it_names(bundled, large):
    files = set(bundled.path.rglob("*.*"))
    assert sum(path.stat().st_size for path in files) < 60_000_000
    named = [name for one in (bundled, large) for name in one.stored.folder.files(one.manifest)]
    assert files == {bundled.path / "README.md", *map(Path, named)}


def test_its_card_credits_every_treebank_under_an_open_licence(bundled):
    sources = (bundled.path / "README.md").read_text("utf-8").partition("## Sources")[2]
    rows = [row.split(" | ") for row in sources.splitlines() if row.startswith("| UD_")]
    annotated = {code for code, record in bundled.manifest.data.items() if record.words}
    assert {code for _, code, *_ in rows} == annotated
    assert all(re.fullmatch(r"CC BY(-SA)? \d\.\d|CC0 1\.0|PD", row[3]) for row in rows)


def test_every_file_is_whole_and_a_fifth_of_the_parsers_are_tried(bundled, large):
    for digest in bundled.manifest.digests | large.manifest.digests:
        assert bundled.stored.folder.read_arrays(digest, "some arrays")
    by_pipeline = {
        (r.node, r.is_borrowed): r.language
        for r in map(bundled.route, (one.code for one in bundled.languages()))
    }
    for lang in list(by_pipeline.values())[::5]:
        assert_parsed(bundled.parse("Tala miku so. Ro 12, bela!", lang))


@pytest.mark.parametrize(
    ("treebank", "least"),
    [("Arabic-PUD", 68), ("Kazakh-KTB", 56), ("Faroese-OFT", 50), ("Uyghur-UDT", 52)],
)
def test_scores_well_from_raw_text(treebank, least, bundled, ud):
    (result,) = bundled.evaluate(ud / f"UD_{treebank}", start="text").values()
    assert result.scores.las > least


def test_a_taught_language_parses_well_with_no_treebank(bundled, ud):
    (hungarian,) = (one for one in bundled.languages() if one.code == "hu")
    assert (hungarian.source, hungarian.words) == ("taught", 0)
    (result,) = bundled.evaluate(ud / "UD_Hungarian-Szeged", split="dev", start="text").values()
    assert result.scores.las > 50  # Its ancestors score under 20.


def test_the_command_needs_no_model(tmp_path):
    result = run(
        "parse", write(tmp_path / "a.txt", "The dog sees a cat."), "--text", "--lang", "en"
    )
    expected = [
        ("2", "det"),
        ("3", "nsubj"),
        ("0", "root"),
        ("5", "det"),
        ("3", "obj"),
        ("3", "punct"),
    ]
    assert arcs(result.stdout) == [expected]


def test_a_taught_leaf_is_adapted_from_its_own_weights(bundled, tmp_path):
    mine = write(tmp_path / "a.conllu", invented_treebank(2))
    adapted = phylodep.adapt(mine, "sw", tmp_path / "model", cross_validate=False)
    assert adapted.manifest.nodes["sw"].adaptation.start == "sw"
    assert adapted.manifest.data["sw_ntrex"].model_labelled


def test_cannot_be_written_to(bundled, release):
    with pytest.raises(phylodep.ModelError, match="bundled model cannot be written"):
        phylodep.train(release, bundled.path)


def test_twenty_real_sentences_give_a_better_and_calibrated_parser(bundled, ud, tmp_path):
    train, dev = (
        ud / f"UD_Gothic-PROIEL/got_proiel-ud-{split}.conllu" for split in ("train", "dev")
    )
    twenty = write(tmp_path / "a.conllu", "\n\n".join(train.read_text("utf-8").split("\n\n")[:20]))
    adapted = phylodep.adapt(twenty, "got", tmp_path / "model", cross_validate=False)
    before, after = (Arcs.of(model, "got", dev) for model in (bundled, adapted))
    assert after.las > before.las + 5
    assert after.error < 0.1


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Die Forscherin hat im Dorf alte Lieder gesammelt."),
        ("ru", "Бабушка рассказала детям старую сказку."),
        ("ja", "子どもたちは川で魚を見つけた。"),
        ("zh", "孩子们在河里找到了一条鱼。"),
        ("ko", "아이들이 강에서 물고기를 찾았다."),
    ],
)
def test_tells_the_language_of_one_sentence(lang, text, bundled):
    assert rank_by_spelling(bundled.stored, text)[0].name == lang


def test_the_large_one_needs_no_encoder_to_list_languages_or_to_hand_one_on(bundled, large):
    listed = run("languages", "--large", env=os.environ | {"PHYLODEP_ENCODER": "nowhere"})
    assert listed.returncode == 0 and "Hungarian" in listed.stdout
    text = "Xale yi dañuy jàng téere ci ekool ba."
    assert large.parse(text, "auto") == bundled.parse(text, "wo")
