"""What a word list says of a form's tag, whether it has that very form or only others like it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import takewhile
from operator import eq

from phylodep.caching import cached
from phylodep.documents.symbols import UD_TAGS

# A listing is some of these symbols, with spaces between. A bare tag is that of the form itself.
STEM, STRONG_STEM, END, STRONG_END = "stem:", "stem!", "end:", "end!"
_UNLISTED = {"unlisted:few": 0, "unlisted:some": 100, "unlisted:many": 700}  # By the list's size.
SYMBOLS = [
    "",
    *_UNLISTED,
    *(kind + tag for kind in ("", STEM, STRONG_STEM, END, STRONG_END) for tag in sorted(UD_TAGS)),
]

_NEIGHBOURS = 4  # On each side, in alphabetical order.
_LEAST_SHARED = 2


class Listings:
    """An inflected form begins like its headword or, in a language of prefixes, ends like it."""

    def __init__(self, tags: Mapping[str, Collection[str]]) -> None:
        """`tags` has those of each listed form, in lower case."""
        self._tags = tags
        self._unlisted = [name for name, size in _UNLISTED.items() if size <= len(tags)][-1]

    @cached
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self._tags), sorted(form[::-1] for form in self._tags)

    def __call__(self, form: str) -> str:
        if form in self._tags:
            return " ".join(sorted(self._tags[form]))
        forwards, backwards = self._sorted
        alike = self._likest(form, forwards, 1, STEM, STRONG_STEM)
        alike += self._likest(form[::-1], backwards, -1, END, STRONG_END)
        return " ".join([self._unlisted, *alike])

    def _likest(self, key: str, keys: list[str], way: int, weak: str, strong: str) -> list[str]:
        """The commonest tag of the keys that begin most like this one."""
        place = bisect_left(keys, key)
        near = keys[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
        shared = [sum(takewhile(bool, map(eq, key, other))) for other in near]
        if (most := max(shared, default=0)) < _LEAST_SHARED:
            return []
        best = [other for other, length in zip(near, shared, strict=True) if length == most]
        votes = Counter(tag for other in best for tag in sorted(self._tags[other[::way]]))
        is_strong = most > _LEAST_SHARED and 4 * most >= 3 * min(map(len, best))
        return [(strong if is_strong else weak) + votes.most_common(1)[0][0]]
