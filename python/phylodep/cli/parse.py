"""Parse CoNLL-U or plain text, and fill in what is missing."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_options, add_parsing, add_precision, keywords


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="+", metavar="INPUT", help="files, a folder, or - for standard input")
    add("-o", "--output", default="-", metavar="OUTPUT", help="a file or a folder; default: -")
    add_parsing(parser)
    add_options(parser, "keep_arcs", "confidence", "offsets")
    add_precision(parser)


def run(options: Namespace) -> None:
    model = phylodep.load(options.model, large=options.large, precision=options.precision)
    model.parse_file(**keywords(options, "model", "large", "precision"))
