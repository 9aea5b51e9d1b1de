"""`phylodep.merge`: puts corrected sentences back among those that they were taken from."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from phylodep._core import Arcs
from phylodep.documents.comments import HIGHLIGHT, without_comments
from phylodep.documents.conllu import read_conllu, with_sentences
from phylodep.documents.document import Document
from phylodep.documents.source import Source
from phylodep.documents.symbols import UPOS
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.outputs import Inputs, Output
from phylodep.tools.versions import Pile, Version, versions_in

log = logging.getLogger(__name__)


class Merged(NamedTuple):
    sentences: int  # That were written.
    conflicts: list[str]  # Each names two places that correct one sentence differently.


def merge(
    pile: StrPath,
    rounds: Paths = (),
    output: StrPath = "-",
    *,
    release: bool = False,
    force: bool = False,
) -> Merged:
    """Writes a file with the corrections of some rounds in place of its sentences.

    Args:
        pile: CoNLL-U, which gives the order.
        rounds: Corrected copies of some of its sentences. In a conflict, the later file counts.
        output: A new file.
        release: Write only the sentences that are wholly checked, with none of phylodep's marks.
        force: Replace an output that has been edited, or is not phylodep's.
    """
    rounds = listed(rounds)
    target = Output(output, Inputs([pile, *rounds]), force=force)
    name, document = _read(pile)
    if document.page is None or not len(document):
        raise InputError(f"{name}: no sentences to merge into")
    versions, strays, conflicts = Pile(versions_in(document, name)), list[Version](), []
    for path in rounds:
        name, corrected = _read(path)
        for version in versions.placed(versions_in(corrected, name)):
            if version.span:
                conflicts += versions.offer(version)
            elif all(version.conllu != other.conllu for other in strays):
                log.warning("%s: the pile has no such sentence, so it stands last", version.place)
                strays.append(version)
    for conflict in conflicts:
        log.warning("%s", conflict)
    text = with_sentences(document.page, versions.texts()) + "".join(one.conllu for one in strays)
    merged = Source.from_text(text, name="the merged file")
    documents = list(read_conllu(merged, Arcs.PARTIAL))
    if not release:
        target.write([text.encode()])
        return Merged(sum(map(len, documents)), conflicts)
    if not (checked := list(_released(documents))):
        raise InputError("no sentence is wholly checked, so there is nothing to release")
    target.write(map(str.encode, checked))
    return Merged(len(checked), conflicts)


def _read(path: StrPath) -> tuple[str, Document]:
    with Source.open(path) as source:
        whole = replace(source, is_one_block=True)
        return source.name, Document.join(list(read_conllu(whole, Arcs.PARTIAL, tell=False)))


def _released(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        is_open = document.is_guessed(*document.guessed) | document.is_missing(UPOS)
        is_checked = document.has_whole_tree() & (document.count(is_open) == 0)
        unmarked = replace(document, guessed={}).written().sentences
        for sentence in itertools.compress(unmarked, is_checked):
            yield without_comments(sentence, rf"(?:phylodep_\w+|{HIGHLIGHT})")
