"""A view in which a student's `project(cell, width, height)` says where each tile goes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats, Point
from geokit.canvas.view import SQUASH, Box, View, middle_of
from geokit.core.arguments import Cell, Shape, number_between
from geokit.core.errors import GeokitError
from geokit.core.guard import name_of
from geokit.core.student_code import call_student, seconds_for
from geokit.match3.deal import cells_of

TILE = 100, round(100 * SQUASH)  # even whole numbers, so that `//` loses nothing
FARTHEST = 1e7

Project = Callable[[Cell, float, float], Any]


@dataclass(frozen=True)
class ProjectedView(View):
    """Each tile is the usual diamond, drawn wherever the function put its middle, as in lesson 5."""

    table: Floats = field(kw_only=True, compare=False)  # (rows, cols, 2), in half-widths

    @cached_property
    def axes(self) -> Floats:
        """The average step down and across. It is exact for any projection with straight rows and columns."""
        steps = (np.diff(self.table, axis=axis).reshape(-1, 2) for axis in (0, 1))
        return np.array([self.unit * each.sum(axis=0) / max(len(each), 1) for each in steps])

    def centres(self, cells: Any) -> Floats:
        """Between tiles, such as in the middle of a step, the place is blended from the four around it."""
        last = np.subtract(self.table.shape[:2], 1)
        tiles = np.clip(self.tiles_at(cells), 0, last)
        low, part = tiles.astype(int), tiles % 1
        blend = np.zeros(2)
        for corner in product((0, 1), repeat=2):
            row, col = np.moveaxis(np.minimum(low + corner, last), -1, 0)
            blend = blend + self.table[row, col] * np.where(corner, part, 1 - part).prod(axis=-1)[..., None]
        return np.asarray(blend * self.unit + self.origin)

    def cells_near(self, flags: Any, box: Box) -> Any:
        cells = self.inside(np.argwhere(flags), box, 2 * self.unit)
        return cells[np.argsort(self.centres(cells)[:, 1], kind="stable")]  # the painter's order

    def rim(self) -> Any:
        return np.indices(self.shape).reshape(2, -1).T


def projected(project: Project, shape: Shape, box: Box, least: float) -> View:
    """Centred in the box and as large as fits, with a half-width of at least `least`."""
    ask = partial(
        call_student, seconds=seconds_for(1), read=_read_point, wanted="a point (x, y) of two numbers"
    )
    table = np.array([ask(project, cell, *TILE) for cell in cells_of(shape)])
    table = (table - table[0]) / (TILE[0] / 2)
    low, high = table.min(axis=0), table.max(axis=0)
    if (low == high).all():
        raise GeokitError(f"{name_of(project)} puts every cell at one point, so there is nothing to see.")
    unit = max(least, min(43, *(box[2:] / (high - low + (2, 2 * SQUASH + 1.6)))))
    origin = tuple(middle_of(box) - (low + high) / 2 * unit)
    return ProjectedView(shape, origin, unit, isometric=True, table=table.reshape(*shape, 2))


def _read_point(result: Any) -> Point:
    x, y = result
    return number_between("x", x, -FARTHEST, FARTHEST), number_between("y", y, -FARTHEST, FARTHEST)
