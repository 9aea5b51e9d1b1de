"""Maps a linguist's parts of speech, which are free text, to UD's tags."""

import logging
import re
from collections import Counter
from collections.abc import Mapping

from phylodep.documents.symbols import UD_TAGS

log = logging.getLogger(__name__)

_USUAL = {
    "ADJ": "a aj adj adjective ord ordinal",
    "ADP": "p pp po post postp postposition prep preposition adposition adp",
    "ADV": "adv adverb adverbial advm ideo ideophone",
    "AUX": "aux auxiliary cop copula pm",
    "CCONJ": "coordconn coord coordinating coordinator",
    "CCONJ SCONJ": "conj cj conjunction conn connective",
    "DET": "art article det determiner",
    "DET NUM": "quant quantifier qnt",
    "DET PRON": "dem demonstrative poss possessive",
    "ADV DET PRON": "question interrog interrogative wh",
    "INTJ": "int interj interjection intj excl exclamation",
    "NOUN": "n nn nm nf noun nominal subst substantive",
    "NUM": "num number numeral card cardinal cardnum",
    "PART": "part particle prt ptc ptcl pcl neg negator negation",
    "PRON": "pr pro prn pron pronoun pers",
    "PROPN": "np npr nprop propn proper name toponym",
    "PUNCT": "punc punct punctuation",
    "SCONJ": "comp complementizer complementiser sub subord subordconn subordinating subordinator",
    "VERB": "v vb verb vi vt vd vdt vitr vintr vtr vst vs",
}
_TAGS = {name: tags.split() for tags, names in _USUAL.items() for name in names.split()}
_AFFIXES = re.compile(r"\w?(suf+|pre?f|sfx|pfx|mrph|aff)(ix)?|infix|circumfix")
_PROPER_NOUN = re.compile(r"\bn[.:]prop\b")
_WORD = re.compile(r"[^\W\d_]+")
# These say more than the noun beside them: a proper noun, a subordinating conjunction.
_QUALIFIERS = {"proper", "auxiliary", "coordinating", "subordinating"}
_MOST_NAMED = 30


class Categories:
    """Counts those that it cannot map, so that they can be named once."""

    def __init__(self, own: Mapping[str, list[str]]) -> None:
        """`own` is the user's mapping, which comes first."""
        self._own = {category.casefold(): tags for category, tags in own.items()}
        self._unknown: Counter[str] = Counter()

    def tags_of(self, category: str, uses: int = 1) -> list[str]:
        """
        >>> [Categories({}).tags_of(one) for one in ("Transitive verb", "pref-n3-nsuf", "conj")]
        [['VERB'], ['NOUN'], ['CCONJ', 'SCONJ']]
        """
        if category.casefold() in self._own:
            return self._own[category.casefold()]
        readings = [self._of_reading(one.strip()) for one in re.split(r"[,;/|]", category)]
        if None in readings and not any(readings):
            self._unknown[category] += uses
        return list(dict.fromkeys(tag for reading in readings for tag in reading or ()))

    def name_unknown(self, source: str) -> None:
        if self._unknown:
            commonest = self._unknown.most_common(_MOST_NAMED)
            listed = ", ".join(f"{category!r} ({count})" for category, count in commonest)
            log.warning(
                "%s: these parts of speech have no UD tag, and are not used (--pos-map gives them "
                "one): %s%s",
                source,
                listed,
                ", ..." * (len(self._unknown) > _MOST_NAMED),
            )
        self._unknown.clear()

    def _of_reading(self, reading: str) -> list[str] | None:
        """None if it is unknown. Of a word's morphemes, the first that has a tag gives it."""
        if reading in UD_TAGS or reading in ("", "_"):
            return [reading] if reading in UD_TAGS else []
        if all(word in UD_TAGS for word in reading.split()):
            return reading.split()
        morphemes = re.split("[-=]", _PROPER_NOUN.sub("propn", reading.casefold()))
        stems = [one for one in morphemes if one and not _AFFIXES.fullmatch(one)]
        for stem in stems:
            if stem in self._own:
                return self._own[stem]
            words = [word for word in _WORD.findall(stem) if word in _TAGS]
            if re.search("[ _]", stem):  # In a phrase, the last word is the head.
                words.sort(key=_QUALIFIERS.__contains__)
                words.reverse()
            elif words[:1] != _WORD.findall(stem)[:1]:
                continue
            if words:
                return _TAGS[words[0]]
        return None if stems else []
