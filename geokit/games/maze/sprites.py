"""The things that stand in the maze game. Each is a few polygons, in units of a tile, about its feet."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from geokit.canvas.scene import Floats, Lines, Polygons, Shapes, Sprite, Still, closed, label
from geokit.canvas.theme import INK, PINK, RED, SKY, WHITE
from geokit.canvas.tiles import ring, rounded, rounded_box
from geokit.canvas.view import View
from geokit.core.arguments import Cell

Figure = list[tuple[ArrayLike, str]]  # outlines and their paints, from the back to the front
DISC = ring([1.0] * 20)


def _oval(x: float, y: float, wide: float, tall: float) -> Floats:
    return DISC * (wide, tall) + (x, y)


def _enemy(kind: str, is_asleep: bool) -> Figure:
    body, paint = ENEMY_BODIES[kind], SKY if is_asleep else ENEMY_PAINTS[kind]
    middle = body.mean(axis=0)
    eyes = [(_oval(x, -0.55, 0.12, 0.15), WHITE) for x in (-0.16, 0.16)]
    pupils = [(_oval(x, -0.52, 0.06, 0.08), INK) for x in (-0.14, 0.14)]
    return [((body - middle) * 1.13 + middle, INK), (body, paint), *eyes, *pupils]


HEM = [(0.44, 0), (0.22, -0.18), (0, 0), (-0.22, -0.18), (-0.44, 0)]
# Where a crystal's faces meet.
TIP, FRONT, FOOT, LEFT, RIGHT = (0, -1.5), (0, -0.78), (0, -0.26), (-0.37, -0.88), (0.37, -0.88)
FIGURES: dict[str, Figure] = {
    "coin": [(_oval(0, -0.5, 0.23, 0.3), "#b97e00"), (_oval(0, -0.5, 0.165, 0.235), "#ffd94a")],
    "crystal": [
        ([(0, -1.58), (0.42, -0.88), (0, -0.18), (-0.42, -0.88)], "#0a6b4b"),
        ([TIP, FRONT, LEFT], "#63efb9"),
        ([TIP, RIGHT, FRONT], "#c6ffe9"),
        ([LEFT, FRONT, FOOT], "#12a874"),
        ([RIGHT, FOOT, FRONT], "#2bd69a"),
    ],
    "player": [
        (rounded_box(-0.42, -1.36, 0.42, 0.04, 0.42), INK),
        (rounded_box(-0.34, -1.28, 0.34, -0.04, 0.34), WHITE),
        (rounded_box(-0.14, -1.04, 0.3, -0.76, 0.14), INK),
    ],
}
ENEMY_BODIES = {
    "wanderer": np.r_[np.roll(_oval(0, -0.62, 0.44, 0.48), 5, 0)[:11], HEM],
    "chaser": rounded_box(-0.42, -0.98, 0.42, -0.06, 0.14),
    "ambusher": rounded(np.array([(0, -1.35), (0.58, -0.08), (-0.58, -0.08)]), 0.16),
    "custom": ring([0.58, 0.44] * 7) + np.array([0, -0.55]),
}
ENEMY_PAINTS = {"wanderer": "#8ee000", "chaser": RED, "ambusher": PINK, "custom": "#e0245e"}


@lru_cache(64)
def figure(name: str, size: float, is_asleep: bool = False, facing: int = 1) -> Still:
    shapes: list[Shapes] = [Polygons(_oval(0, 0, 0.36, 0.17)[None] * size, "#0b1020", 0.3)]
    for outline, paint in FIGURES.get(name) or _enemy(name, is_asleep):
        shapes.append(Polygons(np.array([outline]) * (facing * size, size), paint))
    if is_asleep:
        shapes.append(label(0.55 * size, -1.25 * size, "z", size * 0.7, WHITE, INK))
    return Still(shapes, (-size, -1.8 * size, 2 * size, 2.1 * size))


RING = DISC[None] * 30
ALARM = Still([Polygons(RING, "#ff3b1f", 0.25), Lines(closed(RING), "#ff3b1f", width=4)], (-33, -33, 66, 66))
BADGE = Polygons(DISC[None] * 12, WHITE), Polygons(DISC[None] * 10.5, INK)
BEACON = Still([*BADGE, Sprite(figure("crystal", 11), [(0, 9.5)])], (-13, -13, 26, 26))


def standing(view: View, name: str, *cells: Cell, **manner: Any) -> Sprite:
    """A figure on a cell, or on its way from one to another."""
    size, drop = (view.unit, 0) if view.isometric else (view.unit * 0.62, view.unit * 0.38)
    return Sprite(figure(name, size, **manner), np.add(view.centres(cells), (0, drop)).tolist())
