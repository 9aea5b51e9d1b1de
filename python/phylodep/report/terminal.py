"""Draws a sentence in box characters, a word to a line, so that any length and script fits."""

from collections import defaultdict, deque

from phylodep._core import NO_HEAD
from phylodep.report.sentences import Sentence, Word
from phylodep.report.table import Table, printable

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_BOXES = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"  # By the sum of the directions that meet in a cell.


def as_text(sentence: Sentence) -> str:
    table = Table([""] * 8)
    for word, branch in zip(sentence.words, _branches(sentence.words), strict=True):
        notes = [f"doubtful {word.doubt.strip('?')}".strip()] if word.doubt else []
        notes += [f"gold: {word.gold.head} {word.gold.relation}"] if word.gold else []
        head = None if word.arc.head == NO_HEAD else word.arc.head
        # The form comes last, where its width and direction can disturb nothing.
        cells = word.arc.relation, head, word.tag, ", ".join(notes), word.gloss, word.form
        table.rows.append([branch, word.number, *cells])
    if not any(word.gloss for word in sentence.words):
        table = Table([""] * 7, [[*row[:-2], row[-1]] for row in table.rows])
    title = printable(f"{sentence.name}  {sentence.text}").strip()
    translation = f"\n# ‘{printable(sentence.translation)}’" if sentence.translation else ""
    return f"# {title}{translation}{table.render()}"


def _branches(words: list[Word]) -> list[str]:
    """Each head has an upright line that reaches its dependents, to the right of its own head's."""
    dependents: dict[int, list[int]] = defaultdict(list)
    for word in words:
        dependents[max(0, word.arc.head)].append(word.number)
    cells: list[dict[int, int]] = [defaultdict(int) for _ in range(len(words) + 1)]
    uprights: dict[int, list[range]] = defaultdict(list)
    pending = deque((top, 0) for top in dependents[0])
    while pending:
        number, start = pending.popleft()
        rows = range(min([number, *dependents[number]]), max([number, *dependents[number]]) + 1)
        column = start + 2
        while any(rows[0] <= taken[-1] and taken[0] <= rows[-1] for taken in uprights[column]):
            column += 2
        if words[number - 1].arc.head != NO_HEAD:
            for between in range(start, column):
                cells[number][between] |= _RIGHT
                cells[number][between + 1] |= _LEFT
        for row in rows[:-1]:
            cells[row][column] |= _DOWN
            cells[row + 1][column] |= _UP
        cells[number][column] = -1
        uprights[column] += [rows] if dependents[number] else []
        pending += ((dependent, column) for dependent in dependents[number])
    return [
        "".join("●" if row[column] < 0 else _BOXES[row[column]] for column in range(max(row) + 1))
        for row in cells[1:]
    ]
