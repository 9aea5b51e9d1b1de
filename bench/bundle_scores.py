"""Scores a bundled model on what it was not trained on, and stores that in its manifest."""

import logging
import statistics
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import phylodep
from bundle_data import first_words
from phylodep.store.manifest import Measured
from phylodep.tools.assessment import assess_path
from phylodep.treebanks.annotation import read_annotation
from published import UDPIPE_2
from study import sentences_in, write

# Of each test set, for the large model and for `phylodep report`, to which each word costs much.
SAMPLE_WORDS = 2000


class Result(msgspec.Struct):
    """Of one treebank, from raw text."""

    language: str
    kind: str  # As a route's.
    trained_on_test: bool
    scores: dict[str, float | None]

    @property
    def las(self):
        return self.scores["las"]


def scored(path, data):
    """By treebank, but for any that it cannot split or leaves to the small model."""
    saved = path.with_suffix(".json")
    if not saved.exists():
        logging.disable(logging.WARNING)
        model = phylodep.load(path, cache_megabytes=200)
        own = {code: one for code, one in data.held_out().items() if model.serving(code) is model}
        results = _results(model, own)
        _record_measured(model.manifest, results)
        if not model.stored.pin:
            _record_assessments(model, results, own)
        model.stored.folder.commit(model.manifest)
        saved.write_bytes(msgspec.json.encode(results))
    return msgspec.json.decode(saved.read_bytes(), type=dict[str, Result])


def _results(model, held_out):
    with TemporaryDirectory() as scratch:
        for code in held_out.keys() - UDPIPE_2.keys() if model.stored.pin else []:
            sample = first_words(sentences_in(held_out[code]), SAMPLE_WORDS)
            held_out[code] = [write(Path(scratch, f"{code}-ud-test.conllu"), sample)]
        found = model.evaluate(held_out, start="text", threads=2)
    return {
        code: Result(one.route.language, one.route.kind, one.trained_on_test, one.scores.as_dict())
        for code, one in found.items()
    }


def _by_language(results):
    codes = defaultdict(list)
    for code, result in results.items():
        codes[result.language].append(code)
    return sorted(codes.items())


def _record_measured(manifest, results):
    """A language has the mean over its test sets, for `phylodep languages` and the warning."""
    manifest.measured = {}
    for language, codes in _by_language(results):
        own = [results[code] for code in codes]
        las = statistics.fmean(result.las for result in own)
        sets = f"{len(own)} test sets" if own[1:] else "a test set"
        is_cut = any(result.trained_on_test for result in own)
        words = sum(result.scores["words"] for result in own)
        source = f"{'a fifth of ' * is_cut}{sets} ({words:,} words)"
        manifest.measured[language] = Measured(round(las, 2), "text", source)


def _record_assessments(model, results, held_out):
    for language, codes in _by_language(results):
        if language in model.manifest.nodes and not model.route(language).is_borrowed:
            largest = max(codes, key=lambda code: results[code].scores["words"])
            gold = read_annotation(held_out[largest])
            gold = gold.where(gold.starts[:-1] < SAMPLE_WORDS)
            model.manifest.nodes[language].assessment = assess_path(
                model.stored, model.precision, language, gold, "test set", threads=2
            )
