"""What all the formats are read into, and how morphemes make up words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

BOUNDARIES = "-=~"  # Between morphemes.
_SPELLING_MARKS = "'’‘-_#*:@&%/\\"  # At the edge of a word, these may be letters or notation.
_LEAST_LIKENESS = 0.4


@dataclass
class Word:
    """Any field but its form may be empty."""

    form: str
    segmentation: str = ""
    morpheme_gloss: str = ""
    gloss: str = ""
    category: str = ""  # The source's part of speech.


@dataclass
class Utterance:
    """A sentence.

    Attributes:
        place: Where it stands in the file, for messages.
        transcription: As the source has it, which may differ from its words.
        translations: By the language's code, which is empty if the source does not name it.
        times: Its start and its end, in milliseconds.
        title: Of the text that it belongs to.
        unaligned: By tier, what could not be matched with the words.
    """

    place: str
    words: list[Word] = field(default_factory=list)
    transcription: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    reference: str = ""
    speaker: str = ""
    times: tuple[str, str] | None = None
    title: str = ""
    unaligned: dict[str, str] = field(default_factory=dict)

    def matched(self, tier: str, cells: Sequence[str], count: int) -> Sequence[str]:
        """The tier's cells if there are so many. If not, none is used, as some would be shifted."""
        if len(cells) == count:
            return cells
        self.set_aside(tier, " ".join(cells))
        return [""] * count

    def set_aside(self, tier: str, line: str) -> None:
        if line.strip():
            self.unaligned[tier] = f"{self.unaligned.get(tier, '')} {line}".strip()

    def take_spellings(self) -> None:
        """Gives analysed words the forms that the transcription has, if it has the same words."""
        written: list[str] = []
        for token in self.transcription.split():
            if written and not (split_marks(token)[1] and split_marks(written[-1])[1]):
                written[-1] += f" {token}"  # Punctuation that stands alone.
            else:
                written.append(token)
        pairs = list(zip(self.words, written, strict=False))
        if len(self.words) == len(written) and all(_are_alike(a.form, b) for a, b in pairs):
            for word, form in pairs:
                word.form = form


def word_of(
    form: str, morphemes: Sequence[str], glosses: Sequence[str], categories: Sequence[str]
) -> Word:
    """From its morphemes, and a gloss and a category for each. With no form, it has theirs."""
    segmentation = _joined(morphemes, morphemes)
    return Word(
        form or unsegmented(segmentation),
        segmentation,
        _joined(morphemes, glosses),
        category=_joined(morphemes, categories),
    )


def unsegmented(segmentation: str) -> str:
    """A boundary at its edge stays, as it marks a clitic or an affix."""
    inside = segmentation[1:-1].translate(dict.fromkeys(map(ord, BOUNDARIES)))
    return segmentation[:1] + inside + segmentation[1:][-1:]


def word_starts(morphemes: Sequence[str]) -> list[int]:
    """The morphemes that no boundary mark binds to the one before."""
    return [
        number
        for number, morpheme in enumerate(morphemes)
        if not number or not _mark_between(morphemes[number - 1], morpheme)
    ]


def split_marks(token: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    marks = "".join(one for one in set(token) if _is_punctuation(one) or one.isspace())
    rest = token.lstrip(marks)
    word = rest.rstrip(marks)
    return token[: len(token) - len(rest)], word, rest[len(word) :]


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P" and character not in _SPELLING_MARKS


def _are_alike(analysed: str, written: str) -> bool:
    word = split_marks(written)[1]
    likeness = SequenceMatcher(None, analysed[:50].lower(), word[:50].lower()).ratio()
    is_same_kind = any(map(str.isalnum, analysed)) == any(map(str.isalnum, word))
    return is_same_kind and " " not in word and likeness >= _LEAST_LIKENESS


def _mark_between(left: str, right: str) -> str:
    return next((mark for mark in (right[:1], left[-1:]) if mark and mark in BOUNDARIES), "")


def _joined(morphemes: Sequence[str], labels: Sequence[str]) -> str:
    """With the boundaries that the morphemes have. A missing label is a question mark."""
    if len(labels) == 1 or not any(labels):
        return "".join(labels)
    pieces, before = list[str](), ""
    for morpheme, label in zip(morphemes, labels, strict=True):
        if morpheme.strip(BOUNDARIES) or not morpheme:  # A boundary may stand as a cell of its own.
            if pieces:
                pieces.append(_mark_between(before, morpheme) or "-")
            pieces.append(label.strip(BOUNDARIES + " ") or "?")
        before = morpheme
    return "".join(pieces)
