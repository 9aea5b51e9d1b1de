"""One invented glossed text, and one invented dictionary, in each format that linguists use."""

import json
from xml.sax.saxutils import escape

from support import write

# Each word is a list of morphemes, and each of those a form, a gloss and a part of speech.
STORY = [
    (
        "The dogs slept.",
        [
            [("kúma", "dog", "n"), ("-ri", "PL", "sfx")],
            [("ne-", "PST", "pfx"), ("sólo", "sleep", "vi")],
        ],
    ),
    (
        "I <saw> it & left.",
        [[("mi", "1SG", "pro")], [("taka", "see", "vt")], [("bo", "away", "dir")]],
    ),
]
FORMS = [["kúmari", "nesólo"], ["mi", "taka", "bo"]]
GLOSSES = [["dog-PL", "PST-sleep"], ["1SG", "see", "away"]]


def _numbered():
    for number, ((translation, words), forms) in enumerate(zip(STORY, FORMS, strict=True), 1):
        yield number, translation, list(zip(forms, words, strict=True))


def flex():
    def item(kind, value, lang="xx"):
        return f'<item type="{kind}" lang="{lang}">{escape(str(value))}</item>'

    phrases = ""
    for number, translation, words in _numbered():
        phrases += f'<phrase speaker="Ana" begin-time-offset="{number}000" '
        phrases += f'end-time-offset="{number}900">{item("segnum", number, "en")}<words>'
        for form, morphemes in words:
            phrases += f"<word>{item('txt', form)}<morphemes>"
            for text, gloss, category in morphemes:
                labels = item("gls", gloss, "en") + item("msa", category, "en")
                phrases += f"<morph>{item('txt', text)}{labels}</morph>"
            phrases += "</morphemes></word>"
        phrases += f"</words>{item('gls', translation, 'en')}</phrase>"
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<document><interlinear-text><paragraphs>'
        f"<paragraph><phrases>{phrases}</phrases></paragraph></paragraphs></interlinear-text>"
        "</document>"
    )


def elan():
    parents = {"wd": "ref", "mb": "wd", "ge": "mb", "ps": "mb", "ft": "ref"}
    tiers, slots = {name: [] for name in ("ref", *parents)}, ""

    def add(tier, value, parent, follows=False):
        name, before = f"{tier}{len(tiers[tier])}", f"{tier}{len(tiers[tier]) - 1}"
        link = f' PREVIOUS_ANNOTATION="{before}"' if follows else ""
        tiers[tier].append(
            f'<REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}"{link}>'
            f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE></REF_ANNOTATION>"
        )
        return name

    for number, translation, words in _numbered():
        slots += f'<TIME_SLOT TIME_SLOT_ID="s{number}" TIME_VALUE="{number}000"/>'
        slots += f'<TIME_SLOT TIME_SLOT_ID="e{number}" TIME_VALUE="{number}900"/>'
        tiers["ref"].append(
            f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="r{number}" TIME_SLOT_REF1="s{number}" '
            f'TIME_SLOT_REF2="e{number}"><ANNOTATION_VALUE>{number}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION>"
        )
        add("ft", translation, f"r{number}")
        for place, (form, morphemes) in enumerate(words):
            word = add("wd", form, f"r{number}", place)
            for step, (text, gloss, category) in enumerate(morphemes):
                add("ge", gloss, morpheme := add("mb", text, word, step))
                add("ps", category, morpheme)
    body = ""
    for name, annotations in tiers.items():
        parent = f' PARENT_REF="{parents[name]}@Ana"' if name in parents else ""
        # ELAN promises no order for those that are chained.
        stored = "".join(f"<ANNOTATION>{one}</ANNOTATION>" for one in reversed(annotations))
        body += f'<TIER TIER_ID="{name}@Ana"{parent}>{stored}</TIER>\n'
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT>'
        f"<TIME_ORDER>{slots}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    )


def toolbox():
    def padded(text, width):
        return text + " " * (width - len(text.encode()))  # Toolbox counts bytes.

    text = "\\_sh v3.0  400  Text\n"
    for number, translation, words in _numbered():
        lines = {"tx": "".join(padded(form, 10 * len(own)) for form, own in words)}
        for place, marker in enumerate(["mb", "ge", "ps"]):
            lines[marker] = "".join(padded(one[place], 10) for _, own in words for one in own)
        text += f"\n\\ref {number}\n\\ELANBegin {number}.0\n\\ELANEnd {number}.9\n"
        text += "\\ELANParticipant Ana\n"
        text += "".join(f"\\{marker} {line.rstrip()}\n" for marker, line in lines.items())
        text += f"\n\\ft {translation}\n"
    return text


def cldf():
    text = "ID,Language_ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text\n"
    for (number, translation, words), glosses in zip(_numbered(), GLOSSES, strict=True):
        analysed = "\t".join("".join(one[0] for one in own) for _, own in words)
        cells = " ".join(form for form, _ in words), analysed, "\t".join(glosses), translation
        text += f"{number},xx,{','.join(cells)}\n"
    return text


_PROPERTIES = "id languageReference primaryText analyzedWord gloss translatedText"


def cldf_metadata(url="examples.csv"):
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    names = cldf().partition("\n")[0].split(",")
    properties = _PROPERTIES.split()
    columns = [
        {"name": name, "propertyUrl": terms + term} | ({"separator": "\t"} if n in (3, 4) else {})
        for n, (name, term) in enumerate(zip(names, properties, strict=True))
    ]
    table = {
        "url": url,
        "dc:conformsTo": f"{terms}ExampleTable",
        "tableSchema": {"columns": columns},
    }
    context = ["http://www.w3.org/ns/csvw", {"@language": "en"}]
    return json.dumps({"@context": context, "dc:conformsTo": f"{terms}Generic", "tables": [table]})


TEXTS = {
    "story.flextext": flex(),
    "story.eaf": elan(),
    "story.txt": toolbox(),
    "examples.csv": cldf(),
    "Generic-metadata.json": cldf_metadata(),
}

_ENTRY = (
    '<entry><lexical-unit><form lang="xx"><text>{}</text></form></lexical-unit><sense>'
    '<grammatical-info value="{}"/><gloss lang="en"><text>{}</text></gloss></sense></entry>'
)
_ENTRIES = [("kúma", "Noun", "dog"), ("taka", "vt", "see"), ("taka", "post", "at")]
LEXICONS = {
    "words.csv": "Gloss;Headword;Part of speech;Lemma\r\n"
    + "".join(f"{gloss};{form};{pos};{form}\r\n" for form, pos, gloss in _ENTRIES),
    "words.tsv": "\ufeff" + "".join(f"{f}\t{pos}\t{f}\t\t{gloss}\n" for f, pos, gloss in _ENTRIES),
    "words.lift": f"<lift>{''.join(_ENTRY.format(*one) for one in _ENTRIES)}</lift>",
    "words.db": "".join("\\lx {}\n\\ps {}\n\\ge {}\n\n".format(*one) for one in _ENTRIES),
}


def saved(folder, name):
    """With any other file that it needs."""
    write(folder / "examples.csv", cldf())
    return write(folder / name, (TEXTS | LEXICONS)[name])
