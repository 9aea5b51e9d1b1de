"""Trains a large and a small model on the same data, and scores them on languages outside it.

    python bench/large.py ud-current --out runs/large --texts NTREX-128

Each part resumes, and prints a table of docs/figures/large-model.md. `--split dev` is for tuning.
"""

import os
import statistics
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
from study import COVERED, UNCOVERED, Study, language_of, print_parts, study_options, write
from tune import changed

# For the encoder, which takes nearly all the time.
HELD_TO_AVX2 = {
    "CT2_FORCE_CPU_ISA": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


class LargeStudy(Study):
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
    parts = LargeStudy.outside, LargeStudy.teacher, LargeStudy.speed, LargeStudy.confidence
    parser = study_options(__doc__, parts)
    parser.add_argument("--texts", type=Path, help="NTREX's folder of text files")
    parser.add_argument("--layer", type=int)
    print_parts(LargeStudy(parser.parse_intermixed_args()))


if __name__ == "__main__":
    main()
