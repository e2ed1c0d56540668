"""Where hexagons and rings go on the screen. They are always seen from above."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import atan2, hypot, sqrt, tau
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats
from geokit.canvas.view import Box, View, cell_array, middle_of, scale_to_fit
from geokit.core.arguments import Cell, Shape
from geokit.core.storage.hexagons import Hexagons
from geokit.core.storage.rings import Rings
from geokit.core.storage.walls import Lattice

ROW_HEIGHT = sqrt(3) / 2  # in hexagons' widths
UNIT = 0.84  # of a cell's width: markers are sized for squares, and these cells have less room in the corners


@dataclass(frozen=True)
class LatticeView(View):
    """`origin` is the middle of cell (0, 0)."""

    has_squares = False

    @property
    def pitch(self) -> float:
        """A hexagon's width, or a ring's depth."""
        return self.unit / UNIT

    @property
    def borders(self) -> list[slice]:
        """For each side of a cell, its part of the closed outline. They are in the order of the lattice's `around`."""
        raise NotImplementedError


class HexView(LatticeView):
    def centres(self, cells: Any) -> Floats:
        rows, cols = np.moveaxis(np.asarray(cells, float), -1, 0)
        return np.asarray(np.stack([cols + rows % 2 / 2, rows * ROW_HEIGHT], -1) * self.pitch + self.origin)

    @property
    def outline(self) -> Floats:
        return polar(self.pitch / sqrt(3), np.arange(6) / 6)

    @property
    def borders(self) -> list[slice]:
        return [slice(corner, corner + 2) for corner in range(6)]

    def cell_at(self, x: float, y: float) -> Cell | None:
        across, down = np.subtract((x, y), self.origin) / self.pitch
        above = int(down // ROW_HEIGHT)
        near = [(row, round(across - row % 2 / 2)) for row in (above, above + 1)]
        return self._if_on_grid(*min(near, key=lambda cell: hypot(*(self.centres(cell) - (x, y)))))


@dataclass(frozen=True)
class RingView(LatticeView):
    """Angles are in turns, clockwise from the top."""

    rings: Rings = field(kw_only=True)

    def centres(self, cells: Any) -> Floats:
        radius, angle, _ = self._sectors(cells)
        return polar(radius * (np.asarray(cells)[..., 0] > 0), angle) + self.origin

    def corners(self, cells: Any, size: float = 1.0) -> Floats:
        """(n, points, 2): along the outer arc, and back along the inner. The centre is a circle."""
        cells = cell_array(cells)
        radius, angle, span = self._sectors(cells[:, None])
        arc, half = angle + span * size * self._along, self.pitch * size / 2
        outlines = np.concatenate([polar(radius + half, arc), polar(radius - half, arc[:, ::-1])], axis=1)
        points = outlines.shape[1]
        outlines[cells[:, 0] == 0] = polar(self.rings.hub * self.pitch * size, np.arange(points) / points)
        return np.asarray(outlines + self.origin)

    @property
    def borders(self) -> list[slice]:
        joints = len(self._along)
        return [np.s_[:joints], np.s_[joints - 1 : joints + 1], np.s_[joints:-1], np.s_[-2:]]

    def cell_at(self, x: float, y: float) -> Cell | None:
        across, down = np.subtract((x, y), self.origin) / self.pitch
        ring = max(int((hypot(across, down) - self.rings.hub) // 1) + 1, 0)
        if ring > self.rings.rows:
            return None
        width = self.rings.widths[ring]
        return ring, int(atan2(across, -down) / tau * width // 1) % width

    @property
    def _along(self) -> Floats:
        """The joints of an arc, as shares of its length from its middle. Small cells need few."""
        return np.linspace(-0.5, 0.5, int(np.clip(self.pitch // 4, 2, 13)))

    def _sectors(self, cells: Any) -> tuple[Floats, Floats, Floats]:
        """The radius and the angle of each cell's middle, and the angle that it spans."""
        rings, places = np.moveaxis(np.asarray(cells, int), -1, 0)
        span = 1 / np.take(self.rings.widths, rings, mode="clip")
        return (self.rings.hub + rings - 0.5) * self.pitch, (places + 0.5) * span, span


def extent(lattice: Lattice) -> tuple[float, float]:
    """The width and height of all the cells, in pitches."""
    if isinstance(lattice, Hexagons):
        overhang = 0.5 if lattice.rows > 1 else 0
        return lattice.cols + overhang, (lattice.rows + 1 / 3) * ROW_HEIGHT
    diameter = 2 * (lattice.hub + lattice.rows)
    return diameter, diameter


def lattice_view(lattice: Lattice, shape: Shape, box: Box) -> View:
    """Centred in the box and as large as fits."""
    wide, tall = extent(lattice)
    pitch = scale_to_fit(wide, tall, box)
    x, y = middle_of(box)
    if isinstance(lattice, Rings):
        return RingView(shape, (x, y), pitch * UNIT, rings=lattice)
    return HexView(shape, (x - (wide - 1) / 2 * pitch, y - (tall / 2 - 1 / sqrt(3)) * pitch), pitch * UNIT)


def polar(radius: Any, turns: Any) -> Floats:
    """Points round (0, 0), so many turns clockwise from the top."""
    return np.stack([radius * np.sin(turns * tau), -radius * np.cos(turns * tau)], axis=-1)
