"""Parse CoNLL-U or plain text, and fill in the tags that are missing."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_parsing, add_precision


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_parsing(parser)
    add("-o", "--output", default="-", metavar="OUTPUT", help="default: standard output")
    add("--keep-arcs", action="store_true", help="keep the input's arcs, and parse around them")
    add("--confidence", action="store_true", help="write the chance that each arc is right")
    add_precision(parser)


def run(options: Namespace) -> None:
    phylodep.load(options.model, precision=options.precision).parse_file(
        options.input,
        options.output,
        options.lang,
        force=options.force,
        layout=options.layout,
        retag=options.retag,
        keep_arcs=options.keep_arcs,
        accept=options.accept,
        confidence=options.confidence,
        threads=options.threads,
        skip_bad=options.skip_bad,
    )
