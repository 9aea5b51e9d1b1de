"""One node's lemmatiser, ready to use."""

import numpy as np

from phylodep._core import Precision
from phylodep.arrays import distinct, indices
from phylodep.components.component import Part, Request
from phylodep.components.lemmatiser.choices import EDIT_ROWS, Choices
from phylodep.components.lemmatiser.table import LemmaTable, key_of, merged_tables, spellings_of
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import LEMMA, UPOS
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Words

_LEAST_LIKENESS = 0.4


class LemmaPredictor:
    def __init__(self, plan: EncoderPlan, bits: int, part: Part, precision: Precision) -> None:
        # A relative's edits spoil more lemmas than they mend, so a borrower gets just the case.
        table: LemmaTable = merged_tables([]) if part.is_borrowed else part.table
        self._known = table.known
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

        if len(unknown := indices(np.flatnonzero(lemmas.where("".__eq__)))):
            evidence = [one.take(unknown) for one in self._read(document, None).evidence]
            alone = Words(indices(np.arange(len(unknown) + 1)), evidence)
            (vectors,) = self._encoder.encode(alone, request.threads)
            of_word[unknown] = len(known) + np.arange(len(unknown))
            known += self._choices.lemmas(forms.take(unknown).by_word(), vectors, self._vectors)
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
