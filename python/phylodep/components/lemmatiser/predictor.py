"""One node's lemmatiser, ready to use."""

import itertools

import numpy as np

from phylodep._core import Precision
from phylodep.arrays import Floats, distinct, gather, indices
from phylodep.components.component import Part, Request
from phylodep.components.lemmatiser.choices import EDIT_ROWS, GROUPS, Choices
from phylodep.components.lemmatiser.edits import applied
from phylodep.components.lemmatiser.table import LemmaTable, key_of, merged_tables, spellings_of
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import LEMMA, UPOS
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Words
from phylodep.writing.plain import lowered

# What a lemma gains in log-probability by being a known one, and so how far behind it may be.
KNOWN_LEMMA_BONUS = 4.0
_LEAST_LIKENESS = 0.4
_WORDS_AT_ONCE = 2048  # Keeps the vectors of their choices in the cache.

Options = list[tuple[int, float]]  # Choices of one group, each with how far it is behind the best.


class LemmaPredictor:
    def __init__(self, plan: EncoderPlan, bits: int, part: Part, precision: Precision) -> None:
        # A relative's edits spoil more lemmas than they mend, so a borrower gets just the case.
        table: LemmaTable = merged_tables([]) if part.is_borrowed else part.table
        self._known, self._lemmas = table.known, set(table.lemmas)
        self._auxiliaries = table.auxiliaries or []
        self._choices = Choices(table, bits)
        self._read, self._encoder = plan.reader(part.vocabulary), plan.load(part.weights, precision)
        self._vectors = part.weights[EDIT_ROWS][self._choices.rows].sum(axis=1)

    def __call__(self, document: Document, request: Request) -> Document:
        forms, tags = spellings_of(document), document.column(UPOS)
        spellings, size = forms.values, len(tags.values)
        pairs, of_word = distinct(indices(forms.indices * size + tags.indices))
        known = [
            self._known.get(key_of(tags.values[pair % size], spellings[pair // size]), "")
            for pair in pairs.tolist()
        ]
        lemmas = Column(known, of_word)

        unknown = indices(np.flatnonzero(lemmas.where("".__eq__)))
        evidence = self._read(document, None).evidence
        for first in range(0, len(unknown), _WORDS_AT_ONCE):
            words = unknown[first : first + _WORDS_AT_ONCE]
            alone = Words(indices(np.arange(len(words) + 1)), [one.take(words) for one in evidence])
            (vectors,) = self._encoder.encode(alone, request.threads)
            of_word[words] = len(known) + np.arange(len(words))
            known += self._edited(forms.take(words), vectors)
        if request.is_constrained and self._auxiliaries:
            for word in np.flatnonzero(tags.where("AUX".__eq__)).tolist():
                if (lemma := lemmas.at(word)) not in self._auxiliaries:
                    of_word[word] = len(known)
                    known.append(self._nearest_auxiliary(lemma))
        return document.with_columns({LEMMA: lemmas})

    def _nearest_auxiliary(self, lemma: str) -> str:
        """One that is like none is kept: that is an error to see, and not to hide."""
        from difflib import get_close_matches  # Only here, as it is seldom needed.

        return next(iter(get_close_matches(lemma, self._auxiliaries, 1, _LEAST_LIKENESS)), lemma)

    def _edited(self, forms: Column, vectors: Floats) -> list[str]:
        """The lemma of each word, from its form and its vector."""
        fitting = self._choices.fitting(forms.values, forms.indices)
        starts, items = gather(fitting.starts, fitting.of_word)
        choices, sizes = fitting.items[items], np.diff(starts)
        groups = np.repeat(np.arange(len(sizes)), sizes)
        scores = np.einsum("ij,ij->i", self._vectors[choices], vectors[groups // GROUPS])
        behind = np.nan_to_num(np.repeat(np.maximum.reduceat(scores, starts[:-1]), sizes) - scores)

        # Within each group, the choices that the bonus could still lift to the top, the best first.
        close = np.flatnonzero(behind < KNOWN_LEMMA_BONUS)
        close = close[np.lexsort((behind[close], groups[close]))]
        limits = np.searchsorted(groups[close], np.arange(len(sizes) + 1)).tolist()
        options = list(zip(choices[close].tolist(), behind[close].tolist(), strict=True))
        by_group = (options[start:end] for start, end in itertools.pairwise(limits))
        return [self._best(form, *itertools.islice(by_group, GROUPS)) for form in forms.by_word()]

    def _best(self, form: str, beginnings: Options, ends: Options, cases: Options) -> str:
        edits, case = self._choices.edits, cases[0][0] - self._choices.first_case
        best = applied(form, edits[beginnings[0][0]], edits[ends[0][0]], case)
        if len(beginnings) + len(ends) > 2 and lowered(best) not in self._lemmas:
            least, pairs = KNOWN_LEMMA_BONUS, itertools.product(beginnings[:3], ends[:5])
            for (beginning, first_loss), (end, last_loss) in pairs:
                if first_loss + last_loss < least:
                    lemma = applied(form, edits[beginning], edits[end], case)
                    if lowered(lemma) in self._lemmas:
                        best, least = lemma, first_loss + last_loss
        return best
