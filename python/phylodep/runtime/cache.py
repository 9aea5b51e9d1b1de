"""Keeps the components that were used last in memory, up to a size."""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from phylodep._core import Precision
from phylodep.components.component import Part, Predictor


@dataclass
class _Entry:
    predictor: Predictor
    size: int
    last_use: int


class PredictorCache:
    """Threads may share it. It takes no lock, which a forked child could find held for ever."""

    def __init__(self, megabytes: float, precision: Precision) -> None:
        self._room, self._precision = megabytes * 1e6, precision
        self._entries: dict[Hashable, _Entry] = {}
        self._clock = itertools.count()

    def get(self, key: Hashable, read: Callable[[], Part]) -> Predictor:
        """A part counts as the size of its weights in float32, which is the most it takes."""
        if (entry := self._entries.get(key)) is None:
            part = read()
            size = sum(array.nbytes for array in part.weights.values())
            predictor = part.predictor(self._precision)
            entry = self._entries[key] = _Entry(predictor, size, next(self._clock))
            self._make_room()
        entry.last_use = next(self._clock)
        return entry.predictor

    def _make_room(self) -> None:
        used = 0
        for key, entry in sorted(self._entries.copy().items(), key=lambda pair: -pair[1].last_use):
            used += entry.size
            if used > self._room:
                self._entries.pop(key, None)
