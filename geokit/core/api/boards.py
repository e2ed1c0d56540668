"""The rules of match-3, for a board or for plain rows, and with a student's functions in place of ours."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from itertools import islice
from math import prod
from typing import Any

from geokit.core.arguments import Cell, Shape, T, cell_within, flag, function_of, whole_number
from geokit.core.errors import GeokitError, Runaway
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS
from geokit.core.seeds import choose_seed, stream
from geokit.core.student_code import call_student, seconds_for
from geokit.match3 import gravity, matching
from geokit.match3.board import Board, kinds_on
from geokit.match3.cascade import MAX_ROUNDS, USUAL, Cascade, Rules, settle
from geokit.match3.gravity import Supply, no_tiles, random_tiles


def on_any_board(rule: Callable[[Board], T]) -> Callable[[Board], T]:
    @wraps(rule)
    def checked(board: Board) -> T:
        return rule(as_board(board))

    checked.__module__ = __name__  # where pickle will look for it
    return checked


find_matches = on_any_board(matching.find_matches)
legal_moves = on_any_board(matching.legal_moves)
fall = on_any_board(gravity.fall)


def cascade(
    board: Board,
    seed: int | None = None,
    refill: bool = True,
    kinds: int | None = None,
    max_rounds: int = MAX_ROUNDS,
    *,
    find_matches: Callable[[Board], Any] | None = None,
    fall: Callable[[Board], Any] | None = None,
) -> Cascade:
    """Clear every match, let the columns fall, refill, and repeat until the board is still.

    `find_matches` and `fall` are functions of your own, to use in place of geokit's.
    """
    seed = choose_seed(seed)
    given = cascade_arguments(board, seed, refill, kinds, max_rounds, find_matches=find_matches, fall=fall)
    return replace(settled(*given), seed=seed)


def cascade_arguments(
    board: Board,
    seed: int,
    refill: bool = True,
    kinds: int | None = None,
    max_rounds: int = MAX_ROUNDS,
    **own: Any,
) -> tuple[Board, Supply, Rules, int]:
    """What `settle` needs, checked."""
    board = as_board(board)
    kinds = kinds_on(board) if kinds is None else whole_number("kinds", kinds, 1, MAX_KINDS)
    new_tile = random_tiles(kinds, stream(seed, "refill")) if flag("refill", refill) else no_tiles
    return board, new_tile, rules_with(**own), whole_number("max_rounds", max_rounds, 1)


def settled(board: Board, new_tile: Supply, rules: Rules, most: int) -> Cascade:
    """`settle`, with a student's functions named as the likely cause if it runs away."""
    try:
        return settle(board, new_tile, rules, most)
    except Runaway:
        if rules == USUAL:
            raise
        raise GeokitError(
            f"The board still has matches after {most:,} rounds. Does your find_matches give cells that "
            "are no match, such as empty ones? Does your fall bring cleared tiles back?"
        ) from None


def rules_with(**own: Any) -> Rules:
    """The usual rules, but for any `find_matches` or `fall` that is given."""
    rules = USUAL
    for name, (ours, read, wanted) in REPLACEABLE.items():
        function = own.get(name)
        if function is not None and function is not ours:
            function_of(name, function, f"{name}(board)")
            rules = rules._replace(**{name: partial(_ask, function, read, wanted)})
    return rules


def _ask(function: Callable[..., Any], read: Callable[..., Any], wanted: str, board: Board) -> Any:
    seconds = seconds_for(prod(board.shape))
    return call_student(function, board, seconds=seconds, read=partial(read, board.shape), wanted=wanted)


def _read_cells(shape: Shape, answer: Any) -> set[Cell]:
    return {cell_within(shape, cell) for cell in answer}


def _read_board(shape: Shape, answer: Any) -> Board:
    # One more than any board has, as a row may be an iterator with no end.
    board = Board([list(islice(row, MAX_BOARD_SIDE + 1)) for row in answer])
    if board.shape != shape:
        raise GeokitError(f"It was given the shape {shape}, and this has the shape {board.shape}.")
    return board


# The rules that a student may replace. For each: geokit's own, how to read an answer, and what that should be.
REPLACEABLE = {
    "find_matches": (find_matches, _read_cells, "a set of cells, such as {(0, 1), (0, 2)}"),
    "fall": (fall, _read_board, "a Board, or a list of rows"),
}


def as_board(value: Any) -> Board:
    """A Board as it is, or one made from a list of rows."""
    return value if isinstance(value, Board) else Board(value)
