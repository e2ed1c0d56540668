"""Pictures of a board or a maze."""

from collections.abc import Iterable

import numpy as np

from geokit.canvas import mazes, tiles
from geokit.canvas.scene import Scene, Shapes
from geokit.canvas.theme import LIGHT, NIGHT, Theme
from geokit.canvas.view import Box, Size, View
from geokit.core.arguments import Cell
from geokit.match3.board import Board
from geokit.maze.grid import Maze

BORDER = 10


def size_for(world: Board | Maze, isometric: bool = False, cell: float = 36, most: Size = (640, 420)) -> Size:
    """A picture's width and height: `cell` pixels a cell, or less to stay within `most`."""
    wide, tall = mazes.extent_of(world, isometric) if isinstance(world, Maze) else world.shape[::-1]
    cell = min(cell, (most[0] - 2 * BORDER) / wide, (most[1] - 2 * BORDER) / tall)
    return round(wide * cell) + 2 * BORDER, round(tall * cell) + 2 * BORDER


def inset(size: Size, border: int = BORDER) -> Box:
    width, height = size
    return border, border, width - 2 * border, height - 2 * border


def board_shapes(board: Board, view: View, marked: Iterable[Cell] = ()) -> list[Shapes]:
    return [
        *tiles.sockets(view, np.array(board.cells)),
        *tiles.outlined(view, marked),
        *tiles.resting_tiles(view, board),
    ]


def picture_of(
    world: Board | Maze,
    size: Size | None = None,
    isometric: bool = False,
    theme: Theme = LIGHT,
) -> Scene:
    size = size or size_for(world, isometric)
    if isinstance(world, Board):
        return Scene(*size, NIGHT, board_shapes(world, View.fitted(world.shape, inset(size))))
    view = mazes.view_of(world, inset(size), isometric)
    ends = mazes.ends(view, world.start, world.goals, theme) if world._floor_array().any() else []
    if view.isometric:
        return Scene(*size, NIGHT, [*mazes.Blocks(world, view).within(inset(size)), *ends])
    return Scene(
        *size, theme.paper, [*mazes.ground(world, view, theme), *mazes.walls(world, view, theme), *ends]
    )
