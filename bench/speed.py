"""Times phylodep beside UDPipe in one run, and prints the tables of docs/figures/speed.md.

    python bench/speed.py ud-treebanks-v2.2 --model runs/default-0 --cache runs/udpipe

The model must have nodes for the treebanks named below. Needs the `bench` and `peers` extras.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import inspect
import itertools
import math
import multiprocessing
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import phylodep
from measure import COMMAND, race, watch
from phylodep import _core
from phylodep.documents.surface import Tokens
from phylodep.documents.symbols import FORM
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from udpipe_peer import DEFAULT, EPOCHS, UDPipe

# The engine was tuned on the first alone.
TREEBANKS = ["hu_szeged", "ga_idt", "vi_vtb", "ta_ttb", "kk_ktb"]
ROUNDS = 7
PEERS = {"UDPipe greedy": "beam_search=1", "UDPipe": DEFAULT}


def held_to(instruction_set, function, **options):
    def held(*arguments):
        _core.select_instruction_set(instruction_set)
        result = function(*arguments, **options)
        _core.select_instruction_set(_core.instruction_sets()[0])
        return result

    return held


def best_and_avx2():
    names = _core.instruction_sets()
    return [name for name in names if name in (names[0], "avx2")]


def words_in(text):
    return sum(line.partition("\t")[0].isdigit() for line in text.split("\n"))


class Suite:
    def __init__(self, options, scratch):
        self.options, self.scratch = options, scratch
        self.treebanks = {treebank.code: treebank for treebank in find_treebanks(options.ud)}
        self.peers = {code: UDPipe(self.treebanks[code], options.cache) for code in TREEBANKS}
        self.model = phylodep.load(options.model)
        self.text = self.test_file("hu_szeged").read_text("utf-8")
        self.sentences = [block + "\n\n" for block in self.text.split("\n\n")[:-1]]

    def test_file(self, code):
        return self.treebanks[code].split("test")[0]

    def file(self, text):
        (self.scratch / "text.conllu").write_text(text, "utf-8")
        return self.scratch / "text.conllu"

    def parsers(self, code, instruction_sets):
        ours = {name: held_to(name, self.model.parse, lang=code) for name in instruction_sets}
        return ours | {name: self.peers[code].parser(options) for name, options in PEERS.items()}

    def test_sets(self):
        """One core, model loaded, CoNLL-U text in and out. No call remembers another's forms."""
        names = [name for name in _core.instruction_sets() if name == "avx2" or "vnni" in name]
        table = Table(["treebank", "parser", "words/s", "LAS", "× greedy", "× default"])
        for code in TREEBANKS:
            gold, parsers = self.test_file(code), self.parsers(code, names)
            text = gold.read_text("utf-8")
            timings = race({name: partial(parse, text) for name, parse in parsers.items()}, ROUNDS)
            for name, timing in timings.items():
                scores = phylodep.evaluate(gold, self.file(parsers[name](text)))
                ratios = (timings[peer].median / timing.median for peer in PEERS)
                table.rows.append([code, name, timing.rate(scores.words), scores.las, *ratios])
        return table

    def threads(self):
        """From Python, with the Hungarian parser. The file has all the test sets."""
        everything = "".join(self.test_file(code).read_text("utf-8") for code in self.treebanks)
        from_file = partial(self.model.parse_file, self.file(everything), os.devnull, "hu")
        cases = {
            "a string": (self.text, partial(self.model.parse, self.text, "hu"), 10 * ROUNDS),
            "a file": (everything, from_file, ROUNDS),
        }
        table = Table(["input", "one thread, words/s", "two threads, words/s", "ratio"])
        for name, (text, parse, rounds) in cases.items():
            one, two = race({n: partial(parse, threads=n) for n in (1, 2)}, rounds).values()
            rates = (timing.rate(words_in(text)) for timing in (one, two))
            table.rows.append(
                [f"{name} of {words_in(text):,} words", *rates, one.median / two.median]
            )
        return table

    def raw_text(self):
        """From the Hungarian test set's raw text to trees, on one core."""
        gold = self.test_file("hu_szeged")
        text = Tokens(read_annotation([gold])).text()
        systems = {
            "phylodep": partial(self.model.parse, lang="hu"),
            "UDPipe": self.peers["hu_szeged"].pipeline(),
        }
        timings = race({name: partial(parse, text) for name, parse in systems.items()}, ROUNDS)
        table = Table(["system", "words/s", "LAS", "time, to phylodep's"])
        for name, timing in timings.items():
            scores = phylodep.evaluate(gold, self.file(systems[name](text)))
            ratio = timing.median / timings["phylodep"].median
            table.rows.append([name, timing.rate(scores.words), scores.las, ratio])
        return table

    def steps(self):
        """The same text, and the parser alone on its CoNLL-U. The rest is the difference."""
        text, words = (
            Tokens(read_annotation([self.test_file("hu_szeged")])).text(),
            words_in(self.text),
        )
        table = Table(
            [
                "instruction set",
                "from text, words/s",
                "the parser, words/s",
                "the rest, to the parser's time",
            ]
        )
        for name in best_and_avx2():
            parse = held_to(name, self.model.parse, lang="hu")
            cases = {"text": partial(parse, text), "tags": partial(parse, self.text)}
            whole, parser = race(cases, 3 * ROUNDS).values()
            table.rows.append(
                [name, whole.rate(words), parser.rate(words), whole.median / parser.median - 1]
            )
        return table

    def short_texts(self):
        """10,000 sentences of Hungarian raw text, to documents."""
        files = self.treebanks["hu_szeged"].files
        lines = (line for path in files for line in path.read_text("utf-8").split("\n"))
        sentences = [line.removeprefix("# text = ") for line in lines if line[:8] == "# text ="]
        texts = list(itertools.islice(itertools.cycle(sentences), 10_000))
        analyse = partial(self.model.analyse, lang="hu")
        cases = {
            "one string": partial(analyse, "\n\n".join(texts)),
            "analyse_many": lambda: list(self.model.analyse_many(texts, "hu")),
            "a call for each": lambda: list(map(analyse, texts)),
        }
        timings, words = race(cases, 3), cases["one string"]().word_count
        table = Table(["interface", "words/s", "time, to one string's"])
        for name, timing in timings.items():
            ratio = timing.median / timings["one string"].median
            table.rows.append([name, timing.rate(words), ratio])
        return table

    def sentence_lengths(self):
        """Hungarian test sentences, and the same words joined into sentences of 300."""
        rows = [row.split("\t", 1)[1] for row in self.text.split("\n") if row[:1].isdigit()]
        blank = ["\t".join([*row.split("\t")[:5], "_", "_", "_", "_"]) for row in rows[:9000]]
        texts = {
            "up to 12": "".join(s for s in self.sentences if words_in(s) <= 12),
            "over 40": "".join(s for s in self.sentences if words_in(s) > 40),
            "300": "".join(
                f"{n % 300 + 1}\t{row}\n" + "\n" * (n % 300 == 299) for n, row in enumerate(blank)
            ),
        }
        parsers = self.parsers("hu_szeged", best_and_avx2())
        table = Table(["words in a sentence", *(f"{name}, words/s" for name in parsers)])
        for length, text in texts.items():
            timings = race({name: partial(parse, text) for name, parse in parsers.items()}, ROUNDS)
            table.rows.append(
                [length, *(timing.rate(words_in(text)) for timing in timings.values())]
            )
        return table

    def instruction_sets(self):
        """On the Hungarian test set. The peak is that of float32 multiply-adds in registers."""
        source, program = Path(__file__).with_name("peak.cpp"), self.scratch / "peak"
        subprocess.run(["c++", "-O2", "-march=native", source, "-o", program], check=True)
        peak = float(subprocess.check_output(program))
        words, work = words_in(self.text), self._multiplications()
        table = Table(["instruction set", "precision", "words/s", f"of {2e-9 * peak:.0f} GFLOP/s"])
        for name in _core.instruction_sets():
            _core.select_instruction_set(name)
            for precision in dict.fromkeys([_core.fastest_precision().name, "float32"]):
                model = phylodep.load(self.model.path, precision=precision)
                timing = race({"": partial(model.parse, self.text, "hu")}, ROUNDS)[""]
                table.rows.append(
                    [name, precision, timing.rate(words), f"{work / timing.median / peak:.0%}"]
                )
        _core.select_instruction_set(_core.instruction_sets()[0])
        return table

    def _multiplications(self):
        document, manifest = read_annotation([self.test_file("hu_szeged")]), self.model.manifest
        uses = {
            "spelling.": sum(map(len, document.column(FORM).values)),
            "context.": document.word_count,
            "projection.": document.word_count,
            "scorer.screen": int((document.lengths**2).sum()),
            "scorer.labels": document.word_count,
        }
        parameters = self.model.stored.components["parser"].parameters(manifest.vocabulary)
        return sum(
            n * math.prod(parameter.shape)
            for name, parameter in parameters.items()
            for part, n in uses.items()
            if name.startswith(part)
        )

    def interfaces(self):
        """With the Hungarian parser. The large inputs are all the treebanks' files, over again."""
        one = next(sentence for sentence in self.sentences if words_in(sentence) == 20)
        command = ["parse", "--model", self.model.path, "--lang", "hu", "-o", os.devnull]
        table = Table(["interface", "input", "seconds", "words/s", "peak MB"])

        def whole_process(text):
            return partial(
                subprocess.run, [*COMMAND, *command, "-"], input=text.encode(), check=True
            )

        cases = {
            ("Python", "one sentence"): (one, partial(self.model.parse, one, "hu")),
            ("Python", "test set"): (self.text, partial(self.model.parse, self.text, "hu")),
            ("command", "one sentence"): (one, whole_process(one)),
            ("command", "test set"): (self.text, whole_process(self.text)),
        }
        for case, (text, work) in cases.items():
            timing = race({"": work}, 3 * ROUNDS)[""]
            table.rows.append([*case, f"{timing.median:.4f}", timing.rate(words_in(text)), None])

        texts = [path.read_text("utf-8") for bank in self.treebanks.values() for path in bank.files]
        for millions in (1, 10):
            words, large = 0, self.scratch / "large.conllu"
            with large.open("w", encoding="utf-8") as stream:
                for text in texts * 100:
                    if words < millions * 1e6:
                        words += words_in(text)
                        stream.write(text)
            seconds, peak, _ = watch(*command, large)
            table.rows.append(
                ["command", f"{words:,} words", seconds, f"{words / seconds:,.0f}", round(peak)]
            )
        return table

    def eight_bits(self):
        """Test LAS with 8-bit products, less that with float32, on every treebank."""
        exact, rounded = (
            phylodep.load(self.model.path, precision=precision).evaluate(self.options.ud, threads=2)
            for precision in ("float32", "int8")
        )
        changes = {code: rounded[code].scores.las - exact[code].scores.las for code in exact}
        large = [code for code in exact if exact[code].scores.words > 5000]
        worst = min(large, key=changes.get)
        row = [len(changes), statistics.fmean(changes.values()), changes[worst], worst]
        return Table(["treebanks", "mean change", "worst, of those over 5,000 words", "on"], [row])

    def training(self):
        """Hungarian from scratch, start-up and dev scoring included.

        UDPipe trains on one core, while the other trains ours over and over.
        """
        treebank, runs = self.treebanks["hu_szeged"], []
        peer = UDPipe(treebank, self.scratch / "udpipe")
        process = multiprocessing.get_context("spawn").Process(target=peer.model, args=["parser"])
        process.start()
        while process.is_alive():
            runs.append(self._train(treebank))

        las = phylodep.evaluate(
            self.test_file("hu_szeged"), self.file(peer.parser()(self.text))
        ).las
        seconds, words = (
            peer.training_seconds["parser"],
            read_annotation(treebank.training_files).word_count,
        )
        theirs = EPOCHS * words / seconds
        table = Table(["system", "seconds", "words/s", "× UDPipe", "test LAS"])
        table.rows.append(["UDPipe", seconds, round(theirs), 1.0, las])
        for number, (seconds, speed, las) in enumerate(runs, start=1):
            table.rows.append(
                [f"phylodep, run {number}", seconds, round(speed), speed / theirs, las]
            )
        return table

    def _train(self, treebank):
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            model = phylodep.train(list(treebank.files), out, parser_only=True, jobs=1)
            seconds = time.perf_counter() - started
            words = sum(stage.words for stage in model.manifest.nodes["hu"].parts["parser"].history)
            las = model.evaluate(treebank.split("test"))[treebank.code].scores.las
        return seconds, words / seconds, las


PARTS = [
    "test_sets",
    "threads",
    "raw_text",
    "steps",
    "short_texts",
    "sentence_lengths",
    "instruction_sets",
    "interfaces",
    "eight_bits",
    "training",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="for UDPipe's models")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(options, Path(scratch))
        for part in (getattr(suite, name) for name in options.parts):
            title = part.__name__.replace("_", " ").capitalize()
            print(
                f"## {title}\n\n{inspect.getdoc(part)}\n\n{part().render('markdown')}", flush=True
            )


if __name__ == "__main__":
    main()
