"""The names of UD's repositories, which codes such as `no_bokmaal` do not spell out."""

import re

from phylodep.errors import InputError
from phylodep.phylogeny.languages import language_names, language_of

# The treebanks' names that are neither in capitals nor capitalised.
_MIXED_CASE = """
    AbNC AfriBooms AMGiC AnCora ArmTDP ArT CAVaL ChibErgIS CorAG CTeTex DANTEStocks DipWBG ESLSpok
    FarPaHC FicTree FrameNet GSDSimp GujTB HitTB IAHLTknesset IAHLTwiki IcePaHC KIParlaForest
    LassySmall LittlePrince LuxBank MaiBaam MarkIT MazharDootio MolDoRo NorthernAutogramm OldTuDeT
    ParisStories ParlaMint PerDT PetroGold PoitevinDIVITAL PunTB SiMoNERo SouthernAutogramm SweLL
    SynTagRus TreeGal TuDeT TueCL TwittIrish UJaen UzUDT WesternAutogramm YiTB
"""
_SPELLINGS = {name.lower(): name for name in _MIXED_CASE.split()}
_LONGEST_ACRONYM = 4  # As a rule, which only decides what is tried first.

# The code, the old name and the new name of each repository whose README records a renaming.
_RENAMED = [
    ("bej_nsc", "Beja-NSC", "Beja-Autogramm"),
    ("fr_spoken", "French-Spoken", "French-Rhapsodie"),
    ("fro_srcmf", "Old_French-SRCMF", "Old_French-PROFITEROLE"),
    ("gsw_uzh", "Swiss_German-UZH", "Alemannic-UZH"),
    ("kmr_mg", "Kurmanji-MG", "Northern_Kurdish-Kurmanji"),
    ("oc_corag", "Occitan-CorAG", "Old_Occitan-CorAG"),
    ("orv_rnc", "Old_Russian-RNC", "Old_East_Slavic-RNC"),
    ("otk_tonqq", "Old_Turkish-Tonqq", "Old_Turkish-Clausal"),
]


def repositories_of(treebank: str) -> tuple[str, ...]:
    """The names that a treebank's repository may have, the likeliest first.

    >>> repositories_of("no_bokmaal")[0]
    'UD_Norwegian-Bokmaal'
    """
    given = treebank.strip().replace(" ", "_").removeprefix("UD_")
    code, _, short = given.partition("_")
    names = [given]
    if "-" not in given and (language := language_names().get(language_of(code))):
        names = [f"{language[0].replace(' ', '_')}-{one}" for one in _spellings(short)]
    if not re.fullmatch(r"[A-Za-z_]+-[A-Za-z0-9]+", names[0]):
        raise InputError(
            f"{treebank!r} does not name a treebank, as Faroese-OFT or fo_oft does. "
            "https://universaldependencies.org lists those of each language."
        )
    for old_code, old, new in _RENAMED:
        if new in names:
            names = [new, old]
        elif old in names or given.lower() == old_code:
            names = [old, new]
    return tuple(f"UD_{name}" for name in names)


def _spellings(short: str) -> list[str]:
    if short.lower() in _SPELLINGS:
        return [_SPELLINGS[short.lower()]]
    both = [short.upper(), short.capitalize()]
    return both if len(short) <= _LONGEST_ACRONYM else both[::-1]
