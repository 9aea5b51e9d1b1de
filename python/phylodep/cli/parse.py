"""Fill in HEAD and DEPREL of a tagged CoNLL-U file."""

from argparse import ArgumentParser, Namespace

import phylodep


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="a CoNLL-U file, or - for standard input")
    add("--lang", required=True, metavar="CODE", help="any language or node of the model's tree")
    add("--model", required=True, metavar="MODEL", help="a folder that `train` wrote")
    add("-o", "--output", default="-", metavar="OUTPUT", help="default: standard output")
    add("--threads", type=int, default=1, metavar="N", help="default: 1")
    add("--precision", choices=["float32", "int8"], help="default: the faster on this processor")
    add("--skip-bad", action="store_true", help="pass bad sentences through unparsed")


def run(options: Namespace) -> None:
    phylodep.load(options.model, precision=options.precision).parse_file(
        options.input,
        options.output,
        options.lang,
        threads=options.threads,
        skip_bad=options.skip_bad,
    )
