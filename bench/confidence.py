"""Fits the fields of the parser's `Calibration`, on dev sets alone.

    python bench/confidence.py ud-treebanks --dev runs/bundle/data/dev

It reads the bundled model, in its own languages and before and after it is adapted to others.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import phylodep
from adapting import UNSEEN, Treebank
from phylodep.components.parser.calibration import Calibration, log_odds
from phylodep.components.parser.predictor import PROBABILITY
from phylodep.documents.scoring import arc_errors
from phylodep.documents.symbols import DEPREL, HEAD
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks

WORDS = 1500  # Of each dev set, so that they weigh alike.


def observe(model, treebank):
    """With given tags and the tagger's: the regression's inputs, and which arcs were right."""
    gold, route = read_annotation(treebank.split("dev")), model.route(treebank.code)
    gold, pipeline = gold.where(gold.starts[:-1] < WORDS), model.pipeline(treebank.code)
    words = model.stored.part(route.node, "parser", is_borrowed=route.is_borrowed).words
    plenty = Calibration().plenty(words) if words else 0
    shares = [0, 1 - plenty, plenty] if words else [1, 0, 0]
    for retag in (False, True):
        options = phylodep.ParseOptions(retag=retag, confidence=True)
        parsed = pipeline.annotate(gold.without([HEAD, DEPREL]), options)
        chances = parsed.vectors[PROBABILITY]
        inputs = np.kron(shares, np.column_stack([log_odds(chances), np.ones(gold.word_count)]))
        yield inputs, ~np.any(arc_errors(gold, parsed), axis=0)


def logistic_regression(inputs, outcomes):
    """By Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(10):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - outcomes))
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--dev", type=Path, required=True, help="those that bundle.py held out")
    options = parser.parse_args()
    bundled = phylodep.load()
    seen = [list(observe(bundled, treebank)) for treebank in find_treebanks(options.dev)]
    with tempfile.TemporaryDirectory() as scratch:
        for treebank in (bank for bank in find_treebanks(options.ud) if bank.code in UNSEEN):
            own = Treebank(treebank, Path(scratch))
            seen.append(list(observe(bundled, treebank)))
            adapted = (own.adapt(own.sentences[:size]) for size in (20, 100))
            seen += (list(observe(model, treebank)) for model in adapted)
    fits = [
        logistic_regression(*map(np.concatenate, zip(*setting, strict=True))).reshape(3, 2)
        for setting in zip(*seen, strict=True)
    ]
    for name, rows in zip(["unseen", "little_data", "much_data"], np.stack(fits, 1), strict=True):
        print(f"{name}={rows.round(2).tolist()},")


if __name__ == "__main__":
    main()
