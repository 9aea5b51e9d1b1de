"""Large models, trained on a tiny encoder, and where their encoder comes from."""

import hashlib
import http.server
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

import phylodep
from phylodep.components.component import Request
from phylodep.components.parser.predictor import PROBABILITY
from phylodep.pretrained import supply
from support import (
    COMMAND,
    contents,
    document_of,
    edit_column,
    invented_treebank,
    line,
    sentence,
    small_large_recipe,
    word_rows,
    write,
    written_treebank,
)
from tiny_encoder import save_encoder

TEXT = "Nulu dumu tomo. Silu basé."
COMMIT = "c" * 40


def test_parses_and_reads_its_encoder(large_model, written_release, monkeypatch):
    def las():
        return large_model.evaluate(written_release / "da-test.conllu", start="words")[
            "da"
        ].scores.las

    assert las() > 70
    before = large_model.parse(TEXT, "da", confidence=True)
    monkeypatch.setattr("phylodep.pretrained.running._USUAL_SIZE", 0)
    assert large_model.parse(TEXT, "da", confidence=True) != before


def test_the_result_depends_on_neither_the_batch_nor_the_threads(large_model):
    blocks = [block + "\n\n" for block in written_treebank(30, "probe").split("\n\n")[:-1]]
    options = {"confidence": True, "retag": True}
    together = word_rows(large_model.parse("".join(blocks), "da", threads=3, **options))
    assert together == [word_rows(large_model.parse(one, "da", **options))[0] for one in blocks]


def test_long_sentences_and_strange_words_parse(large_model):
    forms = ["ⲁⲩⲱ", "\u200b", "</s>", "a" * 500, *["tomo"] * 300]
    text = sentence(*(line(number, form) for number, form in enumerate(forms, start=1)))
    (rows,) = word_rows(large_model.parse(text, "da", retag=True))
    assert [row[1] for row in rows] == forms
    assert [row[6] for row in rows].count("0") == 1
    assert large_model.parse("", "da") == ""


def test_the_same_on_any_workers_and_resumed_with_no_original(
    large_model, encoder, written_release, tmp_path
):
    options = {"recipe": small_large_recipe(), "encoder": encoder, "jobs": 1}
    phylodep.train(written_release, tmp_path, only="da", **options)
    phylodep.train(written_release, tmp_path, **options)
    assert contents(tmp_path) == contents(large_model.path)


def test_every_command_takes_large(large_model, interface, written_release, tmp_path):
    gold, chosen = written_release / "da-test.conllu", ["--large", "--model", large_model.path]
    model, out = phylodep.load(large_model.path, large=True), tmp_path / "out.conllu"
    interface(
        ["parse", gold, "--lang", "da", "-o", out, *chosen],
        lambda: model.parse_file(gold, out, "da"),
    )
    assert out.read_text("utf-8") == large_model.parse(gold.read_text("utf-8"), "da")
    interface(["suggest", out, "--lang", "da", *chosen], lambda: model.suggest(out, "da"))
    interface(["evaluate", gold, *chosen], lambda: model.evaluate(gold))
    interface(["place", gold, *chosen], lambda: model.place(gold))
    few, adapted = write(tmp_path / "few.conllu", written_treebank(4, "few")), tmp_path / "adapted"
    interface(
        ["adapt", few, "--lang", "fo", "--out", adapted, *chosen],
        lambda: phylodep.adapt(few, "fo", adapted, model=large_model.path, large=True),
    )
    assert phylodep.load(adapted, large=True).route("fo").kind == "trained"


@pytest.mark.parametrize(("is_known", "leans"), [(True, False), (False, True)])
def test_an_adapted_parser_reads_guessed_tags_only_where_it_needs_them(
    is_known, leans, large_model, tmp_path
):
    text = written_treebank(25, "new")
    if not is_known:
        text = edit_column(text, 1, lambda form: "ⲁ" * (len(form) % 2 + 1))
    few = write(tmp_path / "few.conllu", text)
    model = phylodep.adapt(
        few, "fo", tmp_path / "m", model=large_model, under="da", cross_validate=False
    )
    part, document = (
        model.stored.part("fo", "parser"),
        document_of(text).without(["head", "deprel"]),
    )
    assert part.table.leans_on_tags == leans
    guessed = replace(document, guessed={"upos": np.ones(document.word_count, bool)})
    as_given, as_guessed = (
        part.predictor()(one, Request(vectors=frozenset([PROBABILITY]))).vectors[PROBABILITY]
        for one in (document, guessed)
    )
    assert np.array_equal(as_given, as_guessed) == leans


