"""What can be added to a maze once it is carved: loops and terrain."""

from random import Random

import numpy as np

from geokit.core.arguments import Cell
from geokit.maze.generators import inner_walls
from geokit.maze.grid import Maze

MUD, WATER = 3, 8
PATCH_TRIES = 12


def add_loops(maze: Maze, share: float, rng: Random) -> None:
    """Remove a share of the inner walls, or of the tiles that part two corridors."""
    if not maze.tiled:
        walls = [(a, b) for a, b in inner_walls(maze) if b not in maze.neighbors(a)]
        rng.shuffle(walls)
        for a, b in walls[: round(share * len(walls))]:
            maze.carve(a, b)
        return
    tiles = [tile for tile in maze._solid_tiles() if sides_parted(maze, tile)]
    rng.shuffle(tiles)
    for tile in tiles[: round(share * len(tiles))]:
        sides = sides_parted(maze, tile)  # an earlier opening may have changed them
        if sides:
            maze.dig(tile, depth=1 + min(map(maze.depth, sides)))


def sides_parted(maze: Maze, tile: Cell) -> list[Cell]:
    """The open tiles that this one parts, unless opening it would make a 2×2 room."""
    sides = [near for near in maze.adjacent(tile) if maze.is_open(near)]
    corners = [
        (a[0], b[1])
        for a in sides
        for b in sides
        if a[0] != tile[0] and b[1] != tile[1]
    ]
    return sides if len(sides) > 1 and not any(map(maze.is_open, corners)) else []


def add_terrain(maze: Maze, share: float, rng: Random) -> None:
    """Cover a share of the cells with patches of mud and water."""
    costs = np.ones(maze.shape)
    centres = list(maze.cells)
    rng.shuffle(centres)
    left = round(share * len(centres))
    for centre in centres:
        cost = rng.choice((MUD, MUD, WATER))
        if costs[centre] == 1:
            patch = [centre]  # where it may spread; the oldest drops out as it grows
            for _ in range(PATCH_TRIES):
                cell = rng.choice(patch)
                if left and costs[cell] == 1 and maze.is_open(cell):
                    costs[cell] = cost
                    left -= 1
                    patch = patch[1:] + maze.adjacent(cell) or patch
        if not left:
            break
    maze.costs = costs
