"""The options that several commands share."""

from argparse import ArgumentParser

_LAYOUTS = {
    "text": "the input is running text, with blank lines between paragraphs",
    "lines": "the input is text with one sentence on each line",
    "words": "as --lines, with spaces between all the words",
}


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="MODEL", help="its folder; default: the bundled model")


def add_accept(parser: ArgumentParser) -> None:
    meaning = "take the parser's earlier guesses for annotation, though nobody has edited them"
    parser.add_argument("--accept", action="store_true", help=meaning)


def add_force(parser: ArgumentParser) -> None:
    meaning = "replace the output even if it has been edited, or is not phylodep's"
    parser.add_argument("--force", action="store_true", help=meaning)


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")


def add_precision(parser: ArgumentParser) -> None:
    meaning = "default: the faster on this processor"
    parser.add_argument("--precision", choices=["float32", "int8"], help=meaning)


def add_parsing(parser: ArgumentParser) -> None:
    """Those of any command that parses a file."""
    add = parser.add_argument
    add("input", metavar="INPUT", help="a file, or - for standard input")
    add("--lang", required=True, metavar="CODE", help="a language or node of the tree, or auto")
    add_model(parser)
    layouts = parser.add_mutually_exclusive_group()
    for layout, meaning in _LAYOUTS.items():
        layouts.add_argument(
            f"--{layout}", dest="layout", action="store_const", const=layout, help=meaning
        )
    add("--retag", action="store_true", help="replace the input's tags and features")
    add_accept(parser)
    add_force(parser)
    add_threads(parser)
    add("--skip-bad", action="store_true", help="pass over bad sentences, and do not stop")


def add_training(parser: ArgumentParser, *, clusters: bool = True) -> None:
    """Those of any command that trains."""
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--jobs", type=int, metavar="N", help="tasks to run at once; default: one on each core")
    if clusters:
        add("--scheduler", metavar="ADDRESS", help="train on the Dask cluster with this scheduler")
    add("--skip-bad", action="store_true", help="leave out sentences that are not trees")
