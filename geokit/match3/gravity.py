"""What happens after a match: cells clear, columns fall, new tiles drop in."""

from collections.abc import Iterable, Iterator
from random import Random

from geokit.inputs import Cell
from geokit.match3.board import (
    EMPTY,
    Board,
    as_board,
    columns_of,
    from_columns,
    from_tiles,
    tiles_of,
    with_kinds,
)

GAP = bytes([EMPTY])


def clear(board: Board, cells: Iterable[Cell]) -> Board:
    """The board with these cells empty."""
    return with_kinds(board, dict.fromkeys(cells, EMPTY))


def fall(board: Board) -> Board:
    """The board once every tile has dropped as far as it can."""
    columns = columns_of(as_board(board))
    return from_columns([column.replace(GAP, b"").rjust(len(column), GAP) for column in columns])


def refill(board: Board, supply: Iterator[int]) -> Board:
    """The board with each empty cell, in reading order, filled from the supply while it lasts."""
    return from_tiles(board.shape, [kind or next(supply, EMPTY) for kind in tiles_of(board)])


def random_tiles(kinds: int, rng: Random) -> Iterator[int]:
    """An endless supply of tiles."""
    while True:
        yield 1 + int(rng.random() * kinds)


def falls_of(board: Board) -> dict[Cell, Cell]:
    """Where each tile that `fall` moves will land."""
    landings = {}
    for col, column in enumerate(columns_of(board)):
        gaps = 0
        for row in reversed(range(len(column))):
            if column[row] == EMPTY:
                gaps += 1
            elif gaps:
                landings[row, col] = row + gaps, col
    return landings
