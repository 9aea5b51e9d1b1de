"""List the sentences most worth correcting next, or the annotated arcs that look most wrong."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_parsing, keywords
from phylodep.report.table import Table

_TEXT_WIDTH = 70


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="INPUT", help="a file, or - for standard input")
    add_parsing(parser)
    add("--doubts", action="store_true", help="list annotated arcs, and not sentences")
    add("--top", type=int, default=20, metavar="N", help="how many; default: 20")
    add(
        "-o",
        "--output",
        metavar="OUTPUT",
        help="a file for those sentences or, with --doubts, the whole input, arcs highlighted",
    )


def run(options: Namespace) -> None:
    model = phylodep.load(options.model, large=options.large)
    settings = keywords(options, "model", "large", "doubts")
    if not options.doubts:
        table = Table(["sent_id", "confidence", "doubtful arcs", "text"])
        table.rows += (
            [one.sent_id, one.confidence, len(one.doubtful), _shortened(one.text)]
            for one in model.suggest(**settings)
        )
    else:
        table = Table(["line", "sent_id", "word", "annotated", "likelier", "doubt", "form"])
        for one in model.doubts(**settings):
            arcs = f"{one.head} {one.relation}", f"{one.likelier_head} {one.likelier_relation}"
            table.rows.append([one.line, one.sent_id, one.word, *arcs, one.doubt, one.form])
    if options.output != "-":
        nothing = (
            "No annotated arc is in doubt." if options.doubts else "No sentence is left to correct."
        )
        print(table.render() if table.rows else nothing + "\n", end="")


def _shortened(text: str) -> str:
    return text if len(text) <= _TEXT_WIDTH else text[: _TEXT_WIDTH - 1] + "…"
