"""Put corrected sentences back in their places, or write the checked ones for release."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_force, keywords


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pile", metavar="PILE", help="the CoNLL-U file that the rounds were taken from")
    add(
        "rounds",
        nargs="*",
        metavar="ROUND",
        help="corrected files; in a conflict, the later counts",
    )
    add("-o", "--output", default="-", metavar="OUTPUT", help="a file; default: -")
    add("--release", action="store_true", help="write only checked sentences, with no marks")
    add_force(parser)


def run(options: Namespace) -> None:
    phylodep.merge(**keywords(options))
