"""Builds the two bundled models, and the tables of their card. Run it again to resume.

    python bench/bundle.py ud-treebanks --texts NTREX-128 --out runs/bundle

It leaves `bundled`, whose files go in `python/phylodep/bundled`, and `card.md`.
"""

import argparse
import shutil
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import msgspec

import phylodep
from bundle_card import card_tables
from bundle_data import APART, BundleData
from bundle_recipes import LARGE, SMALL
from bundle_scores import scored
from bundle_teaching import ENCODER_KNOWS, teach
from bundle_trimming import merge_treebanks, trim_signatures, trim_tables
from phylodep.cli.progress import progress_display
from phylodep.phylogeny.newick import family_tree
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Training
from phylodep.treebanks.discovery import find_treebanks
from study import language_of


def leaves_to_train(data, languages):
    """A path through each language. It has to end in a treebank, so the smallest is named."""
    by_language = defaultdict(list)
    for bank in find_treebanks(data.train):
        size = sum(path.stat().st_size for path in bank.files)
        by_language[language_of(bank.code)].append((size, bank.code))
    for language in languages or by_language:
        treebanks = by_language[language] or [(0, language)]
        yield from [code for _, code in treebanks if code in APART] or [min(treebanks)[1]]


def train(data, out, languages=None, **options):
    """With no dev sets, so that every stage is kept: they are too small to judge one."""
    apart = APART.keys() & {bank.code for bank in find_treebanks(data.train)}
    only = leaves_to_train(data, languages)
    with progress_display() as show:
        phylodep.train(data.train, out, only=only, apart=apart, progress=show, **options)


@contextmanager
def changed_copy(model, out):
    """Yields a packed copy's folder and manifest. It appears at `out` only once it is whole."""
    draft = out.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    phylodep.pack(model, draft)
    folder = ModelFolder(draft)
    manifest = folder.read_manifest()
    yield folder, manifest
    folder.commit(manifest)
    draft.rename(out)


def by_language(trained, data, out, tokenisers_from=None):
    """With one leaf for each language."""
    with changed_copy(trained, out) as (folder, manifest):
        merge_treebanks(manifest)
        for code in data.trained_on_test():
            manifest.data[code].trained_on_test = True
        if tokenisers_from:
            lender = phylodep.load(tokenisers_from).stored
            manifest.recipes["tokeniser"] = lender.manifest.recipes["tokeniser"]
            for name, node in manifest.nodes.items():
                node.parts["tokeniser"] = lender.manifest.nodes[name].parts["tokeniser"]
                if not node.has("parser"):
                    node.parts = dict.fromkeys(node.parts, Training())
            folder.copy_files(lender.folder, manifest.digests)


def finish(model, out, recipe, small=None):
    """`adapt` is to go by the named recipe, as its leaves need not be packed."""
    with changed_copy(model, out) as (folder, manifest):
        trim_tables(folder, manifest)
        trim_signatures(folder, manifest)
        for name, component in phylodep.RECIPES[recipe].components().items():
            # A large model's networks name its encoder.
            network = {key: one for key, one in manifest.recipes[name].items() if key == "network"}
            manifest.recipes[name] = msgspec.to_builtins(component.recipe) | network
        if small:
            manifest.left_to_small = better_served_by(small, phylodep.load(model))
            manifest.signatures = small.manifest.signatures
            manifest.sentence_hashes = small.manifest.sentence_hashes
            folder.copy_files(small.stored.folder, manifest.digests)


def better_served_by(small, large):
    """The languages that the encoder does not know, and that the small model has more for."""
    strange = (one.code for one in small.languages() if one.code not in ENCODER_KNOWS)
    nearest = {code: small.route(code).ancestor for code in strange}
    return sorted(
        code for code, own in nearest.items() if own == code or own != large.route(code).ancestor
    )


def join(small, large, out):
    """As the package has them, with all their arrays in one folder."""
    shutil.rmtree(out, ignore_errors=True)
    (out / "large").mkdir(parents=True)
    for model, place in [(small, out), (large, out / "large")]:
        shutil.copy(model.stored.folder.manifest_path, place)
        ModelFolder(out).copy_files(model.stored.folder, model.manifest.digests)


def build(data, ntrex, out):
    if not (out / "small-base").exists():
        train(data, out / "small-trained", recipe=SMALL)
        by_language(out / "small-trained", data, out / "small-base")
    if not (out / "teacher").exists():
        known = [code for code in ENCODER_KNOWS if code in family_tree()]
        train(data, out / "large-trained", known, recipe=LARGE, encoder=True)
        by_language(out / "large-trained", data, out / "teacher", out / "small-base")
    if not (out / "small").exists():
        model = out / "small-base"
        if ntrex:
            model = teach(model, out / "teacher", data, ntrex, out / "taught")
        finish(model, out / "small", "default")
    if not (out / "large").exists():
        finish(out / "teacher", out / "large", "large", phylodep.load(out / "small"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--texts", type=Path, help="NTREX's text files, for more languages")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--languages", nargs="+", metavar="CODE", help="only these, for a trial")
    options = parser.parse_args()
    data, out = BundleData(options.ud, options.out / "data", options.languages), options.out
    data.prepare()
    build(data, options.texts, out)
    scores = {size: scored(out / size, data) for size in ("small", "large")}
    small, large = phylodep.load(out / "small"), phylodep.load(out / "large")
    (out / "card.md").write_text(card_tables(small, large, scores, data), "utf-8")
    join(small, large, out / "bundled")
    size = sum(path.stat().st_size for path in (out / "bundled").rglob("*.*"))
    print(f"{size / 1e6:.1f} MB in {out / 'bundled'}")


if __name__ == "__main__":
    main()
