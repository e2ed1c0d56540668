"""Mazes as JSON fields."""

from operator import eq
from typing import Any

import numpy as np

from geokit.core.arguments import Cell, instance_of, rectangle
from geokit.core.arrays import shaped
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.seeds import choose_seed
from geokit.core.storage.sides import DOWN, RIGHT, sides_between, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.core.storage.walls import DEEPEST
from geokit.maze.grid import Maze

Fields = dict[str, Any]

# A character a square cell: "#" is solid. With thin walls, the others say which of right and down are open.
SQUARES = np.frombuffer(b"#.>v+", "S1")
# On a lattice, it is a digit with a bit for each earlier cell that this one opens to. "#" is outside the mask.
DIGITS = "01234567"


def maze_fields(maze: Maze) -> Fields:
    fields: Fields = {"type": "maze", "tiled": maze.tiled}
    if lattice := maze._lattice:  # a type of its own, so that a geokit that knows only squares refuses it
        fields = {"type": f"{maze.grid} maze", "size": [lattice.rows, lattice.cols]}
    return fields | {
        "rows": _rows_of(maze),
        "start": maze.start,
        "goals": maze._goals,
        "diagonal": maze.diagonal,
        "seed": maze.seed,
        "costs": maze.costs.tolist() if maze.costs.max() > 1 else None,
        "depths": None if maze._depths is None else maze._depths.tolist(),
    }


def maze_from(fields: Fields) -> Maze:
    rows = instance_of(list, fields["rows"], '"rows": ["..#"] or ["011"]')
    maze = (
        _lattice(rows, fields) if fields.get("type") in ("hex maze", "rings maze") else _squares(rows, fields)
    )
    for row, (given, rewritten) in enumerate(zip(rows, _rows_of(maze), strict=True)):
        if given != rewritten:
            col = list(map(eq, given, rewritten)).index(False)
            raise GeokitError(f"The cell at {(row, col)} cannot be {given[col]!r}. The file is damaged.")
    maze.start = fields.get("start") or maze.start
    maze.goals, maze.costs = fields.get("goals", []), fields.get("costs")
    maze.diagonal = instance_of(bool, fields.get("diagonal", False), '"diagonal": false')
    if (seed := fields.get("seed")) is not None:
        maze.seed = choose_seed(seed)
    if (depths := fields.get("depths")) is not None:
        maze._depths = shaped(depths, maze.shape, "depths").clip(-DEEPEST, DEEPEST).astype(np.int32)
    return maze


def _rows_of(maze: Maze) -> list[str]:
    if not maze._lattice:
        passages = 0 if maze.tiled else maze._passage_array()
        return [
            row.tobytes().decode() for row in SQUARES[maze._floor_array() + (passages & (RIGHT | DOWN)) // 2]
        ]
    rows = [["#"] * width for width in maze._lattice.widths]
    for row, col in maze.cells:
        exits = maze.neighbors((row, col))
        rows[row][col] = DIGITS[sum(bit for bit, near in _earlier(maze, (row, col)) if near in exits)]
    return list(map("".join, rows))


def _squares(rows: list[str], fields: Fields) -> Maze:
    tiled = instance_of(bool, fields.get("tiled"), '"tiled": true')
    grid = rectangle([row.encode("ascii", "replace") for row in rows], MAX_MAZE_SIDE, "maze")
    symbols = np.array(grid)[:, None].view("S1")
    floor, right, down = symbols != b"#", np.isin(symbols, (b">", b"+")), np.isin(symbols, (b"v", b"+"))
    return assemble(floor, None if tiled else sides_from(right[:, :-1], down[:-1]) & sides_between(floor))


def _lattice(rows: list[str], fields: Fields) -> Maze:
    (height, width), grid = fields["size"], fields["type"].split()[0]
    maze = Maze(height, width, grid=grid)
    if list(map(len, rows)) != maze._floor_array().sum(axis=1).tolist():
        raise GeokitError('The lengths of "rows" do not fit "size". The file is damaged.')
    if grid == "hex":
        maze = Maze(height, width, [[code != "#" for code in row] for row in rows], grid=grid)
    for row, col in maze.cells:
        for bit, near in _earlier(maze, (row, col)):
            if DIGITS.find(rows[row][col]) & bit:
                maze.carve((row, col), near)
    return maze


def _earlier(maze: Maze, cell: Cell) -> list[tuple[int, Cell]]:
    """The adjacent cells that come before this one in reading order, each with its bit."""
    return [(1 << place, near) for place, near in enumerate(sorted(maze.adjacent(cell))) if near < cell]
