"""Train on a tiny sample of five languages, then parse Portuguese, which it never saw."""

from argparse import ArgumentParser, Namespace
from importlib import resources
from tempfile import TemporaryDirectory

import phylodep
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> None:
    import conllu

    from phylodep.cli.progress import progress_display

    print(
        "Training on 62 short sentences of Dutch, French, German, Italian and Spanish.", flush=True
    )
    with (
        resources.as_file(resources.files(phylodep) / "sample") as sample,
        TemporaryDirectory() as out,
    ):
        with progress_display() as show:
            model = phylodep.train(
                sorted(sample.glob("*-train.conllu")), out, parser_only=True, progress=show
            )
        unseen = sample / "pt_sample-ud-test.conllu"
        sentence = model.parse(conllu.parse(unseen.read_text("utf-8"))[0], lang="pt")
        result = model.evaluate(unseen)["pt_sample"]

    forms = ["(root)", *(word["form"] for word in sentence)]
    arcs = Table(["word", "tag", "relation", "head"])
    arcs.rows += ([w["form"], w["upos"], w["deprel"], forms[w["head"]]] for w in sentence)
    print(f"\nPortuguese, parsed by its ancestor {result.route.ancestor}:\n\n{arcs.render()}")
    print(
        f"LAS {result.scores.las:.0f} on {result.scores.sentences} easy, model-labelled sentences "
        "with given tags.\nFor real treebanks: phylodep train --help"
    )
