"""List the sentences or the forms most worth annotating next, or the arcs that look most wrong."""

from argparse import ArgumentParser, Namespace
from typing import Any

import phylodep
from phylodep.cli.options import add_parsing, keywords
from phylodep.report.table import Table

_TEXT_WIDTH = 70


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="INPUT", help="a file, or - for standard input")
    add_parsing(parser)
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument(
        "--doubts", action="store_true", help="list annotated arcs, and not sentences"
    )
    kinds.add_argument("--vocabulary", action="store_true", help="list forms to tag, for --lexicon")
    add("--top", type=int, metavar="N", help="how many; default: 20, or 200 forms")
    add(
        "-o",
        "--output",
        metavar="OUTPUT",
        help="a file for those sentences, a table of those forms, or the input with its doubts",
    )


def run(options: Namespace) -> None:
    model = phylodep.load(options.model, large=options.large)
    settings = keywords(options, "model", "large", "doubts", "vocabulary")
    if options.top is None:
        del settings["top"]
    if options.doubts:
        table, nothing = _doubts(model, settings), "No annotated arc is in doubt."
    elif options.vocabulary:
        table, nothing = _forms(model, settings), "No form is left to tag."
    else:
        table, nothing = _sentences(model, settings), "No sentence is left to correct."
    if options.output != "-":
        print(table.render() if table.rows else nothing + "\n", end="")


def _sentences(model: "phylodep.Model", settings: dict[str, Any]) -> Table:
    table = Table(["sent_id", "confidence", "doubtful arcs", "text"])
    for one in model.suggest(**settings):
        table.rows.append([one.sent_id, one.confidence, len(one.doubtful), _shortened(one.text)])
    return table


def _forms(model: "phylodep.Model", settings: dict[str, Any]) -> Table:
    table = Table(["count", "guess", "form", "example"])
    for one in model.vocabulary(**settings):
        table.rows.append([one.uses, one.guess, one.form, _shortened(one.example)])
    return table


def _doubts(model: "phylodep.Model", settings: dict[str, Any]) -> Table:
    table = Table(["line", "sent_id", "word", "annotated", "likelier", "doubt", "form"])
    for one in model.doubts(**settings):
        arcs = f"{one.head} {one.relation}", f"{one.likelier_head} {one.likelier_relation}"
        table.rows.append([one.line, one.sent_id, one.word, *arcs, one.doubt, one.form])
    return table


def _shortened(text: str) -> str:
    return text if len(text) <= _TEXT_WIDTH else text[: _TEXT_WIDTH - 1] + "…"
