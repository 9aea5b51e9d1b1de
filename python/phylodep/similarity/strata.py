"""Divides the languages into groups with like traits, and picks a typical one from each."""

from dataclasses import dataclass

import numpy as np

from phylodep.errors import InputError
from phylodep.similarity.traits import Traits, Values

_USUAL_COUNT = 9  # As many as Schluter & Agić chose.


@dataclass(frozen=True)
class Wishes:
    """The languages that must be chosen, and those that must not."""

    include: frozenset[str] = frozenset()
    exclude: frozenset[str] = frozenset()

    def counts(self, languages: list[str]) -> range:
        """The numbers of representatives that it allows."""
        if unknown := sorted((self.include | self.exclude) - set(languages)):
            raise InputError(f"{unknown[0]} is not among the languages that have training data")
        if both := sorted(self.include & self.exclude):
            raise InputError(f"{both[0]} cannot be both included and excluded")
        if len(self.exclude) == len(languages):
            raise InputError("every language is excluded")
        return range(max(1, len(self.include)), len(languages) - len(self.exclude) + 1)

    def count(self, languages: list[str], k: int | None) -> int:
        """Checks `k`. With none, it is nine, or a third of the languages if that is fewer."""
        counts = self.counts(languages)
        if k is None:
            return int(np.clip(min(_USUAL_COUNT, len(languages) // 3), counts[0], counts[-1]))
        if k not in counts:
            raise InputError(f"with these languages, k must be from {counts[0]} to {counts[-1]}")
        return k


def stratified(traits: Traits, k: int, wishes: Wishes) -> dict[str, list[str]]:
    """By representative, the languages that it stands for."""
    languages = traits.languages
    strata = _divided(traits.points, list(range(len(languages))), k)
    stratum_of = {place: number for number, places in enumerate(strata) for place in places}
    centres = np.array([traits.points[places].mean(axis=0) for places in strata])
    distances = np.square(traits.points[:, np.newaxis] - centres).sum(axis=2)

    def claim(pair: tuple[int, ...]) -> tuple[bool, bool, float]:
        """Required languages choose first. A stratum takes a stranger only if it has to."""
        place, number = pair
        is_required = languages[place] in wishes.include
        return not is_required, stratum_of[place] != number, distances[place, number]

    chosen: dict[int, int] = {}
    for place, number in sorted(np.ndindex(distances.shape), key=claim):
        is_free = number not in chosen and place not in chosen.values()
        if is_free and languages[place] not in wishes.exclude:
            chosen[number] = place
    stratum_of |= {place: number for number, place in chosen.items()}
    members: dict[str, list[str]] = {languages[chosen[number]]: [] for number in range(k)}
    for place, number in sorted(stratum_of.items()):
        members[languages[chosen[number]]].append(languages[place])
    return members


def _divided(points: Values, places: list[int], count: int) -> list[list[int]]:
    """Into groups of about one size, by cutting again and again across the widest trait."""
    if count == 1:
        return [places]
    widest = points[places].var(axis=0).argmax()
    ordered = sorted(places, key=lambda place: points[place, widest])
    lower = count // 2
    cut = round(len(places) * lower / count)
    return _divided(points, ordered[:cut], lower) + _divided(points, ordered[cut:], count - lower)
