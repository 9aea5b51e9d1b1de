"""The parser: an encoder, a scorer of every labelled arc, and a decoder."""

from phylodep.components.parser.component import Parser as COMPONENT  # noqa: N814

__all__ = ["COMPONENT"]
