"""What a user who has no tags can expect of a language's parses."""

from phylodep.runtime.routing import Route
from phylodep.runtime.stored import StoredModel
from phylodep.store.manifest import Measured

_MOSTLY_WRONG = 50  # LAS.
_FEW_WORDS = 1000  # With fewer to learn from, a small model scores under that in most languages.
_ADVICE = "`phylodep adapt` helps, with a word list, raw text or some 20 trees"


def measured_for(stored: StoredModel, route: Route) -> Measured | None:
    """A language with several leaves has the score of its largest treebank."""
    manifest = stored.manifest
    own = [] if route.is_borrowed else stored.treebanks_below[route.language]
    names = [route.language, *(manifest.data[code].leaf for code in reversed(own))]
    return next((manifest.measured[name] for name in names if name in manifest.measured), None)


def warning_of(stored: StoredModel, route: Route) -> str:
    """Empty unless most arcs will be wrong, or nobody can tell."""
    name = route.language
    if measured := measured_for(stored, route):
        warning = f"most arcs will be wrong, as {name} scores {measured.las:.0f} LAS. {_ADVICE}"
        return warning if measured.las < _MOSTLY_WRONG else ""
    records = [stored.manifest.data[code] for code in stored.treebanks_below[name]]
    if not route.is_borrowed and sum(record.words for record in records) >= _FEW_WORDS:
        return ""
    if not route.is_borrowed and any(record.model_labelled for record in records):
        return f"{name} was taught by a model and never scored, so check its trees. {_ADVICE}"
    unless = " unless the encoder knows it" if stored.pin else ""
    amount = "no" if route.is_borrowed else "little"
    subject = "the language" if route.kind == "trained" and route.is_borrowed else name
    return f"with {amount} annotation of {subject}, expect most arcs to be wrong{unless}. {_ADVICE}"
