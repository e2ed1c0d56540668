"""Mazes as JSON fields."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, instance_of, rectangle, whole_number
from geokit.core.arrays import first_cell, shaped
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.seeds import MAX_SEED
from geokit.core.storage.sides import DOWN, RIGHT, sides_between, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.core.storage.walls import DEEPEST
from geokit.maze.grid import Maze

Fields = dict[str, Any]

# A character a cell: "#" is solid. With thin walls, the others say which of right and down are open.
CELLS = np.frombuffer(b"#.>v+", "S1")


def maze_fields(maze: Maze) -> Fields:
    walls = _square_fields(maze) if maze.grid == "square" else _lattice_fields(maze)
    return walls | {
        "start": maze.start,
        "goals": maze._goals,
        "diagonal": maze.diagonal,
        "seed": maze.seed,
        "costs": maze.costs.tolist() if maze.costs.max() > 1 else None,
        "depths": None if maze._depths is None else maze._depths.tolist(),
    }


def _square_fields(maze: Maze) -> Fields:
    return {"type": "maze", "tiled": maze.tiled, "rows": [row.tobytes().decode() for row in _symbols(maze)]}


def _symbols(maze: Maze) -> NDArray[Any]:
    passages = 0 if maze.tiled else maze._passage_array()
    return CELLS[maze._floor_array() + (passages & (RIGHT | DOWN)) // 2]  # type: ignore[no-any-return]


def _lattice_fields(maze: Maze) -> Fields:
    """A digit a cell, with a bit for each earlier cell that it opens to. "#" is outside the mask."""
    lattice = maze._lattice
    assert lattice
    rows = [["#"] * width for width in lattice.widths]
    for cell in maze.cells:
        exits = maze.neighbors(cell)
        rows[cell[0]][cell[1]] = str(sum(bit for bit, near in _earlier(maze, cell) if near in exits))
    # A type of its own, so that a geokit that knows only squares refuses it.
    return {
        "type": f"{maze.grid} maze",
        "size": [lattice.rows, lattice.cols],
        "rows": list(map("".join, rows)),
    }


def _earlier(maze: Maze, cell: Cell) -> list[tuple[int, Cell]]:
    """The adjacent cells that come before this one in reading order, each with its bit."""
    return [(1 << place, near) for place, near in enumerate(sorted(maze.adjacent(cell))) if near < cell]


def lattice_from(fields: Fields) -> Maze:
    rows, grid = instance_of(list, fields["rows"], '"rows": ["011"]'), fields["type"].split()[0]
    height, width = fields["size"]
    maze = Maze(height, width, grid=grid)
    if list(map(len, rows)) != maze._floor_array().sum(axis=1).tolist():
        raise GeokitError('The lengths of "rows" do not fit "size". The file is damaged.')
    if grid == "hex":
        maze = Maze(height, width, [[code != "#" for code in row] for row in rows], grid=grid)
    for cell in maze.cells:
        code, earlier = rows[cell[0]][cell[1]], _earlier(maze, cell)
        if code not in list("01234567"[: 1 << len(earlier)]):
            raise GeokitError(f"The cell at {cell} cannot be {code!r}. The file is damaged.")
        for bit, near in earlier:
            if int(code) & bit:
                maze.carve(cell, near)
    return _with_details(maze, fields)


def maze_from(fields: Fields) -> Maze:
    rows = instance_of(list, fields["rows"], '"rows": ["..#"]')
    tiled = instance_of(bool, fields.get("tiled"), '"tiled": true')
    grid = rectangle([row.encode("ascii", "replace") for row in rows], MAX_MAZE_SIDE, "maze")
    symbols = np.array([np.frombuffer(bytes(row), "S1") for row in grid])
    floor, right, down = symbols != b"#", np.isin(symbols, (b">", b"+")), np.isin(symbols, (b"v", b"+"))
    maze = assemble(floor, None if tiled else sides_from(right[:, :-1], down[:-1]) & sides_between(floor))
    if cell := first_cell(_symbols(maze) != symbols):
        raise GeokitError(f"The cell at {cell} cannot be {rows[cell[0]][cell[1]]!r}. The file is damaged.")
    return _with_details(maze, fields)


def _with_details(maze: Maze, fields: Fields) -> Maze:
    maze.start = fields.get("start") or maze.start
    maze.goals, maze.costs = fields.get("goals", []), fields.get("costs")
    maze.diagonal = instance_of(bool, fields.get("diagonal", False), '"diagonal": false')
    maze.seed = None if fields.get("seed") is None else whole_number("seed", fields["seed"], 0, MAX_SEED)
    if fields.get("depths") is not None:
        maze._depths = shaped(fields["depths"], maze.shape, "depths").clip(-DEEPEST, DEEPEST).astype(np.int32)
    return maze
