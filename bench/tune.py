"""Scores a variant of the default recipe on dev sets alone, in about ten minutes on one core.

    python bench/tune.py ud-treebanks-v2.2 --out runs/tune rate=0.003 noise.units=0.3
    python bench/tune.py ud-treebanks-v2.2 --out runs/text --from text tagger.rate=0.01

Tiny and zero-shot languages have no dev sets, so others stand in for them: some are cut to 20
training sentences, and some are left out, four of them with their script.
"""

import argparse
import json
import tempfile
from pathlib import Path

from msgspec.structs import replace

import phylodep
from phylodep.cli.progress import progress_display
from phylodep.report.table import Table
from phylodep.treebanks.discovery import find_treebanks
from placement import placement_table

WHOLE = "af ar bg cs de es et fi fr got hi hr id it ja la lv nl no pl ru sv te tr zh"
GROUPS = {
    "whole": "et fi te",  # The ones whose leaves are trained and scored.
    "tiny": "el eu fa mr sk ug",
    "zero-shot": "be cop da he hu ko ro sl ta ur vi",
}
TINY_SENTENCES = 20
SHORTER = ["budget.from_scratch=1.5", "budget.family=0.6", "budget.leaf=4", "stage_steps=900"]
SHORTER += ["tagger.budget.from_scratch=3"]


def changed(recipe, path, text):
    field, _, rest = path.partition(".")
    old = getattr(recipe, field)
    if rest:
        return replace(recipe, **{field: changed(old, rest, text)})
    return replace(recipe, **{field: text if isinstance(old, str) else json.loads(text)})


def recipe_with(changes):
    recipe = phylodep.RECIPES["default"]
    for change in changes:
        recipe = changed(recipe, *change.split("="))
    return recipe


def cut(treebank, path):
    sentences = treebank.training_files[0].read_text("utf-8").strip().split("\n\n")
    chosen = sentences[:: len(sentences) // TINY_SENTENCES][:TINY_SENTENCES]
    path.write_text("\n\n".join(chosen), "utf-8")
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("changes", nargs="*", metavar="FIELD=VALUE")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--from", dest="start", default="tags", choices=["tags", "words", "text"])
    parser.add_argument(
        "--place", action="store_true", help="train every node, and try --lang auto"
    )
    parser.add_argument("--jobs", type=int)
    options = parser.parse_intermixed_args()
    recipe = recipe_with([*SHORTER, *options.changes])
    treebanks = {bank.code.partition("_")[0]: bank for bank in reversed(find_treebanks(options.ud))}
    scored = " ".join(GROUPS.values()).split()

    with tempfile.TemporaryDirectory() as scratch, progress_display() as show:
        data = {code: treebanks[code].split("train", "dev") for code in WHOLE.split()}
        data |= {code: cut(treebanks[code], Path(scratch, code)) for code in GROUPS["tiny"].split()}
        model = phylodep.train(
            data,
            options.out,
            only=None if options.place else scored,
            recipe=recipe,
            parser_only=options.start == "tags",
            jobs=options.jobs,
            progress=show,
        )
    dev = {code: treebanks[code].split("dev") for code in scored}
    results = model.evaluate(dev, split="dev", start=options.start)

    table = Table(["group", "dev LAS", "by language"])
    for group, codes in GROUPS.items():
        mean = phylodep.Comparison([results]).summary(group, codes.split()).mean["las"]
        each = " ".join(f"{code} {results[code].scores.las:.1f}" for code in codes.split())
        table.rows.append([group, mean, each])
    print(table.render(), end="")
    if options.place:
        unseen = {code: dev[code][0] for code in GROUPS["zero-shot"].split()}
        print(placement_table(model, unseen).render(), end="")


if __name__ == "__main__":
    main()
