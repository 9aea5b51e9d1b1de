"""Runs the experiment of Dehouck & Denis (2019), and writes its tables beside the published ones.

    python bench/experiment.py ud-treebanks-v2.2 --out runs --recipe paper
    python bench/experiment.py ud-treebanks-v2.2 --out runs --seeds 3 --ablations

Families train on all the data below them. Running the command again resumes.
"""

import argparse
import statistics
from pathlib import Path

import phylodep
from phylodep.cli.progress import progress_display
from phylodep.phylogeny.newick import family_tree, read_tree
from phylodep.report.table import Table
from phylodep.training.plan import places_of
from phylodep.treebanks.discovery import find_treebanks
from published import OTHER, SMALL, TINY, TRAINED, ZERO_SHOT
from trees import other_trees, share_root

ABLATED = {"tiny": TINY, "small": SMALL, "zero-shot": ZERO_SHOT}


class Experiment:
    def __init__(self, options):
        self.options = options
        self.treebanks = find_treebanks(options.ud)
        self.languages = places_of(family_tree(), (treebank.code for treebank in self.treebanks))

    def run(self, variant, languages, seed=0, root_from=None, **settings):
        """Trains one model, and scores it by language."""
        options = self.options
        out = options.out / "-".join([options.recipe, *filter(None, [variant]), str(seed)])
        if root_from:
            source = phylodep.load(root_from)
            parser = {"parser": source.stored.components["parser"]}
            share_root(source, options.ud, out, settings["tree"], parser)
        settings |= {
            "recipe": options.recipe,
            "seed": seed,
            "jobs": options.jobs,
            "parser_only": True,
        }
        with progress_display() as show:
            model = phylodep.train(options.ud, out, only=languages, progress=show, **settings)
        tests = {}
        for treebank in self.treebanks:  # The first treebank of each language that is compared.
            if (language := self.languages[treebank.code]) in languages:
                tests.setdefault(language, treebank.split("test"))
        return model.evaluate(tests)

    def ablations(self):
        trees = other_trees(self.languages.values())
        if self.options.learned_tree:
            trees["learned"] = read_tree(self.options.learned_tree)
        wanted = [code for group in ABLATED.values() for code in group]
        root = self.options.out / f"{self.options.recipe}-0"
        return {
            name: self.run(name, wanted, root_from=root, tree=tree) for name, tree in trees.items()
        }


def shown(row, metric):
    return (
        f"{row.mean[metric]:.2f} ± {row.deviation[metric]:.2f}"
        if row.deviation
        else row.mean[metric]
    )


def gain(row):
    difference = row.difference
    return (
        difference and f"{difference.mean:+.2f} ({difference.low:+.2f} to {difference.high:+.2f})"
    )


def trained_table(title, groups, ours, alone):
    header = [title, "UAS", "LAS", "LAS subtypes", "alone UAS", "alone LAS", "LAS gain (95%)"]
    table = Table([*header, "paper UAS", "paper LAS", "paper alone UAS", "paper alone LAS"])
    for name, codes in groups.items():
        row, baseline = ours.summary(name, codes), alone.summary(name, codes)
        published = map(statistics.fmean, zip(*(TRAINED[code] for code in codes), strict=True))
        scores = [shown(row, metric) for metric in ("uas", "las", "las_with_subtypes")]
        table.rows.append(
            [name, *scores, shown(baseline, "uas"), shown(baseline, "las"), gain(row), *published]
        )
    return table


def zero_shot_table(ours):
    table = Table(
        ["language", "ancestor", "UAS", "LAS", "paper ancestor", "paper UAS", "paper LAS"]
    )
    for name, codes in ({code: [code] for code in ZERO_SHOT} | {"mean": list(ZERO_SHOT)}).items():
        row, ancestor = ours.summary(name, codes), ZERO_SHOT.get(name, [""])[-1]
        published = (statistics.fmean(ZERO_SHOT[code][k] for code in codes) for k in (0, 1))
        table.rows.append(
            [name, row.node, shown(row, "uas"), shown(row, "las"), ancestor, *published]
        )
    return table


def ablation_table(results, others):
    table = Table(["group", "against", "its LAS", "the family tree's gain (95%)"])
    for name, other in others.items():
        paired, theirs = phylodep.Comparison([results], [other]), phylodep.Comparison([other])
        for group, codes in ABLATED.items():
            if codes.keys() <= other.keys():
                scores = theirs.summary(group, list(codes)), paired.summary(group, list(codes))
                table.rows.append([group, name, shown(scores[0], "las"), gain(scores[1])])
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--recipe", default="default", choices=phylodep.RECIPES)
    parser.add_argument("--seeds", type=int, default=1, help="of the phylogenetic model")
    parser.add_argument("--ablations", action="store_true", help="also a star and a shuffled tree")
    parser.add_argument("--learned-tree", type=Path, help="one more ablation, from `select`")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    experiment = Experiment(options)
    results = [experiment.run("", [*TRAINED, *ZERO_SHOT], seed) for seed in range(options.seeds)]
    independent = experiment.run("independent", list(TRAINED), independent=True)
    ours, alone = phylodep.Comparison(results, [independent]), phylodep.Comparison([independent])

    groups = {}
    for name, codes in {"tiny": TINY, "small": SMALL, "other": OTHER}.items():
        groups |= {code: [code] for code in codes} | {f"mean of {name}": list(codes)}
    families = {}
    for code in TRAINED:
        *_, branch, family, _ = [code, *family_tree().lineage(code)]
        families.setdefault(branch if family == "Indo-European" else family, []).append(code)
    families = {f"{name} ({', '.join(codes)})": codes for name, codes in sorted(families.items())}
    tables = {
        "Table 1: languages with training data": trained_table(
            "language", groups | {"mean of all": list(TRAINED)}, ours, alone
        ),
        "Table 2: languages with none": zero_shot_table(ours),
        "Table 3: families": trained_table("family", families, ours, alone),
    }
    if options.ablations:
        others = {"independent": independent} | experiment.ablations()
        tables["What the tree is worth"] = ablation_table(results[0], others)

    report = "\n".join(
        f"## {title}\n\n{table.render('markdown')}" for title, table in tables.items()
    )
    (options.out / f"{options.recipe}.md").write_text(report, "utf-8")
    print(report, end="")


if __name__ == "__main__":
    main()
