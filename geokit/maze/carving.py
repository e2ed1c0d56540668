"""Small jobs that generators share, and the finishing touches of `generate`. The player steps over them."""

from collections import deque
from collections.abc import Callable
from random import Random

import numpy as np

from geokit.inputs import Cell
from geokit.maze.grid import Maze, floor_of, inside_of

MUD, WATER = 3, 8


def inner_walls(maze: Maze) -> list[tuple[Cell, Cell]]:
    """Each pair of adjacent cells, once, whether or not its wall still stands."""
    # One object for each cell keeps a large maze in the CPU's cache.
    own = {cell: cell for cell in maze.cells}
    return [(a, own[b]) for a in maze.cells for b in maze.adjacent(a) if a < b]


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
