"""What every text reader needs: numbered lines without the clutter round them, and errors that point."""

import re
from typing import NamedTuple

from geokit.base.errors import GeokitError
from geokit.base.limits import MAX_MAZE_SIDE

MAX_TEXT = 64 * 2**20
LOOKALIKES = str.maketrans(
    {"\ufeff": None, "\u200b": None, "\x1a": None, "\xa0": " ", "\u202f": " ", "\u201c": '"', "\u201d": '"'}
)


class Line(NamedTuple):
    number: int
    text: str
    margin: int = 0  # columns cut from the left, so that errors can still count from the true edge

    def error(self, position: int, cause: str) -> GeokitError:
        return GeokitError(f"Line {self.number}, column {self.margin + position + 1}: {cause}")

    def cut(self, columns: int) -> "Line":
        return Line(self.number, self.text[columns:], self.margin + columns)


class Field(NamedTuple):
    """One cell of a delimited line."""

    position: int
    text: str


def numbered_lines(text: str, most_lines: int, most_characters: int = MAX_TEXT) -> list[Line]:
    """The lines from the first with anything on it to the last, less their trailing spaces."""
    if len(text) > most_characters or max(text.count("\n"), text.count("\r") // 2) > most_lines:
        raise GeokitError(
            f"This text is too long: the limit is {most_characters:,} characters on {most_lines:,} lines."
        )
    rows = re.split(r"\r*\n|\r", text.translate(LOOKALIKES))
    return trimmed([Line(number, row.rstrip(" ")) for number, row in enumerate(rows, 1) if row[:3] != "```"])


def is_blank(line: Line) -> bool:
    return not line.text.strip(' \t,;"')


def trimmed(lines: list[Line]) -> list[Line]:
    filled = [position for position, line in enumerate(lines) if not is_blank(line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def without_title(lines: list[Line], symbols: str) -> list[Line]:
    """Drop the prose above a grid. A row with a slip in it is kept, so that the slip is reported."""
    for position, line in enumerate(lines):
        word = line.text.strip()
        is_as_wide = abs(len(word) - len(lines[-1].text.strip())) <= 1
        # One odd word as wide as the grid is a row, though "Maze" or "maze1" may be a name.
        is_name = re.fullmatch(r"[^\W\d_][a-z]+\d*", word) and re.search("[aeiouy]", word[1:])
        is_row = is_as_wide and len(word.split()) == 1 and not is_name and not word.startswith("sep=")
        if not is_blank(line) and (is_row or not _is_prose(line.text[:500], symbols)):
            return lines[position:]
    return lines


def _is_prose(text: str, symbols: str) -> bool:
    if re.search(r"[\[({]\s*([\[({]|$|\d+[\s,]+\d)", text):
        return False  # the start of a pasted literal
    if text.lower().startswith("sep="):
        return True  # a spreadsheet's note of its delimiter
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    strange = [word for word in words if word.strip(symbols) and word not in ("true", "false")]
    fields = re.findall(r"[^\s,;]+", text)
    grid_like = sum(bool(re.fullmatch(rf"[\d.]+|[{symbols}]+", field.lower())) for field in fields)
    drawn = len(re.findall(r"[#%+|\[]", text))
    return bool(strange) and len("".join(strange)) > drawn and 2 * grid_like <= len(fields) + 1


def dedented(lines: list[Line]) -> list[Line]:
    """Remove the indentation of a triple-quoted string, whose first line may have none."""

    def indent(line: Line) -> int:
        return len(line.text) - len(line.text.lstrip(" \t"))

    first, rest = lines[0], [line for line in lines[1:] if line.text.strip()]
    margin = min(map(indent, rest), default=indent(first))
    for line in rest:
        if (first if indent(first) else rest[0]).text[:1] + line.text[:1] in ("\t ", " \t"):
            raise line.error(0, "tabs and spaces are mixed in the margin. Indent every row alike.")
    if first.number == 1 and indent(first) == 0 and rest:
        hangs = len(first.text) + margin == max(len(line.text) for line in rest)
        return [first, *(line.cut(margin) for line in lines[1:])] if hangs else lines
    return [line.cut(min(margin, indent(first))) for line in lines]


def delimiter_of(lines: list[Line]) -> str | None:
    """What a spreadsheet put between the cells, if anything. Tabs at the margin are only indentation."""
    sample = [line.text.strip() for line in lines[:200]]
    return next((mark for mark in ";\t," if any(mark in text for text in sample)), None)


def fields_of(line: Line, delimiter: str | None) -> list[Field]:
    """Split at the delimiter, or with None at spaces."""
    if delimiter is None:
        return [Field(word.start(), word[0]) for word in re.finditer(r"\S+", line.text)]
    fields, position = [], 0
    for part in line.text.split(delimiter):
        fields.append(Field(position + len(part) - len(part.lstrip()), part.strip(" \t\"'")))
        position += len(part) + 1
    return fields


def check_size(rows: int, cols: int) -> None:
    if max(rows, cols) > MAX_MAZE_SIDE:
        raise GeokitError(
            f"This maze is {rows:,}×{cols:,}, and the limit is {MAX_MAZE_SIDE:,}×{MAX_MAZE_SIDE:,}. Use a smaller one."
        )
