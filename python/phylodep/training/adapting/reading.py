"""Reads the files that a model is adapted to, and checks their tags and labels."""

import logging
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from phylodep.components.component import Component
from phylodep.documents.document import Document
from phylodep.documents.odd_symbols import first_uses, likely_label, listing
from phylodep.documents.source import Leniency, Source
from phylodep.documents.symbols import DEPREL, UD_LABELS, UD_TAGS, UPOS, label_of
from phylodep.errors import InputError
from phylodep.files import Paths
from phylodep.store.parameters import Vocabulary
from phylodep.training.data import TrainingSet, columns_of, read_training_sets
from phylodep.treebanks.discovery import find_treebanks

log = logging.getLogger(__name__)


class NewData:
    """Files that are named are trained on, unless they are the dev or test files of others."""

    def __init__(
        self, files: Paths, code: str, leniency: Leniency, components: Collection[Component[Any]]
    ) -> None:
        # Where each symbol that is not UD's first stands.
        self._odd_labels: dict[str, str] = {}
        self._odd_tags: dict[str, str] = {}
        nothing = TrainingSet(Document.join([]), Document.join([]))
        self.set = self._read(files, code, leniency, components) if files else nothing

    def _read(
        self, files: Paths, code: str, leniency: Leniency, components: Collection[Component[Any]]
    ) -> TrainingSet:
        (treebank,) = find_treebanks({code: files})
        if not treebank.training_files:
            paths = treebank.named or treebank.split("test")
            treebank = replace(treebank, files=dict.fromkeys(paths))
        for path in treebank.named:
            if (split := treebank.files[path]) in ("dev", "test"):
                log.warning("%s is not trained on, as its name says %s", path, split)
        sets = read_training_sets(
            [treebank],
            leniency,
            columns=columns_of(components),
            keep_textless=True,
            needs_tags=not any(UPOS in one.fills for one in components),
            partial=True,
            inspect=self._inspect,
        )
        return sets[code]

    def check_symbols(self, known: Vocabulary, *, is_other_scheme: bool) -> None:
        """A label that neither UD nor the model has is a slip, unless another scheme is named."""
        if tags := [tag for tag in self._odd_tags if tag.upper() not in known["tags"]]:
            remark = "these tags are not UD's, and are learned as new ones"
            log.warning("%s: %s: %s", self._odd_tags[tags[0]], remark, listing(tags))
        slips = [
            f"{at}: {label!r} is not a UD relation{likely_label(label)}"
            for label, at in self._odd_labels.items()
            if label not in known["labels"]
        ]
        if slips and not is_other_scheme:
            advice = "Correct the file or, if it follows another scheme, name that: --scheme sud"
            raise InputError("\n".join([*slips, advice]))

    def _inspect(self, source: Source, document: Document) -> None:
        labels = document.column(DEPREL).renamed(label_of)
        for label, line in first_uses(document, labels, lambda one: one not in UD_LABELS).items():
            self._odd_labels.setdefault(label, f"{source.name}:{line}")
        tags = document.column(UPOS)
        for tag, line in first_uses(document, tags, lambda one: one.upper() not in UD_TAGS).items():
            self._odd_tags.setdefault(tag, f"{source.name}:{line}")
