"""The match-3 game's sprites and marks. A sprite fills one cell, round (0, 0)."""

from functools import lru_cache

import numpy as np

from geokit.canvas.scene import Circles, Lines, Polygons, Shapes, Still, closed, stamped
from geokit.canvas.theme import INK, NIGHT, WHITE, YELLOW
from geokit.canvas.tiles import KINDS, outlined, resting_tiles, ring
from geokit.canvas.view import View
from geokit.games.match3.specials import BOMB, COLOUR_BOMB, COLUMN, ROW, Powers
from geokit.match3.board import Board
from geokit.match3.matching import Move

ARROW_HEAD = np.array([(0.2, -0.055), (0.2, -0.17), (0.46, 0), (0.2, 0.17), (0.2, 0.055)])
ARROW = np.r_[ARROW_HEAD, -ARROW_HEAD]  # it points left and right
OUTLINES = {ROW: ARROW, COLUMN: ARROW[:, ::-1], BOMB: ring([0.27, 0.16] * 8)}


def badges(view: View, powers: Powers) -> list[Shapes]:
    """What marks a special tile: arrows along its line, a spiked ball, or a wheel of colours."""
    shapes: list[Shapes] = []
    unit = view.unit
    for cell, power in powers.items():
        middle = view.centres([cell])
        if power == COLOUR_BOMB:
            shapes += [Circles(middle, WHITE, radius=unit * 0.42), Circles(middle, INK, radius=unit * 0.38)]
            for offset, look in zip(ring([0.24] * 6), KINDS.values(), strict=False):
                shapes.append(Circles(middle + offset * unit, look.paint, radius=unit * 0.085))
        else:
            points = stamped(OUTLINES[power], middle, unit)
            edge, fill = (WHITE, INK) if power == BOMB else (INK, WHITE)
            shapes += [Lines(closed(points), edge, width=unit * 0.07), Polygons(points, fill)]
    return shapes


def hint_marks(view: View, move: Move) -> list[Shapes]:
    """Both cells lit, with an arrow between them."""
    middle = view.centres(move).mean(axis=0, keepdims=True)
    arrow = OUTLINES[ROW if move[0][0] == move[1][0] else COLUMN]
    return [
        *outlined(view, move, YELLOW, fill=0.12),
        Circles(middle, YELLOW, radius=view.unit * 0.26),
        Polygons(stamped(arrow, middle, view.unit * 0.48), NIGHT),
    ]


@lru_cache(256)
def tile(unit: float, kind: int, power: str | None) -> Still:
    view = View((1, 1), (0, 0), unit)
    shapes = resting_tiles(view, Board([[kind]])) + badges(view, {(0, 0): power} if power else {})
    return Still(shapes, (-unit / 2, -unit / 2, unit, unit))
