"""A match-3 move as a film: a list of shots, each a function from its own time, 0 to 1, to shapes."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from geokit.base.inputs import Cell
from geokit.draw.scene import Lines, Shapes, label
from geokit.draw.theme import NIGHT, WHITE, YELLOW
from geokit.draw.tiles import badges, outlined, tiles
from geokit.draw.view import Box, View
from geokit.games.specials import NO_POWERS, Blast, Powers, SpecialRound
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.match3.matching import EMPTY, Move
from geokit.match3.rounds import Round, movement

LONGEST_FILM = 6.0  # seconds, however many rounds there are


class Shot(NamedTuple):
    seconds: float
    draw: Callable[[float], list[Shapes]]
    round: int = 0
    scored: int = 0  # so far in this move


def ease_in_out(t: float) -> float:
    return t * t * (3 - 2 * t)


def ease_out(t: float) -> float:
    return 1 - (1 - t) ** 2


def bounce(t: float) -> float:
    """Speed up like a falling stone, then hop once."""
    return (t / 0.78) ** 2 if t < 0.78 else 1 - 0.06 * float(np.sin(np.pi * (t - 0.78) / 0.22))


class Animator(NamedTuple):
    """Makes the shots, for the part of a board that lies within a box."""

    view: View
    box: Box

    def pose(self, board: Board, powers: Powers, shift: Any = 0.0, size: Any = 1.0) -> list[Shapes]:
        """The board, with each cell's tile shifted by (rows, cols) and scaled."""
        kinds = board.to_numpy()
        places = np.indices(kinds.shape).transpose(1, 2, 0) + np.asarray(shift, float)
        sizes = np.broadcast_to(size, kinds.shape)
        shown = (kinds != 0) & self.sees(places)
        marks = {
            (places[cell][0], places[cell][1]): power for cell, power in powers.items() if sizes[cell] > 0.6
        }
        shapes = tiles(self.view, places[shown], kinds[shown], sizes[shown])
        return shapes + badges(self.view, marks) if marks else shapes

    def sees(self, places: Any) -> Any:
        return self.view.in_box(places, self.box, self.view.unit)

    def visible(self, cells: Any) -> Any:
        array = np.reshape(list(cells), (-1, 2))
        return array[self.sees(array)]

    def slide(self, board: Board, powers: Powers, move: Move, share: float) -> list[Shapes]:
        shift = np.zeros((*board.shape, 2))
        shift[move[0]] = np.subtract(move[1], move[0]) * share
        shift[move[1]] = -shift[move[0]]
        return self.pose(board, powers, shift)

    def refusal(self, board: Board, powers: Powers, move: Move) -> Iterator[Shot]:
        yield Shot(0.36, lambda t: self.slide(board, powers, move, 0.8 * float(np.sin(np.pi * t))))

    def film(self, board: Board, powers: Powers, move: Move, cascade: Cascade) -> Iterator[Shot]:
        """Shots are made as they are needed, since a vast board may take hundreds of rounds."""
        yield Shot(0.16, lambda t: self.slide(board, powers, move, ease_in_out(t)))
        pace = min(1.0, LONGEST_FILM / (0.65 * len(cascade.rounds)))
        skip = 1 + len(cascade.rounds) // 40
        scored = 0
        for number, played in enumerate(cascade.rounds, 1):
            scored += played.points
            if (len(cascade.rounds) - number) % skip == 0:
                for shot in self._round(played):
                    yield Shot(shot.seconds * pace * skip, shot.draw, number, scored)

    def arrival(self, board: Board, powers: Powers, scored: int = 0) -> Iterator[Shot]:
        """A new or reshuffled board grows into place."""
        yield Shot(0.3, lambda t: self.pose(board, powers, size=ease_out(t)), scored=scored)

    def _round(self, played: Round) -> Iterator[Shot]:
        before = after = NO_POWERS
        if isinstance(played, SpecialRound):
            before, after = {**played.powers_before, **played.made}, played.powers_after
        cleared = np.array(sorted(played.cleared))
        shown = self.visible(cleared)
        gone = np.zeros(played.before.shape, bool)
        gone[tuple(cleared.T)] = True
        shift, is_new = arrivals(played)

        def points(t: float) -> list[Shapes]:
            left, top, width, height = self.box
            middle = (
                self.view.centres(shown.mean(axis=0)) if len(shown) else (left + width / 2, top + height / 2)
            )
            x, y = np.clip(middle, (left + 50, top + 50), (left + width - 50, top + height - 20))
            return [
                label(x, y - 26 * ease_out(t), f"+{played.points:,}", 28, WHITE, NIGHT, min(1, 3 * (1 - t)))
            ]

        def shrink(t: float) -> list[Shapes]:
            size = 1 + 0.5 * t if t < 0.35 else 1.175 * (1 - ease_in_out((t - 0.35) / 0.65))
            pose = self.pose(played.before, before, size=np.where(gone, size, 1))
            return outlined(self.view, shown, WHITE, 0.25 * (1 - t)) + pose + points(t / 2)

        def land(t: float) -> list[Shapes]:
            size = np.where(is_new, ease_out(t), 1)
            return self.pose(played.after, after, shift * (1 - bounce(t)), size) + points(0.5 + t / 2)

        if isinstance(played, SpecialRound):
            for blast in played.blasts[:12]:
                yield Shot(0.3, self._blast(played.before, played.powers_before, blast))
        yield Shot(0.3, shrink)
        yield Shot(0.35, land)

    def _blast(self, board: Board, powers: Powers, blast: Blast) -> Callable[[float], list[Shapes]]:
        hit = self.visible(blast.hit)

        def draw(t: float) -> list[Shapes]:
            start = np.broadcast_to(blast.cell, hit.shape)
            rays = self.view.centres(np.stack([start, start + (hit - start) * ease_out(t)], axis=1))
            beams = Lines(rays, YELLOW, 0.8, width=self.view.unit * 0.12)
            return [*outlined(self.view, hit, YELLOW, 0.45 * t), *self.pose(board, powers), beams]

        return draw


