"""Lays utterances out as the CoNLL-U that their parses are written into."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator

from phylodep._core import MAX_WORDS
from phylodep.documents.column import BLANK
from phylodep.documents.interlinear.utterance import Utterance, Word, split_marks
from phylodep.documents.symbols import GLOSS, MORPHEME_GLOSS
from phylodep.errors import InputError
from phylodep.writing.plain import composed

log = logging.getLogger(__name__)

_SPACE = re.compile(r"[\s\x00-\x1f\ufeff]+")
_MARKS = re.compile(r"(\S)\1*")  # A run of one mark, such as `...`, is one token.


def page_of(utterances: list[Utterance], source: str, *, skip_bad: bool) -> str:
    _name_unaligned(utterances, source)
    blocks, names, title = list[str](), set[str](), ""
    for utterance in utterances:
        words = utterance.words or [Word(form) for form in utterance.transcription.split()]
        tokens = [token for word in words for token in _tokens_of(word)]
        if len(tokens) > MAX_WORDS:
            problem = f"{source}: {utterance.place}: more than {MAX_WORDS:,} words in a sentence"
            if not skip_bad:
                raise InputError(problem)
            log.warning("%s; left out", problem)
        elif tokens:
            name = _cell(utterance.reference.replace("/", "_"), "_") or str(len(blocks) + 1)
            while name in names:
                name = f"{name}.{len(blocks) + 1}"
            names.add(name)
            comments = {"newdoc id": _cell(utterance.title, "_") * (utterance.title != title)}
            title = utterance.title
            blocks.append(_block(comments | {"sent_id": name}, utterance, tokens))
    return "".join(blocks)


def _name_unaligned(utterances: list[Utterance], source: str) -> None:
    places = defaultdict(list)
    for utterance in utterances:
        for tier in utterance.unaligned:
            places[tier].append(utterance.place)
    for tier, own in places.items():
        log.warning(
            "%s: the tier %s does not align with the words, and is kept only as a comment, at: %s",
            source,
            tier,
            ", ".join(own),
        )


def _tokens_of(word: Word) -> Iterator[tuple[Word, bool]]:
    """The word and any punctuation at its edges, each with whether a space follows."""
    form = _cell(word.form) or _cell(word.segmentation)
    before, core, after = split_marks(form)
    if not core and (word.gloss or word.morpheme_gloss):  # Whatever has a gloss is a word.
        before, core = "", form or BLANK
    for mark in _MARKS.finditer(before):
        yield Word(mark[0]), form[mark.end() :][:1] in " "
    if core:
        yield Word(**{**vars(word), "form": core}), after[:1] in " "
    for mark in _MARKS.finditer(after):
        yield Word(mark[0]), after[mark.end() :][:1] in " "


def _block(comments: dict[str, str], utterance: Utterance, tokens: list[tuple[Word, bool]]) -> str:
    text = "".join(word.form + " " * has_space for word, has_space in tokens).strip()
    comments["text"] = text
    if _cell(utterance.transcription) != text:
        comments["text_orig"] = utterance.transcription
    for language, translation in utterance.translations.items():
        comments[f"text_{_key(language)}" if language else "translation"] = translation
    comments["speaker_id"] = utterance.speaker
    comments["sent_timecode"] = ", ".join(utterance.times or ())
    comments |= {f"unaligned_{_key(tier)}": line for tier, line in utterance.unaligned.items()}
    lines = [f"# {key} = {_cell(value)}" for key, value in comments.items() if _cell(value)]
    for number, (word, has_space) in enumerate(tokens, start=1):
        category = _cell(word.category, "_") or BLANK
        lines.append(
            f"{number}\t{word.form}\t_\t_\t{category}\t_\t_\t_\t_\t{_misc(word, has_space)}"
        )
    return "\n".join([*lines, "", ""])


def _misc(word: Word, has_space: bool) -> str:
    items = {GLOSS: word.gloss or word.morpheme_gloss}
    is_whole = word.segmentation.lower() in ("", word.form.lower())
    if not is_whole or word.morpheme_gloss not in ("", items[GLOSS]):
        items |= {"MSeg": word.segmentation, MORPHEME_GLOSS: word.morpheme_gloss}
    items["SpaceAfter"] = "" if has_space else "No"
    cells = {key: _cell(value).replace("|", "/") for key, value in items.items()}
    return "|".join(f"{key}={value}" for key, value in cells.items() if value) or BLANK


def _cell(text: str, space: str = " ") -> str:
    """UD's validator refuses the sign that stands for a character which an earlier tool lost."""
    return composed(_SPACE.sub(" ", text).strip().replace(" ", space).replace("\ufffd", "?"))


def _key(name: str) -> str:
    return re.sub(r"\W", "_", name)
