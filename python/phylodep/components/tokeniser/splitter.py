"""Streams plain text into documents that have words and nothing more."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phylodep._core import INSIDE, MAX_WORDS, SENTENCE, TOKEN, CharacterKind
from phylodep.arrays import Indices, indices, positions, preceding, starts_of
from phylodep.components.component import Request
from phylodep.components.tokeniser.boundaries import BoundaryFinder
from phylodep.components.tokeniser.foreign import is_mostly_unsplittable, unsplittable
from phylodep.components.tokeniser.lines import LONGEST_LINE
from phylodep.components.tokeniser.multiwords import Multiwords
from phylodep.components.tokeniser.passage import (
    LINE,
    NONE,
    PARAGRAPH,
    Passage,
)
from phylodep.components.tokeniser.tokens import document_of
from phylodep.documents.comments import TOKENS
from phylodep.documents.document import Document
from phylodep.documents.recognition import token_stamps
from phylodep.documents.source import Problem, Source, count_lines
from phylodep.documents.surface import Tokens
from phylodep.errors import UnsplittableError
from phylodep.writing.characters import script_of

# In characters: some 12,000 words, whose features stay in the cache.
BLOCK = 1 << 16
_MARGIN = 2 * LONGEST_LINE  # In seen characters. Neither a rule nor a feature reaches farther.
_LONGEST_SENTENCE = 1 << 20
_LONGEST_GUESS = 2000  # Visible characters in a sentence of running text.
_NOT_PROSE = re.compile("[\\0\\t\\ud800-\\udfff]")
_WORD_LINE = re.compile(r"(?<![^\r\n])1(\t[^\t\r\n]*){9}(?![^\r\n])")


@dataclass(frozen=True)
class Splitter:
    """With no `finder`, only white space parts words. With `by_lines`, each line is a sentence."""

    finder: BoundaryFinder | None
    multiwords: Multiwords
    by_lines: bool = False
    letters: str = ""  # Marks that the user has named as letters.

    def __call__(self, document: Document, request: Request) -> Document:
        """Splits a document's text anew, as one paragraph."""
        return Document.join(list(self.read(Source.from_text(Tokens(document).text()))))

    def read(self, source: Source) -> Iterator[Document]:
        """Yields blocks of whole sentences, whose spans count from the start of the source.

        Blocks overlap, so where one ends changes only what is known of the text's abbreviations.
        """
        text, line, offset = "", 1, 0  # What is held of the source, and where that starts.
        done, number = 0, 1  # Its visible characters that are already out; the next sentence.
        is_noted = False
        for block, next_block in itertools.pairwise(itertools.chain(source.blocks(BLOCK), [""])):
            text += block
            passage = Passage.of(text)
            new = range(done, len(passage) - (_MARGIN if next_block else 0))
            _check_is_text(passage, source, line)
            is_noted = is_noted or self._note_foreign(passage, source, line, is_start=number == 1)
            boundaries = self._boundaries(passage)
            if not self.by_lines and (cuts := _cut_long(passage, boundaries, new)):
                remark = "no sentence ends for a long way, so the text is cut (see --lines)"
                source.note(line + passage.lines_before(cuts[0]), remark)
            ends = indices(np.flatnonzero(boundaries == SENTENCE) + 1)
            if len(ends := ends[(ends > done) & (ends <= new.stop)]):
                document, firsts, texts = self._document(passage, boundaries, range(done, ends[-1]))
                comments = _comments(passage, firsts, texts, range(number, number + len(ends)))
                assert document.spans is not None
                document = self._with_comments(document, comments, document.spans + offset)
                yield from _overlong_apart(document, passage, firsts, source, line)

                kept = max(0, ends[-1] - _MARGIN)
                (cut,), _ = passage.places(indices([kept]), indices([kept]))
                line, offset = line + count_lines(text[:cut]), offset + cut
                text, done, number = text[cut:], ends[-1] - kept, number + len(ends)
            if len(text) > _LONGEST_SENTENCE:
                cause = f"no sentence ends in the {_LONGEST_SENTENCE:,} characters from here"
                raise source.refusal(line, cause)

    @staticmethod
    def is_short(text: str) -> bool:
        """Whether no limit or check of `read` could apply to it."""
        return len(text) <= _LONGEST_GUESS and not _NOT_PROSE.search(text)

    def read_short(self, texts: Sequence[str]) -> tuple[Document, list[int]] | None:
        """Splits many short texts in one go, each as `read` would.

        Returns:
            All their sentences, with spans within each one's own text, and how many each text has.
            None if a text needs a message, which `read` then gives with the right line.
        """
        passage = Passage.of(*texts)
        if self.finder and unsplittable(passage, self.finder.scripts):
            return None
        boundaries = self._boundaries(passage)
        is_void = passage.kinds == CharacterKind.SPACE
        boundaries[is_void] = INSIDE
        document, firsts, sentences = self._document(passage, boundaries, range(len(passage)))
        assert document.spans is not None
        beginnings = document.spans[document.starts[:-1], 0]
        owners = np.searchsorted(passage.text_starts, beginnings, "right") - 1
        counts = np.bincount(owners, minlength=len(texts))
        numbers = 1 + positions(starts_of(counts))
        comments = _comments(passage, firsts, sentences, numbers.tolist())
        spans = document.spans - passage.text_starts[owners].repeat(document.lengths)[:, np.newaxis]
        return self._with_comments(document, comments, spans), counts.tolist()

    def _with_comments(
        self, document: Document, comments: list[str], spans: NDArray[np.int64]
    ) -> Document:
        if self.finder:  # Words that the user has parted are no guess.
            stamps = zip(comments, token_stamps(document), strict=True)
            comments = [f"{lines}# {TOKENS} = {stamp}\n" for lines, stamp in stamps]
        return replace(document, comments=comments, spans=spans)

    def _document(
        self, passage: Passage, boundaries: Indices, characters: range
    ) -> tuple[Document, Indices, list[str]]:
        """Also gives the first character and the text of each sentence."""
        is_real = passage.kinds[characters.start : characters.stop] != CharacterKind.SPACE
        real = indices(characters.start + np.flatnonzero(is_real))
        ends_token = boundaries[real] >= TOKEN
        firsts, lasts = real[preceding(ends_token)], real[ends_token]
        document, texts = document_of(passage, boundaries, firsts, lasts, self.multiwords)
        return document, firsts[preceding(boundaries[lasts] == SENTENCE)], texts

    def _note_foreign(self, passage: Passage, source: Source, line: int, *, is_start: bool) -> bool:
        """Of a script that it cannot split, if there is any. A text of nothing else is refused."""
        if self.finder is None or not (places := unsplittable(passage, self.finder.scripts)):
            return False
        script = script_of(passage.seen[places[0]]).title().replace("Cjk", "Han")
        line += passage.lines_before(places[0])
        cause = (
            f"the {script} script has no spaces between words, and this language's tokeniser "
            "was not trained on it"
        )
        if is_start and is_mostly_unsplittable(passage, places) and not source.leniency.skip_bad:
            advice = "put spaces between the words, and use --words"
            raise UnsplittableError(str(Problem(source.name, line, f"{cause}: {advice}")))
        source.note(line, f"{cause}, so each run of it is one word")
        return True

    def _boundaries(self, passage: Passage) -> Indices:
        if self.finder:
            boundaries = self.finder(passage, self.letters)
        else:
            boundaries = indices(np.where(passage.gaps == NONE, INSIDE, TOKEN))
        if self.by_lines:
            boundaries = np.minimum(boundaries, TOKEN)
        boundaries[passage.gaps >= (LINE if self.by_lines else PARAGRAPH)] = SENTENCE
        return boundaries


