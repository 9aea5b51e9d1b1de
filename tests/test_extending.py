"""A component and an input that the package knows nothing of."""

import re

import pytest
from msgspec.structs import replace

import phylodep
from phylodep.components import registry
from support import small_recipe, without_arcs, word_rows, write, written_treebank
from toy_plugin import Colourer, LastLetter

COLOURS = {"r": "red", "z": "green"}


def coloured(text, colours=COLOURS):
    def paint(row):
        return f"{row[1]}Colour={colours.get(row[2], 'grey')}"

    return re.sub(r"(?m)^(\d+\t\S*(\S)\t.*\t).*$", paint, text)


def colours_in(text):
    return re.findall(r"Colour=(\w+)", text)


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_components", {})
    monkeypatch.setattr(registry, "_inputs", dict(registry._inputs))
    phylodep.register(Colourer)
    phylodep.register(LastLetter)


def test_they_are_trained_packed_adapted_and_run(registered, tmp_path, monkeypatch):
    data = [
        write(tmp_path / f"{c}.conllu", coloured(written_treebank(40, c))) for c in ("da", "sv")
    ]
    network = replace(small_recipe().network, more_inputs=(LastLetter(width=4),))
    trained = phylodep.train(data, tmp_path / "whole", recipe=small_recipe(network=network))
    assert "embedding.last_letters" in trained.stored.weights(["da"], "parser")

    phylodep.pack(trained.path, tmp_path / "small")
    probe, small = written_treebank(5, "probe"), phylodep.load(tmp_path / "small")
    assert colours_in(small.parse(probe, "da")) == colours_in(coloured(probe))
    assert (
        word_rows(small.parse(coloured(probe, {"r": "mine"}), "da"))[0][0][9].count("Colour") == 1
    )
    words = small.analyse(without_arcs(probe), "fo").sentences[0].words
    assert [word.misc["Colour"] for word in words] == colours_in(coloured(probe))[: len(words)]

    def foreign(text):
        return coloured(text.replace("r\t_\tVERB", "ж\t_\tVERB"), COLOURS | {"ж": "blue"})

    mine = write(tmp_path / "mine.conllu", foreign(written_treebank(50, "fo")))
    adapted = phylodep.adapt(mine, "fo", tmp_path / "adapted", model=small, cross_validate=False)
    blank = re.sub(r"Colour=\w+", "_", foreign(probe))
    assert colours_in(adapted.parse(blank, "fo")) == colours_in(foreign(probe))
    assert "blue" in colours_in(foreign(probe))

    monkeypatch.setattr(registry, "_components", {})
    with pytest.raises(phylodep.ModelError, match="'colourer' is not registered"):
        phylodep.load(adapted.path)


def test_a_component_is_left_out_where_no_data_has_its_column(registered, tmp_path):
    data = write(tmp_path / "da.conllu", written_treebank(5))
    assert list(phylodep.train(data, tmp_path / "m", recipe=small_recipe()).manifest.recipes) == [
        "parser"
    ]
