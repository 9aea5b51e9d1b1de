"""An adapted leaf stores only what is its own."""

import numpy as np

import phylodep
from phylodep.clues.wordbook import Wordbook
from support import edit_word, running_text, write, written_treebank

TEXT = running_text(written_treebank(30, "raw"))


def own_bytes(model, source):
    digests = model.manifest.digests - source.manifest.digests
    return sum(model.stored.folder.arrays_path(digest).stat().st_size for digest in digests)


def test_a_packed_leaf_with_new_symbols_is_a_small_difference(text_model, tmp_path):
    data = written_treebank(30, "new").replace("ñ", "ŋ").replace("Case=Gen", "Case=Abl")
    data = write(tmp_path / "fo.conllu", edit_word(data, 1, relation="vocative"))
    phylodep.pack(text_model.path, tmp_path / "start")
    start = phylodep.load(tmp_path / "start")
    whole = phylodep.adapt(data, "fo", tmp_path / "whole", model=start, cross_validate=False)
    adaptation = whole.manifest.nodes["fo"].adaptation
    assert (adaptation.added_symbols["characters"], adaptation.vocabulary) == (["ŋ"], {})

    phylodep.pack(whole.path, tmp_path / "small")
    small = phylodep.load(tmp_path / "small")
    assert own_bytes(small, start) < own_bytes(whole, start) / 10
    for name in ("tagger", "parser"):
        exact, rounded = (one.stored.weights(["fo"], name) for one in (whole, small))
        assert all(np.sqrt(np.mean((exact[key] - rounded[key]) ** 2)) < 0.15 for key in exact)
    before, after = (one.evaluate(data, start="words")["fo"].scores.las for one in (whole, small))
    assert after > before - 3 > 80


def test_a_leaf_with_only_raw_text_has_no_weights_of_its_own(text_model, tmp_path):
    raw = write(tmp_path / "fo.txt", TEXT)
    model = phylodep.adapt([], "fo", tmp_path / "whole", model=text_model, raw=raw)
    assert own_bytes(model, text_model) < 40_000
    assert {one.code: one.source for one in model.languages()}["fo"] == "clues"
    node = text_model.route("fo").node
    for name in model.stored.components:
        ours = model.stored.part("fo", name, is_borrowed=True).weights
        theirs = text_model.stored.part(node, name, is_borrowed=True).weights
        assert all(np.array_equal(ours[key], theirs[key]) for key in theirs)

    phylodep.pack(model.path, tmp_path / "small")
    small = phylodep.load(tmp_path / "small")
    assert small.stored.lender("fo", "parser") == node
    assert small.stored.wordbook("fo") == model.stored.wordbook("fo") != Wordbook()
