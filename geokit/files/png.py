"""Pictures of mazes. One is written in black and white; many sorts are read."""

from io import BytesIO

import numpy as np

from geokit.core.errors import warn
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.files.picture.colours import codes_of
from geokit.files.picture.grid_fitting import Flags
from geokit.files.picture.maze_from_image import guesses_at, has_posts, maze_of, maze_seen
from geokit.maze.grid import Maze

LARGE = 500  # past this many tiles a side, a tile is written as one pixel


def write(maze: Maze) -> bytes:
    from PIL import Image  # slow to import, and no other format needs it

    buffer = BytesIO()
    Image.fromarray(_pixels(maze)).save(buffer, "PNG")
    return buffer.getvalue()


def _pixels(maze: Maze) -> Flags:
    floor = maze.to_tiles()._floor_array()
    small = max(floor.shape) <= LARGE
    for axis, count in enumerate(floor.shape):
        bands = ([8] if small else [1]) if maze.tiled else ([2, 14] if small else [1, 3])
        floor = floor.repeat(np.resize(bands, count), axis)
    return floor


def _as_written(light: Flags) -> Maze | None:
    """The maze that `write` draws just so, if there is one."""
    for wall, pitch in (2, 16), (1, 4):
        if min(light.shape) > pitch and all(size % pitch == wall for size in light.shape):
            cells, lines = slice(wall, None, pitch), slice(0, None, pitch)
            floor, gaps = light[cells, cells], (light[cells, lines], light[lines, cells])
            if floor.any() and np.array_equal(_pixels(maze := maze_of(floor, gaps)), light):
                return maze
    for tiles in light[::8, ::8], light:
        if (
            tiles.any()
            and max(tiles.shape) <= MAX_MAZE_SIDE
            and np.array_equal(_pixels(maze := maze_of(tiles, None)), light)
        ):
            return maze
    return None


def read(data: bytes, wall: float | None, kind: str | None) -> Maze:
    from geokit.files.picture.opening import on_white

    codes = codes_of(np.asarray(on_white(BytesIO(data))))
    written = _as_written(codes > 0) if data[24:26] == b"\1\0" else None  # a PNG of one bit a pixel
    if written and not written.tiled:
        return written
    guesses = guesses_at(codes)
    # Other programs' pictures can fit these tiles too, so a maze in an outer wall, or of larger tiles, goes first.
    for guess in guesses:
        reading, is_walled = guess.reading, guess.doors is not None
        is_coarser = (
            written and min(reading.floor.shape) > 5 and 3 * reading.floor.size < np.prod(written.shape)
        )
        if not len(reading.doubts) and is_walled and (has_posts(reading) or is_coarser):
            written = None
    if written and written.shape == codes.shape:
        warn("Each pixel of this picture was read as a tile.")
    return written or maze_seen(codes, guesses)