def test_a_small_model_is_not_taken_for_a_large_one(model):
    with pytest.raises(phylodep.ModelError, match="not a large model"):
        phylodep.load(model.path, large=True)


def test_a_missing_extra_is_named(large_model, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    with pytest.raises(phylodep.InputError, match=r"\[large\]"):
        phylodep.load(large_model.path, large=True)


def test_on_another_machine_only_the_same_encoder_will_do(
    large_model, encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_encoder(tmp_path / "other", seed=5)
    monkeypatch.setenv(supply.FOLDER_VARIABLE, str(tmp_path / "other"))
    with pytest.raises(phylodep.ModelError, match="another encoder"):
        phylodep.load(large_model.path, large=True)
    monkeypatch.setenv(supply.FOLDER_VARIABLE, str(shutil.copytree(encoder, tmp_path / "copy")))
    assert phylodep.load(large_model.path, large=True).parse(TEXT, "da")


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves a folder as Hugging Face serves a model."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        path = self.server.folder / self.path.rpartition("/")[2]
        content = path.read_bytes() if path.is_file() else b""
        is_refused = path.name in self.server.refused and self.command == "GET"
        self.send_response(403 if is_refused else 200 if content else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(encoder):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.refused = encoder, [], set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_only_large_downloads_and_only_once(hub, tmp_path):
    def command(home, *arguments):
        environment = {name: value for name, value in os.environ.items() if name[:3] != "HF_"}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "XDG_CACHE_HOME": str(tmp_path / home),
        }
        hub.requests.clear()
        result = subprocess.run(
            [*COMMAND, *map(str, arguments)], env=environment, capture_output=True, text=True
        )
        assert "Traceback" not in result.stderr
        return result.returncode, result.stderr

    data = write(tmp_path / "da.conllu", edit_column(invented_treebank(3), 2, lambda _: "_"))
    model = tmp_path / "model"
    status, said = command(
        "a", "train", data, "--out", model, "--encoder", "some/one", "--parser-only"
    )
    assert (status, "downloading the encoder some/one" in said) == (0, True)
    assert phylodep.load(model).stored.pin.revision == COMMIT

    parse = "parse", data, "--lang", "da", "--model", model
    status, said = command("b", *parse)
    assert (status, "give --large" in said, hub.requests) == (1, True, [])
    hub.refused = {"model.safetensors"}
    assert command("b", *parse, "--large")[0] == 1
    hub.refused = set()
    assert command("b", *parse, "--large")[0] == 0
    assert all(COMMIT in path for path in hub.requests if "/resolve/" in path)
    assert (command("b", *parse, "--large"), hub.requests) == ((0, ""), [])


@pytest.fixture
def leaving(large_model):
    model = phylodep.load(large_model.path)
    model.manifest.left_to_small = ["sv"]
    return model


def test_a_language_that_it_leaves_is_parsed_and_listed_by_the_small_model(leaving, caplog):
    small, text = phylodep.load(), "Hunden sover under bordet."
    assert leaving.parse(text, "Swedish") == small.parse(text, "sv")
    assert "the encoder does not know sv, so the small model is used" in caplog.text
    assert leaving.parse(text, "da") != small.parse(text, "da")
    ours, theirs = ({one.code: one for one in m.languages()} for m in (leaving, small))
    assert ours["sv"] == theirs["sv"] and ours["da"] != theirs["da"]


def test_such_a_language_is_adapted_from_the_small_model_unless_a_relative_is_named(
    leaving, tmp_path
):
    trees, options = write(tmp_path / "a", written_treebank(2)), {"cross_validate": False}
    assert not phylodep.adapt(trees, "sv", tmp_path / "own", model=leaving, **options).stored.pin
    adapted = phylodep.adapt(trees, "sv", tmp_path / "under", model=leaving, under="da", **options)
    assert adapted.stored.pin and adapted.serving("sv") is adapted
    adapted.manifest.left_to_small = ["zh"]
    with pytest.raises(phylodep.InputError, match="would lack what was adapted"):
        phylodep.adapt(trees, "zh", tmp_path / "more", model=adapted)
