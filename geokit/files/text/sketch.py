"""What a reader found, before it is built into a maze."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell
from geokit.core.arrays import read_tiles, wall_number
from geokit.core.storage.sides import sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.maze.grid import Maze

START, GOAL, LATER_GOAL = -np.inf, np.inf, np.nan  # stand-ins among a reader's numbers
MARKS = {"S": START, "A": START, "G": GOAL} | dict.fromkeys("EBF", LATER_GOAL)
SYMBOLS = {"#": 0, " ": 1, ".": 1} | {str(cost): cost for cost in range(1, 10)} | MARKS


@dataclass
class Sketch:
    tiles: Any  # as for Maze.from_array
    wall: float | None = 0
    gaps: tuple[NDArray[np.bool_], NDArray[np.bool_]] | None = None  # thin walls: open to the right, below
    start: Cell | None = None
    goals: list[Cell] = field(default_factory=list)
    diagonal: bool = False


def marked(values: Any, error: Callable[[int, int, str], Exception], wall: float | None = 0) -> Sketch:
    """A sketch of these numbers, with the stand-ins made into floor. `error` points at a row and column."""
    tiles = np.array(values, float)
    starts, goals, later = (
        [(row, col) for row, col in np.argwhere(found).tolist()]
        for found in (tiles == START, tiles == GOAL, np.isnan(tiles))
    )
    if len(starts) > 1:
        raise error(*starts[1], f"a second start, after the one at {starts[0]}. Keep only one.")
    tiles[~np.isfinite(tiles)] = 0 if wall_number(wall) else 1
    return Sketch(tiles, wall, None, starts[0] if starts else None, goals + later)


def from_sketch(sketch: Sketch) -> Maze:
    floor, costs = read_tiles(sketch.tiles, sketch.wall)
    maze = assemble(floor, sketch.gaps and sides_from(*sketch.gaps))
    maze.costs, maze.goals, maze.diagonal = costs, sketch.goals, sketch.diagonal
    if sketch.start:
        maze.start = sketch.start
    return maze
