"""The `# key = value` lines of a sentence's text."""

import re

HIGHLIGHT = "highlight deprels"  # ConlluEditor marks the arcs of the words that this lists.


def comment(sentence: str, key: str) -> str:
    """Empty if there is none."""
    found = _line(key).search(sentence)
    return found[1].strip() if found else ""


def with_comment(sentence: str, key: str, value: str) -> str:
    """As its last comment, in place of any with that key."""
    lines = _line(key).sub("", sentence).split("\n")
    first_token = next(number for number, line in enumerate(lines) if not line.startswith("#"))
    lines.insert(first_token, f"# {key} = {value}")
    return "\n".join(lines)


def highlighted(sentence: str, words: list[int]) -> str:
    """Words that were highlighted already stay so."""
    if not words:
        return sentence
    marked = {*comment(sentence, HIGHLIGHT).split(), *map(str, words)}
    in_order = sorted(marked, key=lambda word: (len(word), word))
    return with_comment(sentence, HIGHLIGHT, " ".join(in_order))


def _line(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{key}[ \t]*=(.*)\n", re.MULTILINE)
