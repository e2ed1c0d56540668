"""What every text reader needs: numbered lines without the clutter round them, and errors that point."""

import re
from collections.abc import Iterable
from itertools import chain, groupby
from typing import NamedTuple

from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_MAZE_SIDE

MAX_TEXT = 64 * 2**20
MAX_LINES = 4 * MAX_MAZE_SIDE + 100  # thin walls take two lines a row, and may be double-spaced
NO_GRID = "There is no maze or board in this text. Write rows, such as 'S.#/#.G' or 'ABA/BAB'."
LOOKALIKES = str.maketrans("\xa0\u202f“”‘’█", "  \"\"''#", "\ufeff\u200b\x1a\0")


class Line(NamedTuple):
    number: int
    text: str
    margin: int = 0  # columns cut from the left, so that errors can still count from the true edge
    spaces: int = 0  # spaces cut from the right

    def error(self, position: int, cause: str) -> GeokitError:
        return GeokitError(f"Line {self.number}, column {self.margin + position + 1}: {cause}")

    def cut(self, columns: int) -> "Line":
        return self._replace(text=self.text[columns:], margin=self.margin + columns)


Lines = list[Line]
Rows = list[list[str]]  # of cells


def numbered_lines(text: str, most: int = MAX_LINES) -> Lines:
    if len(text) > MAX_TEXT or max(text.count("\n"), text.count("\r") // 2) > most:
        raise GeokitError(f"This text is too long: the limit is {MAX_TEXT:,} characters on {most:,} lines.")
    if re.search("[\x01-\x08]", text[:1000]):
        raise GeokitError("This is not a text file. Unpack it, or save it again as text or CSV.")
    return [
        Line(number, row.rstrip(" "), spaces=len(row) - len(row.rstrip(" ")))
        for number, row in enumerate(re.split(r"\r*\n|\r", text.translate(LOOKALIKES)), 1)
        if not row.startswith("```")
    ]


def text_file(rows: Iterable[Iterable[str]], delimiter: str = "") -> bytes:
    return "".join(delimiter.join(row) + "\n" for row in rows).encode()


def is_blank(line: Line) -> bool:
    return not re.search(r'[^\s,;"]', line.text)


def filled(lines: Lines) -> Lines:
    return [line for line in lines if not is_blank(line)]


def one_grid(lines: Lines) -> Lines:
    """The lines that are not blank, unless the blank ones part two blocks of rows."""
    blocks = [list(block) for blank, block in groupby(lines, is_blank) if not blank]
    if len(tall := [block for block in blocks if len(block) > 1]) > 1:
        gap = Line(tall[0][-1].number + 1, "")
        raise gap.error(0, "this blank line seems to part two mazes or boards. Keep one, with no blank line.")
    return list(chain(*blocks))


def without_title(lines: Lines) -> Lines:
    """Drop the prose above a grid, and empty lines round it. A row with a slip is kept, to be reported."""
    texts = filled(lines)
    if not texts:
        raise GeokitError(NO_GRID)
    last_rows = [line.text.strip() for line in texts[1:][-3:]]
    for line in texts[:-1]:
        if not _is_title(line.text[:500].strip(), last_rows):
            break
        lines = lines[lines.index(line) + 1 :]
    kept = [line for line in lines if line.text.strip()]  # not `filled`, as a sheet's ",," may yet be a row
    return spanned_by(kept, lines)


def spanned_by(some: Lines, lines: Lines) -> Lines:
    """The lines from the first of some of them to the last."""
    return lines[lines.index(some[0]) : lines.index(some[-1]) + 1]


def _is_title(text: str, rows: list[str]) -> bool:
    lower = text.lower()
    if lower.startswith("sep=") or count_of(r"[\x80-\u2000\u3000-\uffff]", text) > len(text) / 3:
        return True  # a spreadsheet's note of its delimiter, or words in another script
    if re.search(r"(^|[=(])\s*[\[({]\s*([\[({\"']|$|\d+[\s,]+\d)", text):
        return False  # the start of a pasted literal
    fields = re.findall(r"[^\s,;\"]+", lower)
    is_name = re.fullmatch(r"[^\W\d_][a-z]+\d*", text) and re.search("[aeiouy]", text[1:])
    is_like_rows = sum(any(symbol in row for row in rows) for symbol in text) > len(text) / 2
    if [lower] == fields and (is_like_rows or (abs(len(text) - len(rows[-1])) <= 1 and not is_name)):
        return False  # one odd word is a row with a slip, though "Maze" or "maze1" may be a name
    if "x" in rows[-1].lower():  # it stands for a wall
        lower = lower.replace("x", "#")
    words = re.findall(r"[^\W\d_]{2,}", re.sub("true|false", "", lower))
    prose = "".join(word for word in words if word.strip("abcdefghops"))  # the rest could be kinds or marks
    cells = count_of(r"(?<!\S)([\d.]+|[a-hs])(?!\S)", " ".join(fields))
    return len(prose) > count_of(r"[#%+|\[]", lower) and 2 * cells <= len(fields) + 1


def count_of(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text))


def dedented(lines: Lines) -> Lines:
    """Remove the indentation of a triple-quoted string, whose first line may have none."""

    def indent(line: Line) -> int:
        return len(line.text) - len(line.text.lstrip(" \t"))

    lines = [line._replace(text=line.text.rstrip()) for line in lines]
    first, rest = lines[0], [line for line in lines[1:] if line.text]
    margin = min(map(indent, rest), default=indent(first))
    for line in rest:
        model = first if indent(first) else rest[0]
        if {model.text[0], line.text[0]} == {" ", "\t"}:
            raise line.error(0, "tabs and spaces are mixed in the margin. Indent every row alike.")
    if first.number == 1 and indent(first) == 0 and rest:
        is_hanging = len(first.text) + margin == max(len(line.text) for line in rest)
        return [first, *(line.cut(margin) for line in lines[1:])] if is_hanging else lines
    return [line.cut(min(margin, indent(first))) for line in lines]


def check_size(*sides: int) -> None:
    if max(sides) > MAX_MAZE_SIDE:
        raise GeokitError(
            f"This grid is past the limit of {MAX_MAZE_SIDE:,} cells a side. Use a smaller one."
        )
