"""Finds the sentences of a pile that corrected ones stand for, and keeps the best of each."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache

from phylodep._core import Verdict
from phylodep.documents.comments import comment
from phylodep.documents.document import Document
from phylodep.documents.guesses import review
from phylodep.documents.recognition import has_guessed_tokens, visible_texts
from phylodep.documents.symbols import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, features_of

Work = tuple[object, ...]  # Each field of each word in turn, or None unless a person settled it.


@dataclass(frozen=True)
class Version:
    """A sentence as one file has it, or the several that it was cut into there.

    Attributes:
        text: Its visible characters.
        is_corrected: Someone has edited it or given it arcs, and it did not just come with tags.
        span: The sentences of the pile that it stands for.
    """

    place: str
    name: str
    text: str
    conllu: str
    forms: tuple[str, ...]
    work: Work
    is_corrected: bool
    span: range = range(0)

    @property
    def settled(self) -> int:
        return len(self.work) - self.work.count(None)

    def followed_by(self, other: "Version") -> "Version":
        return replace(
            self,
            text=self.text + other.text,
            conllu=self.conllu + other.conllu,
            forms=(*self.forms, *other.forms),
            work=self.work + other.work,
            is_corrected=True,
        )

    def contradicts(self, other: "Version") -> bool:
        if not (self.is_corrected and other.is_corrected):
            return False
        if (self.span, self.forms) != (other.span, other.forms):
            return True
        pairs = zip(self.work, other.work, strict=True)
        return any(ours != theirs for ours, theirs in pairs if None not in (ours, theirs))


def versions_in(document: Document, source: str) -> list[Version]:
    if not len(document):
        return []
    assert document.page is not None
    page, forms = document.page, document.column(FORM)
    cells: dict[str, list[object]] = {
        name: [*document.column(name).by_word()] for name in (FORM, LEMMA, UPOS, DEPREL)
    }
    cells[FEATS] = [*map(cache(features_of), document.column(FEATS).by_word())]
    cells[HEAD] = document.heads.tolist()
    is_own = {name: ~document.is_guessed(name) & ~document.is_missing(name) for name in cells}
    is_own[FEATS] = is_own[UPOS] & ~document.is_guessed(FEATS)  # Blank features are an answer.
    has_own_tokens = ~has_guessed_tokens(document)
    is_own[FORM] = has_own_tokens.repeat(document.lengths)
    settled = [
        [cell if is_settled else None for cell, is_settled in zip(cells[name], own, strict=True)]
        for name, own in is_own.items()
    ]
    verdicts = review(page)[1] or [Verdict.NEVER_PARSED] * len(document)
    has_arcs, lines, versions = document.count(is_own[HEAD]) > 0, page.lines, []
    sentences = zip(page.sentences, visible_texts(document), verdicts, has_arcs, strict=True)
    for (start, end), (conllu, text, verdict, is_tree) in zip(
        itertools.pairwise(document.starts.tolist()), sentences, strict=True
    ):
        work = tuple(own[word] for word in range(start, end) for own in settled)
        is_corrected = bool(is_tree) or verdict not in (Verdict.NEVER_PARSED, Verdict.UNEDITED)
        own_forms, place = tuple(map(forms.at, range(start, end))), f"{source}:{lines[start]}"
        name = comment(conllu, "sent_id")
        versions.append(Version(place, name, text, conllu, own_forms, work, is_corrected))
    return versions


class Pile:
    def __init__(self, sentences: list[Version]) -> None:
        self._own = [replace(one, span=range(n, n + 1)) for n, one in enumerate(sentences)]
        self._held = list(self._own)  # The version that stands for each sentence.
        self._numbers: dict[tuple[str | None, str | None], list[int]] = {}
        for number, one in enumerate(sentences):
            for key in ((one.name, one.text), (None, one.text), (one.name or None, None)):
                self._numbers.setdefault(key, []).append(number)

    def placed(self, sentences: Iterable[Version]) -> Iterator[Version]:
        """With their spans, which are empty for strangers. A sentence's pieces come as one."""
        latest = None
        for sentence in sentences:
            if latest and self._goes_on(latest, sentence):
                latest = self._from(latest.span.start, latest.followed_by(sentence))
                continue
            if latest:
                yield latest
            number = self._number_of(sentence)
            latest = sentence if number is None else self._from(number, sentence)
        if latest:
            yield latest

    def offer(self, version: Version) -> list[str]:
        """It is taken unless it adds nothing. Returns the conflicts, which it wins."""
        rivals = list({id(one): one for one in map(self._held.__getitem__, version.span)}.values())
        conflicts = [
            f"{version.place} and {rival.place} correct the sentence {version.name} differently: "
            "the former is kept"
            for rival in rivals
            if version.contradicts(rival)
        ]
        is_first = version.is_corrected and not any(rival.is_corrected for rival in rivals)
        if conflicts or is_first or version.settled >= sum(one.settled for one in rivals):
            for number in (number for rival in rivals for number in rival.span):
                self._held[number] = version if number in version.span else self._own[number]
        return conflicts

    def texts(self) -> dict[int, str]:
        """What stands in each sentence's place, which is nothing if it was joined to another."""
        return {n: one.conllu * (n == one.span.start) for n, one in enumerate(self._held)}

    def _number_of(self, sentence: Version) -> int | None:
        """By its text and ID, or by whichever of them is left as it was."""
        for key in ((sentence.name, sentence.text), (None, sentence.text)):
            if key in self._numbers:
                return self._numbers[key][0]
        namesakes = self._numbers.get((sentence.name, None), [])
        return next((n for n in namesakes if _are_alike(self._own[n].text, sentence.text)), None)

    def _from(self, first: int, version: Version) -> Version:
        """It covers as many sentences as its text goes into."""
        end, text = first + 1, self._own[first].text
        while end < len(self._own) and len(version.text) > len(text):
            text += self._own[end].text
            if not (text.startswith(version.text) or version.text.startswith(text)):
                break
            end += 1
        return replace(version, span=range(first, end))

    def _goes_on(self, latest: Version, sentence: Version) -> bool:
        whole = "".join(self._own[number].text for number in latest.span)
        return (
            len(latest.text) < len(whole)
            and whole.startswith(latest.text)
            and _are_alike(whole[len(latest.text) :], sentence.text, least=1)
        )


def _are_alike(old: str, new: str, least: float = 0.6) -> bool:
    """An ID alone is no proof, as every parse of plain text numbers its sentences from 1."""
    length = min(len(old), len(new), 200)
    return SequenceMatcher(None, old[:length], new[:length], autojunk=False).ratio() >= least
