"""Chooses the treebanks of the bundled models, and cuts each into training, dev and test parts."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from phylodep.treebanks.discovery import find_treebanks
from phylodep.treebanks.download import metadata_of
from study import language_of, sentences_in, words_in, write

ENOUGH_WORDS = 20_000  # A language with fewer in its other files trains on its test files too.
TRAINED_SHARE_OF_TEST = 4 / 5
DEV_WORDS = 2000  # At most, and at most half of a dev file. The rest of it is trained on.

# Each would mislead its language's parser.
APART = {
    "ja_gsdluw": "splits words otherwise",
    "en_atis": "has no punctuation",
    "tr_atis": "has no punctuation",
    "fr_alts": "is from the 16th century",
}

_OPEN = re.compile(r"CC BY(-SA)? \d\.\d|CC0 1\.0|PD")
_LINKED = re.compile(r"creativecommons\.org/licenses/([a-z-]+)/")
_NON_COMMERCIAL = re.compile(r"BY-NC|Non-?Commercial", re.IGNORECASE)
# Google's treebanks record this, and keep a line of boilerplate from before it.
_RELICENSED = 'permission to drop the "NC" restriction'


def objection_to(folder):
    """Why a treebank's licence keeps it out, or nothing."""
    stated = metadata_of(folder)["License"]
    if not _OPEN.fullmatch(stated):
        return f"its licence is {stated}"
    readme = "".join(path.read_text("utf-8") for path in folder.glob("README.*"))
    if _NON_COMMERCIAL.search(readme) and _RELICENSED not in readme:
        return f"its README says both {stated} and non-commercial"
    linked = {f"CC {kind.upper()}" for kind in _LINKED.findall(_licence_text(folder))}
    if linked and stated.rpartition(" ")[0] not in linked:
        return f"its README says {stated} and its LICENSE.txt {min(linked)}"
    return ""


def _licence_text(folder):
    return "".join(path.read_text("utf-8") for path in folder.glob("LICENSE*"))


def folder_of(treebank):
    return next(iter(treebank.files)).parent


@dataclass(frozen=True)
class BundleData:
    """Three folders of files, named as UD's are. No model is trained on `dev` or `test`."""

    ud: Path
    out: Path
    languages: list[str] | None = None  # Only these, for a trial.

    @property
    def train(self):
        return self.out / "train"

    @property
    def dev(self):
        return self.out / "dev"

    @property
    def test(self):
        return self.out / "test"

    def has(self, language):
        return not self.languages or language in self.languages

    def treebanks(self):
        return [one for one in find_treebanks(self.ud) if self.has(language_of(one.code))]

    def open_treebanks(self):
        return [bank for bank in self.treebanks() if not objection_to(folder_of(bank))]

    def trained_on_test(self):
        return {path.name.partition("-")[0] for path in self.train.glob("*-train-test.conllu")}

    def held_out(self):
        """By code, the test files of every treebank, open or not, less what is trained on."""
        treebanks = [*self.treebanks(), *find_treebanks(self.test)]
        return {bank.code: bank.split("test") for bank in treebanks if bank.split("test")}

    def prepare(self):
        if (done := self.out / "done").exists():
            return
        treebanks, words = self.open_treebanks(), Counter()
        for bank in treebanks:
            own = sentences_in(bank.training_files + bank.split("dev"))
            words[language_of(bank.code)] += words_in(own)
        for bank in treebanks:
            self._cut(bank, uses_test=words[language_of(bank.code)] < ENOUGH_WORDS)
        done.touch()

    def _cut(self, bank, *, uses_test):
        dev, test = sentences_in(bank.split("dev")), sentences_in(bank.split("test"))
        held = first_words(dev, min(DEV_WORDS, words_in(dev) // 2))
        trained = int(len(test) * TRAINED_SHARE_OF_TEST) if uses_test else 0
        parts = {
            self.train / f"{bank.code}-ud-train.conllu": sentences_in(bank.training_files),
            self.train / f"{bank.code}-ud-train-dev.conllu": dev[len(held) :],
            self.train / f"{bank.code}-ud-train-test.conllu": test[:trained],
            self.dev / f"{bank.code}-ud-dev.conllu": held,
            self.test / f"{bank.code}-ud-test.conllu": test[trained:],
        }
        for path, sentences in parts.items():
            if sentences:
                write(path, sentences)


def first_words(sentences, words):
    """Whole sentences."""
    count = 0
    while words > 0 and count < len(sentences):
        words -= words_in([sentences[count]])
        count += 1
    return sentences[:count]
