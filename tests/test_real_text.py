"""Text as people write it, with the bundled model, in languages that it knows and that it lacks."""

import random
import unicodedata

import pytest

import phylodep
from phylodep.writing.plain import composed, plain
from support import CASES, line, rebuilt_text, run, sentence, validator_errors, write

URL = "https://example.org/a_(b)/c.html?d=1&e=2#f"


@pytest.fixture(scope="module")
def bundled():
    return phylodep.load()


def tokens(model, text, lang, **options):
    sentences = model.analyse(text, lang, **options).sentences
    return [[token.form for token in one.tokens] for one in sentences]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Prof. Adams spoke first. ¶See Fig. 2 for details."),
        ("nl", "Gisteren sprak dr. Visser over o.a. de huur."),
        ("en", "He left in Jan. 2024 for Paris."),
        ("de", "Sie kam z.B. mit Hr. Weber bzw. Frau Roth. ¶Das war gut."),
        ("ru", "Там жил проф. Иванов. ¶Его знал А. С. Петров."),
        ("World", "Na blz. vier. ¶Ta blz. Omo sun. ¶Bo sun."),
        ("en", "She's seen Maria's garden."),
        ("nl", "Doe dit:\n¶1. Open de kraan.\n¶2. Sluit de deur\n¶Daarna rust je."),
        ("World", "• Omo sun\n¶• bo sun\n¶b) Ta sun"),
        ("en", "A short title\n¶The first line of the text is a good deal longer than that."),
        ("en", "We met in the year\n2024. ¶Then we left for\nParis."),
        ("en", "I waited… nobody came."),
        ("en", "I waited... nobody came."),
        ("en", "My sister 👩🏽‍🚀 cheered. 😍 ¶Then she left."),
        ("en", "Visit our garden. ¶www.example.org has more."),
        ("da", "»Det regner.« ¶Han gik."),
        ("fr", "Il a dit : « Il pleut. » ¶Elle est partie. ¶« Bien », dit-il."),
        ("en", "It rained.\u200b ¶They left.\u200f ¶We stayed."),
        ("en", "IT RAINED ALL DAY. ¶THEY LEFT."),
    ],
)
def test_sentences_end_where_they_are_marked(lang, marked, bundled):
    found = bundled.analyse(marked.replace("¶", ""), lang).sentences
    assert [one.text for one in found] == [" ".join(one.split()) for one in marked.split("¶")]


@pytest.mark.parametrize("lang", ["en", "fi", "nl", "pt", "kk", "ko", "de", "World"])
@pytest.mark.parametrize(
    "marked",
    [
        f"Ala apu@example.org ala (|{URL}|) ala www.example.com|, ala example.org/a|.",
        "Ala|…|ala ala|...|ala ala|...",
        "Ala|🍕|ala 👩🏽‍🚀|👨‍👩‍👧‍👦|🇩🇪|1️⃣ ala :-) ala|!",
        "Ala 1,299.99 ala 2024-03-15 ala @open_ai ala #Ala2 ala|—|ala “|ala|”|.",
        "Ala an\u00adnoun\u00adced ala می\u200cخواهم ala lá|.",
        "Ala 𝐚𝐥𝐚 ala ж\u0301|.",
    ],
)
def test_tokens_end_where_they_are_marked_in_any_language(marked, lang, bundled):
    found = tokens(bundled, marked.replace("|", ""), lang, layout="lines")
    assert found == [marked.replace("|", " ").split()]


def test_emoji_are_symbols_and_an_address_is_no_punctuation(bundled):
    words = bundled.analyse(f"We ate🍕today 👩🏽‍🚀 at {URL} .", "en").sentences[0].words
    assert [(words[n].upos, str(words[n].feats)) for n in (2, 4)] == [("SYM", "_")] * 2
    assert words[6].upos in ("NOUN", "PROPN", "SYM", "X")


def analysis(document):
    words = (word for one in document.sentences for word in one.words)
    return [(plain(word.form).lower(), word.upos, word.head, word.deprel) for word in words]


@pytest.mark.parametrize(
    ("lang", "fancy", "usual"),
    [
        ("en", "They said: “We can’t…”", 'They said: "We can\'t..."'),
        ("af", "Die foto’s is mooi.", "Die foto's is mooi."),
        ("en", "They an\u00adnounced the ofﬁce\u200e party.", "They announced the office party."),
        ("nl", "DE GEMEENTE SLOOT DE OUDE BRUG.", "De gemeente sloot de oude brug."),
    ],
)
def test_typography_changes_no_word_tag_or_arc(lang, fancy, usual, bundled):
    assert analysis(bundled.analyse(fancy, lang)) == analysis(bundled.analyse(usual, lang))


def test_headings_and_items_of_markdown_are_sentences(bundled):
    text = (CASES / "notes.md").read_text("utf-8")
    assert [one.text for one in bundled.analyse(text, "en").sentences] == text.splitlines()


