"""What `select` finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from phylodep.caching import cached
from phylodep.errors import InputError
from phylodep.phylogeny.languages import expand_names, language_of
from phylodep.phylogeny.tree import Tree
from phylodep.similarity.clusters import Clustering
from phylodep.similarity.estimates import Estimate, extrapolate, require_scores
from phylodep.similarity.learned_tree import learn_tree
from phylodep.similarity.matrix import TransferMatrix
from phylodep.similarity.regression import Prediction, Regression
from phylodep.similarity.strata import Wishes
from phylodep.similarity.traits import Traits

METHODS = ("stratified", "schluter-agic")


@dataclass(frozen=True)
class Selection:
    matrix: TransferMatrix
    method: str
    members: dict[str, list[str]]  # By representative, the languages that it stands for.
    wishes: Wishes
    curve: list[Clustering]  # Of the network of transfer, one for each temperature.
    best: Clustering  # By the paper's measure.
    left_out: list[str]  # Languages with no training data.

    @property
    def is_stratified(self) -> bool:
        return self.method == "stratified"

    @property
    def representatives(self) -> list[str]:
        return list(self.members)

    @property
    def truth(self) -> Estimate:
        """Of the matrix's own parsers, over all the languages."""
        return self.best.truth

    @property
    def estimate(self) -> Estimate:
        """What the representatives make of `truth`."""
        own = self.matrix.own_scores
        return self.extrapolate({code: own[code] for code in self.members})

    @cached
    def tree(self) -> Tree:
        return learn_tree(self.matrix, self.left_out)

    @cached
    def traits(self) -> Traits:
        return Traits.of(self.matrix)

    @cached
    def regression(self) -> Regression:
        return Regression(self.traits)

    def predict(self, scores: Mapping[str, float]) -> Prediction:
        """Another parser's score on each language and its mean, with intervals.

        Args:
            scores: Percentages, for the representatives and for any other languages.
        """
        given = _by_language(scores)
        require_scores(given, self.members)
        known = {code: given[code] for code in self.matrix.languages if code in given}
        if odd := [code for code, score in known.items() if not 0 <= score <= 100]:
            raise InputError(f"the score for {odd[0]} is not from 0 to 100")
        return self.regression.predict(known)

    def extrapolate(self, scores: Mapping[str, float]) -> Estimate:
        """Another parser's mean and deviation over all languages, from the representatives'."""
        if not self.is_stratified:
            return extrapolate(_by_language(scores), self.best.sizes)
        prediction = self.predict(scores)
        return Estimate(prediction.mean.value, prediction.deviation)

    def expected_error(self, languages: str | Iterable[str] = ()) -> float:
        """Of the mean that `predict` gives from these languages, or from the representatives."""
        chosen = list(dict.fromkeys(map(language_of, expand_names(languages))))
        require_scores(self.matrix.languages, chosen)
        return self.regression.expected_error(chosen or self.representatives)

    def estimate_from(self, languages: str | Iterable[str]) -> Estimate:
        """What any set of languages, each counted once, would make of `truth`."""
        return extrapolate(self.matrix.own_scores, map(language_of, expand_names(languages)))

    def reason_for(self, representative: str) -> str:
        if not self.is_stratified:
            return "the highest flow in its cluster"
        if representative in self.wishes.include:
            return "asked for"
        is_limited = not self.wishes.exclude.isdisjoint(self.members[representative])
        return "the most typical of those allowed" if is_limited else "the most typical"

    def as_dict(self) -> dict[str, object]:
        return {
            "method": self.method,
            "representatives": self.representatives,
            "expected_error": round(self.expected_error(), 4),
            "temperature": self.best.temperature,
            "error": self.estimate.error(self.truth),
            "estimate": self.estimate._asdict(),
            "truth": self.truth._asdict(),
            "clusters": self.members,
            "flows": self.best.flows,
            "left_out": self.left_out,
        }


def _by_language(scores: Mapping[str, float]) -> dict[str, float]:
    return {language_of(name): score for name, score in scores.items()}
