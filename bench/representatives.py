"""How well `select`'s languages predict a parser's mean, beside random sets of the same size.

    python bench/representatives.py ud-treebanks-v2.2 --out runs/select --models runs/default-0
    python bench/representatives.py ud-treebanks --out runs/select-today

With no models, it takes the scores of the bundled ones and of the peers.
"""

import argparse
import logging
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np

import phylodep
from phylodep.phylogeny.languages import language_of
from phylodep.report.table import Table
from phylodep.similarity.clusters import best_of, search
from phylodep.similarity.regression import Regression
from phylodep.similarity.strata import Wishes, stratified
from phylodep.similarity.traits import Traits
from phylodep.store.folder import BUNDLED_LARGE
from phylodep.treebanks.discovery import find_treebanks
from published import STANZA, UDPIPE_2

COUNTS = range(5, 13)
RANDOM_SETS = 1000


def judged(matrix, scores):
    """The errors are means over `COUNTS`, but for the paper's method, which has its own count."""
    traits, values = Traits.of(matrix), [scores[code] for code in matrix.languages]
    truth, random = statistics.fmean(values), np.random.default_rng(0)
    errors, by_chance, widths, held = [], [], [], 0
    for k in COUNTS:
        chosen = stratified(traits, k, Wishes())
        mean = Regression(traits).predict({code: scores[code] for code in chosen}).mean
        errors.append(abs(mean.value - truth))
        widths.append((mean.high - mean.low) / 2)
        held += mean.low <= truth <= mean.high
        sets = (random.choice(values, k, replace=False) for _ in range(RANDOM_SETS))
        by_chance += (abs(one.mean() - truth) for one in sets)
    error, chance, width = map(statistics.fmean, (errors, by_chance, widths))
    papers = phylodep.extrapolate(scores, best_of(matrix, search(matrix), None, 0).sizes).mean
    interval = f"{held} of {len(COUNTS)}, ± {width:.1f}"
    return [len(values), truth, error, chance, error / chance, interval, abs(papers - truth)]


def matrix_of(treebanks, out):
    return phylodep.transfer_matrix([path for bank in treebanks for path in bank.files], out)


def of_models(treebanks, options):
    """From gold tags, on all of a language's test sets together."""
    matrix, tests = matrix_of(treebanks, options.out), defaultdict(list)
    for bank in treebanks:
        tests[language_of(bank.code)] += bank.split("test")
    for path in options.models:
        results = phylodep.load(path).evaluate(tests)
        for metric in ("uas", "las"):
            scores = {code: getattr(result.scores, metric) for code, result in results.items()}
            yield f"{path.name}, {metric.upper()}", matrix, scores


def of_bundled(treebanks, options):
    """Their stored LAS from raw text, on the languages that they have a treebank of."""
    for name, path in {"small": None, "large": BUNDLED_LARGE}.items():
        scores = {one.code: one.las for one in phylodep.load(path).languages() if one.words}
        own = [bank for bank in treebanks if scores.get(language_of(bank.code))]
        yield name, matrix_of(own, options.out), scores


def of_peers(treebanks, options):
    for name, published in {"UDPipe 2": UDPIPE_2, "Stanza": STANZA}.items():
        own, scores = [bank for bank in treebanks if bank.code in published], defaultdict(list)
        for bank in own:
            scores[language_of(bank.code)].append(published[bank.code])
        means = {code: statistics.fmean(values) for code, values in scores.items()}
        yield name, matrix_of(own, options.out), means


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="where `select` keeps its work")
    parser.add_argument("--models", type=Path, nargs="+")
    options = parser.parse_args()
    logging.disable()
    treebanks = [bank for bank in find_treebanks(options.ud) if bank.training_files]
    table = Table(["scores", "languages", "mean", "error", "of random sets", "ratio"])
    table.header += ["interval holds", "error of the paper's method"]
    for cases in [of_models] if options.models else [of_bundled, of_peers]:
        for name, matrix, scores in cases(treebanks, options):
            table.rows.append([name, *judged(matrix, scores)])
    print(table.render("markdown"), end="")


if __name__ == "__main__":
    main()
