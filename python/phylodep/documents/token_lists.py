"""The `conllu` library's sentences, as input and as output."""

from collections.abc import Callable, Iterable
from copy import deepcopy

from conllu import Token, TokenList
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_comment_line
from conllu.serializer import serialize_field

from phylodep.errors import InputError

_BLANKS = str.maketrans("\t\r\n", "   ")
_OWN = "phylodep_"  # How the keys of our comments begin.


def parse(
    sentences: TokenList | Iterable[TokenList], parse_text: Callable[[str], str]
) -> TokenList | list[TokenList]:
    """Copies of one sentence or of many, with the changes that a parser of CoNLL-U makes."""
    given = _listed(sentences)
    text = as_conllu(given)
    blocks = zip(given, text.split("\n\n"), parse_text(text).split("\n\n"), strict=False)
    parsed = [_with_changes(*block) for block in blocks]
    return parsed[0] if isinstance(sentences, TokenList) else parsed


def as_conllu(sentences: TokenList | Iterable[TokenList]) -> str:
    """Unlike the library's own writer, this lets tokens lack any field but the ID."""
    lines: list[str] = []
    for number, sentence in enumerate(_listed(sentences), start=1):
        if not isinstance(sentence, TokenList):
            raise TypeError(f"sentences must be conllu.TokenList, not {type(sentence).__name__}")
        if not all("id" in token for token in sentence):
            raise InputError("every token needs an id")
        if all(isinstance(token["id"], tuple) for token in sentence):
            raise InputError(f"sentence {number} has no words")
        for key, value in sentence.metadata.items():
            lines.append((f"# {key}" if value is None else f"# {key} = {value}").translate(_BLANKS))
        for token in sentence:
            cells = (serialize_field(token.get(name)) for name in DEFAULT_FIELDS)
            lines.append("\t".join(cell.translate(_BLANKS) for cell in cells))
        lines.append("")
    return "".join(line + "\n" for line in lines)


def _listed(sentences: TokenList | Iterable[TokenList]) -> list[TokenList]:
    return [sentences] if isinstance(sentences, TokenList) else list(sentences)


def _with_changes(sentence: TokenList, before: str, after: str) -> TokenList:
    """Only the cells that changed are read, as the library would not give all others back."""
    metadata = {k: deepcopy(v) for k, v in sentence.metadata.items() if not k.startswith(_OWN)}
    lines, first_token = after.split("\n"), -len(sentence)
    for line in lines[:first_token]:
        metadata.update(pair for pair in parse_comment_line(line) if pair[0].startswith(_OWN))

    tokens = [Token({name: _copy(value) for name, value in token.items()}) for token in sentence]
    rows = zip(tokens, before.split("\n")[first_token:], lines[first_token:], strict=True)
    for token, old_line, new_line in rows:
        cells = new_line.split("\t")
        for place, (name, old) in enumerate(zip(DEFAULT_FIELDS, old_line.split("\t"), strict=True)):
            if cells[place] != old:
                read = DEFAULT_FIELD_PARSERS.get(name)
                token[name] = read(cells, place) if read else cells[place]
    return TokenList(tokens, type(sentence.metadata)(metadata), sentence.default_fields)


def _copy(value: object) -> object:
    return value.copy() if isinstance(value, dict | list) else value
