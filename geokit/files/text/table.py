"""Rows of cells, from a sheet, a pasted literal, JSON, or typed with or without spaces."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, islice, pairwise, zip_longest
from string import ascii_uppercase
from sys import intern
from typing import Any

from geokit.core.arguments import T, counted
from geokit.core.errors import GeokitError, warn
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.files.text.lines import (
    NO_GRID,
    Line,
    Lines,
    check_size,
    count_of,
    filled,
    is_blank,
    one_grid,
    spanned_by,
    without_title,
)


class Table:
    """Cells, without a sheet's empty margin or pandas' labels. `gaps` keeps empty inner rows."""

    def __init__(self, lines: Lines, gaps: bool = False) -> None:
        mark = delimiter_of(lines)
        spaced = all(re.search(r"\S\s+\S|\d\.0", line.text) for line in lines if line.text)
        self.cell = re.compile(f"(?:^|(?<={mark}))[^{mark}]*" if mark else r"\S+" if spaced else r'[^\s"]')
        spanned = spanned_by(filled(lines), lines)
        inner = [line for line in spanned if mark and (mark in line.text or not is_blank(line))]
        self.lines = inner if gaps and any(map(is_blank, inner)) else one_grid(lines)
        rows = [self._cells(line) for line in self.lines]
        used = [col for col, cells in enumerate(zip_longest(*rows)) if any(cells)] or [0]
        self.left, right = used[0], used[-1] + 1
        self.left_out = [
            f"Line {line.number}: an empty row"
            for line in lines
            if line.text.strip() and is_blank(line) and line not in self.lines
        ]
        if self.left or min(map(len, rows)) > right:
            self.left_out.append(f"Line {self.lines[0].number}: an empty column")
        self.rows, width = [row[self.left : right] for row in rows], right - self.left
        for at, row in enumerate(self.rows):
            if len(row) < width:
                header = "" if at else " If this one is a header, such as a size, delete it."
                cause = f"this row has {counted(len(row), 'cell')}, but the longest has {width}."
                raise self.error(at, len(row), f"{cause} Make every row the same length.{header}")
        self._drop_labels()

    def _cells(self, line: Line) -> list[str]:
        found = islice(self.cell.finditer(line.text), 3 * MAX_MAZE_SIDE)
        cells = [intern(cell[0].strip(" \t\"'")) for cell in found]
        check_size(len(self.lines) // 2, len(cells) // 2)
        return cells

    def _drop_labels(self) -> None:
        """A header and an index are sure only together, round an empty corner. One alone may be a row."""
        header, index = [cell.upper() for cell in self.rows[0]], [row[0] for row in self.rows]
        if not header[0] and all(header[1:]) and _are_labels(index[1:], (), 1):
            self.lines, self.rows = self.lines[1:], [row[1:] for row in self.rows[1:]]
            self.left += 1
        elif len(index) > 1 and _are_labels(header, chain(*self.rows[1:]), 3):
            raise self.error(0, 0, "this row looks like headings or column numbers. Save without the header.")
        elif len(header) > 1 and _are_labels(index, (cell for row in self.rows for cell in row[1:]), 4):
            raise self.error(0, 0, "this column looks like row numbers. Save without the index.")

    def error(self, row: int, col: int, cause: str) -> GeokitError:
        line = self.lines[row]
        starts = [found.end() - len(found[0].lstrip()) for found in self.cell.finditer(line.text)]
        return line.error([*starts, len(line.text)][min(self.left + col, len(starts))], cause)

    def read(self, meaning: Callable[[str], T | None], advice: str) -> list[list[T]]:
        """What each cell means, in either case. One that means nothing is refused, with the advice."""
        known: dict[str, Any] = {cell: meaning(cell.upper()) for cell in set().union(*self.rows)}
        rows = [[known[cell] for cell in row] for row in self.rows]
        for at, row in enumerate(rows):
            if None in row:
                col = row.index(None)
                cell = self.rows[at][col]
                raise self.error(at, col, f"{repr(cell[:20]) if cell else 'this empty cell'} {advice}")
        return rows

    def warn_of_margin(self, symbol: str) -> None:
        """For a grid in which an empty cell means something."""
        if self.left_out:
            warn(f"{self.left_out[0]} was left out. If it belongs, fill it with {symbol!r}.")


def _are_labels(labels: list[str], others: Iterable[str], least: int) -> bool:
    """Do they count from 0? Or, in a way that the other cells do not, from 1 or A?"""
    numbers = list(map(str, range(len(labels) + 1)))
    return len(labels) >= least and (
        labels == numbers[:-1]
        or (labels == numbers[1:] and len(labels) > 3 and set(others) <= set("01SG"))
        or (labels == list(ascii_uppercase[: len(labels)]) and least > 1 and all(map(str.isdigit, others)))
    )


def delimiter_of(lines: Lines) -> str | None:
    """What a spreadsheet put between the cells, if anything. Tabs at the margin are only indentation."""
    return next((mark for mark in ";\t," if any(mark in line.text.strip() for line in lines[:200])), None)


def grid_lines(lines: Lines) -> Lines:
    """A line for each row of the grid: with no title, out of any brackets, and cut at each "/"."""
    lines = without_title(lines)
    if re.search(r"[\[({]", lines[0].text):
        lines = _literal_rows(lines)
    if any(re.search(r"(?i)\bn/a\b|#div/", line.text) for line in lines if "/" in line.text):
        return lines  # a spreadsheet's missing value, which is to be reported as the cell that it is
    check_size(sum(line.text.count("/") for line in lines) // 2)
    lines = [
        Line(line.number, found[0], line.margin + found.start()) if "/" in line.text else line
        for line in lines
        for found in re.finditer("[^/]+|^$", line.text)
    ]
    if not filled(lines):
        raise GeokitError(NO_GRID)
    return lines


def _literal_rows(lines: Lines) -> Lines:
    """Each innermost bracket as a line. In a flat list, each string is a row."""
    texts = [re.sub(r"""("[^"]*"|'[^']*')|(#|//).*""", r"\1", line.text) for line in lines]
    whole, starts = " ".join(texts), list(accumulate((len(text) + 1 for text in texts), initial=0))

    def place(position: int, text: str = "") -> Line:
        at = bisect_right(starts, position) - 1
        return Line(lines[at].number, text, position - starts[at])

    is_flat = re.match(r"""[^\[]*\[\s*["']""", whole)
    pattern = r"""["']([^"']*)["']""" if is_flat else r"[\[({]([^\[\](){}]*)[\])}]"
    found = list(islice(re.finditer(pattern, whole), MAX_MAZE_SIDE + 1))
    check_size(len(found))
    for row, after in pairwise(found):
        if not re.fullmatch(r"[\s,;]*", whole[row.end() : after.start()]):
            raise place(row.end()).error(0, "a grid is one list of rows, such as [[1, 0], [1, 1]].")
    head, end = (whole[: found[0].start()], found[-1].end()) if found else ("[", 0)
    tail = re.sub(r"dtype\s*=\s*[\w.]+|[\s,;]", "", whole[end:])
    opened = count_of(r"[\[({]", head)
    if not found or tail.strip("])}") or len(tail) != opened or re.search(r"[\[({][\s,]*\d", head):
        raise place(end).error(0, "the brackets do not close here. Is the end of the matrix missing?")
    if is_flat:
        return [place(row.start(1), row[1]) for row in found]
    rows = []
    for row in found:
        text = re.sub(r"""(["']) ?\1""", r"\1.\1", row[1]).rstrip().removesuffix(",")  # "" and " " are floor
        if len(text.replace(",", " ").split()) == 1:
            text += ","  # or a lone 12 would be read as 1 and 2
        rows.append(place(row.start(1), text))
        if is_blank(rows[-1]):
            raise rows[-1].error(0, "this row is empty. Write its cells, such as [1, 0, 1].")
    return rows
