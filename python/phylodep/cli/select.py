"""Measure how parsers transfer between languages, and pick the languages that stand for all."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import phylodep
from phylodep.cli.options import add_force, add_training, keywords
from phylodep.cli.progress import progress_display
from phylodep.errors import InputError
from phylodep.report.table import Table, printable

if TYPE_CHECKING:
    from phylodep.similarity.regression import Prediction
    from phylodep.similarity.selection import Selection


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="*", metavar="DATA", help="a UD release, treebank folders or CoNLL-U files")
    add("--out", required=True, metavar="FOLDER", help="for the results, and to resume from")
    add("--matrix", metavar="FILE.tsv", help="another parser's transfer matrix, in place of DATA")
    add("--sizes", metavar="FILE.tsv", help="with --matrix, each language's training words")
    add("--k", type=int, metavar="N", help="pick exactly N languages")
    meaning = "stratified, which is the default, or schluter-agic for the paper's"
    add("--method", default="stratified", metavar="NAME", help=meaning)
    add("--include", default="", metavar="CODES", help="languages that must be chosen")
    add("--exclude", default="", metavar="CODES", help="languages that must not be chosen")
    add("--compare", action="append", default=[], metavar="CODES", help="score this set too")
    add("--scores", metavar="FILE.tsv", help="extrapolate from your scores on the representatives")
    add_force(parser)
    add_training(parser)


def run(options: Namespace) -> None:
    from phylodep.similarity.matrix import TransferMatrix, read_scores
    from phylodep.similarity.results import outputs_in

    if bool(options.data) == bool(options.matrix):
        raise InputError("give either DATA or --matrix")
    if options.sizes and not options.matrix:
        raise InputError("--sizes goes with --matrix, as treebanks show their own sizes")
    scores = read_scores(options.scores) if options.scores else None
    if options.scores:
        outputs_in(options.out, [options.scores], force=options.force)
    with progress_display() as show:
        selection = phylodep.select(
            options.data or TransferMatrix.read(options.matrix, options.sizes),
            options.out,
            **keywords(options, "data", "out", "matrix", "sizes", "compare", "scores"),
            progress=show,
        )

    if selection.is_stratified:
        _print_strata(selection, options.compare)
        if scores is not None:
            _print_prediction(selection.predict(scores), options.scores)
    else:
        _print_clusters(selection)
        _print_estimates(selection, options, scores)


def _print_strata(selection: "Selection", others: list[str]) -> None:
    strata = Table(["representative", *selection.traits.values, "stands for"])
    for code, members in selection.members.items():
        strata.rows.append([code, *selection.traits.ranges(members), " ".join(members)])
    count = len(selection.members)
    errors = Table(["another parser's mean, from", "expected error"])
    errors.rows.append(["the representatives", selection.expected_error()])
    errors.rows += ([codes, selection.expected_error(codes)] for codes in others)
    errors.rows.append([f"{count} random languages", selection.regression.error_by_chance(count)])
    print(strata.render(), errors.render(), sep="\n", end="")


def _print_prediction(prediction: "Prediction", source: str) -> None:
    table = Table(["language", "predicted score", "90% from", "to"])
    for code, (value, low, high) in prediction.scores.items():
        table.rows.append([code, value, *([None, None] if low == high else [low, high])])
    table.rows += [["mean", *prediction.mean], ["deviation", prediction.deviation, None, None]]
    print(f"\nFrom the scores in {printable(source)}:\n\n{table.render()}", end="")


def _print_clusters(selection: "Selection") -> None:
    clusters = Table(["representative", "languages", "cluster"])
    clusters.rows += (
        [code, len(members), " ".join(members)] for code, members in selection.members.items()
    )
    print(f"At temperature {selection.best.temperature:g}:\n\n{clusters.render()}")


def _print_estimates(
    selection: "Selection", options: Namespace, scores: dict[str, float] | None
) -> None:
    truth = selection.truth
    estimates = {"all languages": truth, "the representatives": selection.estimate}
    estimates |= {codes: selection.estimate_from(codes) for codes in options.compare}
    table = Table(["UAS from", "mean", "deviation", "error"])
    table.rows += ([name, *estimate, estimate.error(truth)] for name, estimate in estimates.items())
    if scores is not None:
        table.rows.append([options.scores, *selection.extrapolate(scores), None])
    print(table.render(), end="")