def arrivals(played: Round) -> tuple[Any, Any]:
    """For each cell after a round: the (rows, cols) back to where its tile came from, and whether it came
    from nowhere, and so should grow in place."""
    shift, fallen = np.zeros((*played.after.shape, 2)), played.fallen.to_numpy()
    falls = movement(played.gapped, played.fallen)
    for source, landing in (falls or {}).items():
        shift[landing] = source[0] - landing[0], source[1] - landing[1]
    gaps, pull = fallen == EMPTY, shift.sum(axis=(0, 1))
    # New tiles follow the others in from the edge that those left, if their way from it is clear.
    axis = int(abs(pull[1]) > abs(pull[0]))
    side = 1 if pull[axis] > 0 else -1
    from_edge = np.logical_and.accumulate(np.flip(gaps, axis) if side > 0 else gaps, axis)
    entering = np.flip(from_edge, axis) if side > 0 else from_edge
    shift[..., axis] += entering * side * (entering.sum(axis=axis, keepdims=True) + 0.3)
    unexplained = (fallen != played.gapped.to_numpy()) & (falls is None)  # a student's fall changed tiles
    return shift, (gaps & ~entering) | unexplained


class Reel:
    """Plays shots against the clock, and skips those whose time has passed."""

    def __init__(self) -> None:
        self.stop()

    def play(self, shots: Iterator[Shot], now: float, speed: float = 1.0) -> None:
        self.shots, self.shot, self.began, self.speed = shots, next(shots, None), now, speed

    def stop(self) -> None:
        self.play(iter(()), 0)

    def frame(self, now: float) -> tuple[Shot, list[Shapes]] | None:
        while self.shot and now >= self.began + self.shot.seconds / self.speed:
            self.began += self.shot.seconds / self.speed
            self.shot = next(self.shots, None)
        if self.shot is None:
            return None
        return self.shot, self.shot.draw(max(now - self.began, 0) * self.speed / self.shot.seconds)


def step_towards(cell: Cell, place: Any) -> Cell | None:
    """The neighbour that a drag from a cell has gone far enough towards."""
    down, across = np.subtract(place, cell).tolist()
    if max(abs(down), abs(across)) < 0.55:
        return None
    if abs(down) > abs(across):
        return cell[0] + (1 if down > 0 else -1), cell[1]
    return cell[0], cell[1] + (1 if across > 0 else -1)
