"""What a report shows of a language: the gain of each step down the tree, and the errors."""

from collections.abc import Mapping

import numpy as np

from phylodep._core import NO_HEAD, Precision
from phylodep.components.component import Request
from phylodep.documents.document import Document
from phylodep.documents.scoring import arc_errors, partial_las
from phylodep.documents.symbols import DEPREL, HEAD, label_of
from phylodep.runtime.stored import StoredModel
from phylodep.store.manifest import Assessment, Errors


def assess_path(
    stored: StoredModel, precision: str, node: str, gold: Document, source: str, threads: int = 1
) -> Assessment:
    """Scores each parser on the way to a language's own. `source` names the sentences."""
    tagged = stored.components["parser"].prepared(gold.without([HEAD, DEPREL]), threads)
    parsers = {
        step: stored.part(step, "parser").predictor(Precision[precision])
        for step in stored.manifest.path_to(node)
    }
    parses = {step: parse(tagged, Request(threads)) for step, parse in parsers.items()}
    return assess(gold, parses, source)


def assess(gold: Document, parses: Mapping[str, Document], source: str) -> Assessment:
    """`parses` are those of each step on the way to a language's own parser, which is the last."""
    *_, own = parses.values()
    labels = gold.column(DEPREL).renamed(label_of)
    counts = [
        np.bincount(labels.indices[words], minlength=len(labels.values)).tolist()
        for words in (gold.heads != NO_HEAD, *arc_errors(gold, own))
    ]
    rows = sorted(zip(labels.values, *counts, strict=True))
    errors = {label: Errors(*numbers) for label, *numbers in rows if numbers[0]}
    las = {step: round(partial_las(gold, one), 2) for step, one in parses.items()}
    return Assessment(source, las, errors)
