"""Runs that are interrupted, killed, starved of disk or started in the wrong folder."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from distributed import Client
from msgspec.structs import replace

import phylodep
from phylodep.documents.document import Document
from phylodep.store.folder import ModelFolder
from phylodep.training.checkpoints import as_begun
from phylodep.training.data import TrainingSet
from support import (
    COMMAND,
    contents,
    document_of,
    invented_treebank,
    run,
    small_recipe,
    wait_until,
    write,
    written_treebank,
)

# Stops after every stage, so that a short run has checkpoints inside its nodes.
SCRIPT = """
import sys, phylodep, phylodep.training.jobs, support
phylodep.training.jobs._TASK_SENTENCES = 1
phylodep.train(*sys.argv[1:], recipe=support.small_recipe(), jobs=2)
"""


@contextmanager
def started(*command):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    # A shell's background job ignores Ctrl-C, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"env": environment, "stderr": subprocess.PIPE, "preexec_fn": heed}
    with psutil.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def training_processes(parent):
    found = []
    for child in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "phylodep.training.isolation" in child.cmdline():
                found.append(child)
    return found


def stages_done(folder):
    if not (folder / "manifest.json").exists():
        return 0
    return sum(
        len(node.parts["parser"].history) for node in phylodep.load(folder).manifest.nodes.values()
    )


def test_killed_ten_times_a_run_ends_as_an_unbroken_one(model, release, tmp_path):
    chance, progress = random.Random(0), []
    for kill in range(10):
        with started(sys.executable, "-c", SCRIPT, release, tmp_path) as process:
            # Spreads the kills over the run, whatever the machine's speed.
            wait_until(lambda: stages_done(tmp_path) >= kill * 2 // 3)  # noqa: B023
            time.sleep(chance.uniform(0, 0.7))
            workers = process.children()
        wait_until(lambda: all(map(is_gone, workers)))  # noqa: B023
        progress.append(stages_done(tmp_path))
    assert progress == sorted(progress)
    assert len(set(progress)) > 2
    phylodep.train(release, tmp_path, recipe=small_recipe())
    assert contents(tmp_path) == contents(model.path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_run(stop, tmp_path):
    data = write(tmp_path / "da.conllu", invented_treebank(4000))
    with started(*COMMAND, "train", data, "--out", tmp_path / "m", "--jobs", 1) as process:
        (worker,) = wait_until(lambda: training_processes(process))
        wait_until(lambda: worker.num_threads() > 1)  # It has its task.
        second = run("train", data, "--out", tmp_path / "m")
        assert (second.returncode, "another run" in second.stderr) == (1, True)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
        wait_until(lambda: is_gone(worker), seconds=5)
    assert stages_done(tmp_path / "m") == 0


def test_a_dead_worker_is_replaced(model, release, tmp_path):
    with started(sys.executable, "-c", SCRIPT, release, tmp_path) as process:
        wait_until(lambda: training_processes(process))[0].kill()
        assert b"trying again" in process.communicate()[1]
    assert contents(tmp_path) == contents(model.path)


@pytest.mark.parametrize("writes", [2, 8, 9, 10])
def test_a_full_disk_loses_no_finished_node(writes, model, release, tmp_path, monkeypatch):
    room = iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match=tmp_path.name):
            phylodep.train(release, tmp_path, recipe=small_recipe())
    if writes > 2:
        assert phylodep.load(tmp_path).parse(invented_treebank(1), "da")
    phylodep.train(release, tmp_path, recipe=small_recipe())
    assert contents(tmp_path) == contents(model.path)


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_weights(model, release, tmp_path):
    dask = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    address = tmp_path / "scheduler.json"
    dask += ["--port", 0, "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", "--scheduler-file", address]
    worker += ["--host", "127.0.0.1", "--nthreads", 1, "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", "127.0.0.1:0"]
    with (
        started(*dask, "--scheduler-file", address),
        started(*worker) as first,
        started(*worker) as second,
        Client(scheduler_file=str(address), set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=60)
        script = SCRIPT.replace("jobs=2", f"scheduler={client.scheduler.address!r}")
        with started(sys.executable, "-c", script, release, tmp_path / "m") as process:
            wait_until(lambda: stages_done(tmp_path / "m") >= 2)
            wait_until(lambda: list(filter(training_processes, (first, second))))[0].kill()
            assert process.wait(120) == 0
    assert contents(tmp_path / "m") == contents(model.path)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 1}, "seed 0"),
        ({"recipe": replace(small_recipe(), rate=0.5)}, "another recipe"),
        ({"independent": True}, "independent=False"),
        ({"tree": "(da,sv,fo,tr);"}, "another tree"),
        ({"train_on_test": "fo"}, r"other data \(fo_toy\)"),
    ],
)
def test_other_settings_are_refused(change, reason, release, model_copy):
    before = contents(model_copy)
    with pytest.raises(phylodep.ModelError, match=reason):
        phylodep.train(release, model_copy, **{"recipe": small_recipe()} | change)
    assert contents(model_copy) == before


def test_data_has_the_digest_that_earlier_formats_stored_so_that_they_resume():
    record = TrainingSet(document_of(written_treebank(5)), Document.join([])).record("da")
    assert record.digest == "261da1c225e399999d2f3c24fd6dd813-df3f619804a92fdb4057192dc43dd748"


def test_the_default_recipe_resumes_a_model_of_an_earlier_default():
    folder, default = ModelFolder(None), phylodep.RECIPES["default"]
    stored = phylodep.load().stored.components
    assert stored["parser"].recipe.network != default.network
    resumed = as_begun(folder, default.components())
    assert all(resumed[name].recipe == one.recipe for name, one in stored.items())
    other = replace(default, network=replace(default.network, width=64)).components()
    assert as_begun(folder, other)["parser"].recipe == other["parser"].recipe


def test_one_changed_arc_is_other_data_but_other_line_ends_are_not(tmp_path):
    text, data = invented_treebank(5), tmp_path / "da.conllu"
    phylodep.train(write(data, text), tmp_path / "m", recipe=small_recipe())
    phylodep.train(write(data, text.replace("\n", "\r\n")), tmp_path / "m", recipe=small_recipe())
    with pytest.raises(phylodep.ModelError, match="other data"):
        phylodep.train(
            write(data, text.replace("nsubj", "obj", 1)), tmp_path / "m", recipe=small_recipe()
        )


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json"])
def test_a_folder_that_is_not_a_model_is_left_alone(name, release, tmp_path):
    write(tmp_path / name, "{}")
    result = run("train", release, "--out", tmp_path)
    assert (result.returncode, "not a" in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_run_resumes_with_the_tree_that_it_began_with(release, tmp_path):
    tree = "((da,sv,fo)Nordic,tr)World;"
    phylodep.train(release, tmp_path, only="tr", tree=tree, recipe=small_recipe())
    assert "Nordic" in phylodep.train(release, tmp_path, recipe=small_recipe()).nodes
