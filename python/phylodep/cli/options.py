"""The options that several commands share. Each is passed on under its own name."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from phylodep.components.options import LAYOUTS, ParseOptions


def keywords(options: Namespace, *but: str) -> dict[str, Any]:
    """A command's options as the keywords of its function, except those that are named."""
    return {name: value for name, value in vars(options).items() if name not in ("run", *but)}


def add_options(parser: ArgumentParser, *names: str) -> None:
    """Fields of `ParseOptions`, which is the one place that declares them."""
    declared = {field.name: field for field in fields(ParseOptions)}
    for name in names:
        default, flag = declared[name].default, f"--{name.replace('_', '-')}"
        if isinstance(default, bool):
            parser.add_argument(flag, action="store_true", **declared[name].metadata)
        elif isinstance(default, tuple):
            parser.add_argument(flag, action="append", default=[], **declared[name].metadata)
        else:
            parser.add_argument(
                flag, type=type(default), default=default, **declared[name].metadata
            )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="MODEL", help="its folder; default: the bundled model")
    add_large(parser)


def add_large(parser: ArgumentParser) -> None:
    meaning = "use a large model, and download its encoder if that is not here yet"
    parser.add_argument("--large", action="store_true", help=meaning)


def add_teaching(parser: ArgumentParser, texts: str) -> None:
    add = parser.add_argument
    add("--raw", nargs="+", default=[], metavar="TEXT", help=texts)
    meaning = "have this large model annotate the text; with no MODEL, the bundled one"
    add("--teacher", nargs="?", const=True, default=False, metavar="MODEL", help=meaning)


def add_force(parser: ArgumentParser) -> None:
    meaning = "replace the output even if it has been edited, or is not phylodep's"
    parser.add_argument("--force", action="store_true", help=meaning)


def add_precision(parser: ArgumentParser) -> None:
    meaning = "default: the faster on this processor"
    parser.add_argument("--precision", choices=["float32", "int8"], help=meaning)


def add_parsing(parser: ArgumentParser) -> None:
    """Those of any command that parses a file."""
    meaning = "a language or node of the tree, or auto"
    parser.add_argument("--lang", required=True, metavar="CODE", help=meaning)
    add_model(parser)
    layouts = parser.add_mutually_exclusive_group()
    for name in ("text", "lines", "words"):
        layouts.add_argument(
            f"--{name}", dest="layout", action="store_const", const=name, help=LAYOUTS[name]
        )
    add_options(parser, "lexicon", "pos_map", "tiers", "retag", "fill", "letters", "keep_tokens")
    add_options(parser, "unconstrained", "accept", "threads", "skip_bad")
    add_force(parser)


def add_training(parser: ArgumentParser, *, clusters: bool = True) -> None:
    """Those of any command that trains."""
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--jobs", type=int, metavar="N", help="tasks to run at once; default: one on each core")
    if clusters:
        add("--scheduler", metavar="ADDRESS", help="train on the Dask cluster with this scheduler")
    add_options(parser, "accept", "skip_bad")
