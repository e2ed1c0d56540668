"""Finding runs of three or more, and the swaps that would make one."""

import re
from collections.abc import Iterator
from itertools import product

from geokit.inputs import Cell
from geokit.match3.board import EMPTY, Board, Move, as_board, columns_of, rows_of, tiles_of

Line = tuple[Cell, ...]

RUN = re.compile(rb"([^\0])\1\1+")  # a tile that is not empty, then two or more of the same


def spans(lines: list[bytes]) -> Iterator[tuple[int, range]]:
    """Each run in some rows or columns: which line it is in, and where along it."""
    for run in RUN.finditer(bytes([EMPTY]).join(lines)):  # a gap between lines, so that no run wraps round
        line, start = divmod(run.start(), len(lines[0]) + 1)
        yield line, range(start, start + len(run[0]))


def find_runs(board: Board) -> list[Line]:
    """The cells of each run: those across first, then those down."""
    across = [tuple(product([row], cols)) for row, cols in spans(rows_of(board))]
    down = [tuple(product(rows, [col])) for col, rows in spans(columns_of(board))]
    return across + down


def find_matches(board: Board) -> set[Cell]:
    """Every cell that lies in a run of three or more."""
    return {cell for run in find_runs(as_board(board)) for cell in run}


def legal_moves(board: Board) -> list[Move]:
    """Every swap of two neighbours that makes a run, once each, in reading order."""
    return list(each_legal_move(as_board(board)))


def is_dead(board: Board) -> bool:
    """Is there no legal move?"""
    return next(each_legal_move(board), None) is None


def each_legal_move(board: Board) -> Iterator[Move]:
    # One flat line with an empty margin all round, so that looking past an edge needs no test.
    width = board.shape[1] + 2
    margin = bytes(3 * width)
    tiles = margin + bytes(2).join(rows_of(board)) + margin

    def lands_in_run(kind: int, at: int, ahead: int, side: int) -> bool:
        """Would a tile that slides in along `ahead` line up with two more, ahead of it or to its sides?"""
        if tiles[at + side] == kind:
            if tiles[at - side] == kind or tiles[at + 2 * side] == kind:
                return True
        elif tiles[at - side] == kind == tiles[at - 2 * side]:
            return True
        return tiles[at + ahead] == kind == tiles[at + 2 * ahead]

    for here in range(len(margin), len(tiles) - len(margin)):
        if mine := tiles[here]:
            for ahead, side in (1, width), (width, 1):
                theirs = tiles[here + ahead]
                if theirs not in (mine, EMPTY) and (
                    lands_in_run(mine, here + ahead, ahead, side) or lands_in_run(theirs, here, -ahead, side)
                ):
                    yield divmod(here - len(margin), width), divmod(here + ahead - len(margin), width)


def kinds_on(board: Board) -> int:
    """How many kinds a board is played with: its highest, but never so few that cascades run away."""
    return max(3, *tiles_of(board))
