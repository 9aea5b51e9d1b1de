"""How training scales with cores and with data.

python bench/scale.py cores ud-treebanks-v2.2
python bench/scale.py shards ud-treebanks-v2.2
python bench/scale.py data ud-treebanks-v2.2
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import psutil
from msgspec.structs import replace

import phylodep
from measure import watch
from phylodep.treebanks.discovery import find_treebanks

SLAVIC = ["be", "bg", "cs", "hr", "hsb", "pl", "ru", "sk", "sl", "sr", "uk"]


def shortened(**budget):
    recipe = phylodep.RECIPES["default"]
    return replace(recipe, budget=replace(recipe.budget, **budget), tagger=None, tokeniser=None)


def cores(treebanks, scratch):
    """Trains the Slavic root once, and the nodes below it on one core and on two."""
    data = [
        path for bank in treebanks if bank.code.partition("_")[0] in SLAVIC for path in bank.files
    ]
    train = {"data": data, "recipe": shortened(from_scratch=0, family=0.3, leaf=1.5)}
    phylodep.train(out=scratch / "root", only="eu", **train)
    seconds = []
    for jobs in (1, 2):
        out, started = shutil.copytree(scratch / "root", scratch / str(jobs)), time.perf_counter()
        model = phylodep.train(out=out, jobs=jobs, **train)
        seconds.append(time.perf_counter() - started)
        print(f"{len(model.nodes) - 1} nodes, {jobs} at once: {seconds[-1]:.1f} s")
    same = phylodep.load(scratch / "1").manifest == model.manifest
    print(f"speed-up {seconds[0] / seconds[1]:.2f}; same weights: {same}")


def shards(treebanks, scratch):
    """Trains the root's parser whole, and then in two shards at once."""
    data = [path for bank in treebanks for path in bank.files]
    for count in (1, 2):
        reports = []

        def note(progress, reports=reports):
            reports.append((time.perf_counter(), progress.dev_score))

        options = {"only": "pcm", "parser_only": True, "shards": count, "progress": note}
        phylodep.train(data, scratch / str(count), **options)
        (first, _), *later, (last, las) = reports
        print(f"{count}: {(last - first) / (len(later) + 1):.1f} s a stage, dev LAS {las:.2f}")


def data(treebanks, scratch):
    """Five copies of every treebank, each with its training file twice over."""
    release = scratch / "release"
    release.mkdir()
    for treebank in treebanks:
        for copy in range(5 if treebank.training_files else 0):
            for split, times in (("train", 2), ("dev", 1)):
                if text := b"".join(path.read_bytes() for path in treebank.split(split)):
                    (release / f"{treebank.code}{copy}-ud-{split}.conllu").write_bytes(text * times)

    start = []

    def stop_after_a_stage(process, seconds):
        if process.children() and not start:
            start.append(seconds)
        if len(list(scratch.glob("model/*.safetensors"))) > 2:
            process.terminate()

    _, parent, worker = watch(
        "train", release, "--out", scratch / "model", on_tick=stop_after_a_stage
    )
    records = phylodep.load(scratch / "model").manifest.data.values()
    print(f"{len(records)} treebanks, {sum(record.words for record in records):,} words")
    print(f"training starts after {start[0]:.1f} s; peak {parent:.0f} MB, worker {worker:.0f} MB")

    memory = {}

    def note_memory(progress):
        memory[progress.finished_jobs] = psutil.Process().memory_info().rss / 1e6

    brief = shortened(power=0, from_scratch=0, family=1, leaf=1, min_stages=1)
    phylodep.train(
        release, scratch / "brief", only="Slavic,Romance", recipe=brief, progress=note_memory
    )
    marks = [1, *(len(memory) * quarter // 4 for quarter in range(1, 5))]
    print("with one step for each node:", ", ".join(f"{memory[n]:.0f} MB after {n}" for n in marks))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {part.__name__: part for part in (cores, shards, data)}
    parser.add_argument("what", choices=parts)
    parser.add_argument("ud", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[options.what](find_treebanks(options.ud), Path(folder))
