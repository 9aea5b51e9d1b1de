"""What `select` finds, and its files."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from phylodep.caching import cached
from phylodep.files import StrPath
from phylodep.outputs import Output, identities
from phylodep.phylogeny.languages import expand_names, language_of
from phylodep.phylogeny.newick import to_newick
from phylodep.phylogeny.tree import Tree
from phylodep.report.table import Table
from phylodep.similarity.clusters import Clustering
from phylodep.similarity.estimates import Estimate, extrapolate
from phylodep.similarity.learned_tree import learn_tree
from phylodep.similarity.matrix import TransferMatrix
from phylodep.similarity.page import selection_page

FILES = (
    "matrix.tsv",
    "clusters.tsv",
    "temperatures.tsv",
    "tree.nwk",
    "selection.json",
    "selection.html",
)


@dataclass(frozen=True)
class Selection:
    matrix: TransferMatrix
    curve: list[Clustering]  # One for each temperature.
    best: Clustering
    left_out: list[str]  # Languages with no training data.

    @property
    def representatives(self) -> list[str]:
        return self.best.representatives

    @property
    def truth(self) -> Estimate:
        return self.best.truth

    @cached
    def tree(self) -> Tree:
        return learn_tree(self.matrix, self.left_out)

    def extrapolate(self, scores: Mapping[str, float]) -> Estimate:
        """Another parser's mean and deviation over all languages, from the representatives'."""
        by_language = {language_of(name): value for name, value in scores.items()}
        return extrapolate(by_language, self.best.sizes)

    def estimate_from(self, languages: str | Iterable[str]) -> Estimate:
        """What any set of languages, each counted once, would make of `truth`."""
        return extrapolate(self.matrix.own_scores, map(language_of, expand_names(languages)))

    def clusters(self) -> Table:
        best, own = self.best, self.matrix.own_scores
        table = Table(["cluster", "representative", "language", "flow", "rank", "UAS"])
        for number, chosen in enumerate(best.representatives, start=1):
            table.rows += (
                [number, chosen, language, f"{flow:.6g}", rank, own[language]]
                for rank, (language, flow) in enumerate(best.flows.items(), start=1)
                if best.representative_of[language] == chosen
            )
        return table

    def temperatures(self) -> Table:
        table = Table(["temperature", "clusters", "mean", "deviation", "error"])
        table.rows += (
            [f"{one.temperature:g}", len(one.sizes), *one.estimate, one.error] for one in self.curve
        )
        return table

    def as_dict(self) -> dict[str, object]:
        best = self.best
        return {
            "representatives": best.representatives,
            "temperature": best.temperature,
            "error": best.error,
            "estimate": best.estimate._asdict(),
            "truth": self.truth._asdict(),
            "clusters": best.members,
            "flows": best.flows,
            "left_out": self.left_out,
        }

    def write(self, outputs: Mapping[str, Output]) -> None:
        tables = self.matrix.table(), self.clusters(), self.temperatures()
        texts = [table.render("tsv") for table in tables]
        texts += [to_newick(self.tree), json.dumps(self.as_dict(), indent=2) + "\n"]
        texts.append(selection_page(self.matrix, self.curve, self.best))
        for name, text in zip(FILES, texts, strict=True):
            if name in outputs:
                outputs[name].write([text.encode()])


def outputs_in(folder: StrPath, inputs: list[StrPath], *, force: bool) -> dict[str, Output]:
    """By name. A folder's own matrix may be given to `select` again, and then stays as it is."""
    matrix = Path(folder, FILES[0])
    is_given = matrix.exists() and any(
        Path(one).exists() and matrix.samefile(one) for one in inputs
    )
    return {
        name: Output(Path(folder, name), identities(inputs), force=force)
        for name in FILES[is_given:]
    }
