import pytest

import phylodep
from calibration import Arcs
from support import CASES, VERSION_2, arcs, assert_parsed, run, without_marks, without_spaces, write


@pytest.fixture(scope="module")
def bundled():
    return phylodep.load()


def test_is_small_and_has_only_the_files_that_it_names(bundled):
    files = {path.name: path.stat().st_size for path in bundled.path.iterdir()}
    assert sum(files.values()) < 15_000_000
    arrays = {f"{digest}.safetensors" for digest in bundled.manifest.digests}
    assert files.keys() == {"README.md", "manifest.json", *arrays}
    card = (bundled.path / "README.md").read_text("utf-8")
    assert all(f"| {code} |" in card for code in bundled.manifest.data)
    assert card.count("| CC BY") == len(bundled.manifest.data) and "-NC" not in card


def test_parses_every_language_of_the_tree(bundled):
    by_pipeline = {
        (r.node, r.is_borrowed): r.language
        for r in map(bundled.route, (one.code for one in bundled.languages()))
    }
    for lang in by_pipeline.values():
        assert_parsed(bundled.parse("Tala miku so. Ro 12, bela!", lang))


@pytest.mark.parametrize(
    ("treebank", "least"),
    [
        ("English-EWT", 74),
        ("Arabic-PUD", 71),
        ("Korean-Kaist", 72),
        ("Kazakh-KTB", 35),
        ("Faroese-OFT", 37),
    ],
)
def test_scores_from_raw_text_as_its_card_says(treebank, least, bundled, ud):
    (result,) = bundled.evaluate(ud / f"UD_{treebank}", start="text").values()
    assert least < result.scores.las < least + 2.5


def test_gives_the_tags_and_trees_that_it_gave_when_it_was_released():
    story = (CASES / "story.txt").read_text()
    parsed = phylodep.load(precision="float32").parse(story, "en", unconstrained=True)
    released = (VERSION_2 / "pile.conllu").read_text()
    assert without_marks(without_spaces(parsed)) == without_marks(released)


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


def test_cannot_be_written_to(bundled, release):
    with pytest.raises(phylodep.ModelError, match="bundled model cannot be written"):
        phylodep.train(release, bundled.path)


def test_twenty_real_sentences_give_a_better_and_calibrated_parser(bundled, ud, tmp_path):
    train, dev = (
        ud / f"UD_Hungarian-Szeged/hu_szeged-ud-{split}.conllu" for split in ("train", "dev")
    )
    twenty = write(tmp_path / "a.conllu", "\n\n".join(train.read_text("utf-8").split("\n\n")[:20]))
    adapted = phylodep.adapt(twenty, "hu", tmp_path / "model", cross_validate=False)
    before, after = (Arcs.of(model, "hu", dev) for model in (bundled, adapted))
    assert after.las > before.las + 5
    assert after.error < 0.1
