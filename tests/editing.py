"""Edits to parsed files, as people and their tools make them."""

import random
import unicodedata
from dataclasses import dataclass, field, replace

from udapi.block.ud.fixpunct import FixPunct
from udapi.core.document import Document as UdapiDocument

FIELDS = {"lemma": 2, "upos": 3, "feats": 5, "head": 6, "deprel": 7}


@dataclass(eq=False)
class Word:
    cells: list
    head: "Word | None" = None
    origin: int = 0  # The number of the sentence that it was parsed in.
    corrected: set = field(default_factory=set)  # The fields that a person has changed.
    is_piece: bool = False
    is_reattached: bool = False  # If so, its arc is no guess, though it is no correction either.

    def __getitem__(self, name):
        return self.cells[(FIELDS | {"form": 1, "misc": 9})[name]]

    def __setitem__(self, name, value):
        self.cells[(FIELDS | {"form": 1, "misc": 9})[name]] = value

    def is_below(self, other):
        return self.head is not None and (self.head is other or self.head.is_below(other))

    @property
    def is_bare_piece(self):
        """Taken away from its other half, nothing could tell it from a word that a person added."""
        return self.is_piece and "Phylodep=" not in self["misc"]

    @property
    def is_punctuation(self):
        return self["upos"] == "PUNCT" or self["deprel"] == "punct"


class Editor:
    """Holds a parsed file, and remembers which changes were a person's corrections."""

    def __init__(self, text, seed):
        self.chance, self.sentences, self.comments = random.Random(seed), [], {}
        self.read = set()  # Pairs of an origin and a field that someone has shown to have read.
        for origin, block in enumerate(text.split("\n\n")[:-1]):
            rows = [row.split("\t") for row in block.split("\n")]
            words = [Word(row, origin=origin) for row in rows if row[0].isdigit()]
            for word in words:
                word.head = words[int(word["head"]) - 1] if word["head"] != "0" else None
            self.sentences.append(words)
            self.comments[origin] = [row[0] for row in rows if row[0].startswith("#")]

    @property
    def words(self):
        return [word for sentence in self.sentences for word in sentence]

    def text(self):
        lines = []
        for sentence in self.sentences:
            lines += self.comments[sentence[0].origin]
            for number, word in enumerate(sentence, start=1):
                word.cells[0] = str(number)
                word["head"] = str(sentence.index(word.head) + 1 if word.head else 0)
                lines.append("\t".join(word.cells))
            lines.append("")
        return "\n".join(lines) + "\n"

    def pick(self, least=1):
        sentence = self.chance.choice([one for one in self.sentences if len(one) >= least])
        return sentence, self.chance.randrange(least - 1, len(sentence))

    def correct(self):
        sentence, place = self.pick()
        word, name = sentence[place], self.chance.choice(list(FIELDS))
        if word.corrected or word.is_punctuation or not word.head or word.head.is_punctuation:
            return
        if name == "head":
            heads = [w for w in sentence if w not in (word, word.head) and not w.is_below(word)]
            if not heads:
                return
            word.head = self.chance.choice(heads)
        else:
            word[name] = {"lemma": "own", "upos": "SYM", "feats": "Own=Yes", "deprel": "list"}[name]
        word.corrected = {name}
        group = next(g for g in (["lemma"], ["upos", "feats"], ["head", "deprel"]) if name in g)
        self.read |= {(word.origin, one) for one in group}

    def split_token(self):
        """ConlluEditor copies the whole word, and udapi all but its MISC."""
        sentence, place = self.pick()
        word = sentence[place]
        if len(word["form"]) < 2 or word.corrected & {"lemma"}:
            return
        piece = replace(word, cells=list(word.cells), corrected=set(word.corrected), is_piece=True)
        word["form"], piece["form"] = word["form"][:1], word["form"][1:]
        if self.chance.random() < 0.5:
            piece["misc"], piece["deprel"], piece.head = "_", "dep", word
            piece["lemma"] = piece["form"] if word["lemma"] != "_" else "_"
            piece.corrected -= {"head", "deprel"}
        sentence.insert(place + 1, piece)

    def join_tokens(self):
        sentence, place = self.pick(least=2)
        kept, gone = sentence[place - 1 : place + 1]
        if kept.corrected or not self._may_go(gone, sentence):
            return
        kept["form"] += gone["form"]
        if kept.is_below(gone):
            kept.head, kept["deprel"] = gone.head, gone["deprel"]
        self._remove(gone, sentence, heir=kept)

    def delete_token(self):
        sentence, place = self.pick(least=2)
        if self._may_go(sentence[place], sentence):
            self._remove(sentence[place], sentence, heir=sentence[place].head)

    def split_sentence(self):
        sentence, place = self.pick(least=2)
        halves = sentence[:place], sentence[place:]
        if any("head" in word.corrected for word in sentence) or halves[1][0].is_bare_piece:
            return
        for half in halves:
            for word in half:
                if word.head not in half:
                    self._attach(word, None, "root")
        number = self.sentences.index(sentence)
        self.sentences[number : number + 1] = halves

    def join_sentences(self):
        number = self.chance.randrange(len(self.sentences) - 1)
        first, second = self.sentences[number], self.sentences.pop(number + 1)
        if self.chance.random() < 0.5:
            for word in second:
                if word.head is None:
                    self._attach(word, next(w for w in first if w.head is None), "parataxis")
        first += second

    def move_word(self):
        number = self.chance.randrange(len(self.sentences) - 1)
        first, second = self.sentences[number : number + 2]
        word = second[0]
        is_stranger = all(other.origin != word.origin for other in first) and not word.is_bare_piece
        if is_stranger and word.head and self._may_go(word, second):
            self._remove(word, second, heir=word.head)
            word.head = next(w for w in first if w.head is None)
            word.is_reattached = True
            first.append(word)

    def move_punctuation(self):
        sentence, _ = self.pick()
        for word in sentence:
            heads = [w for w in sentence if w is not word and not w.is_below(word)]
            if word["deprel"] == "punct" and word.head and heads:
                word.head = self.chance.choice(heads)
                word.is_reattached = True

    def restyle(self):
        for word in self.pick()[0]:
            word["feats"] = "|".join(reversed(word["feats"].split("|")))
            word["misc"] = "|".join(["Gloss=x", *reversed(word["misc"].split("|"))])
            for name in ("form", "lemma"):
                word[name] = unicodedata.normalize("NFD", word[name])
            word.cells[3] = self.chance.choice([str, " {} ".format])(word.cells[3].strip())

    @staticmethod
    def _may_go(word, sentence):
        """An edit that takes a correction's word or head away has undone it."""
        return not word.corrected and not any("head" in w.corrected for w in sentence)

    @staticmethod
    def _attach(word, head, relation):
        word.is_reattached |= word.head is not None
        word.head, word["deprel"] = head, relation
        word.corrected -= {"head", "deprel"}

    def _remove(self, word, sentence, heir):
        sentence.remove(word)
        for child in sentence:
            if child.head is word:
                child.head = heir


def through_udapi(text, *blocks):
    document = UdapiDocument()
    document.from_conllu_string(text)
    for block in blocks:
        block.process_document(document)
    return document.to_conllu_string()


def with_punctuation_fixed(text):
    return through_udapi(text, FixPunct())
