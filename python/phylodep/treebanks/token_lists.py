"""The `conllu` library's sentences, to CoNLL-U and back."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy

from conllu import Token, TokenList
from conllu.parser import parse_comment_line, parse_dict_value
from conllu.serializer import serialize_field

from phylodep.errors import InputError

_BLANKS = str.maketrans("\t\r\n", "   ")


def parse(
    sentences: TokenList | Iterable[TokenList], parse_text: Callable[[str], str]
) -> TokenList | list[TokenList]:
    """Parses one sentence or many with a parser of CoNLL-U text."""
    given = [sentences] if isinstance(sentences, TokenList) else list(sentences)
    parsed = _with_trees(given, parse_text(_to_text(given)))
    return parsed[0] if isinstance(sentences, TokenList) else parsed


def _to_text(sentences: Sequence[TokenList]) -> str:
    """Just the fields that the parser reads, so that tokens need have no others."""
    lines = []
    for number, sentence in enumerate(sentences, start=1):
        if not isinstance(sentence, TokenList):
            raise TypeError(f"sentences must be conllu.TokenList, not {type(sentence).__name__}")
        words = _words(sentence)
        if not words:
            raise InputError(f"sentence {number} has no words")
        for word in words:
            form, tag, features = (
                serialize_field(word.get(name)).translate(_BLANKS)
                for name in ("form", "upos", "feats")
            )
            lines.append(f"{word['id']}\t{form}\t_\t{tag}\t_\t{features}\t_\t_\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def _with_trees(sentences: Iterable[TokenList], parsed: str) -> list[TokenList]:
    """Copies of the sentences, with what was added to their text."""
    copies = []
    for sentence, block in zip(sentences, parsed.split("\n\n"), strict=False):
        tokens = [
            Token({name: _copy(value) for name, value in token.items()}) for token in sentence
        ]
        copy = TokenList(tokens, deepcopy(sentence.metadata), sentence.default_fields)
        lines = block.split("\n")
        is_tagged = lines[0].startswith("#")
        if is_tagged:
            copy.metadata.update(parse_comment_line(lines.pop(0)))
        for word, line in zip(_words(copy), lines, strict=True):
            _, _, _, tag, _, features, head, relation, _, _ = line.split("\t")
            if is_tagged:
                word["upos"], word["feats"] = tag, parse_dict_value(features)
            word["head"], word["deprel"] = (None, None) if head == "_" else (int(head), relation)
        copies.append(copy)
    return copies


def _words(sentence: TokenList) -> list[Token]:
    """Leaves out multiword tokens and empty nodes, whose IDs are tuples."""
    if not all("id" in token for token in sentence):
        raise InputError("every token needs an id")
    return [token for token in sentence if not isinstance(token["id"], tuple)]


def _copy(value: object) -> object:
    return value.copy() if isinstance(value, dict | list) else value
