"""What is known of each language beforehand, and predicts any parser's score on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phylodep.similarity.matrix import TransferMatrix

Values = NDArray[np.float64]

# How far a deviation of a trait usually moves a score, in units of what no trait explains.
# They were chosen on dev sets, where a language's cluster in the network added nothing.
_WEIGHT_OF_UAS = 1.4
_WEIGHT_OF_SIZE = 0.7


@dataclass(frozen=True, eq=False)
class Traits:
    languages: list[str]
    values: dict[str, Values]  # By the name of each trait, as a user would read them.
    points: Values  # A row for each language. Each trait is a column, centred and weighted.

    @staticmethod
    def of(matrix: TransferMatrix) -> "Traits":
        # With little data, a relative's parser shows better than its own how hard a language is.
        values = {"own UAS": matrix.uas.diagonal(), "best UAS": matrix.uas.max(axis=0)}
        columns = [_WEIGHT_OF_UAS * _standardised(scores) for scores in values.values()]
        if matrix.words:
            words = np.array([matrix.words[language] for language in matrix.languages])
            values["training words"] = words
            columns.append(_WEIGHT_OF_SIZE * _standardised(np.log(words)))
        return Traits(matrix.languages, values, np.column_stack(columns))

    def places(self, languages: list[str]) -> list[int]:
        return [self.languages.index(language) for language in languages]

    def ranges(self, languages: list[str]) -> list[str]:
        """Of each trait among some languages, in words."""
        own = (values[self.places(languages)] for values in self.values.values())
        ends = ([f"{end:,.0f}" for end in (values.min(), values.max())] for values in own)
        return [low if low == high else f"{low} to {high}" for low, high in ends]


def _standardised(values: Values) -> Values:
    return (values - values.mean()) / values.std() if np.ptp(values) else np.zeros(len(values))
