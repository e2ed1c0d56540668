"""The record of one round: the board after each step, whichever rules made it."""

from dataclasses import dataclass

from geokit.core.arguments import Cell
from geokit.core.movement import movement
from geokit.match3.board import Board
from geokit.match3.gravity import clear
from geokit.match3.matching import EMPTY, runs, transpose

POINTS_PER_CELL = 10

Line = tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Round:
    """One clear, fall and refill."""

    before: Board
    matches: frozenset[Cell]
    gapped: Board
    fallen: Board
    after: Board

    @property
    def points(self) -> int:
        return POINTS_PER_CELL * len(self.matches)

    @property
    def cleared(self) -> set[Cell]:
        return {cell for cell in self.matches if self.gapped[cell] == EMPTY}

    @property
    def runs(self) -> list[Line]:
        return runs_among(self.before, self.matches)

    @property
    def falls(self) -> dict[Cell, Cell]:
        """Where each tile that moved came from, and where it landed."""
        return movement(self.gapped, self.fallen) or {}

    @property
    def new_tiles(self) -> dict[Cell, int]:
        """The kind that dropped into each cell, in reading order."""
        old, new = tiles_of(self.fallen), tiles_of(self.after)
        return {cell: kind for cell, kind in new.items() if cell not in old}


def runs_among(board: Board, matches: frozenset[Cell]) -> list[Line]:
    """The matches in straight lines. Any that lie in none come last, as one group."""
    lines = find_runs(only(board, matches))
    others = matches.difference(*lines)
    return [*lines, tuple(sorted(others))] if others else lines


def only(board: Board, cells: frozenset[Cell]) -> Board:
    """The board with all other cells empty."""
    return clear(board, set(board.cells) - cells)


def find_runs(board: Board) -> list[Line]:
    """The cells of each run: those across first, then those down."""
    found = []
    for row, line in enumerate(board):
        found += [tuple((row, col) for col in run) for run in runs(line)]
    for col, column in enumerate(transpose(board)):
        found += [tuple((row, col) for row in run) for run in runs(column)]
    return found


def tiles_of(board: Board) -> dict[Cell, int]:
    """The kind in each cell that is not empty, in reading order."""
    return {
        (row, col): kind
        for row, line in enumerate(board)
        for col, kind in enumerate(line)
        if kind
    }
