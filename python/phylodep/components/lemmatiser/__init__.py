"""The lemmatiser: a table of known forms, and behind it an edit chosen from the tagger's states."""

from phylodep.components.lemmatiser.component import Lemmatiser as COMPONENT  # noqa: N814

__all__ = ["COMPONENT"]
