"""Reads what people have annotated in some files, without what a model guessed."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from phylodep._core import Arcs
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import STRICT, Leniency, Problem, Source
from phylodep.documents.symbols import DEPREL, FEATS, HEAD, UPOS, in_usual_case
from phylodep.files import StrPath


def read_annotation(
    paths: Iterable[StrPath],
    leniency: Leniency = STRICT,
    *,
    arcs: Arcs = Arcs.WHOLE,
    needs_tags: bool = True,
    on_problem: Callable[[Problem], None] | None = None,
    inspect: Callable[[Source, Document], None] = lambda source, document: None,
) -> Document:
    """The sentences in which a person has annotated any arcs or tags.

    Guessed arcs are left blank. Guessed tags and lemmas stay, known as guesses, as the parser
    needs something to read.

    Args:
        paths: CoNLL-U files.
        leniency: Whether guesses are accepted, and bad sentences skipped.
        arcs: Whether each sentence must have a whole tree.
        needs_tags: Whether a sentence with no UPOS is a bad one.
        on_problem: Called for each bad sentence, in place of refusing or skipping it.
        inspect: Called for each block of sentences while its lines are still known.
    """
    parts = []
    for path in paths:
        with Source.open(path, leniency) as opened:
            source = replace(opened, on_problem=on_problem)
            for document in read_conllu(source, arcs, needs_tags=needs_tags):
                annotated = _with_own_arcs(document)
                inspect(source, annotated)
                parts.append(annotated)
    whole = Document.join(parts)
    has_tags = ~whole.is_missing(UPOS) & ~whole.is_guessed(UPOS, FEATS)
    return whole.where(whole.count(has_tags | ~whole.is_missing(HEAD)) > 0)


def _with_own_arcs(document: Document) -> Document:
    relations = document.column(DEPREL).renamed(in_usual_case)
    is_guess = document.is_guessed(HEAD)
    if is_guess.any():
        # Punctuation that was moved in an otherwise unread sentence may be a script's work.
        is_mark = relations.where("punct".__eq__) | document.column(UPOS).where("PUNCT".__eq__)
        is_unread = document.count(~is_guess & ~is_mark & ~document.is_missing(HEAD)) == 0
        is_scripts = (is_unread & (document.count(is_guess) > 0)).repeat(document.lengths)
        guessed = {name: document.is_guessed(name) | is_scripts for name in (HEAD, DEPREL)}
        document = replace(document, guessed={**document.guessed, **guessed})
    return document.with_columns({DEPREL: relations}).without_guesses([HEAD, DEPREL])