def test_text_from_the_web_is_valid_and_can_be_rebuilt(bundled, tmp_path):
    output = run("parse", CASES / "web.txt", "--text", "--lang", "en-US").stdout
    assert rebuilt_text(output) == (CASES / "web.txt").read_text("utf-8")
    assert "\thttps://example.com/docs/page.html?id=3&lang=en#top\t" in output
    assert not validator_errors(write(tmp_path / "out.conllu", output), level=3)


PROSE = {
    "en": 'Dr. Lee didn\'t say "no" to Ann\'s plan, did he? It was 3:45... "Why?" she asked.',
    "pt": 'Ela disse "não" ao Sr. Silva (o vizinho). Depois, saiu do carro; chovia muito!',
    "kk": 'Ол "жоқ" деді. Біз үйге қайттық, себебі кеш болды. Сен ше?',
    "World": 'Ka\'a miku "so" ro, bela 12 ta. Omo sun! Bo sun?',
}
INSERTS = [f" {URL}", " a.b@example.org", " 🍕", "👍🏽", " 👨‍👩‍👧‍👦"]


def boundaries(document, places):
    """Of tokens and sentences, by `places`, which has None for what was not in the first text."""

    def extents(items):
        spans = ([p for p in places[one.start : one.end] if p is not None] for one in items)
        return [(span[0], span[-1]) for span in spans if span]

    all_tokens = [token for one in document.sentences for token in one.tokens]
    return extents(all_tokens), extents(document.sentences)


@pytest.mark.parametrize("seed", range(120))
def test_curly_quotes_invisible_marks_and_inserts_leave_the_other_boundaries(seed, bundled):
    chance, (lang, text) = random.Random(seed), list(PROSE.items())[seed % len(PROSE)]
    varied, places = "", []
    for place, character in enumerate(text):
        if character == " " and text[place - 1] not in ".?!" and chance.random() < 0.15:
            varied += chance.choice(INSERTS)
        places += [None] * (len(varied) - len(places))
        if character in "'\"" and chance.random() < 0.7:
            character = "’" if character == "'" else "“" if text[place - 1] == " " else "”"
        varied += character
        places.append(None if character == " " else place)
        if chance.random() < 0.1:
            varied += chance.choice("\u00ad\u200b\u200e\u200f\u2060")
    document = bundled.analyse(varied, lang)
    expected = boundaries(bundled.analyse(text, lang), range(len(text)))
    assert boundaries(document, places) == expected
    assert rebuilt_text(str(document)) == varied


OWN_LETTERS = ["K'a", "ts'i'", "ma:ta=ni"]


def test_named_letters_stay_in_their_words(bundled, tmp_path):
    text = "K'a ts’i’ ma:ta=ni, bo."
    expected = [["K'a", "ts’i’", "ma:ta=ni", ",", "bo", "."]]
    assert tokens(bundled, text, "World", letters="':=") == expected
    source = write(tmp_path / "a.txt", text)
    assert "\tK'a\t" in run("parse", source, "--text", "--lang", "World", "--letters", "'").stdout


@pytest.mark.parametrize("spacing", ["_", "SpaceAfter=No"])
def test_letters_that_adapt_has_seen_stay_in_their_words(spacing, tmp_path):
    words = [
        line(n, form, head=0 if n == 1 else 1, relation="dep")
        for n, form in enumerate(["Ch'o", "t'e'", "bi:ku=la", "."], 1)
    ]
    words[2] = words[2].removesuffix("_") + spacing
    source = write(tmp_path / "a.conllu", sentence(*words))
    model = phylodep.adapt(source, "Mine", tmp_path / "model", under="World")
    (found,) = model.analyse(" ".join(OWN_LETTERS) + ".", "Mine").sentences
    assert [word.form for word in found.words] == [*OWN_LETTERS, "."]


def test_a_quotation_in_a_script_with_no_spaces_is_parsed_with_a_note(bundled, caplog):
    quotation = "出口在左边的那个大门旁边的楼梯下面"
    found = tokens(bundled, f"The sign says {quotation} on it.\n\n出口", "en")
    assert (found[0][3], found[1]) == (quotation, ["出口"])
    assert "<text>:1: the Han script has no spaces" in caplog.text


def test_a_tower_of_marks_is_composed_in_pieces(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: lengths.append(len(text)) or normalize(form, text),
    )
    tower = "a" + "\u0301\u0323" * 40_000
    assert len(composed(tower)) == len(tower) - 1
    phylodep.load().parse(tower, "en")
    assert max(lengths) < 100


@pytest.mark.parametrize(("name", "node"), [("en-US", "en"), ("pt_BR", "pt"), ("PT-br", "pt")])
def test_a_language_may_be_named_with_its_region(name, node, bundled):
    assert bundled.route(name).language == node
