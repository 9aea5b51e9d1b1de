"""What the studies of new languages share: a training set without them, and their own data."""

import argparse
import logging
import random
import re
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import phylodep
from phylodep.treebanks.discovery import find_treebanks

# They stand for a user's new language. XLM-R knows the first five, whose NTREX codes are given.
COVERED = {"hu_szeged": "hun", "eu_bdt": "eus", "et_edt": "est", "bg_btb": "bul", "ur_udtb": "urd"}
UNCOVERED = ["got_proiel", "cu_proiel", "oc_ttb", "xcl_caval", "hbo_ptnk", "fro_profiterole"]
UNCOVERED += ["gun_thomas"]

FEWEST_WORDS = 800  # Of a language that is trained on.
OWN_WORDS = 3000  # With fewer in its training file, its test file is trained on too.
DEV_WORDS = 250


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
    left_out = (*COVERED, *UNCOVERED)
    english = 1  # It has so many times the words of another language.

    def __init__(self, options):
        self.options, self.out = options, options.out
        self.treebanks = {treebank.code: treebank for treebank in find_treebanks(options.ud)}

    @cached_property
    def data(self):
        """A sample of the largest treebank of each language that is not outside."""
        folder = self.out / "data"
        if folder.exists():
            return folder
        outside, candidates = set(map(language_of, self.left_out)), []
        for code, treebank in self.treebanks.items():
            own, test = map(sentences_in, (treebank.training_files, treebank.split("test")))
            size = words_in(own) > OWN_WORDS, words_in(own + test)
            if language_of(code) not in outside and size[1] > FEWEST_WORDS:
                candidates.append((size, code))
        largest = {language_of(code): (code, size[0]) for size, code in sorted(candidates)}
        for language, (code, has_enough) in largest.items():
            treebank = self.treebanks[code]
            files = [*treebank.training_files, *([] if has_enough else treebank.split("test"))]
            chosen = sample(
                sentences_in(files), self.options.words * (self.english if language == "en" else 1)
            )
            write(folder / f"{language}-ud-train.conllu", chosen)
            if dev := sample(sentences_in(treebank.split("dev")), DEV_WORDS):
                write(folder / f"{language}-ud-dev.conllu", dev)
        return folder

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


def study_options(description, parts):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("ud", type=Path, help="a folder of the treebanks that may be used")
    parser.add_argument("changes", nargs="*", metavar="FIELD=VALUE", help="to the recipe")
    parser.add_argument("--out", type=Path, required=True)
    names = [part.__name__ for part in parts]
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    parser.add_argument("--words", type=int, default=6000, help="the most of each language")
    parser.add_argument("--scored-words", type=int, default=10_000, help="the most of each")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--jobs", type=int)
    return parser


def print_parts(study):
    logging.disable()
    for part in (getattr(study, name) for name in study.options.parts):
        print(f"## {part.__doc__}\n", flush=True)
        for table in part():
            print(table.render("markdown"), flush=True)
