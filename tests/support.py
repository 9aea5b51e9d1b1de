"""Invented treebanks, a small recipe, and ways to run the command."""

import itertools
import random
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import phylodep
from phylodep._core import Arcs
from phylodep.components.component import Part
from phylodep.components.recipe import Noise
from phylodep.documents.conllu import read_conllu
from phylodep.documents.document import Document
from phylodep.documents.source import Source

COMMAND = [sys.executable, "-m", "phylodep"]
# A model of invented sentences in the first format, and what its own release made of some more.
VERSION_1 = Path(__file__).parent / "released" / "version-1"
# The same of the second: packed and adapted, with parses by the bundled model of its release.
VERSION_2 = VERSION_1.with_name("version-2")
CASES = Path(__file__).parent / "cases"


def small_recipe(name="default", **changes):
    """A named recipe with just a parser, which trains in a moment."""
    recipe = replace(phylodep.RECIPES[name], tagger=None, tokeniser=None)
    sizes = dict.fromkeys(["tag_size", "feature_size", "character_size", "spelling_width"], 8)
    network = replace(recipe.network, **sizes, width=20, scorer_width=24)
    if recipe.budget:
        budget = replace(recipe.budget, power=0, family=20, leaf=100, from_scratch=80)
        recipe = replace(recipe, budget=budget, rate=0.02, refining_rate=0.01, batch=8)
    return replace(recipe, **{"network": network, "dev_sentences": 50} | changes)


def small_recipe_for_text():
    """With a tagger and a tokeniser too."""
    default, budget = phylodep.RECIPES["default"], small_recipe().budget
    network = replace(default.tagger.network, feature_size=8, spelling_width=16, width=16)
    tagger = replace(
        default.tagger,
        network=network,
        affix_bits=10,
        noise=Noise(),
        capitals=0,
        budget=budget,
        batch=8,
        rate=0.02,
    )
    return small_recipe(tagger=tagger, tokeniser=replace(default.tokeniser, bits=14, budget=budget))


def small_large_recipe():
    recipe = small_recipe_for_text()
    budget = replace(recipe.budget, from_scratch=160)
    return replace(
        recipe, budget=budget, noise=replace(recipe.noise, untagged=0.5, all_encoded=0.1)
    )


def random_part(component, document, deviation=None):
    """With the symbols and the table of a document, and weights that were never trained."""
    vocabulary, numbers = component.symbols([document]), np.random.default_rng(0)
    weights = {
        name: numbers.normal(0, deviation or one.shape[0] ** -0.5, one.shape).astype(np.float32)
        for name, one in component.parameters(vocabulary).items()
    }
    return Part(component, vocabulary, component.count(document), weights)


def words_for(part, document):
    return part.component.encoder.reader(part.vocabulary)(document, None)


def invented_treebank(sentences, seed=0, verb_last=False, subtype="poss"):
    """Clauses from a toy grammar, in which case and word order settle every arc."""
    chance = random.Random(seed)

    def word(tag, features, relation, head=None):
        form = "".join(chance.choice("bdklmnst") + chance.choice("aeiouéñ") for _ in range(2))
        return {"form": form, "tag": tag, "features": features, "relation": relation, "head": head}

    def noun_phrase(case, relation, verb):
        noun = word("NOUN", f"Case={case}|Number={chance.choice(['Sing', 'Plur'])}", relation, verb)
        before = [
            word("DET", "Definite=Def", "det", noun),
            word("PRON", "Case=Gen|PronType=Int,Rel", f"nmod:{subtype}", noun),
            word("PROPN", "Case=Gen", "nmod", noun),
            word("ADJ", "_", "amod", noun),
        ]
        return [*(modifier for modifier in before if chance.random() < 0.4), noun]

    blocks = []
    for number in range(sentences):
        verb = word("VERB", "Mood=Ind", "root")
        subject, object_ = noun_phrase("Nom", "nsubj", verb), noun_phrase("Acc", "obj", verb)
        words = [*subject, *object_, verb] if verb_last else [*subject, verb, *object_]
        words.append(word("PUNCT", "_", "punct", verb) | {"form": "."})
        ids = {id(one): position for position, one in enumerate(words, start=1)} | {id(None): 0}
        lines = [f"# sent_id = {number}", f"# text = {' '.join(one['form'] for one in words)}"]
        lines += [
            line(ids[id(w)], w["form"], w["tag"], w["features"], ids[id(w["head"])], w["relation"])
            for w in words
        ]
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


ENDINGS = {"NOUN": "", "VERB": "r", "DET": "p", "PRON": "f", "PROPN": "g", "ADJ": "v"}
ENDINGS |= {"Case=Nom": "h", "Case=Acc": "j", "Number=Plur": "z"}


def written_treebank(sentences, seed=0, spaces=True):
    """As `invented_treebank`, with endings that show the tags, and as the text would be written.

    A determiner is written together with the next word, and with an adjective it is just `zum`.
    Without `spaces`, there are none and the letters are Han characters.
    """
    blocks = []
    for rows in word_rows(invented_treebank(sentences, seed)):
        for row in rows[:-1]:
            row[1] += "".join(ENDINGS.get(key, "") for key in [row[3], *row[5].split("|")])
            if not spaces:
                row[1] = "".join(chr(0x4E00 + ord(letter)) for letter in row[1][3:])
        rows[0][1] = rows[0][1].capitalize()
        for row in rows[-2:-1] if spaces else rows:
            row[9] = "SpaceAfter=No"
        lines = []
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            if spaces and row[3] == "DET" and row[0] != "1":
                form = row[1] + following[1]
                if following[3] == "ADJ":
                    form, row[1], following[1] = "zum", "zup", "demv"
                lines.append("\t".join([f"{row[0]}-{following[0]}", form, *"_" * 7, following[9]]))
                following[9] = "_"
            lines.append("\t".join(row))
        blocks.append(sentence(*lines))
    return "".join(blocks)


