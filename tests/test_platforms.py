"""Where DyNet cannot run, parsing works and training says why."""

import sys
import sysconfig

import pytest

import phylodep
from phylodep import _core
from support import invented_treebank, write


@pytest.fixture(params=["not installed", "AVX2"])
def cause(request, monkeypatch):
    if request.param == "AVX2":
        monkeypatch.setattr(sysconfig, "get_platform", lambda: "linux-x86_64")
        monkeypatch.setattr(_core, "instruction_sets", lambda: ["baseline"])
    else:
        monkeypatch.setitem(sys.modules, "dynet", None)
    return request.param


def test_only_training_is_refused(model, cause, tmp_path):
    text = invented_treebank(5)
    source = write(tmp_path / "da.conllu", text)
    with pytest.raises(phylodep.TrainingError, match=cause):
        phylodep.train(source, tmp_path / "trained")
    with pytest.raises(phylodep.TrainingError, match=cause):
        phylodep.adapt(source, "da", tmp_path / "adapted", model=model.path)
    assert "\troot\t" in phylodep.load(model.path).parse(text, "da")
