"""UDPipe's plain formats. Each writer takes a document, and each reader gives lists of words."""

import re
from collections.abc import Callable

from phylodep.documents.document import Document
from phylodep.documents.source import with_line_feeds

# In the horizontal format it stands for a space inside a word.
_NO_BREAK_SPACE = "\u00a0"
_ODD_SPACES = re.compile(r"\|?Spaces(After|Before|InToken)=[^|\n]*")


def read_horizontal(text: str) -> list[list[str]]:
    """A sentence on each line, with spaces between its words."""
    lines = with_line_feeds(text).split("\n")
    sentences = (re.findall("[^ \t]+", line) for line in lines if line.strip())
    return [[word.replace(_NO_BREAK_SPACE, " ") for word in words] for words in sentences]


def read_vertical(text: str) -> list[list[str]]:
    """A word on each line, up to any tab, and a blank line after each sentence."""
    blocks = re.split(r"\n\s*\n", with_line_feeds(text).strip())
    return [[line.partition("\t")[0] for line in block.split("\n")] for block in blocks if block]


def write_horizontal(document: Document) -> str:
    sentences = (
        " ".join(word.form.replace(" ", _NO_BREAK_SPACE) for word in sentence.words)
        for sentence in document.sentences
    )
    return "".join(f"{sentence}\n" for sentence in sentences)


def write_vertical(document: Document) -> str:
    sentences = ("\n".join(word.form for word in one.words) for one in document.sentences)
    return "".join(f"{sentence}\n\n" for sentence in sentences)


def write_sentence_lines(document: Document) -> str:
    return "".join(f"{sentence.text}\n" for sentence in document.sentences)


def without_odd_spaces(conllu: str) -> str:
    """With only `SpaceAfter=No` left in MISC to say where the spaces were."""

    def plain(line: str) -> str:
        others, tab, misc = line.rpartition("\t")
        if not tab or line.startswith("#"):
            return line
        return f"{others}\t{_ODD_SPACES.sub('', misc).removeprefix('|') or '_'}"

    return "\n".join(map(plain, conllu.split("\n")))


READERS: dict[str, Callable[[str], str | list[list[str]]]] = {
    "conllu": str,
    "horizontal": read_horizontal,
    "vertical": read_vertical,
}
WRITERS: dict[str, Callable[[Document], str]] = {
    "conllu": str,
    "horizontal": write_horizontal,
    "vertical": write_vertical,
    "plaintext=normalized_spaces": write_sentence_lines,
}
