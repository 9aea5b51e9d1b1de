"""Rank a model's parsers for tagged sentences of a language that it does not know."""

import json
from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_model, add_options, keywords
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="INPUT", help="CoNLL-U with tags and any number of trees, or -")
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
        header = ["--lang", "merit", "confidence", "LAS on your trees"]
        print(Table(header, [list(candidate) for candidate in shown]).render(), end="")
