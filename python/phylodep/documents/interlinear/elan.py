"""ELAN's `.eaf`. Each top tier is one speaker's, and each of its annotations a sentence."""

import re
from itertools import pairwise
from pathlib import Path

from phylodep.documents.interlinear.elan_tiers import Annotation, Tier, read_tiers
from phylodep.documents.interlinear.tiers import TierChoice
from phylodep.documents.interlinear.utterance import (
    Utterance,
    Word,
    unsegmented,
    word_of,
    word_starts,
)

_ROLES = "text", "words", "morphemes", "gloss", "pos", "translation", "reference"
_LANGUAGE = re.compile(r"phrase-gls-(.*)")

Roles = dict[str, Tier]


def read(path: Path, choice: TierChoice) -> list[Utterance]:
    tiers = [tier for tier in read_tiers(path) if tier.annotations]
    names = [tier.name for tier in tiers]
    choice.check_names(names)
    families: dict[Tier, dict[str, Tier]] = {}
    for tier in tiers:
        families.setdefault(tier.path[0], {}).setdefault(tier.name, tier)
    utterances = []
    for family in families.values():
        chosen = {role: choice.tier(role, family) for role in _ROLES}
        roles = {role: family[name] for role, name in chosen.items() if name is not None}
        if top := _sentence_tier(roles):
            utterances += [_utterance(one, top, roles) for one in top.annotations]
    if tiers and not utterances:
        raise choice.refuse_textless(names)
    return sorted(utterances, key=lambda one: int(one.times[0]) if one.times else 0)


def _sentence_tier(roles: Roles) -> Tier | None:
    """The lowest that has all the roles under it, as some files have paragraphs above that."""
    if not (spoken := [roles[role] for role in _ROLES[:3] if role in roles]):
        return None
    paths = (tier.path[: len(tier.path) - (tier is roles.get("words"))] for tier in roles.values())
    shared = [level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1]
    return shared[-1] if shared else spoken[0].path[0]


def _utterance(sentence: Annotation, top: Tier, roles: Roles) -> Utterance:
    def whole(role: str) -> str:
        return _values(roles.get(role), sentence, top)

    language = _LANGUAGE.fullmatch(roles["translation"].name) if "translation" in roles else None
    reference = whole("reference")
    utterance = Utterance(
        reference or f"annotation {sentence.identity}",
        transcription=whole("text"),
        translations={language[1] if language else "": whole("translation")},
        reference=reference,
        speaker=top.speaker,
        times=sentence.times and (str(sentence.times[0]), str(sentence.times[1])),
    )
    _add_words(utterance, sentence, top, roles)
    return utterance


def _values(tier: Tier | None, annotation: Annotation, above: Tier, between: str = " ") -> str:
    if tier is None or above not in tier.path:
        return ""
    return between.join(one.value for one in tier.under(annotation, above))


def _add_words(utterance: Utterance, sentence: Annotation, top: Tier, roles: Roles) -> None:
    words, morphemes = roles.get("words"), roles.get("morphemes")
    units = words or morphemes or roles["text"]
    own = units.under(sentence, top)
    if len(own) <= 1 and (units is not words or len(" ".join(a.value for a in own).split()) > 1):
        _add_words_of_lines(utterance, sentence, top, roles)
    elif words:
        utterance.words = [_word(one, words, roles) for one in own]
    elif morphemes:
        starts = [*word_starts([one.value for one in own]), len(own)]
        utterance.words = [_of_morphemes("", own[i:j], roles) for i, j in pairwise(starts)]
    else:  # The text tier has a word in each annotation.
        utterance.words = [_word(one, units, roles) for one in own]
    if any(word.form == unsegmented(word.segmentation) for word in utterance.words):
        utterance.take_spellings()


def _word(annotation: Annotation, words: Tier, roles: Roles) -> Word:
    morphemes = roles.get("morphemes")
    if morphemes and words in morphemes.path:
        word = _of_morphemes(annotation.value, morphemes.under(annotation, words), roles)
    else:  # The word itself may be segmented.
        word = Word(unsegmented(annotation.value), annotation.value)
    gloss, category = (_values(roles.get(one), annotation, words, "-") for one in ("gloss", "pos"))
    word.morpheme_gloss, word.category = word.morpheme_gloss or gloss, word.category or category
    return word


def _of_morphemes(form: str, morphemes: list[Annotation], roles: Roles) -> Word:
    tier = roles["morphemes"]
    glosses, categories = (
        [_values(roles.get(role), one, tier) for one in morphemes] for role in ("gloss", "pos")
    )
    return word_of(form, [one.value for one in morphemes], glosses, categories)


def _add_words_of_lines(
    utterance: Utterance, sentence: Annotation, top: Tier, roles: Roles
) -> None:
    """Where a tier has the whole sentence in one annotation, with spaces between the words."""
    lines = {role: _values(roles.get(role), sentence, top).split() for role in _ROLES[:5]}
    forms = lines["words"] or list(map(unsegmented, lines["morphemes"])) or lines["text"]
    columns = [
        utterance.matched(roles[role].name if role in roles else role, lines[role], len(forms))
        for role in ("morphemes", "gloss", "pos")
    ]
    utterance.words = [
        Word(form, segmentation, gloss, category=category)
        for form, segmentation, gloss, category in zip(forms, *columns, strict=True)
    ]
