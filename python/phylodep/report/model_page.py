"""The page that `report` writes of a model, and the picture that a notebook shows."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from phylodep.phylogeny.languages import language_names
from phylodep.phylogeny.tree import Tree
from phylodep.report.chart import Chart, Point
from phylodep.report.markup import render
from phylodep.store.manifest import Assessment, Errors, Manifest, Stage, Training

_CURVE_SIZE = (210, 130)


class Branch(NamedTuple):
    """A row of the tree."""

    name: str
    depth: int
    parent_row: int | None
    is_leaf: bool
    sentences: int
    words: int
    size: float  # Of its data, from 0 to 1 on a scale of logarithms.
    score: float | None
    basis: str  # What that was scored on.


class Step(NamedTuple):
    node: str
    start: float
    gain: float


def model_page(
    name: str, manifest: Manifest, measures: Mapping[str, str], scored: Mapping[str, Assessment]
) -> str:
    """`measures` names each component's score, and `scored` replaces the stored assessments."""
    assessments = scored or _assessments(manifest)
    in_order = [(node, assessments[node]) for node in _top_down(manifest) if node in assessments]
    errors = {_title(node): _by_mistakes([one]) for node, one in in_order}
    return render(
        "model.html",
        name=name,
        manifest=manifest,
        branches=_branches(manifest, assessments),
        curves={(part, measure): _curves(manifest, part) for part, measure in measures.items()},
        gains=[(_title(node), one, _steps(one)) for node, one in in_order],
        widest_gain=max([1, *map(_best_gain, assessments.values())]),
        all_errors=_by_mistakes(assessments.values()),
        errors=errors,
    )


def tree_picture(manifest: Manifest) -> str:
    return render("tree.svg", branches=_branches(manifest, _assessments(manifest)))


def _assessments(manifest: Manifest) -> dict[str, Assessment]:
    return {name: node.assessment for name, node in manifest.nodes.items() if node.assessment}


def _title(node: str) -> str:
    names = language_names().get(node)
    return f"{names[0]} ({node})" if names else node


def _top_down(manifest: Manifest) -> dict[str, int]:
    """The depth of each node, with each followed by all that descend from it."""
    top = "\0"  # An independent model has many roots.
    tree = Tree({top: None} | {name: node.parent or top for name, node in manifest.nodes.items()})
    depths, pending = {}, [(root, 0) for root in reversed(tree.children[top])]
    while pending:
        node, depths[node] = pending.pop()
        pending += ((child, depths[node] + 1) for child in reversed(tree.children[node]))
    return depths


def _branches(manifest: Manifest, assessments: Mapping[str, Assessment]) -> list[Branch]:
    below, depths = manifest.treebanks_below(), _top_down(manifest)
    rows = {name: row for row, name in enumerate(depths)}
    parents = {node.parent for node in manifest.nodes.values()}
    all_words = sum(record.words for record in manifest.data.values())
    branches = []
    for name, depth in depths.items():
        node, records = (
            manifest.nodes[name],
            [manifest.data[c] for c in below[name]],
        )
        scores = [
            stage.score
            for stage in node.parts.get("parser", Training()).history
            if stage.score is not None
        ]
        score, basis = (max(scores), "dev sample") if scores else (None, "no dev set")
        if name in assessments:
            score, basis = [*assessments[name].las.values()][-1], assessments[name].source
        words = sum(record.words for record in records)
        branches.append(
            Branch(
                name=_title(name),
                depth=depth,
                parent_row=None if node.parent is None else rows[node.parent],
                is_leaf=name not in parents,
                sentences=sum(record.sentences for record in records),
                words=words,
                size=math.log(words + 1) / math.log(all_words + 2),
                score=score,
                basis=basis if node.has("parser") else "not finished",
            )
        )
    return branches


def _curves(manifest: Manifest, part: str) -> list[Chart]:
    histories = {
        name: training.history
        for name in _top_down(manifest)
        for its_part, training in manifest.nodes[name].parts.items()
        if its_part == part
    }
    points = {name: _points(history) for name, history in histories.items()}
    return [Chart(_title(name), some, _CURVE_SIZE, 1) for name, some in points.items() if some]


def _points(history: list[Stage]) -> list[Point]:
    """A stage that diverged has no score, and stands with the lowest."""
    scores = [stage.score for stage in history if stage.score is not None]
    points = []
    for number, stage in enumerate(history if scores else [], start=1):
        score = min(scores) if stage.score is None else stage.score
        title = f"stage {number}: " + ("diverged" if stage.score is None else f"{score:.2f}")
        points.append(Point(number, score, title, "dot" if stage.kept else "cross"))
    return points


def _steps(assessment: Assessment) -> list[Step]:
    before = itertools.chain([0.0], assessment.las.values())
    scores = zip(assessment.las.items(), before, strict=False)
    return [Step(node, start, score - start) for (node, score), start in scores]


def _best_gain(assessment: Assessment) -> float:
    scores = list(assessment.las.values())
    return max(scores) - scores[0]


def _by_mistakes(assessments: Iterable[Assessment]) -> list[tuple[str, Errors]]:
    """Summed by relation, with the most mistakes first."""
    words, heads, labels = Counter[str](), Counter[str](), Counter[str]()
    for relation, errors in (pair for one in assessments for pair in one.errors.items()):
        words[relation] += errors.words
        heads[relation] += errors.wrong_head
        labels[relation] += errors.wrong_label
    in_order = sorted(words, key=lambda name: (-heads[name] - labels[name], name))
    return [(name, Errors(words[name], heads[name], labels[name])) for name in in_order]
