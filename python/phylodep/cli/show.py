"""Draw parses in the terminal, or as HTML or SVG."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_force, add_options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="CoNLL-U, a glossed text, or - for standard input")
    add("-o", "--output", default="-", metavar="FILE.html", help="or .svg; default: the terminal")
    add("--gold", metavar="GOLD", help="mark the differences from this file")
    add("--first", type=int, default=100, metavar="N", help="sentences; default: 100, and 0 all")
    add_options(parser, "tiers")
    add_force(parser)


def run(options: Namespace) -> None:
    drawing = phylodep.show(
        options.input, gold=options.gold, first=options.first, tiers=options.tiers
    )
    drawing.save(options.output, force=options.force)
