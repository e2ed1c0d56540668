"""What happens after a match: cells clear, columns fall, new tiles drop in."""

from collections.abc import Callable, Iterable
from random import Random

from geokit.core.arguments import Cell
from geokit.match3.board import Board
from geokit.match3.matching import EMPTY, transpose

Supply = Callable[[], int]  # each call gives the next new tile


def clear(board: Board, cells: Iterable[Cell]) -> Board:
    """The board with these cells empty."""
    rows = [list(row) for row in board]
    for row, col in cells:
        rows[row][col] = EMPTY
    return Board(rows)


def fall(board: Board) -> Board:
    """Each column keeps its tiles in order, with all its gaps on top."""
    rows = [list(row) for row in board]
    for col, column in enumerate(transpose(board)):
        if EMPTY in column:
            tiles = [kind for kind in column if kind != EMPTY]
            gaps = [EMPTY] * (len(column) - len(tiles))
            for row, kind in enumerate(gaps + tiles):
                rows[row][col] = kind
    return Board(rows)


def refill(board: Board, new_tile: Supply) -> Board:
    """The board with a new tile in each empty cell, in reading order."""
    rows = [list(row) for row in board]
    for row in rows:
        for col, kind in enumerate(row):
            if kind == EMPTY:
                row[col] = new_tile()
    return Board(rows)


def random_tiles(kinds: int, rng: Random) -> Supply:
    """A supply in which each kind is equally likely."""
    return lambda: rng.choice(range(1, kinds + 1))


def no_tiles() -> int:
    """A supply that leaves the gaps as they are."""
    return EMPTY
