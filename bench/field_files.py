"""Parses real fieldwork files, counts their words and glosses another way, and validates them.

    python bench/field_files.py fieldwork

The folder has the public files that docs/figures/clues.md credits. The other counts use no reader
of phylodep's. A word here has a letter or a digit.
"""

import argparse
import csv
import logging
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.dom import minidom

import phylodep
from phylodep.clues.lexicons.reading import read_wordbook
from phylodep.report.table import Table


def is_word(form):
    return any(map(str.isalnum, form))


def in_cldf(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not row.get("Main_Example_ID")]
    for row in rows:
        words = row["Analyzed_Word"].split("\t") if row["Gloss"] else row["Primary_Text"].split()
        glosses = row["Gloss"].split("\t")
        yield from zip(words, glosses if len(glosses) == len(words) else [""] * 999, strict=False)


def in_flex(path):
    for word in minidom.parse(str(path)).getElementsByTagName("word"):
        items = [one for one in word.getElementsByTagName("item") if one.firstChild]
        values = {one.getAttribute("type"): one.firstChild.data for one in reversed(items)}
        if word.parentNode.tagName == "words":
            yield values.get("txt", ""), values.get("gls", "").strip()


def in_elan(path):
    def tier(name):
        pattern = rf'<TIER [^>]*TIER_ID="{name}".*?</TIER>'
        (body,) = re.findall(pattern, path.read_text("utf-8"), re.DOTALL)
        return re.findall(r'_ID="(\w+)"[^>]*_REF="(\w+)"[^>]*>\s*<ANNOTATION_VALUE>([^<]*)', body)

    glosses = {word: gloss for _, word, gloss in tier("gloss")}
    return ((form, glosses.get(word, "")) for word, _, form in tier("grammatical_words"))


def in_toolbox(path):
    """It counts a word as glossed if its line is, whether or not the two align."""
    text = re.sub(r"\n(?=[^\\\n])", " ", path.read_text("utf-8"))  # A line may go on unmarked.
    for block in re.split(r"\n(?=\\tx )", text)[1:]:
        lines = re.findall(r"^\\mot +(\S.*)", block, re.MULTILINE) or [block.partition("\n")[0][4:]]
        has_glosses = re.search(r"^\\ge +\S", block, re.MULTILINE)
        yield from ((word, has_glosses) for word in " ".join(lines).split())


TEXTS = {
    "kakabe/kakabe.txt": in_toolbox,
    "kalamang/glosses.flextext": in_flex,
    "teop/mc_teop_viv.eaf": in_elan,
    "teop/TextCorpus-metadata.json": lambda path: in_cldf(path.with_name("utterances.csv")),
    "tsez/TextCorpus-metadata.json": lambda path: in_cldf(path.with_name("lines.csv")),
}
LEXICONS = ["apalai/apalai.lift", "kalamang/db.sfm", "tsez/morphemes.csv"]


def validator_errors(path):
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2"]
    said = subprocess.run([*command, "--max-err", "0", path], capture_output=True, text=True)
    assert re.search("PASSED|FAILED", said.stderr), said.stderr
    return len(re.findall(r"\[L\d (?!WARNING)", said.stderr))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, model = parser.parse_args().folder, phylodep.load()
    logging.disable()
    table = Table(["text", "words", "counted", "glossed", "counted", "validator errors", "seconds"])
    for name, count in TEXTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            output, started = Path(scratch, "out.conllu"), time.perf_counter()
            model.parse_file(folder / name, output, "World")
            seconds, errors = time.perf_counter() - started, validator_errors(output)
            rows = [line.split("\t") for line in output.read_text("utf-8").split("\n")]
        ours = ["Gloss=" in row[9] for row in rows if row[0].isdigit() and is_word(row[1])]
        theirs = [bool(gloss) for form, gloss in count(folder / name) if is_word(form)]
        table.rows.append([name, len(ours), len(theirs), sum(ours), sum(theirs), errors, seconds])
    print(table.render("markdown"))
    table = Table(["lexicon", "forms", "with a UD tag"])
    for name in LEXICONS:
        entries = read_wordbook([folder / name], "").entries.values()
        table.rows.append([name, len(entries), sum(any(e.tag for e in own) for own in entries)])
    print(table.render("markdown"))


if __name__ == "__main__":
    main()
