"""List a model's languages, with what each was learned from and how well it is parsed."""

import json
from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_model
from phylodep.report.table import Table
from phylodep.store.folder import BUNDLED_LARGE


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--json", action="store_true")


def run(options: Namespace) -> None:
    # Not `large=True`, as a list needs no encoder.
    path = options.model or (BUNDLED_LARGE if options.large else None)
    languages = phylodep.load(path).languages()
    if options.json:
        print(json.dumps([language._asdict() for language in languages], indent=2))
        return
    table = Table(["--lang", "language", "source", "words", "model-labelled", "LAS", "measured"])
    for one in languages:
        is_borrowed = one.source == "relative" and one.parsed_as != one.code
        source = f"relative ({one.parsed_as})" if is_borrowed else one.source
        sizes = one.words or None, one.model_labelled_words or None
        table.rows.append([one.code, one.name, source, *sizes, one.las, one.measured or "never"])
    print(table.render(), end="")