def _check_is_text(passage: Passage, source: Source, line: int) -> None:
    if "\t" in passage.text and (match := _WORD_LINE.search(passage.text)):
        line += count_lines(passage.text[: match.start()])
        raise source.refusal(line, "this is CoNLL-U, and not plain text")


def _overlong_apart(
    document: Document, passage: Passage, firsts: Indices, source: Source, line: int
) -> Iterable[Document]:
    """A sentence past the limit is bad. Skipped, it is a document that the pipeline passes over."""
    lengths, limits = document.lengths, [0]
    for one in np.flatnonzero(lengths > MAX_WORDS).tolist():
        cause = f"the sentence has {lengths[one]} words, and the limit is {MAX_WORDS}"
        source.bad_sentence(line + passage.lines_before(firsts[one]), cause)
        limits += [one, one + 1]
    if limits == [0]:
        return [document]
    return itertools.starmap(document.part, itertools.pairwise(sorted({*limits, len(document)})))


def _comments(
    passage: Passage, firsts: Indices, texts: list[str], numbers: Iterable[int]
) -> list[str]:
    """Of the sentences that have these first characters, texts and numbers."""
    opens_paragraph = passage.gaps[firsts - 1] == PARAGRAPH
    rows = zip(opens_paragraph.tolist(), numbers, texts, strict=True)
    return [
        ("# newpar\n" if opens or number == 1 else "") + f"# sent_id = {number}\n# text = {text}\n"
        for opens, number, text in rows
    ]


def _cut_long(passage: Passage, boundaries: Indices, new: range) -> list[int]:
    """Adds ends to sentences that are too long, at the last line end or token that fits."""
    ends = new.start + 1 + np.flatnonzero(boundaries[new.start : max(0, new.stop)] == SENTENCE)
    cuts = []
    for start, end in itertools.pairwise([new.start, *ends.tolist(), new.stop]):
        while end - start > _LONGEST_GUESS:
            places = start + np.flatnonzero(boundaries[start : start + _LONGEST_GUESS] == TOKEN)
            if not len(places):
                break
            line_ends = places[passage.gaps[places] == LINE]
            cuts.append(int(line_ends[-1] if len(line_ends) else places[-1]))
            start = cuts[-1] + 1
    boundaries[cuts] = SENTENCE
    return cuts
