"""Mazes as numbers, with marks for the start and the goals."""

import re

import numpy as np

from geokit.core.arrays import has_border_of_ones
from geokit.core.errors import warn
from geokit.files.marks import MARKS, read_marks, with_marks
from geokit.files.text.lines import Lines, Rows, check_size
from geokit.files.text.table import Table
from geokit.maze.grid import Maze
from geokit.maze.search import bfs

NUMBER = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]*)?(E[-+]?[0-9]{1,2})?")


def read(lines: Lines, wall: float | None) -> Maze:
    # A sheet with only ones (or only zeros) filled in means the other by its empty cells.
    body = re.sub(r"[.]0\b", "", "\n".join(line.text for line in lines))
    empty = {"0": 1, "1": 0}.get("".join(digit for digit in "0123456789" if digit in body))
    table = Table(lines, gaps=empty is not None)
    check_size(len(table.rows), len(table.rows[0]))
    if all(re.fullmatch("[01]{2,}", cell) for cell in table.rows[0]):
        raise table.error(
            0, 0, "these look like whole rows, not numbers. Write a row a line, with no commas."
        )
    words = {"TRUE": 1, "FALSE": 0, "": empty} | MARKS
    values = table.read(
        lambda cell: float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else words.get(cell),
        "is not a number. Write 1 for open and 0 for a wall.",
    )
    # Only then could an empty margin be part of the maze. A single column needs a delimiter after each number.
    if empty is not None and len(table.rows[0]) > 1:
        table.warn_of_margin(str(empty))
    return read_marks(values, table.error, wall)


def warn_if_blocked(maze: Maze) -> None:
    """With no way through, 1 may have been meant for a wall. A border of ones has been warned of already."""
    tiles = maze.to_array()
    if tiles.size < 100_000 and not has_border_of_ones(tiles) and not bfs(maze, maze.start, maze.goal):
        warn(
            f"With 1 read as open, no way leads from {maze.start} to {maze.goal}. "
            "If 1 is a wall, pass wall=1; if not, pass wall=0 to silence this."
        )


def rows_of(maze: Maze) -> Rows:
    tiles = maze.to_tiles()
    needs_start = tiles.costs.max() > 1 or tiles.start != tiles.cells[0]  # an S also tells costs from a board
    numbers = [[f"{number:.12g}" for number in row] for row in tiles.to_array().tolist()]
    cells = with_marks(tiles, np.array(numbers, object), needs_start)
    return [[*row, ""] if len(row) == 1 else row for row in cells]  # a lone 12 would load as 1 and 2
