"""Match-3 tiles: each kind has a shape of its own, so that colour is never the only clue."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas.curved_grids import polar
from geokit.canvas.scene import Circles, Floats, Grid, Labels, Lines, Polygons, Shapes, Still, closed, stamped
from geokit.canvas.theme import INK, NIGHT, PINK, SKY, VIOLET, WHITE, YELLOW, mixed
from geokit.canvas.view import View, cell_array, shaded
from geokit.core.arguments import Cell
from geokit.match3.board import Board

TRAY = "#283252", "#222b45"
SMALLEST_SHAPE = 9  # pixels; below this a tile is a plain square


def ring(radii: Iterable[float], turn: float = 0.0) -> Floats:
    """Points evenly round a circle, from the top."""
    lengths = np.array(list(radii))
    return polar(lengths, np.arange(len(lengths)) / len(lengths) + turn)


def _sides(corners: Floats) -> list[Floats]:
    """The steps from each corner of a polygon to the corner before it, and to the one after."""
    return [np.roll(corners, turn, 0) - corners for turn in (1, -1)]


def rounded(corners: Floats, radius: float, points: int = 4) -> Floats:
    """The polygon with each corner bent into a curve."""
    corners = corners[:, None]
    before, after = (side * radius / np.linalg.norm(side, axis=-1, keepdims=True) for side in _sides(corners))
    share = np.linspace(0, 1, points)[:, None]
    curve: Floats = corners + before * (1 - share) ** 2 + after * share**2
    return curve.reshape(-1, 2)


def rounded_box(left: float, top: float, right: float, bottom: float, radius: float) -> Floats:
    return rounded(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), radius, 6)


ARM = np.array([(-0.095, -0.41), (0.095, -0.41), (0.095, -0.095)])
BENT = np.r_[ARM, ARM[:, ::-1] * (-1, 1)]  # the arm that points up, and then the one that points right
PLUS = np.r_[BENT, -BENT]
CIRCLE = ring([0.35] * 32)
MOON = np.r_[CIRCLE[15:], CIRCLE[:4], ring([0.27] * 24)[[0, *range(23, 12, -1)]] + (0.17, 0.02)]
SOCKET = rounded(ring([0.665] * 4, 1 / 8), 0.18)


class Kind(NamedTuple):
    name: str
    paint: str
    outline: Floats


KINDS = {
    1: Kind("cross", "#f4823c", rounded(PLUS @ np.array([[1, 1], [-1, 1]]) / 2**0.5, 0.07, 3)),
    2: Kind("square", SKY, rounded(ring([0.42] * 4, 1 / 8), 0.11)),
    3: Kind("circle", YELLOW, ring([0.325] * 32)),
    4: Kind("triangle", "#22bd8e", rounded(ring([0.44] * 3) + np.array([0, 0.08]), 0.12)),
    5: Kind("diamond", mixed(PINK, "#ff8fc8", 0.6), rounded(ring([0.42, 0.33] * 2), 0.08)),
    6: Kind("star", "#f2f5ff", rounded(ring([0.42, 0.2] * 5) + np.array([0, 0.03]), 0.05, 3)),
    7: Kind("hexagon", VIOLET, rounded(ring([0.37] * 6), 0.06, 3)),
    8: Kind("moon", "#f0525f", MOON),
}


def sockets(view: View, cells: Any) -> list[Shapes]:
    """The chequered tray that tiles sit in."""
    if view.unit < SMALLEST_SHAPE:
        return []
    odd = np.sum(cells, axis=1) % 2 == 1
    return [
        Polygons(stamped(SOCKET, view.centres(cells[chosen]), view.unit), paint)
        for chosen, paint in zip((~odd, odd), TRAY, strict=True)
    ]


def resting_tiles(view: View, board: Board) -> list[Shapes]:
    kinds, shapes = board.to_numpy(), list[Shapes]()
    for kind in np.unique(kinds[kinds > 0]):
        _, paint, outline = KINDS[kind]
        if view.unit < SMALLEST_SHAPE:
            shapes.append(shaded(view, kinds == kind, paint))
            continue
        points = stamped(outline, view.centres(np.argwhere(kinds == kind)), view.unit)
        if view.unit >= 32:
            shapes.append(Polygons(points + np.array([0, view.unit * 0.045]), "#0b1020", 0.6))  # a shadow
        shapes.append(Polygons(points, paint))
    return shapes


def outlined(view: View, cells: Any, paint: str = WHITE, fill: float = 0.2) -> list[Shapes]:
    points = stamped(SOCKET, view.centres(cell_array(list(cells))), view.unit)
    return [Polygons(points, paint, fill), Lines(closed(points), paint, width=max(1, view.unit * 0.05))]


@lru_cache(32)
def halo(unit: float, paint: str, fill: float = 0) -> Still:
    """The outline of one cell, round (0, 0)."""
    return Still(
        outlined(View((1, 1), (0, 0), unit), [(0, 0)], paint, fill), (-unit, -unit, 2 * unit, 2 * unit)
    )


def grid_of(view: View, paint: str, chosen: Cell | None = None, swaps: bool = False) -> Grid:
    corner = tuple(view.centres((-0.5, -0.5)).tolist())
    return Grid(
        corner, view.unit, view.shape, halo(view.unit, "#7f8db5"), halo(view.unit, paint), chosen, swaps
    )


def cursor(view: View, cell: Cell, paint: str = WHITE) -> list[Shapes]:
    """Four corner brackets, unlike the selection's full outline."""
    corners = view.corners([cell], 0.96)[0]
    before, after = (corners + side * 0.26 for side in _sides(corners))
    return [Lines(np.stack([before, corners, after], axis=1), paint, width=max(2, view.unit * 0.07))]


def move_marks(view: View, moves: Any, values: Any = None, paint: str = WHITE) -> list[Shapes]:
    """A bar across each swap, with its value if it has one. The best is yellow."""
    ends = view.centres(np.reshape(moves, (-1, 2, 2)))
    middles = ends.mean(axis=1)
    bars = middles[:, None] + (ends - middles[:, None]) * 0.55
    shapes: list[Shapes] = [
        Lines(bars, NIGHT, width=view.unit * 0.2),
        Lines(bars, paint, width=view.unit * 0.1),
    ]
    if values is not None and len(values):
        values = np.asarray(values)
        best = values == values.max()
        for chosen, fill in (~best, WHITE), (best, YELLOW):
            texts = [f"{value:.0f}" if abs(value) >= 10 else f"{value:.2g}" for value in values[chosen]]
            shapes += [
                Circles(middles[chosen], NIGHT, radius=view.unit * 0.28),
                Circles(middles[chosen], fill, radius=view.unit * 0.25),
                Labels(middles[chosen], INK, texts=texts, size=view.unit * 0.235),
            ]
    return shapes
