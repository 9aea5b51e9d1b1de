"""Scores a bundled model on what it was not trained on, and stores that in its manifest."""

import logging
import statistics
from collections import defaultdict

import phylodep
from phylodep.store.manifest import Measured
from phylodep.tools.assessment import assess_path
from phylodep.treebanks.annotation import read_annotation

ASSESSED_WORDS = 2000  # For `phylodep report`, which has every node on the way parse them.


def scores_from_text(model, data):
    """By treebank. One whose script the model cannot split is missing."""
    logging.disable(logging.WARNING)
    return model.evaluate(data.held_out(), start="text", threads=2)


def record_scores(path, results, data):
    """A language has the mean over its test sets, for `phylodep languages` and the warning."""
    model, held_out = phylodep.load(path, cache_megabytes=0), data.held_out()
    manifest, by_language = model.manifest, defaultdict(list)
    for code, result in results.items():
        by_language[result.route.language].append(code)
    for language, codes in sorted(by_language.items()):
        las = statistics.fmean(results[code].scores.las for code in codes)
        manifest.measured[language] = Measured(round(las, 2), "text", _source(codes, results))
        if language in manifest.nodes and not results[codes[0]].route.is_borrowed:
            largest = max(codes, key=lambda code: results[code].scores.words)
            gold = read_annotation(held_out[largest])
            gold = gold.where(gold.starts[:-1] < ASSESSED_WORDS)
            manifest.nodes[language].assessment = assess_path(
                model.stored, model.precision, language, gold, "test set", threads=2
            )
    model.stored.folder.commit(manifest)


def _source(codes, results):
    sets = f"{len(codes)} test sets" if codes[1:] else "a test set"
    words = sum(results[code].scores.words for code in codes)
    is_cut = any(results[code].trained_on_test for code in codes)
    return f"{'a fifth of ' * is_cut}{sets} ({words:,} words)"
