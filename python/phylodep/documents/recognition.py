"""Knows sentences and files again that have been seen before."""

import hashlib
import itertools
import re
import zlib
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from phylodep import _core
from phylodep.arrays import Mask, positions
from phylodep.documents.comments import TOKENS, comment
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.guesses import review
from phylodep.documents.source import Source
from phylodep.documents.surface import Tokens, visible
from phylodep.documents.symbols import FEATS, FORM, HEAD, LEMMA, UPOS
from phylodep.errors import InputError
from phylodep.writing.plain import composed
from phylodep.writing.signature import Signature, signature_of

Hashes = NDArray[np.uint64]

_SIGNED_WORDS = 30_000
_OWN_COMMENTS = re.compile(
    r"(# newpar\n)?# sent_id = (\d+)\n# text = .*\n(# phylodep_(?!checked).*\n)+"
)
OWN_MISC = re.compile(
    rf"_|((Spaces?[A-Z]\w+|{_core.ARC_CONFIDENCE_KEY}|{_core.MARK_KEY})=[^|]*\|?)+"
)


def hashes_of_words(document: Document) -> Hashes:
    """A hash of each sentence's forms."""
    forms = document.column(FORM)
    checksums = [zlib.crc32(form) for form in forms.composed().encode().split(b"\n")]
    mixed = np.array(checksums, dtype=np.uint64)[forms.indices]
    mixed |= (positions(document.starts) + 1).astype(np.uint64) << np.uint64(32)
    for _ in range(3):  # Spreads every bit, so that a sum depends on the order of the words.
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return np.add.reduceat(mixed, document.starts[:-1])


def hashes_of_texts(document: Document) -> Hashes:
    """A hash of each sentence's text, however that was split. A model stores these."""
    digests = (hashlib.blake2b(text.encode(), digest_size=8) for text in visible_texts(document))
    return np.frombuffer(b"".join(one.digest() for one in digests), dtype="<u8")


def signature_of_words(document: Document) -> Signature:
    return signature_of(Tokens(document.sample(_SIGNED_WORDS)).text())


def token_stamps(document: Document) -> list[str]:
    """A sentence's stamp changes with its words, and with which of them are written as one."""
    is_seam = (document.gaps == _core.Gap.SAME_TOKEN).tobytes()
    forms = document.column(FORM).by_word()
    checksums = (
        zlib.crc32(composed("\t".join(forms[start:end])).encode() + is_seam[start:end])
        for start, end in itertools.pairwise(document.starts.tolist())
    )
    return [f"{one:08x}" for one in checksums]


def has_guessed_tokens(document: Document) -> Mask:
    """The sentences whose words are as a tokeniser made them."""
    stamps = [comment(lines, TOKENS) for lines in document.comment_lines()]
    return np.array(list(map(str.__eq__, stamps, token_stamps(document))), dtype=np.bool_)


def is_among(document: Document, known: Hashes) -> Mask:
    """The sentences that have one of a model's hashes, which before format 3 were of the words."""
    return np.isin(hashes_of_texts(document), known) | np.isin(hashes_of_words(document), known)


def is_bare_parse(path: str) -> bool:
    """Whether a file is a parse of plain text in which nobody has added or changed anything."""
    numbers = itertools.count(1)

    def is_bare(document: Document) -> bool:
        assert document.page is not None
        is_guess = document.is_guessed(LEMMA) | document.is_missing(LEMMA)
        for name in (UPOS, FEATS, HEAD):
            is_guess &= document.is_guessed(name)
        comments = document.page.comments
        return (
            bool(is_guess.all())
            and set(review(document.page)[1]) == {_core.Verdict.UNEDITED}
            and document.column("xpos").values == document.column("deps").values == ["_"]
            and all(map(OWN_MISC.fullmatch, document.column("misc").values))
            and all(
                (m := _OWN_COMMENTS.fullmatch(c)) and m[2] == str(next(numbers)) for c in comments
            )
            and [visible(comment(c, "text")) for c in comments] == visible_texts(document)
            and document.page.has_only_words
        )

    with suppress(InputError, OSError), Source.open(path) as source:
        return all(map(is_bare, read_conllu(source)))
    return False


def visible_texts(document: Document) -> list[str]:
    tokens = Tokens(document)
    text = "".join(tokens.forms.renamed(visible).by_word())
    return [text[start:end] for start, end in itertools.pairwise(tokens.sentence_starts.tolist())]
