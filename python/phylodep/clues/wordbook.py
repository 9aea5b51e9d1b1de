"""All that is known of a language's forms, besides what its networks have learned."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Annotated

from msgspec import Meta, Struct

from phylodep.arrays import Mask
from phylodep.clues.categories import Categories
from phylodep.clues.listing import Listings
from phylodep.clues.usage import PROFILE_PATTERN, keys_of, profile_of
from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import (
    FEATS,
    LEMMA,
    LISTED_GLOSS,
    LISTING,
    UD_TAGS,
    UPOS,
    USAGE,
    XPOS,
    features_of,
)

_Cell = Annotated[str, Meta(pattern=r"\A[^\t\r\n]*\Z")]  # It must not break a line of CoNLL-U.
_CACHED_FORMS = 1 << 16


class Entry(Struct, frozen=True, array_like=True):
    """One reading of a listed form. Any field may be empty."""

    tag: _Cell = ""
    lemma: _Cell = ""
    features: _Cell = ""
    gloss: _Cell = ""


_FIELDS = {
    LEMMA: attrgetter("lemma"),
    FEATS: attrgetter("features"),
    LISTED_GLOSS: attrgetter("gloss"),
}

Entries = dict[str, list[Entry]]  # By form, as `keys_of` gives it.


class Wordbook(Struct, frozen=True, forbid_unknown_fields=True):
    """An adapted leaf stores it. It holds forms, and no sentence.

    Attributes:
        profiles: How raw text uses each form.
        entries: What lexicons say of each form.
        categories: The UD tags that the user has given to parts of speech.
    """

    profiles: dict[str, Annotated[str, Meta(pattern=PROFILE_PATTERN)]] = {}
    entries: Entries = {}
    categories: dict[str, list[str]] = {}

    def updated(self, newer: "Wordbook") -> "Wordbook":
        """The newer one's text replaces this one's, and its entries those of the same forms."""
        return Wordbook(
            newer.profiles or self.profiles,
            self.entries | newer.entries,
            self.categories | newer.categories,
        )


class Consultant:
    """Looks up the words of documents in a wordbook. Several threads may share one."""

    def __init__(self, wordbook: Wordbook) -> None:
        self.wordbook, self._entries = wordbook, wordbook.entries
        tags = {form: {one.tag for one in own} & UD_TAGS for form, own in self._entries.items()}
        tagged = {form: own for form, own in tags.items() if own}
        self._listing = lru_cache(_CACHED_FORMS)(Listings(tagged)) if tagged else None
        every = [entry for own in self._entries.values() for entry in own]
        self._listed_columns = {name for name, field in _FIELDS.items() if any(map(field, every))}

    def with_clues(self, document: Document) -> Document:
        """With the columns that the networks read. A word's own part of speech comes first."""
        profiles = self.wordbook.profiles
        if not profiles and not self._entries:
            return document
        keys, columns = keys_of(document), {}
        if profiles:
            columns[USAGE] = keys.renamed(lambda form: profile_of(form, profiles))
        if self._listing:
            own = document.column(LISTING)
            columns[LISTING] = own.with_values(keys.renamed(self._listing), own.is_blank())
        if LISTED_GLOSS in self._listed_columns:
            columns[LISTED_GLOSS] = keys.renamed(self._gloss_of)
        return document.with_columns(columns)

    def with_categories(self, documents: Iterable[Document], source: str) -> Iterator[Document]:
        """For a glossed text, whose XPOS has a linguist's own parts of speech."""
        categories = Categories(self.wordbook.categories)
        for document in documents:
            own = document.column(XPOS)
            tags = {name: categories.tags_of(name, uses) for name, uses in own.counts().items()}
            listings = [" ".join(sorted(UD_TAGS.intersection(tags[name]))) for name in own.values]
            column = Column(listings, own.indices).renamed(lambda listing: listing or BLANK)
            yield document.with_columns({LISTING: column})
        categories.name_unknown(source)

    def overruled(self, document: Document, guessed: Mapping[str, Mask]) -> Document:
        """With the lemmas and features of the entries that fit the tags, in place of guesses."""
        columns = {
            name: document.column(name).with_values(self._chosen(document, name), guessed[name])
            for name in self._listed_columns & guessed.keys()
        }
        return document.with_columns(columns) if columns else document

    def _gloss_of(self, form: str) -> str:
        """Of a form with several parts of speech, one gloss would mislead."""
        own = self._entries.get(form, [])
        is_clear = len({one.tag for one in own}) == 1
        return next((one.gloss for one in own if one.gloss and is_clear), BLANK)

    def _chosen(self, document: Document, name: str) -> Column:
        columns = keys_of(document), document.column(UPOS), document.column(name)
        cases = Column.of(map("\t".join, zip(*(one.by_word() for one in columns), strict=True)))

        def choice(case: str) -> str:
            form, tag, guess = case.split("\t")
            own = (one for one in self._entries.get(form, []) if one.tag in ("", tag.upper()))
            listed = filter(None, map(_FIELDS[name], own))
            return max(
                listed, key=lambda one: len(features_of(one) & features_of(guess)), default=guess
            )

        return cases.renamed(choice)
