"""The tagger: UPOS and features from the forms alone."""

from phylodep.components.tagger.component import Tagger as COMPONENT  # noqa: N814

__all__ = ["COMPONENT"]
