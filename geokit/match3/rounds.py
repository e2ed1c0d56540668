"""The record of a cascade. It keeps a few boards a round, and works out the rest when asked."""

from dataclasses import dataclass

import numpy as np

from geokit.inputs import Cell, counted
from geokit.match3.board import EMPTY, Board
from geokit.match3.gravity import clear, fall, falls_of
from geokit.match3.matching import Line, find_matches, find_runs


@dataclass(frozen=True, slots=True)
class Round:
    """One clear, fall and refill."""

    before: Board
    after: Board
    points: int

    @property
    def runs(self) -> list[Line]:
        return find_runs(self.before)

    @property
    def cleared(self) -> set[Cell]:
        return find_matches(self.before)

    @property
    def falls(self) -> dict[Cell, Cell]:
        """Where each tile that moved came from, and where it landed."""
        return falls_of(clear(self.before, self.cleared))

    @property
    def new_tiles(self) -> dict[Cell, int]:
        """The kind that dropped into each cell, in reading order."""
        fallen, after = fall(clear(self.before, self.cleared)).to_numpy(), self.after.to_numpy()
        filled = (fallen == EMPTY) & (after != EMPTY)
        return {(row, col): int(after[row, col]) for row, col in np.argwhere(filled).tolist()}


@dataclass(frozen=True, slots=True, repr=False)
class Cascade:
    """Every round from a board with matches to a still one."""

    rounds: tuple[Round, ...]
    board: Board
    seed: int | None = None

    @property
    def score(self) -> int:
        return sum(played.points for played in self.rounds)

    def __repr__(self) -> str:
        return f"<Cascade of {counted(len(self.rounds), 'round')} for {self.score:,} points>"
