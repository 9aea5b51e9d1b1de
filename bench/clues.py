"""What raw text, a word list and glosses are worth to a language that was left out of training.

    python bench/clues.py ud-treebanks --out runs/clues --words 15000

Each part resumes, and prints a table of docs/figures/clues.md. `--split dev` is for tuning.
"""

import itertools
import random
import tempfile
from collections import Counter, defaultdict
from functools import cached_property

import phylodep
from measure import watch, with_mean
from phylodep.documents.comments import comment
from phylodep.report.table import Table
from study import UNCOVERED, Study, language_of, print_parts, sample, study_options, write
from tune import recipe_with

ISOLATES = ["wo_wtb", "ka_gnc", "ko_gsd"]  # No close relative of theirs is trained on.
NEW = [*UNCOVERED, *ISOLATES]
GLOSSED = ["bej_autogramm", "say_autogramm", "pay_chibergis", "ps_sikaram", "ceb_gja"]

RAW_WORDS = 30_000
EVIDENCE = {"nothing": {}, "raw text": {"raw": True}, "both": {"raw": True, "forms": 200}}
METRICS = {"las": "LAS", "upos": "UPOS", "features": "features"}


class CluesStudy(Study):
    left_out = (*Study.left_out, *ISOLATES, *GLOSSED)
    english = 4  # Its lemmas stand in for glosses.

    @cached_property
    def model(self):
        return phylodep.train(
            self.data,
            self.out / "model",
            only=map(language_of, [*NEW, *GLOSSED]),
            recipe=recipe_with(self.options.changes),
            jobs=self.options.jobs,
            skip_bad=True,
        )

    def given(self, code):
        """What a linguist would have of a language: its sentences, less those that are scored."""
        return sample(self.own_sentences(code)[0], RAW_WORDS)

    def evidence(self, code, *, raw=False, forms=0, wrong=0.0, headwords=False):
        """As the options of `adapt`."""
        sentences, options = self.given(code), {}
        if raw:
            options["raw"] = write(self.out / "raw.conllu", map(bare, sentences))
        if forms:
            entries = word_list(sentences, forms, wrong, headwords)
            options["lexicon"] = write(self.out / "list.tsv", entries)
        return options

    def scores(self, code, sentences, evidence):
        """`evidence` has a column's name, and the options of `evidence` for it."""
        for one in evidence.values():
            options = self.evidence(code, **one)
            if not options and not sentences:
                yield self.las(self.model, code)
            else:
                yield self.after(self.model, code, sentences, cross_validate=False, **options)[0]

    def table(self, sentences, evidence):
        codes = [code for code in NEW if self.own_sentences(code)[1]]
        rows = [[code, *self.scores(code, sentences, evidence)] for code in codes]
        return with_mean(Table(["treebank", *evidence], rows))

    def no_trees(self):
        """LAS from gold words, with no trees."""
        others = {
            "200 forms": {"forms": 200},
            "a tenth wrong": {"forms": 200, "wrong": 0.1},
            "1,000 headwords": {"forms": 1000, "headwords": True},
        }
        return [self.table(0, EVIDENCE | others)]

    def twenty(self):
        """LAS from gold words, after 20 sentences."""
        return [self.table(20, EVIDENCE)]

    def glosses(self):
        """With no trees, from gold words and from those with their glosses."""
        starts = "words", "glosses"
        table = Table(["treebank", *(f"{m}, {s}" for m in METRICS.values() for s in starts)])
        table.header.append("LAS, also as raw text")
        for code in GLOSSED:
            learned, scored = self.own_sentences(code)
            gold = write(self.out / "gold.conllu", sample(scored or learned, RAW_WORDS))
            results = [self.model.evaluate(gold, lang=language_of(code), start=s) for s in starts]
            scores = [one["gold"].scores for one in results]
            table.rows.append([code, *(one.percent(m) for m in METRICS for one in scores)])
            raw = write(self.out / "raw.conllu", learned)  # Of which only the glosses are read.
            with self.adapted(self.model, code, 0, raw=raw) as (adapted, _):
                results = adapted.evaluate(gold, lang=language_of(code), start="glosses")
                table.rows[-1].append(results["gold"].scores.las)
        return [with_mean(table)]

    def cost(self):
        """The whole `adapt` command, with 20 sentences, 5,000 entries and some running text."""
        table = Table(["raw words", "seconds", "MB", "MB of a worker", "MB of its wordbook"])
        sentences = self.own_sentences("fro_profiterole")[0]
        trees = write(self.out / "given.conllu", random.Random(0).sample(sentences, 20))
        text = " ".join(comment(one, "text") for one in sentences).split()
        for size in (100_000, 1_000_000):
            # Each copy has some new forms, as a longer text would.
            words = [
                word + "aeiou"[n % 5] * (n % 7 == 0) * (n // len(text) % 4)
                for n, word in enumerate(itertools.islice(itertools.cycle(text), size))
            ]
            entries = [f"{word}\tn\n" for word in list(dict.fromkeys(words))[:5000]]
            files = (
                write(self.out / "raw.txt", " ".join(words)),
                write(self.out / "list.tsv", entries),
            )
            with tempfile.TemporaryDirectory() as out:
                arguments = "--raw", files[0], "--lexicon", files[1], "--model", self.model.path
                costs = watch("adapt", trees, "--lang", "fro", "--out", out, *arguments)
                folder = (adapted := phylodep.load(out)).stored.folder
                wordbook = folder.arrays_path(adapted.manifest.nodes["fro"].adaptation.wordbook)
                table.rows.append([size, *costs, wordbook.stat().st_size / 1e6])
        return [table]


def rows_of(sentence):
    return [line.split("\t") for line in sentence.split("\n") if line[:1].isdigit()]


def bare(sentence):
    """Its words alone."""
    rows = ([*row[:2], *"_" * 8] for row in rows_of(sentence) if "." not in row[0])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def word_list(sentences, size, wrong=0.0, headwords=False):
    """The lines of a table with the commonest forms or lemmas, each with its commonest tag."""
    uses = defaultdict(Counter)
    for row in (row for one in sentences for row in rows_of(one) if row[0].isdigit()):
        if row[3] != "PUNCT":
            uses[row[2 if headwords and row[2] != "_" else 1].lower()][row[3]] += 1
    forms, chance = sorted(uses, key=lambda form: -uses[form].total())[:size], random.Random(0)
    tags = {form: uses[form].most_common(1)[0][0] for form in forms}
    for form in chance.sample(forms, round(wrong * len(forms))):
        tags[form] = chance.choice([tag for tag in tags.values() if tag != tags[form]])
    return [f"{form}\t{tag}\n" for form, tag in tags.items() if '"' not in form]


def main():
    parts = CluesStudy.no_trees, CluesStudy.twenty, CluesStudy.glosses, CluesStudy.cost
    print_parts(CluesStudy(study_options(__doc__, parts).parse_intermixed_args()))


if __name__ == "__main__":
    main()
