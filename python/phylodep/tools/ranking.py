"""Chooses sentences to annotate, so that between them they cover the most of what is in doubt."""

import heapq
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from phylodep.arrays import Mask
from phylodep.clues.usage import keys_of
from phylodep.documents.document import Document
from phylodep.documents.recognition import hashes_of_texts
from phylodep.documents.symbols import CONFIDENCE, DEPREL, HEAD, TAG_CHANCES

# These were chosen on dev sets.
_POWER_OF_USES = 0.6  # A form that is used often is worth more.
_WORTH_OF_A_REPEAT = 0.25
_READING_COST = 1  # In words, as any sentence takes some time.
_LONGEST = 1.25  # Times the mean length. Longer ones come last, as they are slow to correct.
_SPARES = 4  # So many times the top is held, as later blocks change what each is worth.

Item = TypeVar("Item")


class _Candidate(NamedTuple, Generic[Item]):
    doubts: dict[str, float]  # By form.
    length: int
    item: Item


class Ranking(Generic[Item]):
    """It holds only the best so far, so that a file of any size fits."""

    def __init__(self, top: int) -> None:
        self._top, self._sentences = top, 0
        self._uses: Counter[str] = Counter()
        self._held: dict[int, _Candidate[Item]] = {}  # By the hash of the text, the best first.

    @property
    def best(self) -> list[Item]:
        return [one.item for one in self._held.values()][: self._top]

    def add(self, document: Document, is_open: Mask, items: Sequence[Item]) -> None:
        """`items` has one for each sentence, of which those that are open may be chosen."""
        keys = keys_of(document)
        self._uses += keys.counts()
        self._sentences += len(document)
        doubts = document.is_guessed(HEAD, DEPREL) * (1 - document.vectors[CONFIDENCE])
        if (chances := document.vectors.get(TAG_CHANCES)) is not None:
            doubts += chances.sum(axis=1) - chances.max(axis=1)
        words = list(zip(keys.by_word(), doubts.tolist(), strict=True))
        spans = itertools.pairwise(document.starts.tolist())
        sentences = zip(hashes_of_texts(document).tolist(), spans, items, strict=True)
        for text, (start, end), item in itertools.compress(sentences, is_open):
            self._held.setdefault(text, _Candidate(dict(words[start:end]), end - start, item))
        self._held = {text: self._held[text] for text in self._chosen(_SPARES * self._top)}

    def _chosen(self, count: int) -> list[int]:
        """One by one, as a form is worth less once a chosen sentence has it."""
        longest, shown = _LONGEST * self._uses.total() / self._sentences, Counter[str]()

        def cost(text: int) -> tuple[bool, float, int]:
            one = self._held[text]
            worth = sum(
                doubt * self._uses[form] ** _POWER_OF_USES * _WORTH_OF_A_REPEAT ** shown[form]
                for form, doubt in one.doubts.items()
            )
            return one.length > longest, -worth / (one.length + _READING_COST), text

        queue, chosen = sorted(map(cost, self._held)), list[int]()
        while queue and len(chosen) < count:
            # Worth only falls, so one that still leads when it is worked out anew is the best.
            *_, text = heapq.heappop(queue)
            if (now := cost(text)) > min(queue[:1], default=now):
                heapq.heappush(queue, now)
            else:
                chosen.append(text)
                shown.update(self._held[text].doubts.keys())
        return chosen
