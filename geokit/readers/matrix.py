"""Mazes as numbers: rows of digits, CSV, JSON, or a literal pasted from Python."""

import re
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from geokit.base.errors import GeokitError
from geokit.base.inputs import counted
from geokit.base.limits import MAX_MAZE_SIDE
from geokit.readers.lines import Field, Line, check_size, delimiter_of, fields_of, is_blank
from geokit.readers.sketch import GOALS, STARTS, Sketch

NUMBER = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]*)?(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
TRUTHS = {"TRUE": 1.0, "FALSE": 0.0}
EMPTY, START, GOAL = np.nan, -np.inf, np.inf  # stand-ins until the whole matrix has been seen


def read_matrix(lines: list[Line], wall: float | None) -> Sketch:
    bracketed = any(re.search(r"[\[({]", line.text) for line in lines)
    lines = _bracketed_rows(lines) if bracketed else lines
    delimiter = delimiter_of(lines)
    packed = not delimiter and not bracketed and not any(re.search(r"\S\s+\S|\.", row.text) for row in lines)
    lines = [line for line in lines if line.text.strip() or (delimiter and delimiter in line.text)]

    def split(line: Line) -> list[Field]:
        if packed:
            return [Field(at, symbol) for at, symbol in enumerate(line.text) if not symbol.isspace()]
        return fields_of(line, delimiter)

    def refusal(row: int, col: int, cause: str) -> GeokitError:
        fields = split(lines[row])
        return lines[row].error(fields[col].position if col < len(fields) else len(lines[row].text), cause)

    known: dict[str, float] = {}
    rows = []
    for line in lines:
        texts = list(line.text.strip()) if packed else line.text.split(delimiter)
        check_size(len(lines) // 2, len(texts) // 2)
        for text in set(texts) - known.keys():
            if (value := _value(text)) is not None:
                known[text] = value
        try:
            rows.append(np.array([known[text] for text in texts]))
        except KeyError as unknown:
            cause = f"{unknown.args[0].strip()[:20]!r} is not a number. Write 1 for open and 0 for a wall."
            raise refusal(len(rows), texts.index(unknown.args[0]), cause) from None

    written = {text.strip(" \t\"'") for text in known} - {""}
    if len(set(map(len, written))) == 1 and all(re.fullmatch("[01]{2,}", text) for text in written):
        raise refusal(
            0, 0, "these look like whole rows, not numbers. Write a row a line, with no commas or quotes."
        )

    values = np.full((len(rows), max(map(len, rows))), EMPTY)
    for row, numbers in enumerate(rows):
        values[row, : len(numbers)] = numbers
    used = np.flatnonzero(~np.isnan(values).all(axis=0))
    if not len(used):
        raise GeokitError("There is no maze in this text. Write rows of 0 and 1.")
    left, right = int(used[0]), int(used[-1]) + 1

    # A sheet with only ones (or only zeros) filled in means the other by its empty cells.
    numbers = np.unique(values[np.isfinite(values)])
    sparse = bool(delimiter) and not bracketed and numbers.tolist() in ([0], [1])
    if not sparse:
        keep = [row for row, line in enumerate(lines) if not is_blank(line)]
        values, lines, rows = values[keep], [lines[row] for row in keep], [rows[row] for row in keep]
    values = values[:, left:right]
    check_size(*values.shape)
    for row, numbers_in_row in enumerate(rows):
        if len(numbers_in_row) < right:
            cause = f"this row has {counted(len(numbers_in_row), 'cell')}, but the longest has {right}."
            raise refusal(row, right, f"{cause} Make every row the same length.")
    if sparse:
        values[np.isnan(values)] = 1 - numbers[0]
    for row, col in np.argwhere(np.isnan(values))[:1].tolist():
        raise refusal(row, left + col, "this cell is empty, which could mean wall or floor. Write 0 or 1.")
    if _has_numbered_heading(values):
        raise refusal(0, left, "this row looks like column numbers. Save without the header and the index.")

    sketch = Sketch(values, wall)
    for row, col in np.argwhere(np.isinf(values)).tolist():
        position = split(lines[row])[left + col].position
        sketch.mark((row, col), values[row, col] == START, lines[row], position)
        values[row, col] = 0 if wall else 1
    return sketch


def _value(text: str) -> float | None:
    text = text.strip(" \t\"'").upper()
    if NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    return ({"": EMPTY} | TRUTHS | dict.fromkeys(STARTS, START) | dict.fromkeys(GOALS, GOAL)).get(text)


def _has_numbered_heading(values: np.ndarray) -> bool:
    heading, body = values[0], values[1:]
    counts_up = len(heading) >= 4 and heading[0] in (0, 1) and bool(np.all(heading[1:] == heading[:-1] + 1))
    return counts_up and len(body) > 1 and bool(np.isin(body, (0, 1)).all())


def _bracketed_rows(lines: list[Line]) -> list[Line]:
    """Each innermost bracket as a line of its own."""
    texts = [re.sub(r"(#|//).*", "", line.text) for line in lines]
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    whole = " ".join(texts)

    def place(position: int, text: str = "") -> Line:
        at = bisect_right(starts, position) - 1
        return Line(lines[at].number, text, lines[at].margin + position - starts[at])

    rows: list[Line] = []
    depth = end = 0
    for found in re.finditer(r"[\[({]([^\[\](){}]*)[\])}]", whole):
        between = whole[end : found.start()]
        allowed = r"[^\s,;\[({\])}]" if rows else r"[\])}]|[\[({][\s,]*\d"
        if (stray := re.search(allowed, between)) or (rows and re.search(r"[\[\](){}]", between)):
            position = end + (stray.start() if stray else 0)
            raise place(position).error(0, "a maze is one list of rows, such as [[1, 0], [1, 1]].")
        depth += len(re.findall(r"[\[({]", between))
        rows.append(place(found.start(1), found[1].rstrip().removesuffix(",")))
        end = found.end()
        if len(rows) > MAX_MAZE_SIDE:
            check_size(len(rows), 1)
        if not rows[-1].text.strip():
            raise rows[-1].error(0, "this row is empty. Write its tiles, such as [1, 0, 1].")
    tail = re.sub(r"dtype\s*=\s*[\w.]+", "", whole[end:])
    if not rows or len(re.findall(r"[\])}]", tail)) != depth or re.search(r"[^\s,;\])}]", tail):
        raise place(end).error(0, "the brackets do not close here. Is the end of the matrix missing?")
    return rows
