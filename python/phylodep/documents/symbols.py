"""The names of CoNLL-U's columns, and the symbols of Universal Dependencies."""

FORM, LEMMA, UPOS, FEATS, HEAD, DEPREL = "form", "lemma", "upos", "feats", "head", "deprel"
MULTIWORD = "multiword"  # The form of the multiword token that a word begins.
XPOS = "xpos"
TOKEN_MISC = "token_misc"  # What the token that a word begins has in MISC, besides SpaceAfter.
GLOSSES = GLOSS, MORPHEME_GLOSS = "Gloss", "MGloss"  # Keys of MISC.
# What raw text and a word list say of a form. They are never written.
USAGE, LISTING, LISTED_GLOSS = "usage", "listing", "listed_gloss"
CONFIDENCE = "confidence"  # Names the vector with the chance that each word's arc is right.
TAG_CHANCES = "tag_chances"  # Names the vector with the chance of each UD tag, in their order.

ROOT = "root"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


UD_TAGS = _names("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
UD_LABELS = _names(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp"""
)
# The features that the CoNLL 2018 shared task scores.
UD_ATTRIBUTES = _names(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice"""
)


def label_of(relation: str) -> str:
    """A relation without its subtype: `nmod` for `nmod:poss`."""
    return relation.partition(":")[0]


def in_usual_case(relation: str) -> str:
    """One of UD's relations in lower case, however it was typed. Any other stays as it is."""
    label = label_of(relation)
    return relation.lower() if label not in UD_LABELS and label.lower() in UD_LABELS else relation


def attribute_of(feature: str) -> str:
    """A feature without its value: `Case` for `Case=Nom`."""
    return feature.partition("=")[0]


def features_of(bundle: str) -> set[str]:
    """Those of a whole FEATS field."""
    features = {feature.strip() for feature in bundle.split("|")} - {"", "_"}
    # ExtPos marks the head of every `fixed` arc, so it would give the answer away.
    return {feature for feature in features if attribute_of(feature) != "ExtPos"}
