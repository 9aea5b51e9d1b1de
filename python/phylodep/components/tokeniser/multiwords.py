"""The words that a multiword token stands for.

The model finds seams in a token. Where its words are not just its pieces, as `fazê-lo` is `fazer`
and `lo`, a table respells the piece at each end: `ê-lo` adds `er` to what is before it, and `lo`.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, field

from phylodep.components.component import Table
from phylodep.documents.surface import Tokens
from phylodep.writing.characters import is_mark
from phylodep.writing.plain import composed, lowered, plain

_Word = Annotated[str, Meta(pattern=r"\A\S+\Z")]
_Words = Annotated[list[_Word], Meta(min_length=2)]
_Parts = Annotated[list[Annotated[str, Meta(pattern=r"\A\S*\Z")]], Meta(min_length=1)]

# A token that is one word more often than this is expanded only where the model finds a seam.
_MOST_EXCEPTIONS = 0.05
_LONGEST_TOKEN = 50


class Multiwords(Table, frozen=True, kw_only=True):
    """All in the plain view, and in lower case.

    Attributes:
        expansions: The words of a token.
        ambiguous: The same for a token that may also be one word.
        beginnings: By a first piece, its words and then what it adds to the start of the next.
        endings: By a last piece, what it adds to the end of the one before and then its words.
        infixes: Marks inside a word that are a word after it, as Armenian's for a question.
    """

    expansions: dict[str, _Words] = field(default_factory=dict)
    ambiguous: dict[str, _Words] = field(default_factory=dict)
    beginnings: dict[str, _Parts] = field(default_factory=dict)
    endings: dict[str, _Parts] = field(default_factory=dict)
    infixes: list[_Word] = field(default_factory=list)

    def is_listed(self, token: str) -> bool:
        """Whether it has several words even where the model finds no seam."""
        return token in self.expansions or any(mark in token[1:] for mark in self.infixes)

    def words_of(self, pieces: list[str]) -> list[str]:
        """From a token's pieces as they are written. Where it can, it keeps their letters."""
        token = "".join(pieces)
        key = _key(token)
        if listed := self.expansions.get(key) or (len(pieces) > 1 and self.ambiguous.get(key)):
            return _spelled_as(token, listed)
        for mark in self.infixes:
            if mark in token[1:] and token.replace(mark, ""):
                return [token.replace(mark, ""), mark]
        words = list(pieces)
        if len(pieces) > 1 and (ending := self.endings.get(_key(pieces[-1]))):
            words[-2:] = [words[-2] + ending[0], *ending[1:]]
        if len(words) > 1 and (beginning := self.beginnings.get(_key(pieces[0]))):
            words[:2] = [*beginning[:-1], beginning[-1] + words[1]]
        for place in reversed(range(1, len(words))):
            if is_mark(words[place][:1]):  # No word begins in the middle of a letter.
                words[place - 1 : place + 1] = [words[place - 1] + words[place]]
        words = [composed(word) for word in words if word]
        return _in_case_of(token, words) if len(words) > 1 else [token]


def _key(text: str) -> str:
    return lowered(plain(text))


def _spelled_as(token: str, words: list[str]) -> list[str]:
    if "".join(words) == _key(token) and len(token) == len(_key(token)):
        cuts = [0, *itertools.accumulate(map(len, words))]
        return [composed(token[start:end]) for start, end in itertools.pairwise(cuts)]
    return _in_case_of(token, words)


def _in_case_of(token: str, words: list[str]) -> list[str]:
    if len(token) > 1 and token.isupper():
        words = [word.upper() for word in words]
    elif token[0].isupper():
        words = [words[0][0].title() + words[0][1:], *words[1:]]
    return [composed(word) for word in words]


class _Analysis(NamedTuple):
    """A token as a stretch of one of its words, and what stands before and after that."""

    start: int
    end: int
    beginning: list[str]
    ending: list[str]


def _analysis(token: str, words: list[str]) -> _Analysis | None:
    """Around the longest such stretch. A side that stands for anything has at least one letter."""
    for length in range(min(len(token), _LONGEST_TOKEN) - 1, 0, -1):
        for start, (number, word) in itertools.product(
            range(len(token) - length + 1), enumerate(words)
        ):
            if (place := word.find(token[start : start + length])) < 0:
                continue
            beginning = [*words[:number], word[:place]]
            ending = [word[place + length :], *words[number + 1 :]]
            if (start > 0 or beginning == [""]) and (start + length < len(token) or ending == [""]):
                return _Analysis(start, start + length, beginning, ending)
    return None


def _sides(token: str, words: list[str]) -> tuple[list[int], _Analysis | None]:
    """Its seams, and its analysis if its words are not just its pieces."""
    if "".join(words) == token:
        return list(itertools.accumulate(map(len, words[:-1]))), None
    if found := _analysis(token, words):
        return [cut for cut in (found.start, found.end) if 0 < cut < len(token)], found
    return [1][: len(token) - 1], None


def seams(token: str, words: list[str]) -> list[int]:
    """Where the model should cut a token. Both are in the plain view, and in lower case."""
    return _sides(token, words)[0]


def learn_multiwords(tokens: Tokens) -> Multiwords:
    readings = Counter(
        (_key(form), tuple(map(_key, words)))
        for _, form, words in tokens.multiwords()
        if all(_key(one).split() == [_key(one)] for one in (form, *words))
    )
    if not readings:
        return Multiwords()
    uses, unsplit = tokens.forms.renamed(_key).counts(), tokens.forms.renamed(_key).counts()
    beginnings, endings, infixes = [], [], set()
    for (token, words), count in readings.items():
        unsplit[token] -= count
        cuts, found = _sides(token, list(words))
        if found is None and cuts and "".join(words) == token:
            found = _Analysis(cuts[0], cuts[-1], [words[0], ""], ["", words[-1]])
        if (
            len(words) == 2
            and not words[1].isalpha()
            and words[1] in token[1:-1]
            and token.replace(words[1], "") == words[0]
        ):
            infixes.add(words[1])
        elif found:
            beginnings.append((token[: found.start], tuple(found.beginning)))
            endings.append((token[found.end :], tuple(found.ending)))

    listed = _commonest(readings.elements())
    is_sure = {
        token: unsplit[token] <= _MOST_EXCEPTIONS * uses[token]
        or (len(token) == 1 and 2 * unsplit[token] < uses[token])
        for token in listed
    }
    return Multiwords(
        expansions={token: words for token, words in listed.items() if is_sure[token]},
        ambiguous={token: words for token, words in listed.items() if not is_sure[token]},
        beginnings={
            key: parts for key, parts in _commonest(beginnings).items() if parts != [key, ""]
        },
        endings={key: parts for key, parts in _commonest(endings).items() if parts != ["", key]},
        infixes=sorted(infixes),
    )


def _commonest(readings: Iterable[tuple[str, tuple[str, ...]]]) -> dict[str, list[str]]:
    by_key: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for key, reading in readings:
        by_key[key][reading] += 1
    return {key: list(counts.most_common(1)[0][0]) for key, counts in by_key.items() if key}


def merged_multiwords(tables: Sequence[Multiwords]) -> Multiwords:
    """Where they disagree, the last wins."""
    ambiguous = {key: words for table in tables for key, words in table.ambiguous.items()}
    return Multiwords(
        expansions={key: words for table in tables for key, words in table.expansions.items()},
        ambiguous=ambiguous,
        beginnings={key: parts for table in tables for key, parts in table.beginnings.items()},
        endings={key: parts for table in tables for key, parts in table.endings.items()},
        infixes=sorted({mark for table in tables for mark in table.infixes}),
    )
