"""How well confidences match the share of arcs that are right."""

from typing import NamedTuple

import numpy as np

from phylodep.documents.document import CONFIDENCE, Document
from phylodep.documents.scoring import arc_errors
from phylodep.documents.source import Source
from phylodep.model.pipeline import Settings
from phylodep.treebanks.annotation import read_annotation

BINS = 10


class Arcs(NamedTuple):
    chances: np.ndarray
    is_right: np.ndarray

    @staticmethod
    def of(model, lang, path, *, retag=False):
        """With the confidences that `parse --confidence` writes."""
        pipeline, settings = model.pipeline(lang), Settings(retag=retag, confidence=True)
        with Source.open(path, settings) as source:
            analyses = [pipeline.analyse(one, settings) for one in pipeline.read(source, settings)]
        parsed = Document.join(analyses)
        is_wrong = np.any(arc_errors(read_annotation([path]), parsed), axis=0)
        return Arcs(np.concatenate([one.vectors[CONFIDENCE] for one in analyses]), ~is_wrong)

    @property
    def las(self):
        return 100 * float(self.is_right.mean())

    @property
    def error(self):
        """The expected calibration error, over bins of equal width."""
        bins = np.minimum(self.chances * BINS, BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, self.chances - self.is_right)).sum() / len(bins))
