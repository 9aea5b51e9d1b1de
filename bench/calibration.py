"""How well confidences match the share of arcs that are right."""

from typing import NamedTuple

import numpy as np

from phylodep.documents.scoring import arc_errors
from phylodep.documents.symbols import CONFIDENCE
from phylodep.treebanks.annotation import read_annotation

BINS = 10
ENOUGH_WORDS = 2000  # With fewer, the error is mostly that of chance.


class Arcs(NamedTuple):
    chances: np.ndarray
    is_right: np.ndarray

    @staticmethod
    def of(model, lang, path, *, retag=False):
        """With the confidences that `parse --confidence` writes."""
        text = path.read_text("utf-8")
        parsed = model.analyse(text, lang, retag=retag, confidence=True)
        is_wrong = np.any(arc_errors(read_annotation([path]), parsed), axis=0)
        return Arcs(parsed.vectors[CONFIDENCE], ~is_wrong)

    @property
    def las(self):
        return 100 * float(self.is_right.mean())

    @property
    def is_enough(self):
        return len(self.chances) >= ENOUGH_WORDS

    @property
    def error(self):
        """The expected calibration error, over bins of equal width."""
        bins = np.minimum(self.chances * BINS, BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, self.chances - self.is_right)).sum() / len(bins))
