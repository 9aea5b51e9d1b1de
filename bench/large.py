"""Trains a large and a small model on the same data, and scores them on languages outside it.

    python bench/large.py ud-current --out runs/large --texts NTREX-128

Each part resumes, and prints a table of docs/large-model.md. With `--split dev`, it is for tuning.
"""

import argparse
import logging
import os
import random
import re
import statistics
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from unittest import mock

import numpy as np
from msgspec.structs import replace

import phylodep
from confidence import logistic_regression, observe
from measure import watch, with_mean
from phylodep.documents.surface import Tokens
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from tune import changed

# They stand for a user's new language. XLM-R knows the first five, whose NTREX codes are given.
COVERED = {"hu_szeged": "hun", "eu_bdt": "eus", "et_edt": "est", "bg_btb": "bul", "ur_udtb": "urd"}
UNCOVERED = ["got_proiel", "cu_proiel", "oc_ttb", "xcl_caval", "hbo_ptnk", "fro_profiterole"]
UNCOVERED += ["gun_thomas"]

FEWEST_WORDS = 800  # Of a language that is trained on.
OWN_WORDS = 3000  # With fewer in its training file, its test file is trained on too.
DEV_WORDS = 250

# For the encoder, which takes nearly all the time.
HELD_TO_AVX2 = {
    "CT2_FORCE_CPU_ISA": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def language_of(code):
    return code.partition("_")[0]


def sentences_in(paths):
    texts = (path.read_text("utf-8").strip() for path in paths)
    return [f"{block}\n\n" for text in texts for block in text.split("\n\n")]


def words_in(sentences):
    return sum(len(re.findall(r"^\d+\t", one, re.MULTILINE)) for one in sentences)


def sample(sentences, words):
    """A larger one begins with a smaller."""
    sentences, chosen = list(sentences), []
    random.Random(0).shuffle(sentences)
    while sentences[len(chosen) :] and words > 0:
        chosen.append(sentences[len(chosen)])
        words -= words_in(chosen[-1:])
    return chosen


def write(path, sentences):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(sentences), "utf-8")
    return path


