"""Exercises on match-3 boards: matching, gravity, cascades and bots."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, product
from operator import index, not_
from statistics import fmean
from typing import Any

import numpy as np

from geokit.classroom.checker.compare import same
from geokit.classroom.checker.model import (
    NO_WORK,
    Cases,
    Challenge,
    Exercise,
    Fault,
    Function,
    Growth,
    League,
    Test,
    Trial,
    Trials,
    as_share,
    cell_list,
    cell_set,
    failures,
)
from geokit.classroom.checker.patterns import (
    all_of,
    behaves_like,
    but_not,
    every_failure,
    only_on,
    whenever_wrong,
)
from geokit.classroom.exercises.tables import grid_of
from geokit.core.api.boards import as_board, cascade
from geokit.core.arguments import Cell
from geokit.core.words import counted
from geokit.match3 import bots, matching
from geokit.match3.board import Board
from geokit.match3.gravity import clear, fall
from geokit.match3.matching import EMPTY, Move, Rows, find_matches, is_dead, legal_moves, swaps, transpose
from geokit.match3.rounds import Line, find_runs

MATCHED = [
    "AAA/ABC/ACB",
    "AAAAAB",
    "A/A/A/A/A/B",
    "BCA/AAB",
    ".../..A/.BA",
    "AAABBB",
    "AB/AB/AB/CA",
    "AAA/BCB/AAA",
    "ABA/ACA/ABA",
]
RESTING = [
    "AAA/ABC/ACB",
    "AAAAB",
    "B../AAA/CBB",
    "A/B/B/B/A/A",
    ".../.../AB.",
    "C../B../AAA/DBB/DCC",
    "ABC/CAB",
]
# In these columns, each round's run is wedged into the next one's.
NESTED = ["A/C/B/A/A/A/B/B/C/C/A/A", "C/B/A/" * 4 + "/".join("AABBCC" * 4)]
REFILL_SEEDS = range(730_001, 730_007)  # not those that a bot which samples refills is likely to use itself
DEAD = ["ABC/BCA/CAB", "AB/CD", "ABCD/CDAB/ABCD"]


def scattered(count: int, tiles: Sequence[int], *texts: str) -> Iterator[Board]:
    """Some chosen boards, then random ones of many shapes."""
    yield from map(Board.from_text, texts)
    for seed in range(count):
        yield Board(grid_of(1 + seed // 2 % 6, 1 + seed % 7, tiles, seed, "check"))


def as_row(trial: Trial) -> tuple[Board, set[Cell]]:
    """The board and the answer, with a line taken as a board of one row."""
    given = trial.case[0]
    if isinstance(given, Board):
        return given, cell_set(trial.result)
    return Board([given]), {(0, place) for place in trial.result}


def runs(line: Sequence[int]) -> set[int]:
    return set().union(*matching.runs(line))


def misses_only(is_excused: Callable[[Line, Board], bool]) -> Test:
    """It marks nothing wrongly, and each cell that it misses lies only in runs of some one sort."""

    def test(trial: Trial) -> bool:
        board, found = as_row(trial)
        missed = [run for run in find_runs(board) if not found.issuperset(run)]
        return found <= find_matches(board) and all(is_excused(run, board) for run in missed)

    return all_of(lambda trials: len(failures(trials)) > 4, every_failure(test))  # fewer may fit by chance


def is_across(run: Line) -> bool:
    return run[0][0] == run[1][0]


def reaches_the_end(run: Line, board: Board) -> bool:
    axis = 1 if is_across(run) else 0
    return run[-1][axis] == board.shape[axis] - 1


def matches_empties(trial: Trial) -> bool:
    board, found = as_row(trial)
    return {cell for cell in found if board[cell] != EMPTY} == find_matches(board)


def along_rows(rows: Rows) -> set[Cell]:
    return {(row, col) for row, line in enumerate(rows) for col in runs(line)}


MATCHING_MISTAKES = {
    "empties_match": every_failure(matches_empties),
    "three_of_five": misses_only(lambda run, board: len(run) > 3),
    "last_run_missed": misses_only(reaches_the_end),
}


def stops_short(after: Board, before: Board) -> bool:
    """The tiles are in order and none has risen, but some still hang."""
    old, new = (board.to_numpy().T.nonzero()[1] for board in (before, after))
    return fall(after) == fall(before) and all(old <= new)


def skips_the_last_column(after: Board, before: Board) -> bool:
    return before.shape[1] == 1 or transpose(before)[-1] == transpose(after)[-1]


def reorders(after: Board, before: Board) -> bool:
    has_same_tiles = same(np.sort(after.to_numpy(), axis=0), np.sort(before.to_numpy(), axis=0))
    return has_same_tiles and fall(after) != fall(before)


def upside_down(board: Board) -> Board:
    return Board(list(board)[::-1])


def settle(board: Board) -> Board:
    return cascade(board, refill=False).board


def resting_boards() -> Cases:
    return map(fall, scattered(90, (0, 1, 1, 1, 2, 2, 2, 3), *RESTING, *NESTED))


def clears_while_scanning(yours: Board, board: Board) -> bool:
    """It settles, but is wrong where a round has a long run, or runs that cross."""
    rounds = cascade(board, refill=False).rounds
    has_overlap = any(
        len(each.cleared) != 3 * len(each.runs) or max(map(len, each.runs)) > 3 for each in rounds
    )
    return has_overlap and settle(yours) == yours


def move_list(result: Any) -> list[Any]:
    return sorted(tuple(sorted(cell_list((a, b)))) for a, b in result)


def playable_boards() -> Cases:
    for seed in range(24):
        yield Board.random(2 + seed % 4, 3 + seed % 3, 3 + seed % 2, seed)
    yield from map(Board.from_text, [*DEAD, "AABA", "A/B/A/A"])


def moves_along(across: bool, board: Board) -> list[Move]:
    return [move for move in legal_moves(board) if is_across(move) == across]


def moves_matching_at(end: int, board: Board) -> list[Move]:
    return [move for move in legal_moves(board) if move[end] in find_matches(board.swapped(*move))]


def misses_the_far_edges(yours: list[Move], board: Board) -> bool:
    (rows, cols), legal = board.shape, set(legal_moves(board))
    return set(yours) < legal and all(
        row == rows - 1 or col == cols - 1 for _, (row, col) in legal - set(yours)
    )


def never_undone(order: Callable[[Move], Any], keeps: set[bool], board: Board) -> list[Move]:
    """Try each swap in some order, and leave in place those whose success is among `keeps`."""
    found = []
    for move in sorted(swaps(*board.shape), key=order):
        swapped = board.swapped(*move)
        if works := bool(find_matches(swapped)):
            found.append(move)
        if works in keeps:
            board = swapped
    return found


SWAP_ORDERS: list[Function] = [  # by cells, right or down first; then all of one direction before the other
    tuple,
    lambda move: (move[0], is_across(move)),
    is_across,
    lambda move: not is_across(move),
]


def judge_move(move: Any, board: Board) -> None:
    if is_dead(board):
        if move is not None:
            raise Fault("dead", "With no legal move, it should return None.")
    elif move_list([move])[0] not in legal_moves(board):
        raise Fault("illegal", "That is not a legal move.")


@lru_cache(maxsize=1024)
def average_score(board: Board, move: Move) -> float:
    return fmean(cascade(board.swapped(*move), seed, kinds=4).score for seed in REFILL_SEEDS)


def greedy_score(board: Board) -> float:
    return average_score(board, bots.greedy(board))


def beats_greedy(trials: Trials) -> float:
    """The points that its moves average, with the same boards and refills for every bot."""
    played = {trial.case[0]: trial for trial in trials if trial.result is not None and not trial.fault}
    points = {board: average_score(board, move_list([trial.result])[0]) for board, trial in played.items()}
    yours, greedy = fmean(points.values()), fmean(map(greedy_score, played))
    if yours <= 1.05 * greedy:
        worst = min(played, key=lambda board: points[board] - greedy_score(board))
        text = f"Its moves average {yours:.0f} points, and greedy's {greedy:.0f}."
        played[worst].fault = Fault("too_weak", text, NO_WORK)
    return round(yours, 1)


def five_rounds(board: Board) -> str:
    rounds = len(cascade(board, refill=False).rounds)
    if rounds >= 5:
        return ""
    return f"With no refills, this board settles in {counted(rounds, 'round')}. It needs five."


def share_past(depths: list[int], limit: int) -> float:
    """The share of the depths that are more than the limit."""
    return sum(depth > limit for depth in depths) / len(depths)


def lines() -> Cases:
    for size in range(1, 6):
        yield from (list(line) for line in product((1, 2, 0), repeat=size) if line[0] != 2)
    yield from (list(map(int, text)) for text in ("1112222", "33333331", "222122244"))


EXERCISES = [
    Exercise(
        "runs",
        "runs(line) -> a set of positions",
        lines,
        runs,
        ["Walk along the line, and remember where the present group began.", "When does the last group end?"],
        {
            "kinds_not_places": behaves_like(lambda line: {line[place] for place in runs(line)}),
            **MATCHING_MISTAKES,
        },
        lambda result: set(map(index, result)),
        forbid=["gk.find_matches"],
        growth=Growth(lambda side: [1 + place // 4 % 3 for place in range(side * side)], "tiles"),
    ),
    Exercise(
        "transpose",
        "transpose(rows) -> a list of lists",
        lambda: [
            np.arange(rows * cols).reshape(rows, cols).tolist()
            for rows, cols in product((2, 1, 3, 4), repeat=2)
        ],
        lambda rows: np.transpose(rows).tolist(),
        ["How many lists does the answer hold?", "Column 0 is item 0 of every row."],
        tidy=lambda result: list(map(list, result)),
    ),
    Exercise(
        "find_matches",
        "find_matches(board) -> a set of cells",
        partial(scattered, 90, (0, 1, 1, 1, 2, 2, 8), *MATCHED),
        find_matches,
        [
            "Solve one line first. Then every row is that same problem.",
            "A column is a row of the transposed board.",
        ],
        {
            "rows_only": behaves_like(along_rows),
            "columns_only": behaves_like(lambda board: {cell[::-1] for cell in along_rows(transpose(board))}),
            "columns_not_turned_back": behaves_like(
                lambda board: along_rows(board) | along_rows(transpose(board))
            ),
            **MATCHING_MISTAKES,
        },
        cell_set,
        forbid=["gk.find_matches", "gk.cascade"],
        growth=Growth(lambda side: Board([[1 + row % 3] * side for row in range(side)])),
    ),
    Exercise(
        "fall",
        "fall(board) -> a Board or a list of rows",
        partial(scattered, 60, (0, 0, 1, 2, 3, 4), "A/B/./.", "A./.B/../C.", "../..", "AB"),
        fall,
        ["Each column falls alone.", "Set the gaps aside. What is the same about a column before and after?"],
        {
            "order_reversed": whenever_wrong(lambda yours, board: yours == fall(upside_down(board))),
            "one_cell_fall": all_of(
                whenever_wrong(stops_short), but_not(whenever_wrong(skips_the_last_column))
            ),
            "order_changed": whenever_wrong(reorders),
            "falls_the_wrong_way": behaves_like(
                lambda board: upside_down(fall(upside_down(board))),
                lambda board: [sorted(row, key=bool) for row in board],
                lambda board: [sorted(row, key=not_) for row in board],
            ),
            "tiles_lost": whenever_wrong(lambda yours, board: sorted(chain(*yours)) != sorted(chain(*board))),
        },
        as_board,
        forbid=["gk.fall", "gk.cascade"],
    ),
    Exercise(
        "settle",
        "settle(board) -> a Board or a list of rows",
        resting_boards,
        settle,
        ["One round is: find, clear, fall.", "How do you know that there will be no further round?"],
        {
            "one_round_only": behaves_like(lambda board: fall(clear(board, find_matches(board)))),
            "no_gravity": behaves_like(lambda board: clear(board, find_matches(board))),
            "clearing_while_scanning": whenever_wrong(clears_while_scanning),
            "matches_left": whenever_wrong(lambda yours, board: find_matches(yours)),
            "one_cell_fall": whenever_wrong(lambda yours, board: fall(yours) != yours),
        },
        as_board,
        forbid=["gk.cascade"],
    ),
    Exercise(
        "share_past",
        "share_past(depths, limit) -> a number from 0 to 1",
        lambda: product(
            [[1], [1, 2, 3, 4], [10, 11, 10, 1, 12], [3, 3, 3], [4, 1, 4, 2, 11, 1, 1]], [0, 1, 3, 10]
        ),
        share_past,
        ["Count, then divide.", "Is a cascade of exactly ten rounds cut short by a limit of ten?"],
        {"count_not_share": behaves_like(lambda depths, limit: share_past(depths, limit) * len(depths))},
        as_share,
    ),
    Exercise(
        "legal_moves",
        "legal_moves(board) -> a list of pairs of cells",
        playable_boards,
        legal_moves,
        [
            "Try each swap, and see whether it makes a match.",
            "Which two of a cell's four neighbours are enough?",
        ],
        {
            "duplicates": whenever_wrong(lambda yours, board: set(yours) == set(legal_moves(board))),
            "dead_board": only_on(is_dead),
            "one_direction": behaves_like(partial(moves_along, True), partial(moves_along, False)),
            "one_end_only": behaves_like(partial(moves_matching_at, 0), partial(moves_matching_at, 1)),
            "edge_missed": whenever_wrong(misses_the_far_edges),
            "swap_not_undone": behaves_like(
                *(
                    partial(never_undone, *way)
                    for way in product(SWAP_ORDERS, [{True, False}, {True}, {False}])
                )
            ),
        },
        move_list,
        admits=lambda board: not find_matches(board),
        forbid=["gk.legal_moves"],
        steps=2_000_000,
    ),
    Exercise(
        "bot",
        "bot(board) -> a pair of cells, or None",
        lambda: [*(Board.random(6, 6, 4, seed) for seed in range(30)), *map(Board.from_text, DEAD)],
        lambda board: bots.lookahead(board) if legal_moves(board) else None,
        ["Greedy counts only the first round.", "Some later rounds need no refill, so they can be foreseen."],
        {"dead_board": only_on(is_dead)},
        judge=judge_move,
        overall=beats_greedy,
        league=League("points a move", lower_is_better=False),
        forbid=["gk.bots.lookahead", "gk.bots.monte_carlo"],
        shrinks=False,
        steps=6_000_000,
    ),
    Challenge(
        "five_rounds",
        Board,
        five_rounds,
        lambda board: any(map(any, board)),
        [
            "Work backwards from the last round.",
            "Split a run in two, and wedge the round before it into the gap.",
        ],
    ),
]
