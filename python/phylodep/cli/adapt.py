"""Add a language to a model, or refresh one, from a few trees, raw text or a word list."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_model, add_options, add_teaching, add_training, keywords
from phylodep.cli.progress import progress_display
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="CoNLL-U, which may be partly annotated")
    add("--lang", required=True, metavar="CODE", help="a language or, with --under, any name")
    add("--out", required=True, metavar="MODEL", help="the new model's folder")
    add_model(parser)
    add("--under", metavar="NODE", help="a relative or a family to start from")
    add("--scheme", default="ud", metavar="NAME", help="the files' own, such as sud; default: ud")
    add_teaching(parser, "running text in the language, or a glossed text")
    add_options(parser, "lexicon", "pos_map", "tiers")
    add_training(parser, clusters=False)


def run(options: Namespace) -> None:
    with progress_display(lines=False) as show:
        model = phylodep.adapt(**keywords(options), progress=show)
    print(summary(model), end="")


def summary(model: "phylodep.Model") -> str:
    """Of the leaf that was adapted last."""
    *_, (leaf, node) = model.manifest.nodes.items()
    *_, data = model.manifest.data.values()
    assert node.adaptation is not None
    start = "its own earlier weights" if node.adaptation.start == leaf else node.adaptation.start
    text = (
        f"{'Replaced' if node.adaptation.replaced else 'Added'} the leaf {leaf}, starting from "
        f"{start}. Sentences: {data.sentences:,}. Words: {data.words:,}.\n"
    )
    wordbook = model.stored.wordbook(leaf)
    if wordbook.entries:
        text += f"It has a word list of {len(wordbook.entries):,} forms.\n"
    if wordbook.profiles:
        text += "It knows how the raw text uses its forms.\n"
    if words := node.adaptation.self_taught_words:
        text += f"It has taught itself from {words:,} words of raw text.\n"
    if taught := data.model_labelled:
        return (
            f"{text}It also learned from {taught.sentences:,} model-labelled sentences of "
            f"{taught.words:,} words. To score it, evaluate it on trees that it has not seen.\n"
        )
    if node.assessment is None:
        return (
            text
            + "Cross-validation takes 5 to 1,000 sentences with arcs that are new to the model.\n"
        )
    table = Table(["LAS", "before", "after"], [["with your tags", *node.assessment.las.values()]])
    if node.adaptation.las_from_words:
        table.rows.append(["with the tagger's", *node.adaptation.las_from_words])
    when = ", before it taught itself" if words else ""
    return f"{text}\nCross-validated on {node.assessment.words:,} arcs{when}:\n\n{table.render()}"
