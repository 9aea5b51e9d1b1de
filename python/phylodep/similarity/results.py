"""The files that `select` writes."""

import json
from collections.abc import Mapping
from pathlib import Path

from phylodep.files import StrPath
from phylodep.outputs import Inputs, Output
from phylodep.phylogeny.newick import to_newick
from phylodep.report.table import Table
from phylodep.similarity.page import selection_page
from phylodep.similarity.selection import Selection

_READ_BACK = ("matrix.tsv", "sizes.tsv")
FILES = (
    *_READ_BACK,
    "clusters.tsv",
    "temperatures.tsv",
    "tree.nwk",
    "selection.json",
    "selection.html",
)


def outputs_in(folder: StrPath, inputs: list[StrPath], *, force: bool) -> dict[str, Output]:
    """By name. A folder's own matrix and sizes may be given to `select`, and then stay."""
    given = Inputs(inputs)
    paths = {name: Path(folder, name) for name in FILES}
    return {
        name: Output(path, given, force=force)
        for name, path in paths.items()
        if not (name in _READ_BACK and given.has(path))
    }


def write_results(selection: Selection, outputs: Mapping[str, Output]) -> None:
    texts = {
        "matrix.tsv": selection.matrix.table().render("tsv"),
        "clusters.tsv": _clusters(selection).render("tsv"),
        "temperatures.tsv": _temperatures(selection).render("tsv"),
        "tree.nwk": to_newick(selection.tree),
        "selection.json": json.dumps(selection.as_dict(), indent=2) + "\n",
        "selection.html": selection_page(selection),
    }
    if selection.matrix.words:
        texts["sizes.tsv"] = selection.matrix.sizes().render("tsv")
    for name, text in texts.items():
        if name in outputs:
            outputs[name].write([text.encode()])


def _clusters(selection: Selection) -> Table:
    own = selection.matrix.own_scores
    table = Table(["cluster", "representative", "language", "flow", "rank", "UAS"])
    for number, (chosen, members) in enumerate(selection.members.items(), start=1):
        table.rows += (
            [number, chosen, language, f"{flow:.6g}", rank, own[language]]
            for rank, (language, flow) in enumerate(selection.best.flows.items(), start=1)
            if language in members
        )
    return table


def _temperatures(selection: Selection) -> Table:
    table = Table(["temperature", "clusters", "mean", "deviation", "error"])
    table.rows += (
        [f"{one.temperature:g}", len(one.sizes), *one.estimate, one.error]
        for one in selection.curve
    )
    return table
