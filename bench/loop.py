"""Plays a linguist who follows docs/starting-a-treebank.md, with a treebank's gold as the answers.

    python bench/loop.py ud-treebanks --out runs/clues --words 15000

It uses the model of bench/clues.py, which has not seen these languages.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import phylodep
from clues import NEW, CluesStudy, bare, rows_of, word_list
from measure import with_mean
from phylodep.documents.comments import comment, with_comment
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.surface import Tokens, align
from phylodep.report.table import Table
from study import language_of, print_parts, sentences_in, study_options, words_in, write

WOLOF, ROUNDS, ROUND_WORDS = "wo_wtb", 3, 400
FIELDS = ["tokens", "lemma", "upos", "feats", "head", "deprel"]


class LoopStudy(CluesStudy):
    def wolof(self):
        """The fields that are corrected in each step, until about 1,500 words are done."""
        with tempfile.TemporaryDirectory() as scratch:
            linguist = Linguist(self.model, self.given(WOLOF), Path(scratch))
            table = Table(["step", "words", *FIELDS], [linguist.tag_vocabulary()])
            table.rows += (linguist.correct_round(number) for number in range(1, ROUNDS + 1))
            table.rows.append(["all", *map(sum, list(zip(*table.rows, strict=True))[1:])])
            table.header.append("for each word")
            for row in table.rows:
                row.append(sum(row[2:]) / row[1] if row[1] else None)
            errors = linguist.release()
        return [table, Table(["validator errors", "released", "gold"], [["level 5", *errors]])]

    def suggested(self):
        """LAS from gold words after rounds of 400 words, chosen by `suggest` or at random."""
        sizes = [ROUND_WORDS * number for number in range(1, ROUNDS + 1)]
        table = Table(
            ["treebank", *(f"{n}, {way}" for n in sizes for way in ("suggested", "random"))]
        )
        for code in (code for code in NEW if self.own_sentences(code)[1]):
            ways = [list(self.rounds(code, seed)) for seed in (None, 0, 1)]
            rows = ((own, statistics.fmean(others)) for own, *others in zip(*ways, strict=True))
            table.rows.append([code, *(las for pair in rows for las in pair)])
        return [with_mean(table)]

    def rounds(self, code, seed):
        """With no seed, `suggest` chooses. A sentence that does not fit a round is passed over."""
        pile = [with_comment(one, "sent_id", str(n)) for n, one in enumerate(self.given(code))]
        words = [with_comment(bare(one), "sent_id", str(n)) for n, one in enumerate(pile)]
        source, lang = write(self.out / "pile.conllu", words), language_of(code)
        model, done = self.model, []
        with tempfile.TemporaryDirectory() as out:
            for _ in range(ROUNDS):
                order = random.Random(seed).sample(range(len(pile)), len(pile))
                if seed is None:
                    order = [int(one.sent_id) for one in model.suggest(source, lang, top=150)]
                done += fitting(pile[number] for number in order if pile[number] not in done)
                file = write(self.out / "given.conllu", done)
                model = phylodep.adapt(
                    file, lang, out, model=self.model, cross_validate=False, jobs=self.options.jobs
                )
                yield self.las(model, code)


def fitting(sentences):
    chosen, room = [], ROUND_WORDS
    for sentence in sentences:
        if (words := words_in([sentence])) <= room:
            chosen.append(sentence)
            room -= words
    return chosen


class Linguist:
    def __init__(self, model, gold, folder):
        self.base, self.model, self.gold, self.folder, self.done = model, model, gold, folder, []
        self.lang, self.pile, self.list = "wo", folder / "pile.conllu", folder / "words.tsv"
        self.story = write(folder / "story.txt", [comment(one, "text") + "\n\n" for one in gold])
        model.parse_file(self.story, self.pile, self.lang, layout="lines")

    def adapt(self):
        clues = {"raw": self.story, "lexicon": self.list, "cross_validate": False}
        out = self.folder / "model"
        self.model = phylodep.adapt(self.done, self.lang, out, model=self.base, **clues)

    def tag_vocabulary(self):
        answers = dict(line.strip().split("\t") for line in word_list(self.gold, None))
        forms = [one for one in self.model.vocabulary(self.pile, self.lang) if one.form in answers]
        write(self.list, [f"{one.form}\t{answers[one.form]}\n" for one in forms])
        self.adapt()
        return ["word list", 0, 0, 0, len(forms), 0, 0, 0]  # Even a right guess loses its `?`.

    def correct_round(self, number):
        """As many sentences as make up a third of the words of the figure that it is set beside."""
        suggested, counts = [], Counter()
        for one in self.model.suggest(self.pile, self.lang, top=200):
            if words_in(gold := [self.gold[int(one.sent_id) - 1] for one in suggested]) >= 520:
                break
            suggested.append(one)
        counts += differences(gold, [one.conllu for one in suggested], FIELDS[:4])
        tagged = (edited(one.conllu, right) for one, right in zip(suggested, gold, strict=True))
        path = self.folder / f"round{number}.conllu"
        self.model.parse_file(
            write(self.folder / "tags.conllu", tagged), path, self.lang, keep_arcs=True
        )
        parsed = sentences_in([path])
        counts += differences(gold, parsed, FIELDS[4:])
        self.done.append(write(path, map(with_gold_arcs, parsed, gold)))
        self.adapt()
        return [f"round {number}", words_in(gold), *(counts[field] for field in FIELDS)]

    def release(self):
        released = self.folder / "released.conllu"
        phylodep.merge(self.pile, self.done, released, release=True)
        gold = [self.gold[int(comment(one, "sent_id")) - 1] for one in sentences_in([released])]
        assert len(gold) == len(sentences_in(self.done))
        paths = released, write(self.folder / "gold.conllu", gold)
        return [self.validator_errors(path) for path in paths]

    def validator_errors(self, path):
        command = [Path(sys.executable).with_name("udvalidate"), "--lang", self.lang]
        said = subprocess.run([*command, "--max-err", "0", path], capture_output=True, text=True)
        assert re.search("PASSED|FAILED", said.stderr), said.stderr
        return len(re.findall(r"\[L\d (?!WARNING)", said.stderr))


def document_of(sentences):
    source = Source.from_text("".join(sentences))
    return Document.join(list(read_conllu(source, phylodep._core.Arcs.PARTIAL, tell=False)))


def differences(gold, guessed, fields):
    """A word that was split wrongly has to be typed, with every field that it has."""
    gold, guessed = document_of(gold), document_of(guessed)
    matches, counts = align(Tokens(gold), Tokens(guessed)).tolist(), Counter()
    for field in fields:
        right, given = (
            one.heads.tolist()
            if field == "head"
            else one.column(field.replace("tokens", "form")).by_word()
            for one in (gold, guessed)
        )
        counts[field] = sum(
            value != ("_" if match < 0 else given[match])
            for value, match in zip(right, matches, strict=True)
        )
    return counts


def edited(guessed, gold):
    """With the right words, lemmas and tags, and no arcs yet."""
    comments = "".join(re.findall("(?m)^#.*\n", guessed))
    rows = ([*row[:4], "_", row[5], "_", "_", "_", row[9]] for row in rows_of(gold))
    return comments + "".join("\t".join(row) + "\n" for row in rows) + "\n"


def with_gold_arcs(parsed, gold):
    """The marks stay, as they do in an editor."""
    rows = zip(rows_of(parsed), rows_of(gold), strict=True)
    lines = ["\t".join([*own[:6], *right[6:8], *own[8:]]) + "\n" for own, right in rows]
    comments = with_comment("".join(re.findall("(?m)^#.*\n", parsed)), "phylodep_checked", "yes")
    return comments + "".join(lines) + "\n"


def main():
    parser = study_options(__doc__, [LoopStudy.wolof, LoopStudy.suggested])
    print_parts(LoopStudy(parser.parse_intermixed_args()))


if __name__ == "__main__":
    main()
