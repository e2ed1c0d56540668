"""The things that stand in the maze game. Each is a few polygons, in units of a tile, about its feet."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from geokit.draw.scene import Floats, Labels, Lines, Polygons, Shapes, stamped
from geokit.draw.theme import INK, PINK, RED, SKY, WHITE, YELLOW
from geokit.draw.tiles import ring, rounded
from geokit.draw.view import View

Sprite = list[tuple[Floats, str]]
DISC = ring([1.0] * 20)


def _oval(x: float, y: float, wide: float, tall: float) -> Floats:
    return DISC * (wide, tall) + (x, y)


def _box(left: float, top: float, right: float, bottom: float, radius: float) -> Floats:
    return rounded(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), radius, 6)


def _shape(*points: tuple[float, float]) -> Floats:
    return np.array(points, float)


def _enemy(body: Floats, paint: str) -> Sprite:
    middle = body.mean(axis=0)
    eyes = [(_oval(x, -0.55, 0.12, 0.15), WHITE) for x in (-0.16, 0.16)]
    pupils = [(_oval(x, -0.52, 0.06, 0.08), INK) for x in (-0.14, 0.14)]
    return [((body - middle) * 1.13 + middle, INK), (body, paint), *eyes, *pupils]


SPRITES: dict[str, Sprite] = {
    "coin": [(_oval(0, -0.5, 0.23, 0.3), "#b97e00"), (_oval(0, -0.5, 0.165, 0.235), "#ffd94a")],
    "crystal": [
        (_shape((0, -1.58), (0.42, -0.88), (0, -0.18), (-0.42, -0.88)), "#0a6b4b"),
        (_shape((0, -1.5), (0, -0.78), (-0.37, -0.88)), "#63efb9"),
        (_shape((0, -1.5), (0.37, -0.88), (0, -0.78)), "#c6ffe9"),
        (_shape((-0.37, -0.88), (0, -0.78), (0, -0.26)), "#12a874"),
        (_shape((0.37, -0.88), (0, -0.26), (0, -0.78)), "#2bd69a"),
    ],
    "player": [
        (_box(-0.42, -1.36, 0.42, 0.04, 0.42), INK),
        (_box(-0.34, -1.28, 0.34, -0.04, 0.34), WHITE),
        (_box(-0.14, -1.04, 0.3, -0.76, 0.14), INK),
    ],
    "wanderer": _enemy(_oval(0, -0.52, 0.46, 0.48), YELLOW),
    "chaser": _enemy(_box(-0.42, -0.98, 0.42, -0.06, 0.14), RED),
    "ambusher": _enemy(rounded(_shape((0, -1.35), (0.58, -0.08), (-0.58, -0.08)), 0.16), PINK),
    "custom": _enemy(ring([0.58, 0.44] * 7) + np.array([0, -0.55]), "#8ee000"),
}
FROZEN = {
    name: [(outline, SKY if index == 1 else paint) for index, (outline, paint) in enumerate(sprite)]
    for name, sprite in SPRITES.items()
}
ENEMY_PAINTS = {name: SPRITES[name][1][1] for name in ("wanderer", "chaser", "ambusher", "custom")}


def standing(
    view: View, things: Iterable[tuple[str, Any]], frozen: bool = False, facing: int = 1
) -> list[Shapes]:
    """Named sprites, each at its places, in the order given."""
    size = view.unit * (1.0 if view.isometric else 0.62)
    shadows: list[Shapes] = []
    shapes: list[Shapes] = []
    for name, places in things:
        feet = view.centres(np.reshape(places, (-1, 2))) + np.array(
            [0, 0 if view.isometric else view.unit * 0.38]
        )
        asleep = frozen and name in ENEMY_PAINTS
        shadows.append(Polygons(stamped(_oval(0, 0, 0.36, 0.17), feet, size), "#0b1020", 0.3))
        for outline, paint in (FROZEN if asleep else SPRITES)[name]:
            shapes.append(
                Polygons(stamped(outline * (facing if name == "player" else 1, 1), feet, size), paint)
            )
        if asleep:
            shapes.append(
                Labels(
                    feet + np.array([0.55, -1.25]) * size,
                    WHITE,
                    texts=["z"] * len(feet),
                    size=size * 0.7,
                    halo=INK,
                )
            )
    return shadows + shapes


def compass(axes: Floats, isometric: bool, x: float, y: float) -> list[Shapes]:
    """Which way each arrow key goes."""
    ways = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)]) @ axes
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9)
    keys = (x, y) + ways * (36 if isometric else 27)
    arrow = _shape((0, -7), (6, 0), (2, 0), (2, 6), (-2, 6), (-2, 0), (-6, 0))
    arrows = np.array([arrow @ np.linalg.matrix_power([[0, 1], [-1, 0]], turn) for turn in range(4)])
    return [
        Lines(np.stack([np.broadcast_to((x, y), (4, 2)), keys], axis=1), "#7f8db5", width=2.5),
        Polygons(stamped(_box(-12, -12, 12, 12, 5), keys, 1), "#7f8db5"),
        Polygons(stamped(_box(-11, -11, 11, 11, 4), keys, 1), "#303b5e"),
        Polygons(arrows + keys[:, None], WHITE),
    ]
