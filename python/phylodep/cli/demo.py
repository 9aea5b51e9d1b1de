"""Parse with the bundled model; then train on a tiny sample, and parse a language that it lacks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import phylodep
from phylodep.cli.progress import progress_display

_ENGLISH = "The linguist wrote twenty sentences, and the parser learned her language."
_WELSH = "Mae'r plant yn darllen llyfr yn yr ysgol."


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> None:
    _use_bundled_model()
    _train()
    print(
        "\nThe languages:       phylodep languages"
        "\nYour own text:       phylodep parse story.txt --text --lang CODE"
        "\nYour own language:   phylodep adapt --help"
        "\nWhole treebanks:     phylodep train --help"
    )


def _use_bundled_model() -> None:
    model = phylodep.load()
    parsed = model.parse(_ENGLISH, lang="en", confidence=True)
    print(f"The bundled model, from plain English text:\n\n{phylodep.show(parsed)}", flush=True)
    parsed = model.parse(_WELSH, lang="auto", confidence=True)
    print(f"And from text whose language it has to tell:\n\n{phylodep.show(parsed)}")


def _train() -> None:
    print(
        "Training on 62 short sentences of Dutch, French, German, Italian and Spanish.", flush=True
    )
    sample = Path(phylodep.__file__).with_name("sample")
    with TemporaryDirectory() as out:
        with progress_display() as show:
            data = sorted(sample.glob("*-train.conllu"))
            model = phylodep.train(data, out, parser_only=True, progress=show)
        unseen = sample / "pt_sample-ud-test.conllu"
        first = model.parse(unseen.read_text("utf-8").partition("\n\n")[0], lang="pt")
        result = model.evaluate(unseen)["pt_sample"]
    print(
        f"\nPortuguese, parsed by its ancestor {result.route.ancestor}:\n\n{phylodep.show(first)}"
    )
    print(
        f"LAS {result.scores.las:.0f} on {result.scores.sentences} easy, model-labelled sentences "
        "with given tags."
    )
