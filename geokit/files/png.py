"""Pictures of mazes. One is written in black and white; many sorts are read."""

from io import BytesIO

import numpy as np

from geokit.core.errors import warn
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.storage.sides import Flags
from geokit.files.marks import maze_of
from geokit.files.picture.colours import codes_of
from geokit.files.picture.maze_from_image import Guess, guesses_at, maze_seen
from geokit.maze.grid import Maze

LARGE = 500  # past this many tiles a side, a tile is written as one pixel


def write(maze: Maze) -> bytes:
    from PIL import Image  # slow to import, and no other format needs it

    buffer = BytesIO()
    Image.fromarray(_pixels(maze)).save(buffer, "PNG")
    return buffer.getvalue()


def _pixels(maze: Maze) -> Flags:
    floor = maze.to_tiles()._floor_array()
    is_small = max(floor.shape) <= LARGE
    wall, cell = (8, 8) if is_small else (1, 1)
    if not maze.tiled:
        wall, cell = (2, 14) if is_small else (1, 3)
    for axis, count in enumerate(floor.shape):
        floor = floor.repeat(np.resize([wall, cell], count), axis)
    return floor


def _as_written(light: Flags) -> Maze | None:
    """The maze that `write` draws just so, if there is one."""
    for line, pitch in (2, 16), (1, 4), (0, 8), (0, 1):  # between tiles there is no line
        cells, lines = slice(line, None, pitch), slice(0, None, pitch)
        floor, fits = light[cells, cells], all(size % pitch == line for size in light.shape)
        if fits and floor.any() and max(floor.shape) <= MAX_MAZE_SIDE:
            maze = maze_of(floor, (light[cells, lines], light[lines, cells]) if line else None)
            if np.array_equal(_pixels(maze), light):
                return maze
    return None


def read(data: bytes, *options: object) -> Maze:
    from geokit.files.picture.opening import on_white

    codes = codes_of(np.asarray(on_white(BytesIO(data))))
    written = _as_written(codes > 0) if data[24:26] == b"\1\0" else None  # a PNG of one bit a pixel
    if written and not written.tiled:
        return written
    guesses = guesses_at(codes)
    if not written or any(_is_likelier(guess, written) for guess in guesses):
        return maze_seen(codes, guesses)
    if written.shape == codes.shape:
        warn("Each pixel of this picture was read as a tile.")
    return written


def _is_likelier(guess: Guess, tiles: Maze) -> bool:
    """Other programs' pictures can fit our tiles too. A walled maze of cells, or of larger tiles, goes first."""
    is_coarser = min(guess.floor.shape) > 5 and 3 * guess.floor.size < np.prod(tiles.shape)
    return guess.is_walled and not len(guess.doubts) and bool(guess.has_posts() or is_coarser)
