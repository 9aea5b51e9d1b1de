"""Opens what users give to be read, and decides what happens to a sentence that cannot be."""

import functools
import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self, TextIO

from phylodep.documents.interlinear.formats import format_of, read_utterances
from phylodep.errors import InputError
from phylodep.files import StrPath

log = logging.getLogger(__name__)


def count_lines(text: str) -> int:
    """How many line ends it has, which may be LF, CR LF or CR."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Problem(NamedTuple):
    """What is wrong at a line."""

    source: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.cause}"


@dataclass(frozen=True, kw_only=True)
class Leniency:
    """What a reader takes and lets pass. Each field is an option of the command."""

    accept: bool = field(
        default=False,
        metadata={"help": "take a model's guesses for annotation, though nobody has checked them"},
    )
    skip_bad: bool = field(
        default=False, metadata={"help": "pass over bad sentences, and do not stop"}
    )
    tiers: str = field(
        default="",
        metadata={
            "help": "of a glossed text, where not the usual ones",
            "metavar": "ROLE=NAME,...",
        },
    )


STRICT = Leniency()


@dataclass(frozen=True)
class Source:
    """A text as it was saved, line ends included, with the name that messages call it by."""

    name: str
    stream: TextIO
    leniency: Leniency = STRICT
    on_problem: Callable[[Problem], None] | None = None  # To collect them, and not stop at one.
    is_one_block: bool = False  # It is in memory already, and its CoNLL-U is to make one document.
    is_interlinear: bool = False  # It was a glossed text, so its XPOS is a linguist's free text.
    opening: str = ""  # Which has been taken from the stream already.

    @classmethod
    def from_text(cls, text: str, leniency: Leniency = STRICT, name: str = "<text>") -> Self:
        return cls(name, io.StringIO(text, newline=""), leniency)

    @classmethod
    @contextmanager
    def open(cls, path: StrPath, leniency: Leniency = STRICT) -> Iterator[Self]:
        """As `open_text`, but a glossed text is given as the CoNLL-U of its words."""
        if os.fspath(path) == "-" or not (kind := format_of(Path(path))):
            with cls.open_text(path, leniency) as source:
                yield source
            return
        from phylodep.documents.interlinear.page import page_of  # Only here, as it is seldom used.

        name, utterances = os.fspath(path), read_utterances(Path(path), kind, leniency.tiers)
        page = page_of(utterances, name, skip_bad=leniency.skip_bad)
        yield cls(name, io.StringIO(page, newline=""), leniency, is_interlinear=True)

    @classmethod
    @contextmanager
    def open_text(cls, path: StrPath, leniency: Leniency = STRICT) -> Iterator[Self]:
        """Opens a file, a `.gz` file, or standard input for `-`."""
        name = os.fspath(path)
        if name == "-":
            name, opener = "<stdin>", functools.partial(open, sys.stdin.fileno(), closefd=False)
        else:
            is_gzip = Path(name).suffix.lower() == ".gz"
            opener = functools.partial(gzip.open if is_gzip else open, name)
        # Bad bytes are let through here, to be reported with their line.
        with opener("rt", encoding="utf-8", errors="surrogateescape", newline="") as stream:
            try:
                yield cls(name, stream, leniency)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise InputError(f"{name}: not a whole gzip file ({error})") from None

    def peek(self, size: int) -> tuple[str, Self]:
        """Its first characters, and a source whose `blocks` still begin with them."""
        opening = next(self.blocks(size), "")
        return opening, replace(self, opening=opening)

    def bad_sentence(self, line: int, cause: str) -> None:
        """Refuses the source, unless its bad sentences are collected or skipped."""
        problem = Problem(self.name, line, cause)
        if self.on_problem:
            self.on_problem(problem)
        elif self.leniency.skip_bad:
            log.warning("%s; skipped", problem)
        else:
            raise InputError(str(problem))

    def refusal(self, line: int, cause: str) -> InputError:
        return InputError(str(Problem(self.name, line, cause)))

    def note(self, line: int, remark: str) -> None:
        log.warning("%s", Problem(self.name, line, remark))

    def blocks(self, size: int) -> Iterator[str]:
        """Yields the text, so many characters at a time."""
        line, held = 1, self.opening
        while block := held + self.stream.read(max(0, size - len(held))):
            held = ""
            if block.endswith("\r"):  # So that CR LF stays together.
                block += self.stream.read(1)
            self.encoded(block, line)
            line += count_lines(block)
            yield block

    def encoded(self, text: str, first_line: int) -> bytes:
        """A part of the text in UTF-8, which it is refused for not having been."""
        if (place := text.find("\0")) >= 0:
            cause = "not UTF-8, as it has a NUL character, like UTF-16: save the file as UTF-8"
            raise self.refusal(first_line + count_lines(text[:place]), cause)
        try:
            return text.encode()
        except UnicodeEncodeError as error:
            line = first_line + count_lines(text[: error.start])
            raise self.refusal(line, "not UTF-8: save the file in that encoding") from None
