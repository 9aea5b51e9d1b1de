"""The `# key = value` lines that a sentence's text begins with."""

import re

HIGHLIGHT = "highlight deprels"  # ConlluEditor marks the arcs of the words that this lists.
TOKENS = "phylodep_tokens"  # A stamp of a sentence's words, as a tokeniser guessed them.

_COMMENTS = re.compile(r"(#.*\n)*")


def comment(sentence: str, key: str) -> str:
    """Empty if there is none."""
    found = _line(key).search(sentence)
    return found[1].strip() if found else ""


def with_comment(sentence: str, key: str, value: str) -> str:
    """In place of the one with that key, or else as its last comment."""
    line = f"# {key} = {value}\n"
    if found := _line(key).search(sentence):
        return sentence[: found.start()] + line + sentence[found.end() :]
    return _COMMENTS.sub(lambda comments: comments[0] + line, sentence, count=1)


def without_comments(sentence: str, key: str) -> str:
    """`key` is a pattern."""
    return _line(key).sub("", sentence)


def highlighted(sentence: str, words: list[int]) -> str:
    """Words that were highlighted already stay so."""
    if not words:
        return sentence
    marked = {*comment(sentence, HIGHLIGHT).split(), *map(str, words)}
    in_order = sorted(marked, key=lambda word: (len(word), word))
    return with_comment(sentence, HIGHLIGHT, " ".join(in_order))


def _line(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{key}[ \t]*=(.*)\n", re.MULTILINE)
