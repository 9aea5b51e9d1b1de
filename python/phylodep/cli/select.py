"""Measure how parsers transfer between languages, and pick the languages that stand for all."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_force, add_training, keywords
from phylodep.cli.progress import progress_display
from phylodep.errors import InputError
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="*", metavar="DATA", help="a UD release, treebank folders or CoNLL-U files")
    add("--out", required=True, metavar="FOLDER", help="for the results, and to resume from")
    add("--matrix", metavar="FILE.tsv", help="another parser's transfer matrix, in place of DATA")
    add("--k", type=int, metavar="N", help="pick exactly N languages")
    add("--compare", action="append", default=[], metavar="CODES", help="score this set too")
    add("--scores", metavar="FILE.tsv", help="extrapolate from your scores on the representatives")
    add_force(parser)
    add_training(parser)


def run(options: Namespace) -> None:
    from phylodep.similarity.matrix import TransferMatrix, read_scores
    from phylodep.similarity.selection import outputs_in

    if bool(options.data) == bool(options.matrix):
        raise InputError("give either DATA or --matrix")
    scores = read_scores(options.scores) if options.scores else None
    if options.scores:
        outputs_in(options.out, [options.scores], force=options.force)
    with progress_display() as show:
        selection = phylodep.select(
            options.data or TransferMatrix.read(options.matrix),
            options.out,
            **keywords(options, "data", "out", "matrix", "compare", "scores"),
            progress=show,
        )

    best, truth = selection.best, selection.truth
    clusters = Table(["representative", "languages", "cluster"])
    clusters.rows += (
        [code, len(members), " ".join(members)] for code, members in best.members.items()
    )
    print(f"At temperature {best.temperature:g}:\n\n{clusters.render()}")

    estimates = {"all languages": truth, "the representatives": best.estimate}
    estimates |= {codes: selection.estimate_from(codes) for codes in options.compare}
    table = Table(["UAS from", "mean", "deviation", "error"])
    table.rows += ([name, *estimate, estimate.error(truth)] for name, estimate in estimates.items())
    if scores is not None:
        table.rows.append([options.scores, *selection.extrapolate(scores), None])
    print(table.render(), end="")
