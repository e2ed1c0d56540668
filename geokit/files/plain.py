"""Text and CSV files, which may hold a maze or a board, and Pacman layouts."""

from collections.abc import Iterable

import numpy as np

from geokit.core.arrays import has_border_of_ones
from geokit.core.encoding import text_of
from geokit.core.errors import warn
from geokit.core.storage.sides import DOWN, RIGHT
from geokit.files.text.detection import kind_of, parse_maze
from geokit.files.text.sketch import from_sketch
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.maze.search import bfs


def read(data: bytes, wall: float | None, kind: str | None) -> Maze | Board:
    text = text_of(data)
    kind = kind or ("maze" if wall is not None else kind_of(text))
    if kind == "board":
        return Board.from_text(text)
    sketch = parse_maze(text, wall)
    maze = from_sketch(sketch)
    # Only a matrix leaves its wall unsaid. One with a border of ones has been warned of already.
    is_unsure = sketch.wall is None and sketch.tiles.size < 100_000 and not has_border_of_ones(sketch.tiles)
    if is_unsure and not bfs(maze, maze.start, maze.goal):
        warn(
            f"With 1 read as open, no way leads from {maze.start} to {maze.goal}. "
            "If 1 is a wall, pass wall=1; if not, pass wall=0 to silence this."
        )
    return maze


def write_text(thing: Maze | Board) -> bytes:
    if isinstance(thing, Board):
        return _joined(thing.to_text().split("\n"))
    symbols = np.array(["#", "." if thing.tiled else " ", *"23456789"])
    cells = _marked(
        symbols[thing._floor_array() * thing.costs.round().clip(1, 9).astype(int)].tolist(), thing
    )
    if thing.tiled:
        return _joined(map("".join, cells))
    lines = ["+" + "---+" * thing.shape[1]]
    for row, sides in zip(cells, thing._passage_array().tolist(), strict=True):
        walls = [" " if side & RIGHT else "|" for side in sides]
        lines.append("|" + "".join(map(" {} {}".format, row, walls)))
        lines.append("+" + "".join("   +" if side & DOWN else "---+" for side in sides))
    return _joined(lines)


def write_csv(thing: Maze | Board) -> bytes:
    if isinstance(thing, Board):
        return _joined(map(",".join, thing.to_text().split("\n")))
    tiles = thing.to_tiles()
    cells = [[f"{number:.12g}" for number in row] for row in tiles.to_array().tolist()]
    _marked(cells, tiles, always=tiles.costs.max() > 1)  # an S tells a grid of costs from a board
    return _joined(",".join(row) + "," * (len(row) == 1) for row in cells)


def write_layout(maze: Maze) -> bytes:
    tiles = maze.to_tiles()
    cells = np.where(tiles._floor_array(), " ", "%")
    cells[tuple(np.transpose(tiles.goals))] = "."
    cells[tiles.start] = "P"
    return _joined(map("".join, cells))


def _marked(cells: list[list[str]], maze: Maze, always: bool = True) -> list[list[str]]:
    goals = maze._goals
    later = "E" if goals and goals[0] != min(goals) else "G"  # so that the first goal loads as the first
    for row, col in goals:
        cells[row][col] = "G" if (row, col) == goals[0] else later
    if always or maze.start != maze.cells[0]:
        cells[maze.start[0]][maze.start[1]] = "S"
    return cells


def _joined(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
