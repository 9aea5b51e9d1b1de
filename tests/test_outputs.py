"""Files and folders that must survive, each through the command and through Python."""

import gzip
import os
import shutil
import signal
import subprocess
import sys

import pytest

import phylodep
from phylodep.files import atomic_write
from phylodep.store.folder import ModelFolder
from support import COMMAND, contents, edit_word, invented_treebank, run, wait_until, write
from test_selection import planted

GOLD = invented_treebank(4)


@pytest.fixture(params=["parse", "suggest", "doubts", "show", "report"])
def job(request):
    return request.param


@pytest.fixture
def source(tmp_path):
    return write(
        tmp_path / "da.conllu", GOLD + invented_treebank(2, 1).replace("\t0\troot", "\t0\t_")
    )


@pytest.fixture
def produce(job, interface, model_copy, source):
    """Has a command or a call write to `output`."""
    model = phylodep.load(model_copy)
    if job == "report":
        write(source, GOLD)

    def produce(output, force=False):
        parsing = [source, "--lang", "da", "--model", model.path, "-o", output]
        arguments, call = {
            "parse": (["parse", *parsing], lambda **o: model.parse_file(source, output, "da", **o)),
            "suggest": (
                ["suggest", *parsing],
                lambda **o: model.suggest(source, "da", output=output, **o),
            ),
            "doubts": (
                ["suggest", "--doubts", *parsing],
                lambda **o: model.doubts(source, "da", output=output, **o),
            ),
            "show": (
                ["show", source, "-o", output],
                lambda **o: phylodep.show(source).save(output, **o),
            ),
            "report": (
                ["report", model.path, "--data", source, "-o", output],
                lambda **o: model.report(output, data=source, **o),
            ),
        }[job]
        interface([*arguments, *["--force"] * force], lambda: call(force=force))

    return produce


def test_only_an_empty_file_or_unedited_output_is_replaced(produce, tmp_path):
    output = write(tmp_path / "out.html", "")
    produce(output)
    produce(output)
    own = output.read_bytes()
    for edited in (own + b"# a note\n", own[:-20], b"\xff\xfe other work"):
        write(output, edited)
        with pytest.raises(phylodep.InputError, match=r"would be lost.*--force"):
            produce(output)
        assert output.read_bytes() == edited
    produce(output, force=True)
    assert output.read_bytes() == own


def test_a_read_only_file_needs_force(produce, tmp_path):
    produce(output := tmp_path / "out.html")
    output.chmod(0o444)
    with pytest.raises(phylodep.InputError, match="read-only"):
        produce(output)
    produce(output, force=True)


def test_an_input_is_never_replaced(produce, job, source, model_copy, tmp_path):
    (tmp_path / "soft.html").symlink_to(source)
    (tmp_path / "hard.html").hardlink_to(source)
    inputs = [source, tmp_path / "soft.html", tmp_path / "hard.html"]
    if job != "show":
        inputs += [model_copy / "manifest.json", next(model_copy.glob("*.safetensors"))]
    for path in inputs:
        before = path.read_bytes()
        with pytest.raises(phylodep.InputError, match="is the input"):
            produce(path, force=True)
        assert path.read_bytes() == before


@pytest.mark.parametrize("job", ["suggest", "show", "report"])
def test_a_folders_name_does_not_become_a_file(produce, tmp_path):
    for folder in (f"{tmp_path}/new/", tmp_path):
        with pytest.raises(phylodep.InputError, match="names a folder"):
            produce(folder)
    assert not (tmp_path / "new").exists()


def test_a_loop_of_links_gets_a_message(produce, tmp_path):
    (tmp_path / "loop.html").symlink_to(tmp_path / "loop.html")
    with pytest.raises((OSError, phylodep.InputError), match="symbolic links"):
        produce(tmp_path / "loop.html")


def test_a_descriptor_is_written_in_place(produce, tmp_path):
    with write(tmp_path / "all", "earlier\n").open("ab") as file:
        produce(f"/dev/fd/{file.fileno()}")
    assert (tmp_path / "all").read_text("utf-8").startswith("earlier\n")
    assert (tmp_path / "all").stat().st_size > 100
    produce(os.devnull)


def test_redirections_of_the_shell(model, source, tmp_path):
    parse = ["--model", model.path, "--lang", "da"]
    with source.open() as stdin:
        assert (
            "is the input" in run("parse", "-", *parse, "-o", source, "--force", stdin=stdin).stderr
        )
    with source.open("ab") as stdout:
        assert "is the input" in run("parse", source, *parse, stdout=stdout).stderr
    assert source.read_text("utf-8").startswith(GOLD)
    with write(tmp_path / "all", GOLD).open("ab") as stdout:
        run("parse", source, *parse, "-o", "/dev/stdout", stdout=stdout)
    assert (tmp_path / "all").read_text("utf-8") == GOLD + model.parse(source.read_text(), "da")


