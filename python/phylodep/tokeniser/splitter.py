"""Streams plain text into CoNLL-U that has words and nothing more."""

import itertools
import logging
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylodep import _core
from phylodep.arrays import Indices, indices
from phylodep.characters import script_of
from phylodep.documents.document import Document
from phylodep.documents.source import Problem, Source
from phylodep.errors import InputError, UnsplittableError
from phylodep.tokeniser.boundaries import BoundaryFinder
from phylodep.tokeniser.features import REACH
from phylodep.tokeniser.multiwords import Expansions
from phylodep.tokeniser.passage import INSIDE, LINE, NONE, PARAGRAPH, SENTENCE, TOKEN, Passage
from phylodep.tokeniser.writer import token_lines

log = logging.getLogger(__name__)

# In characters: some 12,000 words, whose features stay in the cache.
_BLOCK = 1 << 16
_LONGEST_SENTENCE = 1 << 20
_LONGEST_GUESS = 2000  # Visible characters in a sentence of running text.
_WORD_LINE = re.compile(r"^1(\t[^\t\n]*){9}$", re.MULTILINE)


class _Block(NamedTuple):
    passage: Passage
    boundaries: Indices
    limits: list[int]  # Of the sentences that no earlier block had.
    first_line: int


@dataclass(frozen=True)
class Splitter:
    """With no `finder`, only white space parts words."""

    finder: BoundaryFinder | None
    expansions: Expansions

    def documents(self, source: Source, *, by_lines: bool) -> Iterator[Document]:
        """With `by_lines`, each line is one sentence."""
        numbers = itertools.count(1)
        for passage, boundaries, limits, first_line in self._blocks(source, by_lines):
            lines = []
            for start, end in itertools.pairwise(limits):
                if start == 0 or passage.gaps[start - 1] == PARAGRAPH:
                    lines.append("# newpar")
                lines += [f"# sent_id = {next(numbers)}", f"# text = {passage.between(start, end)}"]
                tokens, words = token_lines(passage, start, boundaries[start:end], self.expansions)
                lines += [*tokens, ""]
                if words > _core.MAX_WORDS:
                    cause = f"the sentence has {words} words, and the limit is {_core.MAX_WORDS}"
                    source.bad_sentence(first_line + passage.lines_before(start), cause)
            page = _core.Page("\n".join(lines).encode())
            yield Document(page.starts, page.heads, page.gaps, {}, page=page)

    def _blocks(self, source: Source, by_lines: bool) -> Iterator[_Block]:
        """Blocks overlap by the features' reach, so where one ends changes nothing."""
        text, line, done = "", 1, 0
        for block, following in itertools.pairwise(itertools.chain(source.blocks(_BLOCK), [""])):
            text = unicodedata.normalize("NFC", text + block)
            passage = Passage.of(text)
            settled = len(passage) - (REACH if following else 0)
            self._check(passage, range(done, settled), source.name, line)
            boundaries = self._boundaries(passage, by_lines)
            if not by_lines and (cuts := _cut_long(passage, boundaries, range(done, settled))):
                cause = "no sentence ends for a long way, so the text is cut (see --lines)"
                log.warning("%s", Problem(source.name, line + passage.lines_before(cuts[0]), cause))
            ends = np.flatnonzero(boundaries == SENTENCE) + 1
            if limits := ends[(ends > done) & (ends <= settled)].tolist():
                yield _Block(passage, boundaries, [done, *limits], line)
                kept = max(0, limits[-1] - REACH)
                line += passage.lines_before(kept)
                text, done = text[passage.offsets[kept] :], limits[-1] - kept
            if len(text) > _LONGEST_SENTENCE:
                cause = f"no sentence ends in the {_LONGEST_SENTENCE:,} characters from here"
                raise source.refusal(line, cause)

    def _check(self, passage: Passage, new: range, source: str, line: int) -> None:
        if match := _WORD_LINE.search(passage.text):
            line += passage.text.count("\n", 0, match.start())
            raise InputError(str(Problem(source, line, "this is CoNLL-U, and not plain text")))
        places = self.finder.unsplittable(passage) if self.finder else []
        if (place := next((place for place in places if place in new), None)) is not None:
            script = script_of(chr(passage.codes[place])).title().replace("Cjk", "Han")
            cause = (
                f"the {script} script has no spaces between words, and this language's tokeniser "
                "was not trained on it: put spaces between the words, and use --words"
            )
            raise UnsplittableError(str(Problem(source, line + passage.lines_before(place), cause)))

    def _boundaries(self, passage: Passage, by_lines: bool) -> Indices:
        if self.finder:
            boundaries = self.finder(passage)
        else:
            boundaries = indices(np.where(passage.gaps == NONE, INSIDE, TOKEN))
        if by_lines:
            boundaries = np.minimum(boundaries, TOKEN)
        boundaries[passage.gaps >= (LINE if by_lines else PARAGRAPH)] = SENTENCE
        return boundaries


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
