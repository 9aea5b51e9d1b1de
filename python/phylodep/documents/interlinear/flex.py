"""FLEx's `.flextext`. Its tiers are named as ELAN names them on import: `morph-gls-en`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from phylodep.documents.interlinear.markup import read_xml, text_of
from phylodep.documents.interlinear.tiers import TierChoice
from phylodep.documents.interlinear.utterance import Utterance, Word, word_of

_CLOSING_MARKS = ".,;:!?…)]}»”"


def read(path: Path, choice: TierChoice) -> list[Utterance]:
    texts = read_xml(path, "document").findall("interlinear-text")
    phrases = [phrase for text in texts for phrase in _phrases(text)]
    words = [word for phrase in phrases for word in phrase.iterfind("words/word")]
    morphemes = [one for word in words for one in word.iterfind("morphemes/morph")]
    levels = {"phrase": phrases, "word": words, "morph": morphemes}
    uses = Counter(name for level in levels for one in levels[level] for name in _items(one, level))
    names = [name for name, _ in uses.most_common()]
    choice.check_names(names)
    roles = "text", "words", "morphemes", "gloss", "pos", "reference"
    tiers = {role: choice.tier(role, names) or "" for role in roles}
    if phrases and not tiers["text"] and not tiers["words"]:
        raise choice.refuse_textless(names)

    utterances: list[Utterance] = []
    for text in texts:
        about = _items(text, "text")
        title = next((about[name] for name in about if name.startswith("text-title")), "")
        for phrase in _phrases(text):
            utterances.append(_utterance(phrase, f"phrase {len(utterances) + 1}", tiers))
            utterances[-1].title = title
    return utterances


def _phrases(text: Element) -> Iterator[Element]:
    """Some exports call them `word`."""
    return text.iterfind("paragraphs/paragraph/phrases/*")


def _items(element: Element, level: str) -> dict[str, str]:
    """By tier. The first that is not empty counts."""
    items: dict[str, str] = {}
    for item in element.iterfind("item"):
        if value := text_of(item):
            items.setdefault(f"{level}-{item.get('type')}-{item.get('lang')}", value)
    return items


def _utterance(phrase: Element, place: str, tiers: dict[str, str]) -> Utterance:
    items, prefix = _items(phrase, "phrase"), "phrase-gls-"
    start, end = phrase.get("begin-time-offset"), phrase.get("end-time-offset")
    return Utterance(
        place,
        _words(phrase.iterfind("words/word"), tiers),
        transcription=items.get(tiers["text"], ""),
        translations={name.removeprefix(prefix): items[name] for name in items if prefix in name},
        reference=items.get(tiers["reference"], ""),
        speaker=phrase.get("speaker", ""),
        times=(start, end) if start and end else None,
    )


def _words(elements: Iterable[Element], tiers: dict[str, str]) -> list[Word]:
    words: list[Word] = []
    for element in elements:
        items = _items(element, "word")
        marks = next((items[name] for name in items if name.startswith("word-punct")), "")
        if marks and words and not marks.strip(_CLOSING_MARKS):
            words[-1].form += marks  # So that no space comes between.
        else:
            words.append(Word(marks) if marks else _word(element, items, tiers))
    return words


def _word(element: Element, items: dict[str, str], tiers: dict[str, str]) -> Word:
    morphemes = [_items(one, "morph") for one in element.iterfind("morphemes/morph")]

    def by_morpheme(role: str) -> list[str]:
        """The tier of that role, or the same language's one for morphemes."""
        name = tiers[role].replace("word-pos", "morph-msa").replace("word-", "morph-")
        return [one.get(name, "") for one in morphemes]

    # A word that is written in another script than the rest keeps that.
    spellings = (items[name] for name in items if name.startswith("word-txt"))
    form = items.get(tiers["words"]) or next(spellings, "")
    word = word_of(form, by_morpheme("morphemes"), by_morpheme("gloss"), by_morpheme("pos"))
    word.gloss = items.get(tiers["gloss"].replace("morph-", "word-"), "")
    word.category = items.get(tiers["pos"], word.category)
    return word