def test_a_gzipped_output_is_known_too(model, source, tmp_path):
    output = tmp_path / "out.conllu.gz"
    model.parse_file(source, output, "da")
    model.parse_file(source, output, "da")
    write(output, gzip.compress(gzip.decompress(output.read_bytes()) + b"# a note\n"))
    with pytest.raises(phylodep.InputError, match="would be lost"):
        model.parse_file(source, output, "da")


def test_annotation_that_passed_through_does_not_make_its_file_phylodeps(model, source, tmp_path):
    gold = write(tmp_path / "gold", GOLD)
    model.parse_file(gold, tmp_path / "same", "da", keep_arcs=True)
    assert (tmp_path / "same").read_bytes() == gold.read_bytes()
    with pytest.raises(phylodep.InputError, match="would be lost"):
        model.parse_file(source, gold, "da")


def test_corrections_that_are_saved_during_a_run_survive(model, tmp_path):
    output = tmp_path / "out"
    command = [*COMMAND, "parse", "-", "--model", model.path, "--lang", "da", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_until(lambda: list(tmp_path.glob(".*.partial")))
        write(output, edit_word(GOLD, 1, relation="mine"))
        assert b"would be lost" in process.communicate(GOLD.encode())[1]
    assert contents(tmp_path) == {"out": edit_word(GOLD, 1, relation="mine").encode()}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_parse_leaves_nothing_after_its_retry(stop, model, tmp_path):
    arguments = ["parse", "-", "--model", model.path, "--lang", "da", "-o", tmp_path / "out"]
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE) as process:
        wait_until(lambda: list(tmp_path.glob(".*.partial")))
        process.send_signal(stop)
    assert stop == signal.SIGKILL or not contents(tmp_path)
    assert run(*arguments, input=GOLD.encode()).returncode == 0
    assert list(contents(tmp_path)) == ["out"]


# Stops the command as it is about to put its manifest in place.
STOPPED = """
import os, pathlib, sys, phylodep.cli
replace = pathlib.Path.replace
def stopped(partial, target):
    if str(target) == os.path.join(sys.argv[-1], "manifest.json"):
        os.kill(os.getpid(), int(sys.argv[1]))
    replace(partial, target)
pathlib.Path.replace = stopped
phylodep.cli.main(sys.argv[2:])
"""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("command", ["adapt", "pack"])
def test_a_model_that_was_stopped_in_its_last_write_is_finished(
    command, stop, interface, model, tmp_path
):
    data, out, scratch = write(tmp_path / "a.conllu", GOLD), tmp_path / "out", tmp_path / "tmp"
    scratch.mkdir()
    arguments, call = {
        "adapt": (
            ["adapt", data, "--lang", "fo", "--model", model.path, "--out", out],
            lambda: phylodep.adapt(data, "fo", out, model=model),
        ),
        "pack": (["pack", model.path, "--out", out], lambda: phylodep.pack(model.path, out)),
    }[command]
    stopped = [sys.executable, "-c", STOPPED, str(int(stop)), *map(str, arguments)]
    assert subprocess.run(stopped, env=os.environ | {"TMPDIR": str(scratch)}).returncode
    assert list(out.glob("*.safetensors")) and not (out / "manifest.json").exists()
    assert not list(scratch.iterdir())
    interface(arguments, call)
    files = list(ModelFolder(out).files(phylodep.load(out).manifest))
    assert {str(out / name) for name in contents(out)} == set(files)


def test_a_model_that_has_lost_its_manifest_is_not_taken_for_leftovers(model, tmp_path):
    shutil.copytree(model.path, tmp_path / "m", ignore=shutil.ignore_patterns("*.json", ".lock"))
    with pytest.raises(phylodep.ModelError, match="is not a model"):
        phylodep.pack(model.path, tmp_path / "m")


def test_select_keeps_to_the_same_rule(interface, tmp_path):
    out, table = tmp_path / "out", write(tmp_path / "given.tsv", planted().table().render("tsv"))

    def select(matrix, force=False):
        interface(
            ["select", "--matrix", matrix, "--out", out, *["--force"] * force],
            lambda: phylodep.select(phylodep.TransferMatrix.read(matrix), out, force=force),
        )

    select(table)
    edited = write(out / "matrix.tsv", table.read_text().replace("\n", "\r\n")).read_bytes()
    with pytest.raises(phylodep.InputError, match="would be lost"):
        select(table)
    select(out / "matrix.tsv", force=True)
    assert (out / "matrix.tsv").read_bytes() == edited
    select(table, force=True)


def test_output_that_cannot_be_encoded_gets_a_message(tmp_path):
    source = write(tmp_path / "a", "Собака спит.")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    result = run("suggest", source, "--text", "--lang", "be", env=environment)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cannot be written in latin-1" in result.stderr


def test_a_signal_just_after_the_temporary_file_is_made_leaves_nothing(tmp_path, monkeypatch):
    def interrupted(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fstat", interrupted)
        atomic_write(tmp_path / "out").__enter__()
    assert not contents(tmp_path)
