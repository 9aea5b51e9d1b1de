import os
import shutil
from pathlib import Path

import pytest

import phylodep
from phylodep import _core
from phylodep.cli import main
from support import (
    invented_treebank,
    lemmatised,
    small_large_recipe,
    small_recipe,
    small_recipe_for_text,
    write,
    written_treebank,
)
from tiny_encoder import save_encoder


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """Keeps the record of outputs and the cache out of the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(params=["command", "python"])
def interface(request, capsys):
    """Runs a command, or the call that does the same. A refusal raises either way."""

    def interface(arguments, call):
        if request.param == "python":
            call()
        elif main([*map(str, arguments)]):
            raise phylodep.InputError(capsys.readouterr().err)

    return interface


@pytest.fixture(
    params=[pytest.param(name, marks=pytest.mark.kernels) for name in _core.instruction_sets()]
)
def instruction_set(request):
    _core.select_instruction_set(request.param)
    yield
    _core.select_instruction_set(_core.instruction_sets()[0])


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Invented sentences, laid out as a UD release."""
    folder = tmp_path_factory.mktemp("release")
    treebanks = {
        "UD_Danish-Toy/da_toy": (["train", "dev", "test"], {}),
        "UD_Swedish-Toy/sv_toy": (["train", "test"], {"subtype": "gen"}),
        "UD_Faroese-Toy/fo_toy": (["test"], {}),
        "UD_Turkish-Toy/tr_toy": (["train", "dev", "test"], {"verb_last": True}),
    }
    for stem, (splits, grammar) in treebanks.items():
        for split in splits:
            text = invented_treebank(60 if split == "train" else 25, stem + split, **grammar)
            write(folder / f"{stem}-ud-{split}.conllu", text)
    return folder


@pytest.fixture(scope="session")
def model(release, tmp_path_factory):
    return phylodep.train(release, tmp_path_factory.mktemp("model"), recipe=small_recipe(), jobs=2)


@pytest.fixture(scope="session")
def written_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    for code in ("da", "zh"):
        for split, size in {"train": 150, "dev": 20, "test": 30}.items():
            text = written_treebank(size, code + split, spaces=code == "da")
            write(folder / f"{code}-{split}.conllu", text)
    return folder


@pytest.fixture(scope="session")
def text_model(written_release, tmp_path_factory):
    """With taggers and tokenisers."""
    out = tmp_path_factory.mktemp("text_model")
    return phylodep.train(written_release, out, recipe=small_recipe_for_text(), jobs=2)


@pytest.fixture(scope="session")
def lemma_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lemmas")
    write(folder / "da.conllu", lemmatised(written_treebank(150)))
    write(folder / "sv.conllu", written_treebank(60, 1))
    return folder


@pytest.fixture(scope="session")
def lemma_model(lemma_release, tmp_path_factory):
    return phylodep.train(
        lemma_release, tmp_path_factory.mktemp("model"), recipe=small_recipe_for_text()
    )


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    save_encoder(folder := tmp_path_factory.mktemp("encoder"))
    return folder


@pytest.fixture(scope="session")
def large_model(written_release, encoder, tmp_path_factory):
    out = tmp_path_factory.mktemp("large_model")
    return phylodep.train(written_release, out, recipe=small_large_recipe(), encoder=encoder)


@pytest.fixture
def model_copy(model, tmp_path):
    return Path(shutil.copytree(model.path, tmp_path / "copy"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # The kernels are tested without it.

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as one,
    ):
        yield one


@pytest.fixture(scope="session")
def ud():
    if "PHYLODEP_UD" not in os.environ:
        pytest.skip("PHYLODEP_UD does not name a UD 2.2 folder")
    return Path(os.environ["PHYLODEP_UD"])
