"""Rank a model's parsers for a text, or for sentences with tags or trees."""

import json
from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_model, add_options, keywords
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="INPUT", help="CoNLL-U with any tags and trees, or -")
    add("--text", dest="layout", action="store_const", const="text", help="the input is plain text")
    add_model(parser)
    add("--top", type=int, default=10, metavar="N", help="how many to show; default: 10, and 0 all")
    add_options(parser, "threads", "accept", "skip_bad")
    add("--json", action="store_true")


def run(options: Namespace) -> None:
    model = phylodep.load(options.model, large=options.large)
    ranking = model.place(**keywords(options, "model", "large", "top", "json"))
    shown = ranking[: options.top] if options.top > 0 else ranking
    if options.json:
        print(json.dumps([candidate._asdict() for candidate in shown], indent=2))
    else:
        header = ["--lang", "merit", "confidence", "LAS on your trees", "likeness"]
        print(Table(header, [list(candidate) for candidate in shown]).render(), end="")
