"""How well selected languages predict a full parser's scores, beside random sets of that size.

python bench/representatives.py ud-treebanks-v2.2 --selection runs/select --model runs/default-0
"""

import argparse
import json
import random
import statistics
from pathlib import Path

import phylodep
from phylodep.phylogeny.languages import language_of
from phylodep.report.table import Table
from phylodep.treebanks.discovery import find_treebanks

RANDOM_SETS = 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--selection", type=Path, nargs="+", required=True)
    parser.add_argument("--model", type=Path, required=True)
    options = parser.parse_args()
    tests = {}
    for treebank in find_treebanks(options.ud):
        if treebank.training_files:
            tests.setdefault(language_of(treebank.code), []).extend(treebank.split("test"))
    results = phylodep.load(options.model).evaluate(tests)
    uas = {code: result.scores.uas for code, result in results.items()}
    truth = phylodep.extrapolate(uas, list(uas))

    header = ["test UAS from", "mean", "deviation", "error", "median error of random sets"]
    table = Table([*header, "random sets that do better"])
    table.rows.append([f"all {len(uas)} languages", *truth, None, None, None])
    for folder in options.selection:
        clusters = json.loads((folder / "selection.json").read_text("utf-8"))["clusters"]
        estimate = phylodep.extrapolate(uas, {code: len(one) for code, one in clusters.items()})
        chance, error = random.Random(0), estimate.error(truth)
        sets = (chance.sample(sorted(uas), len(clusters)) for _ in range(RANDOM_SETS))
        errors = [phylodep.extrapolate(uas, chosen).error(truth) for chosen in sets]
        better = f"{sum(other < error for other in errors)} of {RANDOM_SETS}"
        name = f"{len(clusters)} representatives"
        table.rows.append([name, *estimate, error, statistics.median(errors), better])
    print(table.render("markdown"), end="")


if __name__ == "__main__":
    main()
