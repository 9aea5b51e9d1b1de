"""Train a parser, a tagger and a tokeniser down the family tree. Run it again to resume."""

from argparse import ArgumentParser, Namespace

import phylodep


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="a UD release, treebank folders or CoNLL-U files")
    add("--out", required=True, metavar="MODEL", help="the model's folder")
    add("--only", metavar="hsb,kk", help="train just the nodes on the paths to these languages")
    add("--tree", metavar="FILE.nwk", help="a Newick tree in place of the built-in one")
    add("--recipe", default="default", metavar="default|paper", help="the network and its training")
    add("--independent", action="store_true", help="train each treebank alone, from scratch")
    add("--parser-only", action="store_true", help="train no taggers or tokenisers")
    add("--train-on-test", default="", metavar="CODES", help="test-only treebanks to train on")
    add("--keep-textless", action="store_true", help="use treebanks whose forms are all '_'")
    add_run_arguments(parser)


def add_run_arguments(parser: ArgumentParser) -> None:
    """Those of any command that trains."""
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--jobs", type=int, metavar="N", help="tasks to run at once; default: one on each core")
    add("--scheduler", metavar="ADDRESS", help="train on the Dask cluster with this scheduler")
    add("--skip-bad", action="store_true", help="leave out sentences that are not trees")


def run(options: Namespace) -> None:
    from phylodep.cli.progress import progress_display

    with progress_display() as show:
        phylodep.train(
            options.data,
            options.out,
            only=options.only,
            tree=options.tree,
            recipe=options.recipe,
            independent=options.independent,
            parser_only=options.parser_only,
            seed=options.seed,
            jobs=options.jobs,
            scheduler=options.scheduler,
            skip_bad=options.skip_bad,
            train_on_test=options.train_on_test,
            keep_textless=options.keep_textless,
            progress=show,
        )
