"""Builds the bundled models. Run it again to resume.

python bench/bundle.py ud-treebanks --out runs/bundle
"""

import argparse
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

import phylodep
from bundle_data import APART, BundleData
from phylodep.cli.progress import progress_display
from phylodep.components.lemmatiser.recipe import DEFAULT_LEMMATISER
from phylodep.components.recipe import Packing
from phylodep.treebanks.discovery import find_treebanks
from study import language_of, sentences_in, words_in

TELLING_DEV_WORDS = 800  # With fewer, a treebank cannot show that it needs a leaf of its own.


def packed(recipe, *, family, leaf, epsilon):
    return replace(recipe, packing=Packing(family=family, leaf=leaf), refining_epsilon=epsilon)


_DEFAULT = phylodep.RECIPES["default"]
SMALL = replace(
    packed(_DEFAULT, family=1.2, leaf=0.7, epsilon=0.01),
    tagger=packed(_DEFAULT.tagger, family=2.2, leaf=1.4, epsilon=0.001),
    others={"lemmatiser": packed(DEFAULT_LEMMATISER, family=4, leaf=2, epsilon=0.001)},
)


def candidate_leaves(data):
    """Each language, and those of its treebanks that may turn out to need their own leaves."""
    dev_words = {
        bank.code: words_in(sentences_in(bank.split("dev"))) for bank in find_treebanks(data.dev)
    }
    by_language = defaultdict(list)
    for bank in find_treebanks(data.train):
        by_language[language_of(bank.code)].append(bank.code)
    for codes in by_language.values():
        own = [code for code in codes if dev_words.get(code, 0) >= TELLING_DEV_WORDS]
        yield from sorted({*own, *APART.keys() & codes}) or codes[:1]


def train_small(data, out):
    """With no dev sets, so that every stage is kept: they are too small to judge one."""
    apart = APART.keys() & {bank.code for bank in find_treebanks(data.train)}
    with progress_display() as show:
        return phylodep.train(
            data.train, out, recipe=SMALL, only=candidate_leaves(data), apart=apart, progress=show
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    data = BundleData(options.ud, options.out / "data")
    data.prepare()
    train_small(data, options.out / "small-whole")


if __name__ == "__main__":
    main()
