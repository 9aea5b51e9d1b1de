"""`Model.vocabulary`: finds the forms that are most worth tagging in a word list."""

import heapq
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from phylodep.clues.lexicons import table
from phylodep.clues.usage import keys_of
from phylodep.components.options import ParseOptions
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.symbols import FORM, TAG_CHANCES, UD_TAGS, UPOS
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser
from phylodep.tools.suggestions import check_top

_CONTEXT = 5  # Words on each side of the form, in its example.
_LEAST_DOUBT = 0.3  # A tagger that has never seen the language is often sure, and wrong.


class Form(NamedTuple):
    form: str
    guess: str  # A UD tag.
    uses: int
    example: str


def vocabulary(
    model: Analyser,
    source: StrPath,
    lang: str,
    *,
    top: int = 200,
    output: StrPath | None = None,
    force: bool = False,
    **options: Any,
) -> list[Form]:
    """The forms of a file with the most expected errors in their tags, of those that no list has.

    The arguments are those of `suggest`, but `output` gets a table that `lexicon` reads back.
    """
    check_top(top)
    chosen = ParseOptions(keep_arcs=True, **options)
    inputs = [source, *chosen.clue_files]
    targets = model.outputs([] if output is None else [output], inputs, force=force)
    totals: dict[str, np.ndarray] = {}  # For each form, the sum of its words' chances of each tag.
    examples: dict[str, str] = {}
    with Source.open(source, chosen) as opened:
        pipeline, documents = model.read(opened, lang, chosen)
        listed = pipeline.consultant.wordbook.entries
        for document in (pipeline.annotate(one, chosen) for one in documents):
            for form, chances, word in _guessed_forms(document):
                if not any(entry.tag for entry in listed.get(form, [])):
                    totals[form] = totals.get(form, 0) + chances
                    examples[form] = examples.get(form) or _example(document, word)
    errors = {form: (1 + _LEAST_DOUBT) * own.sum() - own.max() for form, own in totals.items()}
    tags = sorted(UD_TAGS)
    found = [
        Form(form, tags[totals[form].argmax()], round(totals[form].sum()), examples[form])
        for form in heapq.nlargest(top, errors, key=errors.__getitem__)
    ]
    for target in targets:
        rows = ([one.form, one.guess + table.GUESS_MARK, one.uses, one.example] for one in found)
        target.write([table.written([["form", "pos", "count", "example"], *rows])])
    return found


def _guessed_forms(document: Document) -> Iterator[tuple[str, np.ndarray, int]]:
    """Each form with letters whose tag was guessed, the sum of its chances, and its first word."""
    if TAG_CHANCES not in document.vectors:
        return
    keys, words = keys_of(document), np.flatnonzero(document.is_guessed(UPOS))
    numbers, firsts, places = np.unique(keys.indices[words], return_index=True, return_inverse=True)
    sums = np.zeros((len(numbers), len(UD_TAGS)))
    np.add.at(sums, places, document.vectors[TAG_CHANCES][words])
    for number, own, word in zip(numbers.tolist(), sums, words[firsts].tolist(), strict=True):
        if any(map(str.isalpha, keys.values[number])):
            yield keys.values[number], own, word


def _example(document: Document, word: int) -> str:
    sentence = np.searchsorted(document.starts, word, side="right") - 1
    start, end = document.starts[sentence : sentence + 2]
    near = range(max(start, word - _CONTEXT), min(end, word + _CONTEXT + 1))
    forms = document.column(FORM)
    return " ".join(f"[{forms.at(one)}]" if one == word else forms.at(one) for one in near)
