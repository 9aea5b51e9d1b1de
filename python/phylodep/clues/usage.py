"""How a text uses each of its forms, in measures that mean the same in any language.

A frequent, short form that never ends a sentence is a preposition or an article, whatever it
looks like. Stored models depend on the order and the scale of the measures.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from phylodep.arrays import Floats, Indices, Mask, following, positions, preceding
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.writing.plain import lowered

MEASURES = 24

# A profile has a character for each measure: 41 levels from -2.5 to 2.5, of which "D" is zero.
_LEVELS_TO_A_UNIT, _MOST_LEVELS, _ZERO = 8, 20, ord("D")
PROFILE_PATTERN = rf"\A[0-X]{{{MEASURES}}}\Z"

_MOST_FORMS, _MOST_ENDINGS = 20_000, 3000
_ENDINGS = (3, 2, 1, 0)  # Their lengths.
_ENDING_MARK = "\t"  # No form begins with it.
_LEAST_FORMS_OF_AN_ENDING = 3
# A form's mean is drawn to that of its ending, and that to the text's, as if by so many words.
_PULL_OF_ENDING, _PULL_OF_TEXT = 2, 5

Numbers = NDArray[np.float64]


def keys_of(document: Document) -> Column:
    """The forms as they are looked up: plain, and in lower case."""
    return document.seen_forms.renamed(lowered)


def profiles_in(text: Document) -> dict[str, str]:
    """For the commonest forms, and for the endings that stand in for all others."""
    if not text.word_count:
        return {}
    forms = keys_of(text)
    counts = np.bincount(forms.indices).astype(np.float64)
    endings = Column.of(form[-2:] for form in forms.values).indices
    means = [_drawn_together(one, forms.indices, counts, endings) for one in _of_words(text, forms)]
    rows = np.column_stack([*_of_forms(forms.values, counts), *means])
    kept = np.argsort(-counts, kind="stable")[:_MOST_FORMS]
    profiles = dict(zip((forms.values[n] for n in kept), _encoded(rows[kept]), strict=True))
    return profiles | _of_endings(forms.values, counts, rows)


def profile_of(form: str, profiles: Mapping[str, str]) -> str:
    if form in profiles:
        return profiles[form]
    keys = (_ending_key(form, length) for length in _ENDINGS)
    return next((profiles[key] for key in keys if key in profiles), BLANK)


def measures_of(profiles: Sequence[str]) -> Floats:
    """A row for each profile. That of a blank one is zero."""
    text = "".join(profiles).replace(BLANK, chr(_ZERO) * MEASURES)
    levels = np.frombuffer(text.encode(), dtype=np.int8).reshape(-1, MEASURES) - np.int8(_ZERO)
    return levels * np.float32(1 / _LEVELS_TO_A_UNIT)


def _of_forms(forms: list[str], counts: Numbers) -> Iterator[Numbers]:
    lengths = np.array([len(form) for form in forms])
    ranks = len(counts) + 1 - np.searchsorted(np.sort(counts), counts, side="right")
    yield np.log1p(counts) / 3  # First, as it is zero for a form that the text lacks.
    yield np.ones(len(forms))  # There is a text.
    yield np.log(counts / counts.sum()) / 2 + 3.5
    yield 2 - np.log(ranks) / 2.5
    yield 1.5 * np.log(lengths / np.average(lengths, weights=counts))
    for parts in (
        (form[-3:] for form in forms),
        (form[:2] for form in forms),
        (form[: max(3, len(form) * 3 // 5)] for form in forms),  # Something like a stem.
    ):
        shared = Column.of(parts).indices
        yield _standard(np.log(np.bincount(shared)[shared]))


def _of_words(text: Document, forms: Column) -> Iterator[Numbers | Mask]:
    """Measures of each word's place, of which a form gets the mean."""
    numbers, before = forms.indices.astype(np.int64), positions(text.starts)
    lengths = text.lengths.repeat(text.lengths)
    after = lengths - 1 - before
    is_mark = ~forms.where(lambda form: any(map(str.isalnum, form)))
    counts, sizes = np.bincount(numbers)[numbers], np.log(forms.map(len))
    yield before == 0
    yield (after == 0) | ((after == 1) & following(is_mark))
    yield (before + 0.5) / lengths
    yield text.seen_forms.where(lambda form: form[0].isupper()) & (before > 0)
    for neighbour, is_inside in ((preceding, before > 0), (following, after > 0)):
        is_word = is_inside & ~neighbour(is_mark)
        pairs = numbers * len(forms.values) + neighbour(numbers)
        _, pair, uses = np.unique(pairs, return_inverse=True, return_counts=True)
        repeats = (uses[pair] - 1) * is_word
        yield is_inside & ~is_word
        yield repeats > 0
        yield np.sqrt(repeats / neighbour(counts))  # How well the neighbour predicts it,
        yield np.sqrt(repeats / counts)  # and it the neighbour.
        yield _standard(np.log(neighbour(counts))) * is_word
        yield _standard(neighbour(sizes)) * is_word


def _drawn_together(
    values: Numbers | Mask, forms: Indices, counts: Numbers, endings: Indices
) -> Numbers:
    """Each form's mean. A rare form's is mostly that of the other rare ones with its ending."""
    sums = np.bincount(forms, _standard(values.astype(np.float64)))
    by_ending = np.bincount(endings, sums / counts) / (np.bincount(endings) + _PULL_OF_TEXT)
    means: Numbers = (sums + _PULL_OF_ENDING * by_ending[endings]) / (counts + _PULL_OF_ENDING)
    return 2 * means


def _of_endings(forms: list[str], counts: Numbers, rows: Numbers) -> dict[str, str]:
    """A form that the text lacks is like the rarest that it has."""
    rare = np.flatnonzero(counts <= counts.min() + 1)
    keys = Column.of(_ending_key(forms[n], length) for n in rare for length in _ENDINGS)
    sizes, sums = np.bincount(keys.indices), np.zeros((len(keys.values), MEASURES))
    for own in keys.indices.reshape(len(rare), -1).T:
        np.add.at(sums, own, rows[rare])
    sums[:, 0] = 0
    kept = np.argsort(-sizes, kind="stable")[:_MOST_ENDINGS]
    kept = kept[sizes[kept] >= _LEAST_FORMS_OF_AN_ENDING]
    means = sums[kept] / sizes[kept, np.newaxis]
    return dict(zip((keys.values[n] for n in kept), _encoded(means), strict=True))


def _ending_key(form: str, length: int) -> str:
    return _ENDING_MARK + form[max(0, len(form) - length) :]


def _standard(values: Numbers) -> Numbers:
    result: Numbers = (values - values.mean()) / (values.std() + 0.05)
    return result


def _encoded(rows: Numbers) -> list[str]:
    levels = np.clip(np.rint(rows * _LEVELS_TO_A_UNIT), -_MOST_LEVELS, _MOST_LEVELS)
    text = (levels + _ZERO).astype(np.uint8).tobytes().decode()
    return [text[start : start + MEASURES] for start in range(0, len(text), MEASURES)]