def lemmatised(text):
    """Words lose their endings and verbs a prefix. Names are capitalised, pronouns irregular."""

    def lemma(form, tag):
        stem = form.lower().rstrip("rpfgvhjz")
        return {"VERB": "un" + stem[1:], "PROPN": stem.capitalize()}.get(tag, stem)

    rows = [row.split("\t") for row in text.split("\n")]
    for row in (row for row in rows if row[0].isdigit()):
        if row[3] == "VERB":
            row[1] = "q" + row[1]
        if row[3] == "PRON":
            row[1], row[2] = ("Wef" if row[0] == "1" else "wef"), "I"
        else:
            row[2] = lemma(row[1], row[3])
    return "\n".join("\t".join(row) for row in rows if "-" not in row[0])


def running_text(treebank):
    """What the tokens and `SpaceAfter` of CoNLL-U spell."""
    text = ""
    for block in treebank.split("\n\n"):
        covered = 0
        for row in (row.split("\t") for row in block.split("\n") if row[:1].isdigit()):
            first, _, last = row[0].partition("-")
            if int(first) > covered:
                text += row[1] + " " * ("SpaceAfter=No" not in row[9])
                covered = int(last or first)
    return text.strip()


def rebuilt_text(output):
    """With its own white space, from `SpacesAfter` and the like, as another program would."""

    def unescaped(value):
        plain = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
        return re.sub(r"\\(u.{4}|.)", lambda m: plain.get(m[1]) or chr(int(m[1][1:], 16)), value)

    text, after = "", ""
    for block in output.split("\n\n"):
        covered = 0
        for row in (row.split("\t") for row in block.split("\n") if row[:1].isdigit()):
            first, _, last = row[0].partition("-")
            if int(first) > covered:
                covered = int(last or first)
                misc = {
                    key: unescaped(value) for key, value in re.findall(r"(\w+)=([^|]*)", row[9])
                }
                text += after + misc.get("SpacesBefore", "") + misc.get("SpacesInToken", row[1])
                text += misc.get("SpacesAfter", "")
                after = "" if misc.keys() & {"SpacesAfter", "SpaceAfter"} else " "
    return text


def without_spaces(text):
    """The items of MISC that record unusual white space."""
    return re.sub(r"Spaces\w+=[^|\n]*\|", "", re.sub(r"\tSpaces\w+=[^|\n]*\n", "\t_\n", text))


def validator_errors(path, level=2):
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", str(level)]
    said = subprocess.run([*command, "--max-err", "0", path], capture_output=True, text=True)
    assert re.search("PASSED|FAILED", said.stderr), said.stderr
    return re.findall(r"^.*\[L\d (?!WARNING).*$", said.stderr, re.MULTILINE)


def edit_column(text, column, edit):
    rows = [row.split("\t") for row in text.split("\n")]
    for row in rows:
        if len(row) == 10:
            row[column] = edit(row[column])
    return "\n".join("\t".join(row) for row in rows)


def edit_word(text, number, **fields):
    """Sets fields of the word with this number, in every sentence."""
    columns = {"tag": 3, "features": 5, "head": 6, "relation": 7, "misc": 9}
    rows = [row.split("\t") for row in text.split("\n")]
    for row, (name, value) in itertools.product(rows, fields.items()):
        if row[0] == str(number):
            marks = re.findall("Phylodep=.*", row[9]) if name == "misc" else []
            row[columns[name]] = "|".join([str(value), *marks])
    return "\n".join("\t".join(row) for row in rows)


def without_marks(text):
    text = re.sub(r"\|Phylodep=.*|# phylodep_(fingerprint|tokens).*\n", "", text)
    return re.sub(r"\tPhylodep=.*", "\t_", text)


def checked(text):
    """With a person's word that every sentence is right."""
    return re.sub(r"(\A|\n\n)(?=.)", r"\1# phylodep_checked = yes\n", text)


def document_of(text, arcs=Arcs.WHOLE):
    return Document.join(list(read_conllu(Source.from_text(text), arcs, tell=False)))


def without_arcs(text):
    """Nor their marks."""
    text = without_marks(text)
    return edit_column(edit_column(text, 6, lambda _: "_"), 7, lambda _: "_")


def line(number, form="bala", tag="NOUN", features="_", head="_", relation="_"):
    return f"{number}\t{form}\t_\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_"


def sentence(*lines):
    return "\n".join(lines) + "\n\n"


def with_heads(*heads):
    return sentence(
        *(
            line(number, head=head, relation="dep" if head else "root")
            for number, head in enumerate(heads, start=1)
        )
    )


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def word_rows(text):
    """The fields of each sentence's words."""
    sentences = [[row.split("\t") for row in block.split("\n")] for block in text.split("\n\n")]
    words = [[row for row in rows if row[0].isdigit()] for rows in sentences]
    return [rows for rows in words if rows]


def arcs(text):
    return [[(row[6], row[7]) for row in rows] for rows in word_rows(text)]


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word - 1] if word else 0
        return word == 0

    return list(heads).count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))


def assert_parsed(text):
    assert arcs(text)
    for tree in arcs(text):
        assert is_tree([int(head) for head, _ in tree])
        assert all((head == "0") == (relation == "root") for head, relation in tree)


def run(*arguments, **options):
    """Runs the command, which must never show a traceback."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    result = subprocess.run([*COMMAND, *map(str, arguments)], check=False, **options)
    result.stdout, result.stderr = (result.stdout or b"").decode(), result.stderr.decode()
    assert "Traceback" not in result.stderr
    assert result.returncode >= 0
    return result


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return result
