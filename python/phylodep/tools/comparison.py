"""Scores over several seeds, and against a second set of models."""

import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from phylodep.documents.scoring import METRICS, Scores, or_none
from phylodep.errors import InputError
from phylodep.report.table import Cell, Table
from phylodep.runtime.routing import Acquaintance
from phylodep.tools.evaluation import SETTINGS, Evaluation

# What `Model.evaluate` returns.
Results = dict[str, Evaluation]

_RESAMPLES = 1000
_STARTS = {"tags": "gold tags", "words": "gold words", "glosses": "glosses", "text": "raw text"}
# How many of the metrics are not settled by the gold input.
_SHOWN = {"tags": 3, "words": 6, "glosses": 6, "text": 8}


@dataclass(frozen=True)
class Difference:
    """In LAS, with a 95% interval from a paired bootstrap over sentences."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Row:
    """A treebank, or the unweighted mean of several."""

    name: str
    kind: str
    node: str
    sentences: int
    words: int
    seen_sentences: int
    trained_on_test: bool
    mean: dict[str, float | None]  # Over the models, by metric.
    deviation: dict[str, float | None] | None  # The sample's, if there are several models.
    difference: Difference | None


class Comparison:
    """`results` and `against` hold what `Model.evaluate` returned for each model of a set."""

    def __init__(self, results: Sequence[Results], against: Sequence[Results] = ()) -> None:
        if not results or any(other.keys() != results[0].keys() for other in results):
            raise InputError("the models do not all parse the same treebanks")
        starts = {one.start for model in [*results, *against] for one in model.values()}
        if len(starts) != 1:
            raise InputError("the models were not all scored from the same start")
        self._results, self._start = results, starts.pop()
        random = np.random.default_rng(0)
        self._differences = {
            code: _bootstrap([r[code] for r in results], [r[code] for r in against], random)
            for code in results[0]
            if against and _are_paired(code, [*results, *against])
        }
        self.rows = [self.summary(code, [code]) for code in results[0]]
        groups = {
            kind: [r.name for r in self.rows if r.kind == kind] for kind in get_args(Acquaintance)
        }
        self.means = [self.summary("mean", codes) for codes in groups.values() if len(codes) > 1]

    def summary(self, name: str, codes: Sequence[str]) -> Row:
        """The mean of some treebanks."""
        first = [self._results[0][code] for code in codes]
        by_model = {
            metric: [
                statistics.fmean(results[code].scores.percent(metric) for code in codes)
                for results in self._results
            ]
            for metric in METRICS
        }
        difference = None
        if all(code in self._differences for code in codes):
            observed, *resampled = np.mean([self._differences[code] for code in codes], axis=0)
            difference = Difference(
                float(observed), *np.percentile(resampled, [2.5, 97.5]).tolist()
            )
        nodes = dict.fromkeys(results[codes[0]].route.ancestor for results in self._results)
        return Row(
            name=name,
            kind=first[0].route.kind,
            node=", ".join(nodes) if len(codes) == 1 else "",
            sentences=sum(one.scores.sentences for one in first),
            words=sum(one.scores.words for one in first),
            seen_sentences=sum(
                max(r[code].seen_sentences for r in self._results) for code in codes
            ),
            trained_on_test=any(r[code].trained_on_test for r in self._results for code in codes),
            mean={metric: or_none(statistics.fmean(values)) for metric, values in by_model.items()},
            deviation=(
                {
                    metric: or_none(float(np.std(values, ddof=1)))
                    for metric, values in by_model.items()
                }
                if len(self._results) > 1
                else None
            ),
            difference=difference,
        )

    def as_dict(self) -> dict[str, Any]:
        def flat(row: Row) -> dict[str, Any]:
            fields = asdict(row)
            del fields["name"]
            return dict(fields.pop("mean")) | fields

        return {
            "setting": SETTINGS[self._start],
            "models": len(self._results),
            "treebanks": {row.name: flat(row) for row in self.rows},
            "means": {row.kind: flat(row) for row in self.means},
        }

    def table(self) -> Table:
        """The rows of each kind together, and then their mean."""
        has_deviation = len(self._results) > 1
        table = Table(["treebank", "kind", "node", "sentences", "words", "seen in training"])
        metrics = list(METRICS)[: _SHOWN[self._start]]
        for metric in metrics:
            table.header += [METRICS[metric], *[f"{METRICS[metric]} sd"] * has_deviation]
        if self._differences:
            table.header += ["LAS gain", "95% low", "95% high"]
        kinds = get_args(Acquaintance)
        for row in sorted(self.rows + self.means, key=lambda row: kinds.index(row.kind)):
            kind = row.kind
            if row.trained_on_test and row.node:
                kind += (
                    " on its test file" if row.seen_sentences else " on the rest of its test file"
                )
            cells: list[Cell] = [row.name, kind, row.node, row.sentences, row.words]
            cells.append(row.seen_sentences)
            for metric in metrics:
                cells += [row.mean[metric], *([row.deviation[metric]] if row.deviation else [])]
            if self._differences:
                cells += asdict(row.difference).values() if row.difference else [None] * 3
            table.rows.append([*cells, _STARTS[self._start]])
        table.header.append("from")
        return table


def _are_paired(code: str, models: list[Results]) -> bool:
    """A model that was trained on some of a test file has been scored on the rest alone."""
    if not all(code in model for model in models):
        return False
    sizes = {model[code].scores.sentences for model in models}
    return len(sizes) == 1 or not any(model[code].trained_on_test for model in models)


def _bootstrap(
    ours: list[Evaluation], theirs: list[Evaluation], random: np.random.Generator
) -> NDArray[np.float64]:
    """The difference in LAS between two sets' means: on the test set, then on each resample."""
    lengths = ours[0].scores.lengths
    if not all(np.array_equal(other.scores.lengths, lengths) for other in ours + theirs):
        raise InputError("the models were not scored on the same sentences")

    def right(scores: Scores) -> NDArray[np.float64]:
        """Scaled so that their share of the gold words is the F1."""
        return np.multiply(
            scores.correct["las"], 2 * scores.words / (scores.words + scores.system_words)
        )

    means = [np.mean([right(one.scores) for one in side], axis=0) for side in (ours, theirs)]
    gains = means[0] - means[1]
    differences = [gains.sum() / lengths.sum()]
    for _ in range(_RESAMPLES):
        drawn = random.integers(len(lengths), size=len(lengths))
        differences.append(gains[drawn].sum() / lengths[drawn].sum())
    return 100 * np.array(differences, dtype=np.float64)
