"""What the formats of mazes share: the marks for a start and a goal, and building a maze from what was read."""

from collections.abc import Callable
from typing import Any

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.arrays import cells_where, read_tiles, wall_number
from geokit.core.storage.sides import Flags, sides_between, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.files.text.lines import Rows
from geokit.maze.grid import Maze

# Where thin walls are open: to the left of each cell, and above it. The far sides of the outer wall are included.
Gaps = tuple[Flags, Flags]

START, GOAL, LATER_GOAL = -np.inf, np.inf, np.nan  # these stand for marks among a grid's costs
MARKS = {"S": START, "A": START, "G": GOAL} | dict.fromkeys("EBF", LATER_GOAL)
SYMBOLS = {"#": 0, " ": 1, ".": 1} | {str(cost): cost for cost in range(1, 10)} | MARKS


def maze_of(floor: Flags, gaps: Gaps | None) -> Maze:
    """A maze of thin walls with these gaps, or else of tiles."""
    if not gaps:
        return assemble(floor)
    return assemble(floor, sides_from(gaps[0][:, 1:-1], gaps[1][1:-1]) & sides_between(floor))


def outer_wall(beside: Flags, above: Flags) -> list[tuple[Cell, bool]]:
    """Each piece of the outer wall, clockwise: the cell inside it, and whether it is open."""
    rows, cols = range(len(beside)), range(above.shape[1])
    return [
        *(((0, col), above[0, col]) for col in cols),
        *(((row, cols[-1]), beside[row, -1]) for row in rows),
        *(((rows[-1], col), above[-1, col]) for col in reversed(cols)),
        *(((row, 0), beside[row, 0]) for row in reversed(rows)),
    ]


def read_marks(
    values: Any, error: Callable[..., Exception], wall: float | None = 0, gaps: Gaps | None = None
) -> Maze:
    """A maze from rows of costs and marks. `error(row, col, cause)` points to a place in the file."""
    tiles = np.array(values, float)
    starts = cells_where(tiles == START)
    goals = cells_where(tiles == GOAL) + cells_where(np.isnan(tiles))
    if len(starts) > 1:
        raise error(*starts[1], f"a second start, after the one at {starts[0]}. Keep only one.")
    tiles[~np.isfinite(tiles)] = 0 if wall_number(wall) else 1
    floor, costs = read_tiles(tiles, wall)
    maze = maze_of(floor, gaps)
    maze.costs, maze.goals = costs, goals
    if starts:
        maze.start = starts[0]
    return maze


def with_marks(maze: Maze, symbols: Any, with_start: bool = True) -> Rows:
    """An array with a string for each cell, as rows in which the goals and the start are marked."""
    goals = maze._goals
    later = "E" if goals and goals[0] != min(goals) else "G"  # so that the first goal loads as the first
    for goal in goals:
        symbols[goal] = "G" if goal == goals[0] else later
    if with_start:
        symbols[maze.start] = "S"
    return symbols.tolist()  # type: ignore[no-any-return]


def symbols_of(maze: Maze, floor: str) -> Rows:
    """A character for each cell: "#", the floor's, a cost or a mark."""
    costs = maze._floor_array() * maze.costs.round().clip(1, 9).astype(int)
    return with_marks(maze, np.take(list(f"#{floor}23456789"), costs))
