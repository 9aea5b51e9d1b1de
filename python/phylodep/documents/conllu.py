"""Streams CoNLL-U into the core's reader, and documents back out of its writer."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from phylodep import _core
from phylodep._core import Arcs
from phylodep.documents.document import Document
from phylodep.documents.guesses import review, tell_verdicts
from phylodep.documents.source import Source, with_line_feeds
from phylodep.errors import InputError

log = logging.getLogger(__name__)

# In characters. A block is some 15,000 words: enough to share the work on repeated forms.
_BLOCK = 1 << 20
_LONGEST_SENTENCE = 1 << 24
_OPENING = 1 << 15  # Enough to tell CoNLL-U from text.

_LIKE_WORD_LINE = re.compile(r"^[\d.-]+(\t.*\t| .* _( |$))", re.MULTILINE)
# Any other line that begins with `#` may be a heading.
_NEITHER_BLANK_NOR_METADATA = re.compile(
    r"^(?!# ?(?:[\w.]+ ?=|new(?:doc|par)\b)|[ \t]*$)", re.MULTILINE
)


def is_conllu(text: str) -> bool:
    """Broken CoNLL-U counts, as it must get its message and not be taken for sentences."""
    lines = text[:_OPENING].replace("\r", "\n").replace("\ufeff", "")
    return bool(_LIKE_WORD_LINE.search(lines) or not _NEITHER_BLANK_NOR_METADATA.search(lines))


def read_conllu(
    source: Source, arcs: Arcs = Arcs.IGNORED, *, needs_tags: bool = False, tell: bool = True
) -> Iterator[Document]:
    """Yields blocks of whole sentences, in which a model's earlier guesses are known as such.

    Args:
        source: Its leniency decides what a bad sentence leads to, and whether guesses are accepted.
        arcs: Whether HEAD and DEPREL are ignored, may be partly blank, or must make a tree.
        needs_tags: Whether a sentence with no UPOS is a bad one.
        tell: Where arcs are read, end with a note of how many parsed sentences count as checked.
    """
    if source.is_interlinear and arcs == Arcs.WHOLE:
        raise InputError(f"{source.name} is a glossed text, which has no trees")
    verdicts: Counter[int] = Counter()
    for page in _pages(source, arcs, needs_tags):
        guessed, of_page = ({}, []) if source.leniency.accept else review(page)
        verdicts.update(of_page)
        yield Document(page.starts, page.heads, page.gaps, {}, guessed, page=page)
    if tell and arcs != Arcs.IGNORED:
        tell_verdicts(source.name, verdicts)


def write_conllu(parts: Iterable[tuple[Document, _core.Written]]) -> Iterator[bytes]:
    """The text of some written documents. A file of nothing but comments gives none."""
    held_back, has_sentences = b"", False
    replaced = kept = 0
    for document, written in parts:
        replaced, kept = replaced + written.replaced_graphs, kept + written.kept_graphs
        held_back += written.text
        has_sentences |= bool(len(document) or (document.page and document.page.problems))
        if has_sentences:
            yield held_back
            held_back = b""
    if replaced:
        log.warning(
            "DEPS held the graph of an earlier tree in %d sentences, and now holds the new tree",
            replaced,
        )
    if kept:
        log.warning(
            "DEPS is kept in %d sentences that had no tree, and may not fit the new one", kept
        )


def with_sentences(page: _core.Page, replacements: Mapping[int, str]) -> str:
    """The page's text, with other text in place of some sentences."""
    text, pieces, done = page.text, list[str](), 0
    for number, sentence in enumerate(page.sentences):
        start = text.index(sentence, done)
        pieces += text[done:start], replacements.get(number, sentence)
        done = start + len(sentence)
    return "".join([*pieces, text[done:]])


def _pages(source: Source, arcs: Arcs, needs_tags: bool) -> Iterator[_core.Page]:
    line = 1
    while block := source.stream.read(-1 if source.is_one_block else _BLOCK):
        rest = _rest_of_sentence(source)
        text = source.encoded(with_line_feeds(block + rest), line)
        page = _core.Page(text, line, arcs, needs_tags)
        for note in page.notes:
            source.note(*note)
        for problem in page.problems:
            source.bad_sentence(*problem)
        line = page.next_line
        if len(rest) >= _LONGEST_SENTENCE:
            cause = f"no blank line in the {_LONGEST_SENTENCE:,} characters up to here"
            raise source.refusal(line - 1, cause)
        yield page


def _rest_of_sentence(source: Source) -> str:
    lines = [source.stream.readline(_LONGEST_SENTENCE)]
    room = _LONGEST_SENTENCE - len(lines[0])
    while line := source.stream.readline(room):
        lines.append(line)
        room -= len(line)
        if not line.strip(" \t\r\n"):
            break
    return "".join(lines)
