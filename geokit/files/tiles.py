"""Mazes drawn with a character for each tile. A wall is "#" or "X", or in Pacman's layouts "%"."""

import re

import numpy as np

from geokit.core.arguments import counted
from geokit.core.errors import warn
from geokit.files.marks import GOAL, START, SYMBOLS, read_marks, symbols_of
from geokit.files.text.lines import Line, Lines, check_size, dedented, filled, is_blank, one_grid, text_file
from geokit.files.text.table import Table, delimiter_of
from geokit.maze.grid import Maze

LEGENDS = {
    "%": {"%": 0, "P": START, ".": GOAL} | dict.fromkeys(" GO1234", 1),  # ghosts and capsules are floor
    "#": SYMBOLS,
    "X": SYMBOLS | {"X": 0},
}


def read(lines: Lines) -> Maze:
    body, first = "\n".join(line.text for line in lines), lines[0]
    wall = "%" if "%" in body else "#" if "#" in body else "X"
    legend, is_pacman = LEGENDS[wall], wall == "%"
    if re.fullmatch(r"\s*#? *\d+( +\d+)*\s*", first.text) and len(first.text) < len(lines[-1].text) - 1:
        raise first.error(0, "this line looks like a header, such as a size, and not a row. Delete it.")
    is_spaced = all(re.fullmatch(r"\s*(\S( \S)+)?", line.text) for line in lines)  # as in "# . #"
    if delimiter_of(lines) or (is_spaced and "." in body):
        lines = _from_cells(lines, " " if is_pacman else ".")
    else:
        lines = dedented(lines)
    # Where dots are the floor, spaces are not, so nothing can have been trimmed away.
    is_dotted = not is_pacman and any("." in line.text for line in lines)
    lines = _without_blank_lines(lines, wall, is_dotted)
    if is_pacman:  # it takes the width from the first row, so more wall past that is not seen
        spare = f"(?<=^.{{{len(lines[0].text) - 1}}}%)%+$"
        lines = [line._replace(text=re.sub(spare, "", line.text)) for line in lines]
    width = max(len(line.text) for line in lines)
    check_size(len(lines), width)

    advice = "Use '#' for a wall, '.' or ' ' for floor, S and G."
    if is_pacman:
        advice = "Pacman uses %, ' ', '.', o, P and G."
    for line in lines:
        if found := re.search(f"(?ai)[^{''.join(legend)}]", line.text):
            raise line.error(found.start(), f"{found[0]!r} is not part of a maze. {advice}")
    values = [list(map(legend.get, line.text.upper().ljust(width))) for line in lines]
    maze = read_marks(values, lambda row, col, cause: lines[row].error(col, cause))
    _check_short_rows(lines, width, is_dotted)
    return maze


def _from_cells(lines: Lines, floor: str) -> Lines:
    """Rows from a spreadsheet, where an empty cell is floor."""
    table = Table(lines)
    rows = table.read(lambda cell: None if len(cell) > 1 else cell or floor, "is more than one symbol.")
    table.warn_of_margin(floor)
    return [Line(line.number, "".join(row)) for line, row in zip(table.lines, rows, strict=True)]


def _without_blank_lines(lines: Lines, wall: str, is_dotted: bool) -> Lines:
    """Drop blank lines, unless one could as well be a row of floor whose spaces were trimmed."""
    rows, blank = filled(lines), next(filter(is_blank, lines), None)
    is_walled = all(wall in (row.text[0] + row.text[-1]).upper() for row in rows)
    is_double_spaced = len(rows) > 2 and rows == lines[::2]
    if blank and not (is_walled or is_dotted or is_double_spaced):
        raise blank.error(0, "this blank line may be a row of floor. Delete it, or use '.' for floor.")
    return one_grid(lines)


def _check_short_rows(lines: Lines, width: int, is_dotted: bool) -> None:
    """A short row may have lost its trailing spaces, if that floor would join the rest. Else it is a slip."""
    texts = [line.text for line in lines]
    short = [
        row for row, line in enumerate(lines) if len(line.text) + (0 if is_dotted else line.spaces) < width
    ]
    for row in short:
        end, near = len(texts[row]), texts[max(row - 1, 0) : row + 2]
        touching = texts[row][-1] + "".join(text[end:] for text in near)
        joins = touching.strip("#%Xx") or sum(len(text) < width for text in near) > 1
        cause = f"this row has {counted(end, 'tile')}, but the longest has {width}."
        if is_dotted or not joins:
            raise lines[row].error(end, f"{cause} Make every row the same length, with '.' for floor.")
        if row == short[0]:
            warn(f"Line {lines[row].number}: {cause} Short rows were filled out with floor.")


def write(maze: Maze) -> bytes:
    return text_file(symbols_of(maze, "."))


def write_pacman(maze: Maze) -> bytes:
    tiles = maze.to_tiles()
    cells = np.where(tiles._floor_array(), " ", "%")
    cells[tuple(np.transpose(tiles.goals))] = "."
    cells[tiles.start] = "P"
    return text_file(cells)
