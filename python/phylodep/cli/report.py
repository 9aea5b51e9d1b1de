"""Write a page of a model's tree, learning curves, gains and errors."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_force, keywords


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", nargs="?", metavar="MODEL", help="its folder; default: the bundled model")
    add("-o", "--output", required=True, metavar="FILE.html")
    add("--data", nargs="+", metavar="DATA", help="score on these, in place of the stored scores")
    add("--split", default="test", choices=["train", "dev", "test"], help="of DATA; default: test")
    add_force(parser)


def run(options: Namespace) -> None:
    phylodep.load(options.model).report(**keywords(options, "model"))
