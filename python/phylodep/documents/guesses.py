"""What a parsed file says of who wrote each field. cpp/text/review.hpp has the rules."""

import logging
import math
from collections.abc import Mapping, Sequence

from phylodep import _core
from phylodep._core import Verdict
from phylodep.arrays import Mask
from phylodep.documents.symbols import UD_LABELS

log = logging.getLogger(__name__)

DOUBTFUL = 0.5  # Below this confidence, an arc is likelier wrong than right.
_SHARE_HIGHLIGHTED = 0.2  # Of a sentence's arcs. To point at all of them would point at none.

_LABELS = sorted(UD_LABELS)
_CHECKED = {
    Verdict.CHECKED: "wholly",
    Verdict.ARCS_CHECKED: "in the arcs, but not in all tags and lemmas",
    Verdict.PARTLY_CHECKED: "in part, but not in all arcs",
}
_LEFT = {
    Verdict.UNEDITED: "unedited",
    Verdict.TOUCHED: "with changes only to tokens, punctuation or blanks",
    Verdict.UNCLEAR: "with changes that a 0.2 fingerprint cannot tell from new tokens",
}


def review(page: _core.Page) -> tuple[dict[str, Mask], list[int]]:
    """By field, the words whose value is still a guess; and each sentence's `Verdict`."""
    if not page.has_marks:
        return {}, []
    guessed, verdicts = page.review(_LABELS)
    return guessed, verdicts.tolist()


def most_doubtful(confidences: Sequence[float]) -> list[int]:
    """The places of the few arcs of a sentence that are to be looked at first."""
    weakest = sorted(range(len(confidences)), key=confidences.__getitem__)
    count = math.ceil(_SHARE_HIGHLIGHTED * len(confidences))
    return sorted(place for place in weakest[:count] if confidences[place] < DOUBTFUL)


def tell_verdicts(source: str, counts: Mapping[int, int]) -> None:
    """Says how many parsed sentences were taken as checked, and how many were left and why."""

    def listing(reasons: dict[Verdict, str], outcome: str) -> str:
        found = {
            reason: counts[verdict] for verdict, reason in reasons.items() if verdict in counts
        }
        details = "; ".join(f"{count} {reason}" for reason, count in found.items())
        return f"{sum(found.values())} {outcome}" + (f" ({details})" if details else "")

    kinds = counts.keys() - {Verdict.NEVER_PARSED}
    advice = (
        f". If a sentence is right as it stands, give it the comment `# {_core.CHECKED_KEY} = yes`"
        ", or use --accept for all"
    )
    if kinds:
        log.warning(
            "%s: of the parsed sentences, %s and %s%s",
            source,
            listing(_CHECKED, "taken as checked"),
            listing(_LEFT, "left as guesses"),
            "" if kinds == {Verdict.CHECKED} else advice,
        )
