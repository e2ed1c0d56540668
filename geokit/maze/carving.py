"""Small jobs that generators share, and the finishing touches of `generate`. The player steps over them."""

from array import array
from collections import deque
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from geokit.inputs import Cell
from geokit.maze.arrays import DOWN, RIGHT, sides_between
from geokit.maze.grid import Maze, floor_of, inside_of

MUD, WATER = 3, 8


def inner_walls(maze: Maze, shuffle_by: Random | None = None) -> Iterator[tuple[Cell, Cell]]:
    """Each pair of adjacent cells, once, whether or not its wall still stands."""
    sides = sides_between(inside_of(maze))
    walls = np.argwhere(np.stack([sides & RIGHT, sides & DOWN], axis=-1))
    if shuffle_by:  # numbers rather than tuples, which would not fit a large maze in the CPU's cache
        order = array("i", range(len(walls)))
        shuffle_by.shuffle(order)
        walls = walls[order]
    for row, col, is_below in zip(*walls.T.tolist(), strict=True):
        yield (row, col), (row + 1, col) if is_below else (row, col + 1)


def numbered(maze: Maze) -> NDArray[np.int32]:
    """Each cell's place in `maze.cells`, and -1 outside the mask."""
    numbers = np.full(maze.shape, -1, np.int32)
    numbers[floor_of(maze)] = np.arange(len(maze.cells))
    return numbers


def open_up(maze: Maze) -> None:
    """Remove every inner wall."""
    for a, b in inner_walls(maze):
        maze.carve(a, b)


def spread_from(root: Cell, around: Callable[[Cell], list[Cell]]) -> dict[Cell, Cell | None]:
    """Each cell's way back to the root, in breadth-first order."""
    came_from: dict[Cell, Cell | None] = {root: None}
    frontier = deque([root])
    while frontier:
        cell = frontier.popleft()
        for near in around(cell):
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
    return came_from


def add_loops(maze: Maze, share: float, rng: Random) -> None:
    """Remove a share of the inner walls. On tiles, a wall is a solid tile that parts two corridors."""
    if not maze.tiled:
        walls = [(a, b) for a, b in inner_walls(maze) if b not in maze.neighbors(a)]
        rng.shuffle(walls)
        for a, b in walls[: round(share * len(walls))]:
            maze.carve(a, b)
        return
    solid = [(row, col) for row, col in np.argwhere(inside_of(maze) & ~floor_of(maze)).tolist()]
    tiles = [tile for tile in solid if _sides_parted(maze, tile)]
    rng.shuffle(tiles)
    for tile in tiles[: round(share * len(tiles))]:
        if sides := _sides_parted(maze, tile):  # an earlier opening may have changed it
            maze.dig(tile, depth=1 + min(map(maze.depth, sides)))


def _sides_parted(maze: Maze, tile: Cell) -> list[Cell]:
    """The open tiles beside this one, if opening it would join them without making an open 2×2 square."""
    sides = [near for near in maze.adjacent(tile) if maze.is_open(near)]
    corners = [(a[0], b[1]) for a in sides for b in sides if a[0] != tile[0] and b[1] != tile[1]]
    return sides if len(sides) > 1 and not any(map(maze.is_open, corners)) else []


def add_terrain(maze: Maze, share: float, rng: Random) -> None:
    """Cover a share of the cells with patches of mud and water."""
    costs = np.ones(maze.shape)
    centres = list(maze.cells)
    rng.shuffle(centres)
    left = round(share * len(centres))
    for centre in centres:
        cost, patch = rng.choice((MUD, MUD, WATER)), [centre]
        for _ in range(12 if costs[centre] == 1 else 0):
            cell = rng.choice(patch)
            if left and costs[cell] == 1 and maze.is_open(cell):
                costs[cell] = cost
                left -= 1
                patch = [*patch, *maze.adjacent(cell)][1:] or patch
        if not left:
            break
    maze.costs = costs
