"""Parse CoNLL-U or plain text, and fill in the tags that are missing."""

from argparse import ArgumentParser, Namespace

import phylodep

_LAYOUTS = {
    "text": "the input is running text, with blank lines between paragraphs",
    "lines": "the input is text with one sentence on each line",
    "words": "as --lines, with spaces between all the words",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="a file, or - for standard input")
    add("--lang", required=True, metavar="CODE", help="a language or node of the tree, or auto")
    add("--model", required=True, metavar="MODEL", help="a folder that `train` wrote")
    add("-o", "--output", default="-", metavar="OUTPUT", help="default: standard output")
    layouts = parser.add_mutually_exclusive_group()
    for layout, meaning in _LAYOUTS.items():
        layouts.add_argument(
            f"--{layout}", dest="layout", action="store_const", const=layout, help=meaning
        )
    add("--retag", action="store_true", help="replace the input's tags and features")
    add("--threads", type=int, default=1, metavar="N", help="default: 1")
    add("--precision", choices=["float32", "int8"], help="default: the faster on this processor")
    add("--skip-bad", action="store_true", help="pass bad sentences through unparsed")


def run(options: Namespace) -> None:
    phylodep.load(options.model, precision=options.precision).parse_file(
        options.input,
        options.output,
        options.lang,
        layout=options.layout,
        retag=options.retag,
        threads=options.threads,
        skip_bad=options.skip_bad,
    )
