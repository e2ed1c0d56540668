"""Finding runs of three or more, and the swaps that would make one."""

from collections.abc import Iterator, Sequence

from geokit.inputs import Cell
from geokit.match3.board import EMPTY, Board, Move, as_board, columns_of, rows_of, tiles_of

Line = tuple[Cell, ...]


def spans(line: Sequence[int]) -> Iterator[range]:
    """Each stretch of three or more equal tiles in one row or column."""
    start, previous = 0, EMPTY
    for position, kind in enumerate((*line, EMPTY)):  # the extra EMPTY ends the last run
        if kind != previous:
            if position - start >= 3 and previous != EMPTY:
                yield range(start, position)
            start, previous = position, kind


def find_runs(board: Board) -> list[Line]:
    """The cells of each run: those across first, then those down."""
    across = [
        tuple((row, col) for col in span) for row, line in enumerate(rows_of(board)) for span in spans(line)
    ]
    down = [
        tuple((row, col) for row in span)
        for col, line in enumerate(columns_of(board))
        for span in spans(line)
    ]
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
