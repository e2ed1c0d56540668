"""Black-and-white pictures on a regular grid. Black is wall."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.base.errors import GeokitError
from geokit.maze.arrays import Flags
from geokit.maze.grid import Maze, from_sketch
from geokit.maze.walls import floor_of
from geokit.readers.sketch import Sketch


def write(maze: Maze) -> bytes:
    from PIL import Image  # slow to import, and no other format needs it

    floor = floor_of(maze.to_tiles())
    small = max(floor.shape) <= 500
    for axis, count in enumerate(floor.shape):
        bands = ([8] if small else [1]) if maze.tiled else ([2, 14] if small else [1, 3])
        floor = floor.repeat(np.resize(bands, count), axis)
    buffer = BytesIO()
    Image.fromarray(floor).save(buffer, "PNG")
    return buffer.getvalue()


def read(data: bytes, wall: float | None, kind: str | None) -> Maze:
    from geokit.readers.images import on_white

    image = on_white(BytesIO(data))
    colours, grey = np.asarray(image), np.asarray(image.convert("L"))
    unclear = (colours.max(axis=2) - colours.min(axis=2) > 90) | (abs(grey.astype(np.int16) - 128) < 40)
    # Smoothing greys the edges of walls, so only a patch of grey or colour counts against the picture.
    for y, x in np.argwhere(
        unclear[:-2, :-2] & unclear[2:, 2:] & unclear[:-2, 2:] & unclear[2:, :-2] & unclear[1:-1, 1:-1]
    )[:1]:
        raise GeokitError(
            f"The pixel at x={x}, y={y} is neither black (wall) nor white (floor). Paint it one of them."
        )
    light = grey >= 128
    if light.all() or not light.any():
        raise GeokitError(
            "The picture is all one colour, so its grid cannot be found. Draw black walls on white."
        )
    rows, cols = (np.flatnonzero(~light.all(axis=axis)) for axis in (1, 0))
    cropped = light[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
    wall, cell = np.min([np.resize(_bands(pixels), 2) for pixels in (cropped, cropped.T)], axis=0)
    tiles = _sampled(cropped, wall, cell) if cell > 2 * wall else None
    if tiles is not None and tiles.size % 2 and tiles.size > 1 and tiles[1::2, 1::2].all():
        gaps = tiles[1::2, 2:-1:2], tiles[2:-1:2, 1::2]
        return from_sketch(Sketch(tiles[1::2, 1::2], 0, gaps))
    for pixels in light, cropped:
        bands = np.r_[_bands(pixels), _bands(pixels.T)]
        size = np.gcd.reduce(bands)
        if size == 1 and bands.min() >= 4:  # scaled by a fraction, so tiles differ by a pixel
            size = bands[bands <= bands.min() + 1].mean()
        if (size > 1 or np.mean(bands == 1) >= 0.5) and (tiles := _sampled(pixels, size, size)) is not None:
            return from_sketch(Sketch(tiles))
    raise GeokitError("The walls are not on a regular grid. Use an upright picture with cells of one size.")


def _bands(light: Flags) -> NDArray[Any]:
    """The heights of the bands of equal rows."""
    return np.diff([0, *1 + np.flatnonzero((light[1:] != light[:-1]).any(axis=1)), len(light)])


def _sampled(light: Flags, even: float, odd: float) -> Flags | None:
    """A pixel from each place of a grid whose bands have these two widths in turn, if the picture fits it."""
    middles = []
    for pixels in light, light.T:
        edges = np.r_[
            0,
            np.cumsum(
                np.resize([even, odd], max(round(2 * len(pixels) / (even + odd) + (odd > even) * 0.5), 1))
            ),
        ]
        edges = edges * len(pixels) / edges[-1]
        cuts = np.cumsum(_bands(pixels))
        if abs(cuts - edges[np.searchsorted(edges[1:] + edges[:-1], 2 * cuts)]).max() > 1:
            return None
        middles.append(((edges[1:] + edges[:-1]) / 2).astype(int))
    return light[np.ix_(*middles)]
