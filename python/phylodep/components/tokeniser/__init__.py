"""The tokeniser: from plain text to sentences and words."""

from phylodep.components.tokeniser.component import Tokeniser as COMPONENT  # noqa: N814

__all__ = ["COMPONENT"]
