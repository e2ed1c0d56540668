"""The match-3 game's picture, and each move as a film of sprites."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.scene import Caption, Circles, Grid, Layer, Scene, Shapes, Shot, Sprite, Still, label, rect
from geokit.canvas.theme import NIGHT, WHITE, YELLOW
from geokit.canvas.view import View
from geokit.core.arguments import Cell, Shape
from geokit.games.match3 import sprites
from geokit.games.match3.rules import Position
from geokit.games.match3.specials import NO_POWERS, Blast, Powers, SpecialRound
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.match3.matching import EMPTY, Move
from geokit.match3.rounds import Round

SIDE, BORDER = 400, 8
FRAME, INSIDE = (0, 0, SIDE, SIDE), SIDE - 2 * BORDER
SMALLEST_CELL = 22  # a board that needs smaller cells scrolls
LONGEST_FILM = 6.0  # seconds, however many rounds there are
MOST_ROUNDS, MOST_BLASTS = 12, 6  # that are shown
SPARK = Still([Circles(np.zeros((1, 2)), YELLOW, radius=5)], (-6, -6, 12, 12))


class BoardPicture:
    """The whole board; or, if it is too large, the part round a place."""

    def __init__(self, shape: Shape) -> None:
        self.view = View.fitted(shape, (BORDER, BORDER, INSIDE, INSIDE), least=SMALLEST_CELL)
        self.scrolls = max(shape) * SMALLEST_CELL > INSIDE
        self.every = np.indices(shape).transpose(1, 2, 0)
        self.look_at((0, 0))

    def look_at(self, middle: Any) -> None:
        origin = np.subtract(self.view.origin, self.view.camera_on(middle, SIDE, SIDE, BORDER))
        self.view = replace(self.view, origin=tuple(origin.tolist()))
        self.tray = Still(tiles.sockets(self.view, self.visible(self.every)), is_backdrop=True)

    def scroll(self, step: Cell) -> None:
        self.look_at(self.view.place_at(SIDE / 2, SIDE / 2) + np.multiply(step, 8))

    def keep_in_sight(self, cell: Cell) -> None:
        if self.scrolls and not self.view.in_box(cell, FRAME, -40):
            self.look_at(cell)

    def sees(self, places: Any) -> Any:
        return self.view.in_box(places, FRAME, self.view.unit)

    def visible(self, cells: Any) -> Any:
        return self.view.inside(cells, FRAME, self.view.unit)

    def pose(
        self, board: Board, powers: Powers, shifts: Any = (0, 0), sizes: Any = (1, 1), ease: str = "linear"
    ) -> list[Layer]:
        """The tiles. Each goes from the first of two shifts, in (rows, cols), and of two sizes to the second."""
        kinds, places = board.to_numpy(), [self.every + shift for shift in shifts]
        shown = (kinds != EMPTY) & self.sees(places).any(axis=0)
        ways = zip(*(self.view.centres(place[shown]).tolist() for place in places), strict=True)
        scales = zip(*(np.full(kinds.shape, size)[shown].tolist() for size in sizes), strict=True)
        cells = map(tuple, self.every[shown].tolist())
        return [
            Sprite(sprites.tile(self.view.unit, kind, powers.get(cell)), way, scale, ease=ease)
            for cell, kind, way, scale in zip(cells, kinds[shown].tolist(), ways, scales, strict=True)
        ]

    def scene(self, position: Position, marks: Iterable[Layer] = (), grid: Grid | None = None) -> Scene:
        shapes = [self.tray, *self.pose(position.board, position.powers), *marks]
        return Scene(SIDE, SIDE, NIGHT, shapes, grid=grid)

    def scroll_bars(self) -> list[Shapes]:
        ends = np.array([self.view.place_at(0, 0), self.view.place_at(SIDE, SIDE)]) + 0.5
        (y1, x1), (y2, x2) = SIDE * np.clip(ends / self.view.shape, 0, 1)
        return [rect(x1, SIDE - 4, x2, SIDE, WHITE, 0.8), rect(SIDE - 4, y1, SIDE, y2, WHITE, 0.8)]

    def slide(self, position: Position, move: Move, start: float, end: float) -> Shot:
        """Two tiles go from one share of the way to each other's cells to another."""
        (a, b), shift = move, np.zeros(self.every.shape)
        shift[a], shift[b] = np.subtract(b, a), np.subtract(a, b)
        pose = self.pose(position.board, position.powers, (shift * start, shift * end), ease="out")
        return Shot(0.02 + 0.16 * abs(end - start), [self.tray, *pose])

    def arrival(self, position: Position) -> Shot:
        """A new or reshuffled board grows into place."""
        return Shot(0.3, [self.tray, *self.pose(position.board, position.powers, sizes=(0, 1), ease="out")])

    def rounds(self, cascade: Cascade, score: int, caption: Callable[[int, str], Caption]) -> Iterator[Shot]:
        """`score` is the score before them. Of a very long cascade, only every so many rounds are shown."""
        count = len(cascade.rounds)
        skip, pace = 1 + (count - 1) // MOST_ROUNDS, min(1.0, LONGEST_FILM / (0.65 * min(count, MOST_ROUNDS)))
        for number, played in enumerate(cascade.rounds, 1):
            score += played.points
            if (count - number) % skip == 0:
                told = caption(score, f"Round {number}: {played.points:,} points.")
                for seconds, shapes in self._round(played):
                    yield Shot(seconds * pace, [self.tray, *shapes], caption=told)

    def _round(self, played: Round) -> Iterator[tuple[float, list[Layer]]]:
        before = after = NO_POWERS
        if isinstance(played, SpecialRound):
            before, after = {**played.powers_before, **played.made}, played.powers_after
            for blast in played.blasts[:MOST_BLASTS]:
                yield 0.3, [*self.pose(played.before, played.powers_before), *self._blast(blast)]
        shown, (shift, is_new) = self.visible(sorted(played.cleared)), arrivals(played)
        stays = np.ones(played.before.shape)
        stays[tuple(shown.T)] = 0
        middle = self.view.centres(shown.mean(axis=0)) if len(shown) else (SIDE / 2, SIDE / 2)
        x, y = np.clip(middle, 50, (SIDE - 50, SIDE - 20))
        points = points_label(played.points)
        rising = Sprite(points, [(x, y), (x, y - 18)], sizes=(0.6, 1), ease="out")
        fading = Sprite(points, [(x, y - 18), (x, y - 28)], opacities=(1, 0), ease="in")
        popping = self.pose(played.before, before, sizes=(1, stays), ease="pop")
        yield 0.3, [*self._glow(shown, WHITE, 1, 0), *popping, rising]
        yield 0.35, [*self.pose(played.after, after, (shift, 0), (1.0 - is_new, 1), "bounce"), fading]

    def _glow(self, cells: Iterable[Cell], paint: str, *opacities: float) -> list[Layer]:
        glow = tiles.halo(self.view.unit, paint, 0.25)
        return [Sprite(glow, [place], opacities=opacities) for place in self.view.centres(cells).tolist()]

    def _blast(self, blast: Blast) -> list[Layer]:
        hit = self.visible(sorted(blast.hit))
        sparks = [Sprite(SPARK, self.view.centres([blast.cell, cell]), ease="out") for cell in hit]
        return [*self._glow(hit, YELLOW, 0, 1), *sparks]


@lru_cache(64)
def points_label(points: int) -> Still:
    return Still([label(0, 0, f"+{points:,}", 28, WHITE, NIGHT)], (-80, -22, 160, 44))


def arrivals(played: Round) -> tuple[Any, Any]:
    """For each cell after a round: the (rows, cols) back to where its tile came from, and whether it came
    from nowhere, and so should grow in place."""
    shift, fallen, falls = np.zeros((*played.after.shape, 2)), played.fallen.to_numpy(), played.falls
    for source, landing in falls.items():
        shift[landing] = source[0] - landing[0], source[1] - landing[1]
    gaps, pull = fallen == EMPTY, shift.sum(axis=(0, 1))
    # New tiles follow the others in from the edge that those left, if their way from it is clear.
    axis = abs(pull).argmax()
    side, flipped = (1, axis) if pull[axis] > 0 else (-1, ())
    entering = np.flip(np.logical_and.accumulate(np.flip(gaps, flipped), axis), flipped)
    shift[..., axis] += entering * side * (entering.sum(axis=axis, keepdims=True) + 0.3)
    unexplained = (fallen != played.gapped.to_numpy()) & (not falls)  # a student's fall changed tiles
    return shift, (gaps & ~entering) | unexplained
