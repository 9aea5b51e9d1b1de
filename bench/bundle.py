"""Builds the bundled model, and prints the tables of its card.

    python bench/bundle.py ud-treebanks-v2.2 --out runs

The model is left in `runs/bundled`, whose manifest and arrays go in `python/phylodep/bundled`.
"""

import argparse
import re
import tempfile
from pathlib import Path

import phylodep
from measure import with_mean
from phylodep.cli.progress import progress_display
from phylodep.report.table import Table
from phylodep.store.folder import ModelFolder
from phylodep.tools.assessment import assess_path
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from phylodep.treebanks.download import metadata_of
from published import ZERO_SHOT

OPEN_LICENCE = re.compile(r"CC BY(-SA)?( \d\.\d)?")


def folder_of(treebank):
    return next(iter(treebank.files)).parent


def train(treebanks, out):
    """On the dev files too, as every sentence counts where there are so few."""
    with tempfile.TemporaryDirectory() as data, progress_display() as show:
        for treebank in treebanks:
            texts = (path.read_bytes() for path in treebank.training_files + treebank.split("dev"))
            Path(data, f"{treebank.code}-train.conllu").write_bytes(b"".join(texts))
        return phylodep.train(data, out, progress=show)


def pack(whole, treebanks, out):
    """With its scores on the test sets, for `phylodep report`."""
    phylodep.pack(whole.path, out)
    model = phylodep.load(out)
    for treebank in treebanks:
        node, gold = model.route(treebank.code).node, read_annotation(treebank.split("test"))
        scores = assess_path(model.stored, model.precision, node, gold, "test set", 2)
        model.manifest.nodes[node].assessment = scores
    ModelFolder(out).commit(model.manifest)


def scores(small, whole, treebanks):
    tests = {treebank.code: treebank.split("test") for treebank in treebanks}
    columns = [
        model.evaluate(tests, start=start, threads=2)
        for start in ("tags", "text")
        for model in (small, whole)
    ]
    table = Table(["treebank", "LAS, gold tags", "unpacked", "LAS, raw text", "unpacked"])
    table.rows += (
        [code, *(column[code].scores.las if code in column else 0.0 for column in columns)]
        for code in tests
    )
    return with_mean(table)


def sources(model, treebanks):
    table = Table(["treebank", "words", "licence", "contributors"])
    for treebank in treebanks:
        about, words = metadata_of(folder_of(treebank)), model.manifest.data[treebank.code].words
        table.rows.append(
            [folder_of(treebank).name, words, about["License"], about["Contributors"]]
        )
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    treebanks = find_treebanks(options.ud)
    unseen = [bank for bank in treebanks if bank.code.partition("_")[0] in ZERO_SHOT]
    chosen = [
        bank
        for bank in treebanks
        if bank.training_files and OPEN_LICENCE.fullmatch(metadata_of(folder_of(bank))["License"])
    ]
    whole, out = train(chosen, options.out / "open"), options.out / "bundled"
    if not out.exists():
        pack(whole, chosen, out)
    small = phylodep.load(out)
    print(f"{sum(path.stat().st_size for path in out.iterdir()) / 1e6:.1f} MB\n")
    for table in (
        scores(small, whole, chosen),
        scores(small, whole, unseen),
        sources(small, chosen),
    ):
        print(table.render("markdown"))


if __name__ == "__main__":
    main()
