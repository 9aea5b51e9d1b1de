"""Takes glosses apart, and knows what the Leipzig abbreviations are in UD's features."""

import re

from phylodep.documents.column import BLANK, Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import GLOSS, LISTED_GLOSS, MORPHEME_GLOSS

_LONGEST = 120  # Characters of a gloss that are read.
_PART = re.compile(r"[1-3](?!\d)|\d+|[^\W\d_]+")
_BETWEEN_MORPHEMES = re.compile(r"[-=~<>]")


def _features(**values: str) -> dict[str, str]:
    """`Case="ERG GEN:Gen"` says that ERG is Case=Erg, and GEN is Case=Gen."""
    pairs = ((name, *one.partition(":")[::2]) for name in values for one in values[name].split())
    return {short: f"{name}={value or short.title()}" for name, short, value in pairs}


# After the Leipzig Glossing Rules (Comrie, Haspelmath & Bickel 2015), with common variants.
FEATURES = _features(
    Person="1 2 3",
    Number="SG:Sing SING PL:Plur PLUR DU:Dual DUAL PAUC",
    Case="NOM ACC ERG ABS GEN DAT LOC ABL ALL INS INSTR:Ins COM VOC BEN ESS ILL ELA INE ADE LAT",
    Gender="M:Masc MASC F:Fem FEM N:Neut NEUT",
    Tense="PST:Past PAST PRS:Pres PRES FUT",
    Aspect="PFV:Perf IPFV:Imp PROG HAB ITER PROSP",
    Mood="IND IMP SBJV:Sub COND:Cnd OPT IRR JUSS:Jus POT",
    VerbForm="INF PTCP:Part CVB:Conv NMLZ:Vnoun",
    Voice="PASS CAUS:Cau ANTIP MID RECP:Rcp ACT",
    Polarity="NEG",
    Definite="DEF INDF:Ind",
    PronType="DEM REL ART",
    Deixis="PROX DIST:Remt MED",
    Clusivity="INCL:In EXCL:Ex",
    Degree="CMPR:Cmp SUPL:Sup",
    Reflex="REFL:Yes",
    Poss="POSS:Yes",
)
_IN_ANY_CASE = {"SG", "PL", "DU", "PLUR", "PST", "PRS", "FUT", "NEG", "ERG", "ABS", "ACC", "NOM"}
ABBREVIATIONS = {feature: short for short, feature in reversed(FEATURES.items())}


def _naming(*attributes: str) -> str:
    return " ".join(short for short in FEATURES if FEATURES[short].partition("=")[0] in attributes)


# What UD makes of a word whose gloss is only abbreviations. The first line that has one counts.
_FUNCTION_WORDS = [
    (tags.split(), set(shorts.split()))
    for tags, shorts in [
        ("AUX", f"AUX COP AOR PRF {_naming('Tense', 'Aspect')}"),
        ("PART", "NEG Q FOC TOP EMPH"),
        ("AUX PART SCONJ", _naming("Mood")),
        ("CCONJ", "CONJ COORD"),
        ("SCONJ", "COMP SUB SBD QUOT PURP"),
        ("PRON SCONJ", "REL"),
        ("DET", "ART DET DEF INDF"),
        ("DET PRON", f"DEM {_naming('Deixis')}"),
        ("PRON", f"REFL {_naming('Person')}"),
        ("ADP", f"PREP OBL DIR POSS {_naming('Case')}"),
    ]
]
_KNOWN = {*FEATURES, *(short for _, shorts in _FUNCTION_WORDS for short in shorts)}


def glosses_of(document: Document) -> Column:
    """Each word's gloss by morphemes, or its gloss as a whole, or that of its entry in a list."""
    glosses = document.column(MORPHEME_GLOSS)
    for other in map(document.column, (GLOSS, LISTED_GLOSS)):
        if other.values != [BLANK]:
            glosses = glosses.with_values(other, glosses.is_blank())
    return glosses


def parts_of(gloss: str) -> list[str]:
    """
    >>> parts_of("be_there-3PL.PST")
    ['be', 'there', '3', 'PL', 'PST']
    """
    return _PART.findall(gloss[:_LONGEST])


def is_grammatical(part: str) -> bool:
    """Some write the abbreviations as UD's features are written: `3Sing.Fut`."""
    if part.istitle() and part.upper() in _KNOWN:
        return True
    return part.isdigit() or (part.isupper() and part != "I") or part.upper() in _IN_ANY_CASE


def traits_of(gloss: str) -> list[str]:
    """What a network is shown: the parts, and what holds also for a word that it has not met."""
    parts = parts_of(gloss)
    words = [part for part in parts if not is_grammatical(part)]
    kinds = "".join("G" if is_grammatical(part) else "w" for part in parts)
    traits = [
        f"{'grammar' if words else 'alone'} {one.upper()}" for one in parts if one not in words
    ]
    traits += [f"word {word.lower()}" for word in words[:4]]
    traits.append(f"kinds {kinds[:4]}")
    if words:
        longest = max(words, key=len)
        traits += [f"first {words[0].lower()}", f"end {longest[-3:]}", f"case {longest.istitle()}"]
    if gloss[0] in "-=" or gloss[-1] in "-=":
        traits.append(f"bound {gloss[0] in '-='}")
    return traits


def tags_in(gloss: str) -> list[str]:
    """Those that a function word's gloss speaks for. A gloss with a word in it speaks for none.

    >>> tags_in("3SG.PST"), tags_in("=LOC"), tags_in("house-LOC")
    (['AUX'], ['ADP'], [])
    """
    parts = parts_of(gloss)
    if not all(map(is_grammatical, parts)) or all(map(str.isdigit, parts)):
        return []
    own = set(map(str.upper, parts))
    return next((tags for tags, shorts in _FUNCTION_WORDS if own & shorts), [])


def features_in(gloss: str) -> set[str]:
    """Those that its abbreviations name. An attribute that has two values there gets neither.

    >>> sorted(features_in("dog-PL-ERG")), features_in("house-1SG.POSS")
    (['Case=Erg', 'Number=Plur'], set())
    """
    if gloss == BLANK:
        return set()
    morphemes = [parts_of(one) for one in _BETWEEN_MORPHEMES.split(gloss[:_LONGEST])]
    if not all(is_grammatical(part) for one in morphemes for part in one):
        morphemes = [one for one in morphemes if "POSS" not in one]  # They are the possessor's.
    shorts = {part.upper() for one in morphemes for part in one if is_grammatical(part)}
    found = {FEATURES[short] for short in shorts & FEATURES.keys()}
    attributes = [feature.partition("=")[0] for feature in found]
    return {one for one in found if attributes.count(one.partition("=")[0]) == 1}
