"""Builds the bundled model, and the tables of its card. Run it again to resume.

    python bench/bundle.py ud-treebanks --out runs/bundle

It leaves `small`, whose manifest and arrays go in `python/phylodep/bundled`, and `card.md`.
"""

import argparse
import shutil
from collections import defaultdict
from pathlib import Path

import phylodep
from bundle_card import card_tables
from bundle_data import APART, BundleData
from bundle_recipes import DEFAULT, SMALL
from bundle_scores import record_scores, scores_from_text
from bundle_trimming import trim
from phylodep.cli.progress import progress_display
from phylodep.store.folder import ModelFolder
from phylodep.treebanks.discovery import find_treebanks
from study import language_of


def leaves_to_train(data):
    """A path through each language. It has to end in a treebank, so the smallest is named."""
    by_language = defaultdict(list)
    for bank in find_treebanks(data.train):
        size = sum(path.stat().st_size for path in bank.files)
        by_language[language_of(bank.code)].append((size, bank.code))
    for treebanks in by_language.values():
        yield from [code for _, code in treebanks if code in APART] or [min(treebanks)[1]]


def train(data, out):
    """With no dev sets, so that every stage is kept: they are too small to judge one."""
    apart = APART.keys() & {bank.code for bank in find_treebanks(data.train)}
    with progress_display() as show:
        phylodep.train(
            data.train, out, recipe=SMALL, only=leaves_to_train(data), apart=apart, progress=show
        )


def finish(trained, data, out):
    """A packed copy with one leaf for each language. It appears only once it is whole."""
    draft = out.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    phylodep.pack(trained, draft)
    folder = ModelFolder(draft)
    manifest = folder.read_manifest()
    trim(folder, manifest, DEFAULT)
    for code in data.trained_on_test():
        manifest.data[code].trained_on_test = True
    folder.commit(manifest)
    (draft / ".lock").unlink()
    draft.rename(out)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--languages", nargs="+", metavar="CODE", help="only these, for a trial")
    options = parser.parse_args()
    data = BundleData(options.ud, options.out / "data", options.languages)
    trained, small = options.out / "small-trained", options.out / "small"
    data.prepare()
    if not small.exists():
        train(data, trained)
        finish(trained, data, small)
    results = scores_from_text(phylodep.load(small), data)
    record_scores(small, results, data)
    (options.out / "card.md").write_text(card_tables(phylodep.load(small), results, data), "utf-8")
    print(f"{sum(path.stat().st_size for path in small.iterdir()) / 1e6:.1f} MB in {small}")


if __name__ == "__main__":
    main()
