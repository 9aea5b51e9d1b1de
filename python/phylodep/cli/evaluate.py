"""Score a parsed file against a gold one, or score models on treebanks."""

import json
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

import phylodep
from phylodep.cli.options import add_large, add_options, add_precision, keywords
from phylodep.errors import InputError
from phylodep.report.table import FORMATS, Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="GOLD and SYSTEM, or with --model any treebanks")
    add("--model", action="append", metavar="MODEL", help="repeat it for the mean of several seeds")
    add(
        "--bundled", dest="model", action="append_const", const=None, help="score the bundled model"
    )
    add_large(parser)
    add("--against", action="append", default=[], metavar="MODEL", help="models to compare with")
    add(
        "--from",
        dest="start",
        default="tags",
        choices=["tags", "words", "glosses", "text"],
        help="start from gold tags (the default), gold words, those with glosses, or raw text",
    )
    add("--split", default="test", choices=["train", "dev", "test"], help="default: test")
    add("--lang", metavar="CODE", help="parse as this language or node, whatever the files' names")
    add_options(parser, "lexicon", "pos_map", "unconstrained", "accept", "threads", "skip_bad")
    add_precision(parser)
    add("--format", default="text", choices=[*FORMATS, "json"], help="default: text")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")


def run(options: Namespace) -> None:
    fields, table = (
        _score_models(options) if options.model or options.large else _score_files(options)
    )
    if options.format == "json":
        print(json.dumps(fields, indent=2))
    else:
        print(table.render(options.format), end="")


def _score_files(options: Namespace) -> tuple[dict[str, Any], Table]:
    if (
        len(options.data) != 2
        or options.against
        or options.lang
        or options.lexicon
        or options.skip_bad
        or options.start != "tags"
    ):
        raise InputError("give just GOLD and SYSTEM, or treebanks with --model or --bundled")
    from phylodep.documents.scoring import METRICS

    fields = phylodep.evaluate(*options.data, accept=options.accept).as_dict()
    return fields, Table([METRICS.get(name, name) for name in fields], [[*fields.values()]])


def _score_models(options: Namespace) -> tuple[dict[str, Any], Table]:
    settings = keywords(options, "model", "large", "against", "precision", "format")
    load = partial(phylodep.load, precision=options.precision)
    results = [
        load(path, large=options.large).evaluate(**settings) for path in options.model or [None]
    ]
    against = [load(path).evaluate(**settings) for path in options.against]
    comparison = phylodep.Comparison(results, against)
    return comparison.as_dict(), comparison.table()
