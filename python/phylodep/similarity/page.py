"""The page that `select` writes."""

import math
from typing import NamedTuple

import numpy as np

from phylodep.report.chart import Chart, Point
from phylodep.report.markup import render
from phylodep.similarity.clusters import Clustering, link_weights
from phylodep.similarity.selection import Selection
from phylodep.similarity.strata import stratified

_LINKS = 2  # Of each language, the strongest.
_CURVE_SIZE = (520, 220)
_MOST_COMPARED = 20  # Representatives, in the table of errors.


class Vertex(NamedTuple):
    """A language of the network, on a circle of radius 1."""

    name: str
    x: float
    y: float
    degrees: float
    flow: float
    cluster: int
    is_representative: bool


def selection_page(selection: Selection) -> str:
    matrix, curve, best = selection.matrix, selection.curve, selection.best
    vertices = _vertices(best, selection.representatives)
    order = [matrix.languages.index(vertex.name) for vertex in vertices]
    weights = link_weights(matrix, best.temperature)[np.ix_(order, order)]
    links = [
        (source, vertices[target], float(row[target]))
        for source, row in zip(vertices, weights, strict=True)
        for target in np.argsort(-row)[:_LINKS]
        if row[target] > 0
    ]

    def chart(title: str, values: list[float]) -> Chart:
        points = [
            Point(
                one.temperature,
                value,
                f"temperature {one.temperature:g}: {value:.3g}",
                "ring" if one.temperature == best.temperature else "none",
            )
            for one, value in zip(curve, values, strict=True)
        ]
        return Chart(title, points, _CURVE_SIZE, 0.1)

    return render(
        "selection.html",
        selection=selection,
        best=best,
        errors=_expected_errors(selection) if selection.is_stratified else [],
        vertices=vertices,
        links=links,
        uas=matrix.uas[np.ix_(order, order)].tolist(),
        charts=[
            chart("Error of the estimate", [one.error for one in curve]),
            chart("Number of clusters", [len(one.sizes) for one in curve]),
        ],
    )


def _expected_errors(selection: Selection) -> list[tuple[int, float, float, list[str]]]:
    """For each number of representatives: their error, that of chance, and who they would be."""
    rows, regression = [], selection.regression
    for count in selection.wishes.counts(selection.matrix.languages):
        if count <= _MOST_COMPARED or count == len(selection.members):
            chosen = list(stratified(selection.traits, count, selection.wishes))
            errors = regression.expected_error(chosen), regression.error_by_chance(count)
            rows.append((count, *errors, chosen))
    return rows


def _vertices(best: Clustering, chosen: list[str]) -> list[Vertex]:
    """Cluster after cluster, with a gap between them."""
    places = len(best.flows) + len(best.members)
    vertices: list[Vertex] = []
    for cluster, members in enumerate(best.members.values()):
        for name in members:
            angle = 2 * math.pi * (len(vertices) + cluster) / places
            place = math.cos(angle), math.sin(angle), math.degrees(angle)
            vertices.append(Vertex(name, *place, best.flows[name], cluster, name in chosen))
    return vertices
