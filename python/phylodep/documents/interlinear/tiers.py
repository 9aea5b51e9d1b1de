"""Chooses the tier that plays each role, from the names that a file gives to its tiers."""

import logging
import re
from collections.abc import Iterable

from phylodep.errors import InputError

log = logging.getLogger(__name__)

# The names that say each role, the surest first.
_USUAL_NAMES = {
    "text": r"tx|t|txt|phrase-txt|primary_text text|utterance|transcri\w*|trs|trans?c|orth\w*",
    "words": r"wd|wo?rds?|w|word-txt|mot|analyzed_word \w+_words?|tokens?",
    "morphemes": r"mb|m|morph-txt mr?ph?|morph(eme)?s?|morph-cf",
    "gloss": r"ge|g|gl|gls|gloss(es)?|morph-gls word-gls|g[a-z]|gloss\w+",
    "pos": r"ps|p|pos|word-pos|part_of_speech morph-msa|rx|categor\w+",
    "translation": r"ft|f|fte|phrase-gls|translated_text \w*translation\w*|tr|tl|ft[a-z]|free",
    "reference": r"ref|phrase-segnum utterance_id|reference",
    "speaker": r"elanparticipant|speaker\w*|spk|participant",
}
_ENGLISH = re.compile(r"[-_.](en|eng|english)$")
_LANGUAGE = re.compile(
    r"(?<=-txt|-gls|-pos|-msa)-.*|(?<=-segnum)-.*|(?<=-cf)-.*|[-_.]en(g|glish)?$"
)


class TierChoice:
    def __init__(self, source: str, asked: str) -> None:
        """`asked` is as "gloss=gf,words=mot". An empty name takes no tier for that role."""
        self._source, self._taken = source, dict[str, dict[str, None]]()
        items = [item.partition("=") for item in asked.split(",") if item.strip()]
        self._asked = {role.strip(): name.strip().lstrip("\\") for role, _, name in items}
        if not self._asked.keys() <= _USUAL_NAMES.keys() or not all(is_ for _, is_, _ in items):
            roles = ", ".join(_USUAL_NAMES)
            raise InputError(f"--tiers takes ROLE=NAME, with commas between. The roles: {roles}")

    def check_names(self, names: Iterable[str]) -> None:
        """That the file has all the tiers that were asked for."""
        listed = list(dict.fromkeys(names))
        for name in filter(None, self._asked.values()):
            if name not in listed:
                raise InputError(f"{self._source} has no tier {name!r}, only {', '.join(listed)}")

    def tier(self, role: str, names: Iterable[str], otherwise: str | None = None) -> str | None:
        """The one of these that has the role. If several fit as well, the user must choose."""
        listed = list(dict.fromkeys(names))
        if role in self._asked:
            name = self._asked[role] if self._asked[role] in listed else None
        else:
            free = [name for name in listed if name not in self._asked.values()]
            name = self._usual(role, free) or otherwise
        if name is not None:
            self._taken.setdefault(role, {})[name] = None
        return name

    def refuse_textless(self, names: Iterable[str]) -> InputError:
        return InputError(
            f"{self._source}: which tier has the text? Name it with --tiers text=NAME or "
            f"words=NAME. The file has: {', '.join(dict.fromkeys(names)) or 'none'}"
        )

    def announce(self) -> None:
        taken = (f"{role}={'+'.join(names)}" for role, names in self._taken.items())
        log.warning("%s: took the tiers %s (see --tiers)", self._source, ",".join(taken))

    def _usual(self, role: str, names: list[str]) -> str | None:
        for pattern in _USUAL_NAMES[role].split():
            fitting = [
                one for one in names if re.fullmatch(pattern, _LANGUAGE.sub("", one.lower()))
            ]
            fitting = [one for one in fitting if _ENGLISH.search(one.lower())] or fitting
            if len(fitting) > 1:
                raise InputError(
                    f"{self._source}: which tier is the {role}: {' or '.join(fitting)}? "
                    f"Name it, as in --tiers {role}={fitting[0]}"
                )
            if fitting:
                return fitting[0]
        return None
