"""Sets `--lang auto` beside the family tree's choice, on the languages with no training data.

python bench/placement.py ud-treebanks-v2.2 --model runs/default-0
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import phylodep
from phylodep.report.table import Table
from phylodep.treebanks.discovery import find_treebanks

GIVEN_TREES = 5


def with_trees_only_in(count, text):
    sentences = [[row.split("\t") for row in s.split("\n")] for s in text.strip().split("\n\n")]
    for row in (row for rows in sentences[count:] for row in rows if len(row) == 10):
        row[6:8] = "__"
    return "".join("\n".join(map("\t".join, rows)) + "\n\n" for rows in sentences)


def placement_table(model, files):
    """LAS on each file. The last choice has seen the trees of its first few sentences."""
    choices = ["root", "family tree", "auto", f"{GIVEN_TREES} trees"]
    table = Table(["language", *(f"{name}{end}" for name in choices for end in ("", " LAS"))])
    for code, path in files.items():
        nodes = [model.nodes[0], code]
        with tempfile.TemporaryDirectory() as scratch:
            for count in (0, GIVEN_TREES):
                given = Path(scratch, "given.conllu")
                given.write_text(with_trees_only_in(count, path.read_text("utf-8")), "utf-8")
                nodes.append(model.place(given)[0].name)
        results = [model.evaluate({code: path}, lang=node)[code] for node in nodes]
        table.rows.append([code, *(x for r in results for x in (r.route.ancestor, r.scores.las))])
    means = [statistics.fmean(row[2 + 2 * n] for row in table.rows) for n in range(len(choices))]
    table.rows.append(["mean", *(cell for mean in means for cell in ("", mean))])
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    options = parser.parse_args()
    unseen = {
        treebank.code: treebank.split("test")[0]
        for treebank in find_treebanks(options.ud)
        if not treebank.training_files
    }
    print(placement_table(phylodep.load(options.model), unseen).render("markdown"), end="")
