"""Where cells go on the screen. The top view and the isometric view differ only in two vectors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats, Paint, Point, Polygons, Rects, Shapes, stamped
from geokit.core.arguments import Cell, Shape
from geokit.core.arrays import stretches
from geokit.core.storage.stored_maze import tile_of

SQUASH = 0.56  # an isometric tile's height over its width
STEEPEST = 0.82  # the most that this may grow to, to fill a tall box
BLOCK_HEIGHT = 0.42  # in half-widths
CORNERS = np.array([[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]])
Size = tuple[int, int]  # width and height, in pixels
Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class View:
    """screen = origin + row × down + col × across"""

    shape: Shape
    origin: Point
    unit: float  # a cell's width from the top; half of it when isometric
    isometric: bool = False
    stride: int = 1  # 2 where thin walls are drawn as tiles, with a cell on every second one
    squash: float = SQUASH

    @classmethod
    def fitted(
        cls, shape: Shape, box: Box, isometric: bool = False, least: float = 0, fills: bool = False
    ) -> View:
        """Centred in the box and as large as fits. With `fills`, a tall box is seen from a steeper angle."""
        (rows, cols), height = shape, box[3]
        # An isometric picture also needs room for its blocks' sides, and for what stands on them.
        wide, tall = (rows + cols, (rows + cols) * SQUASH + 1.6) if isometric else (cols, rows)
        unit = max(least, scale_to_fit(wide, tall, box))
        squash = np.clip((height / unit - 1.6) / (rows + cols), SQUASH, STEEPEST) if fills else SQUASH
        view = cls(shape, (0, 0), unit, isometric, squash=squash)
        return replace(view, origin=tuple(middle_of(box) - view.centres(np.subtract(shape, 1) / 2)))

    @property
    def axes(self) -> Floats:
        """A step down, and a step across."""
        return self.sides

    @property
    def sides(self) -> Floats:
        """Two sides of a tile."""
        unit, rise = self.unit, self.unit * self.squash
        return np.array([[-unit, rise], [unit, rise]] if self.isometric else [[0, unit], [unit, 0]], float)

    @property
    def outline(self) -> Floats:
        """A cell's corners, round its middle."""
        return np.asarray(CORNERS @ self.sides)

    @property
    def has_squares(self) -> bool:
        """Are cells upright squares, so that a row of them can be drawn as one rectangle?"""
        return not self.isometric

    def centres(self, cells: Any) -> Floats:
        return np.asarray(self.tiles_at(cells) @ self.axes + self.origin)

    def tiles_at(self, cells: Any) -> Floats:
        return np.asarray(np.multiply(cells, float(self.stride)) + (self.stride - 1))

    def corners(self, cells: Any, size: float = 1.0) -> Floats:
        """(n, corners, 2), clockwise from the top (left)."""
        return stamped(self.outline, self.centres(cell_array(cells)), size)

    def faces(self, cells: Any, paint: Paint, alpha: float = 1.0, size: float = 1.0) -> Shapes:
        corners = self.corners(cells, size)
        return Rects(corners[:, ::2], paint, alpha) if self.has_squares else Polygons(corners, paint, alpha)

    def place_at(self, x: float, y: float) -> Floats:
        """The inverse of `centres`: a row and a column, not rounded."""
        tile = np.subtract((x, y), self.origin) @ np.linalg.pinv(self.axes)
        return np.asarray((tile - (self.stride - 1)) / self.stride)

    def cell_at(self, x: float, y: float) -> Cell | None:
        return self._if_on_grid(*np.floor(self.place_at(x, y) + 0.5).astype(int).tolist())

    def _if_on_grid(self, row: int, col: int) -> Cell | None:
        return (row, col) if 0 <= row < self.shape[0] and 0 <= col < self.shape[1] else None

    def of_cells(self) -> View:
        """Given a view of `maze.to_tiles()`, the view of the maze's own cells."""
        return replace(self, shape=(self.shape[0] // 2, self.shape[1] // 2), stride=2)

    def of_tiles(self) -> View:
        """The other way round from `of_cells`."""
        return self if self.stride == 1 else replace(self, shape=tile_of(self.shape), stride=1)

    def cells_near(self, flags: Any, box: Box) -> Any:
        """The cells that are True and may show in the box. On a vast grid, most are never looked at."""
        reach = np.array([self.place_at(x, y) for x, y in middle_of(box) + CORNERS * box[2:]])
        low, high = np.maximum([reach.min(axis=0) - 2, reach.max(axis=0) + 3], 0).astype(int)
        return self.inside(np.argwhere(flags[low[0] : high[0], low[1] : high[1]]) + low, box, 2 * self.unit)

    def inside(self, cells: Any, box: Box, slack: float) -> Any:
        """Those of the cells that are `in_box`."""
        cells = cell_array(cells)
        return cells[self.in_box(cells, box, slack)]

    def in_box(self, places: Any, box: Box, slack: float) -> Any:
        """For each place, is its centre in the box, or less than `slack` outside it?"""
        offset = self.centres(places) - box[:2]
        return ((offset > -slack) & (offset < np.add(box[2:], slack))).all(axis=-1)

    def rim(self) -> Any:
        """Cells that lie as far out on the screen as any do."""
        rows, cols = self.shape
        return [(0, 0), (0, cols - 1), (rows - 1, cols - 1), (rows - 1, 0)]

    def camera_on(self, place: Any, width: float, height: float, border: float) -> Point:
        """A camera that centres a place, but shows no more than `border` past the grid's edge."""
        extent = self.corners(self.rim()).reshape(-1, 2)
        low, high = extent.min(axis=0) - border, extent.max(axis=0) + border - (width, height)
        wanted = np.clip(self.centres(place) - (width / 2, height / 2), low, high)
        whole_pixels = np.round(wanted * 2) / 2  # the canvas has two to a unit
        x, y = np.where(high - low > 1, whole_pixels, 0).tolist()
        return x, y


def scale_to_fit(wide: float, tall: float, box: Box) -> float:
    """The pixels a cell at which so many cells fill the box. A very few are not blown up to fill it."""
    width, height = box[2:]
    return min(width / wide, height / tall, max(72, min(width, height) / 5.7))


def middle_of(box: Box) -> Floats:
    left, top, width, height = box
    return np.array([left + width / 2, top + height / 2])


def cell_array(cells: Any) -> Any:
    """An array of (n, 2), even when there are no cells."""
    return np.reshape(cells, (-1, 2))


def shaded(view: View, flags: Any, paint: str, alpha: float = 1.0) -> Shapes:
    """The cells that are True. A stretch of squares is one rectangle, as fewer shapes draw faster."""
    if not view.has_squares:
        return view.faces(np.argwhere(flags), paint, alpha)
    corners = stretches(flags) + np.array([(-0.5, -0.5), (0.5, -0.5)])  # top left, and bottom right
    return Rects(np.round(view.centres(corners) * 2) / 2, paint, alpha)  # on whole pixels, so no seams show
