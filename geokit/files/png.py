"""Black-and-white pictures on a regular grid. Black is wall."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from geokit.base.errors import GeokitError
from geokit.maze.arrays import Flags
from geokit.maze.grid import Maze, from_sketch
from geokit.maze.walls import floor_of
from geokit.readers.lines import check_size
from geokit.readers.sketch import Sketch

Places = NDArray[np.intp]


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
    if sketch := _thin_walls(cropped):
        return from_sketch(sketch)
    for pixels in light, cropped:
        if (tiles := _tiles(pixels)) is not None:
            check_size(*tiles.shape)
            return from_sketch(Sketch(tiles))
    raise GeokitError(
        "The walls are not on a regular grid. Use a picture whose cells are all one size, and upright."
    )


def _cuts(light: Flags) -> tuple[Places, Places]:
    """Where one band of equal rows ends and the next begins, edges included; then the same for columns."""
    down, across = (
        np.r_[0, 1 + np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)), len(pixels)]
        for pixels in (light, light.T)
    )
    return down, across


def _tiles(light: Flags) -> Flags | None:
    cuts = _cuts(light)
    bands = np.concatenate([np.diff(places) for places in cuts])
    size = float(np.gcd.reduce(bands))
    if size == 1 and bands.min() >= 4:  # scaled by a fraction, so tiles differ by a pixel
        size = float(bands[bands <= bands.min() + 1].mean())
    elif size == 1 and np.mean(bands == 1) < 0.5 and max(light.shape) > 12:
        return None
    middles = []
    for places in cuts:
        count = max(round(places[-1] / size), 1)
        pitch = places[-1] / count
        if abs(places - np.round(places / pitch) * pitch).max() > 1:
            return None
        middles.append(((np.arange(count) + 0.5) * pitch).astype(int))
    return light[np.ix_(*middles)]


def _thin_walls(light: Flags) -> Sketch | None:
    """Bands that go wall, cell, wall, where the cells are much the wider."""
    cuts = _cuts(light)
    wall = int(min(cuts[0][1], cuts[1][1]))
    pitch = int(min(np.diff(places)[1:2].sum() for places in cuts)) + wall
    if pitch <= 3 * wall or not all(np.isin(places % pitch, (0, wall)).all() for places in cuts):
        return None
    lines = [np.arange(0, size, pitch) + wall // 2 for size in light.shape]
    cells = [line[:-1] + pitch // 2 for line in lines]
    if any(size % pitch != wall or size < pitch for size in light.shape) or not light[np.ix_(*cells)].all():
        return None
    check_size(*map(len, cells))
    gaps = light[np.ix_(cells[0], lines[1][1:-1])], light[np.ix_(lines[0][1:-1], cells[1])]
    return Sketch(np.ones((len(cells[0]), len(cells[1]))), 0, gaps)