class Study:
    def __init__(self, options):
        self.options, self.out = options, options.out
        self.treebanks = {treebank.code: treebank for treebank in find_treebanks(options.ud)}

    @cached_property
    def data(self):
        """A sample of the largest treebank of each language that is not outside."""
        folder = self.out / "data"
        if folder.exists():
            return folder
        outside, candidates = set(map(language_of, [*COVERED, *UNCOVERED])), []
        for code, treebank in self.treebanks.items():
            own, test = map(sentences_in, (treebank.training_files, treebank.split("test")))
            size = words_in(own) > OWN_WORDS, words_in(own + test)
            if language_of(code) not in outside and size[1] > FEWEST_WORDS:
                candidates.append((size, code))
        largest = {language_of(code): (code, size[0]) for size, code in sorted(candidates)}
        for language, (code, has_enough) in largest.items():
            treebank = self.treebanks[code]
            files = [*treebank.training_files, *([] if has_enough else treebank.split("test"))]
            chosen = sample(sentences_in(files), self.options.words)
            write(folder / f"{language}-ud-train.conllu", chosen)
            if dev := sample(sentences_in(treebank.split("dev")), DEV_WORDS):
                write(folder / f"{language}-ud-dev.conllu", dev)
        return folder

    def model(self, size):
        recipe = phylodep.RECIPES["large" if size == "large" else "default"]
        recipe = replace(recipe, others={"lemmatiser": None})  # No lemma is scored.
        for change in self.options.changes if size == "large" else []:
            recipe = changed(recipe, *change.split("="))
        return phylodep.train(
            self.data,
            self.out / size,
            only=map(language_of, [*COVERED, *UNCOVERED]),
            recipe=recipe,
            encoder=size == "large",
            encoder_layer=self.options.layer if size == "large" else None,
            jobs=self.options.jobs,
            skip_bad=True,
        )

    def own_sentences(self, code):
        """To learn from, and to score on. A treebank with only a test file is cut in two."""
        treebank = self.treebanks[code]
        if treebank.training_files:
            learned, scored = treebank.training_files, treebank.split(self.options.split)
            return sentences_in(learned), sentences_in(scored)
        sentences = sentences_in(treebank.split("test"))
        half = len(sentences) // 2
        return sentences[:half], sentences[half:] if self.options.split == "test" else []

    def las(self, model, code):
        scored = sample(self.own_sentences(code)[1], self.options.scored_words)
        gold, lang = write(self.out / "gold.conllu", scored), language_of(code)
        (result,) = model.evaluate(gold, lang=lang, start="words", threads=2).values()
        return result.scores.las

    @contextmanager
    def adapted(self, model, code, sentences, **options):
        """The model after `adapt` on so many random sentences, and the seconds that it took."""
        chosen = random.Random(0).sample(self.own_sentences(code)[0], sentences)
        files = [write(self.out / "given.conllu", chosen)] if chosen else []
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            adapted = phylodep.adapt(files, language_of(code), out, model=model, **options)
            yield adapted, time.perf_counter() - started

    def after(self, model, code, sentences, **options):
        with self.adapted(model, code, sentences, **options) as (adapted, seconds):
            return self.las(adapted, code), seconds

    def outside(self):
        """LAS from gold words, with no annotation and after 20 sentences."""
        small, large, tables = self.model("small"), self.model("large"), []
        for codes in (COVERED, UNCOVERED):
            table = Table(["treebank", "small", "large", "small, 20", "large, 20", "seconds"])
            for code in (code for code in codes if self.own_sentences(code)[1]):
                after, _ = self.after(small, code, 20, cross_validate=False)
                before = self.las(small, code), self.las(large, code)
                table.rows.append([code, *before, after, *self.after(large, code, 20)])
            tables.append(with_mean(table))
        return tables

    def speed(self):
        """The whole command on one core, from Hungarian raw text. The rate leaves out its start."""
        whole = Tokens(gold := read_annotation(self.treebanks["hu_szeged"].split("test"))).text()
        command = ["parse", "--text", "--lang", "hu", "--model", self.model("large").path]
        cores, table = (
            os.sched_getaffinity(0),
            Table(["kernels", "one sentence, s", "words/s", "peak MB"]),
        )
        os.sched_setaffinity(0, [min(cores)])
        for name, settings in {"the fastest": {}, "AVX2": HELD_TO_AVX2}.items():
            with mock.patch.dict(os.environ, settings):
                first = write(self.out / "first.txt", whole.partition(". ")[0])
                start = statistics.median(watch(*command, first)[0] for _ in range(3))
                seconds, peak, _ = watch(*command, write(self.out / "whole.txt", whole))
            table.rows.append(
                [name, start, round(gold.word_count / (seconds - start)), round(peak)]
            )
        os.sched_setaffinity(0, cores)
        return [table]

    def confidence(self):
        """Fits the fields of the large recipe's `Calibration`, on dev sets alone."""
        large, observed = self.model("large"), []
        for number, code in enumerate([*COVERED, *UNCOVERED[:-1]]):
            treebank, sentences = self.treebanks[code], 300 if number % 5 == 1 else 20
            observed.append(list(observe(large, treebank)))
            with self.adapted(large, code, sentences, cross_validate=False) as (adapted, _):
                observed.append(list(observe(adapted, treebank)))
        table = Table(["tags", "unseen", "", "little data", "", "much data", ""])
        for tags, pairs in zip(["given", "own"], zip(*observed, strict=True), strict=True):
            inputs, outcomes = map(np.concatenate, zip(*pairs, strict=True))
            table.rows.append([tags, *logistic_regression(inputs, outcomes).tolist()])
        return [table]

    def teacher(self):
        """The small model's LAS from gold words, once the large one has taught it from NTREX."""
        small, large = self.model("small"), self.model("large")
        table = Table(["treebank", "taught", "seconds"])
        for code, ntrex in COVERED.items():
            (source,) = self.options.texts.glob(f"*.{ntrex}.txt")
            # Each of its lines becomes a paragraph, as many are headlines with no full stop.
            text = write(self.out / "raw.txt", source.read_text("utf-8").replace("\n", "\n\n"))
            table.rows.append([code, *self.after(small, code, 0, raw=text, teacher=large)])
        return [with_mean(table)]


def main():
    parts = {
        part.__name__: part
        for part in (Study.outside, Study.teacher, Study.speed, Study.confidence)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path, help="a folder of the treebanks that may be used")
    parser.add_argument("changes", nargs="*", metavar="FIELD=VALUE", help="to the large recipe")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--texts", type=Path, help="NTREX's folder of text files")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--words", type=int, default=6000, help="the most of each language")
    parser.add_argument("--scored-words", type=int, default=10_000, help="the most of each")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--layer", type=int)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_intermixed_args()
    logging.disable()
    study = Study(options)
    for part in map(parts.get, options.parts):
        print(f"## {part.__doc__}\n", flush=True)
        for table in part(study):
            print(table.render("markdown"), flush=True)


if __name__ == "__main__":
    main()
