"""Exercises on match-3 boards: matching, gravity, cascades and bots."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, groupby, product
from operator import le
from statistics import fmean
from typing import Any

import numpy as np

from geokit.classroom.checker.model import (
    NO_WORK,
    Case,
    Challenge,
    Exercise,
    Fault,
    Growth,
    League,
    Test,
    Trial,
    as_pair,
    as_share,
    behaves_like,
    cell_set,
    every_failure,
    failures,
    of_kind,
)
from geokit.core.api.boards import as_board, cascade
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.core.words import counted
from geokit.match3 import bots
from geokit.match3.board import Board
from geokit.match3.gravity import clear, fall
from geokit.match3.matching import EMPTY, Move, find_matches, legal_moves, transpose
from geokit.match3.rounds import find_runs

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
REFILL_SEEDS = range(730_001, 730_007)  # not those that a bot which samples refills is likely to use itself
DEAD = ["ABC/BCA/CAB", "AB/CD", "ABCD/CDAB/ABCD"]


def scattered(count: int, tiles: tuple[int, ...], *texts: str) -> Iterator[Case]:
    """Some chosen boards, then random ones of many shapes."""
    yield from ((Board.from_text(text),) for text in texts)
    for seed in range(count):
        rng = stream(seed, "check")
        yield (Board([[rng.choice(tiles) for _ in range(1 + seed % 7)] for _ in range(1 + seed // 2 % 6)]),)


def as_row(trial: Trial) -> tuple[Board, set[Cell]]:
    """The board and the answer, with a line taken as a board of one row."""
    given = trial.case[0]
    if isinstance(given, Board):
        return given, cell_set(trial.result)
    return Board([given]), {(0, place) for place in trial.result}


def runs(line: list[int]) -> set[int]:
    return {col for _, col in find_matches(Board([line]))}


def misses_only(excused: Callable[[tuple[Cell, ...], Board, set[Cell]], bool]) -> Test:
    """It marks nothing wrongly, and each cell that it misses lies only in runs of some one sort."""

    def test(trial: Trial) -> bool:
        board, found = as_row(trial)
        return found <= find_matches(board) and all(
            set(run) <= found or excused(run, board, found) for run in find_runs(board)
        )

    return lambda trials: len(failures(trials)) > 4 and every_failure(test)(trials)  # fewer may fit by chance


def is_across(run: tuple[Cell, ...]) -> bool:
    return run[0][0] == run[1][0]


def matches_empties(trial: Trial) -> bool:
    board, found = as_row(trial)
    extra = found - find_matches(board)
    return find_matches(board) <= found and all(board[cell] == EMPTY for cell in extra)


MATCHING_MISTAKES = {
    "empties_match": every_failure(matches_empties),
    "three_of_five": misses_only(lambda run, board, found: len(run) > 3),
    "last_run_missed": misses_only(
        lambda run, board, found: run[-1][is_across(run)] == board.shape[is_across(run)] - 1
    ),
}


def stacks(board: Any) -> list[list[int]]:
    return [[kind for kind in column if kind != EMPTY] for column in transpose(as_board(board))]


def stops_short(trial: Trial) -> bool:
    """The tiles are in order and none has risen, but some still hang."""
    before, after = trial.case[0], trial.answer
    old, new = ([row for _, row in np.argwhere(board.to_numpy().T)] for board in (before, after))
    return stacks(after) == stacks(before) and all(map(le, old, new))


def moves_the_last_column(trial: Trial) -> bool:
    before, after = transpose(trial.case[0]), transpose(as_board(trial.result))
    return len(before) > 1 and before[-1] != after[-1]


def slides_along_rows(to_the_left: bool, board: Board) -> list[list[int]]:
    return [sorted(row, key=bool, reverse=to_the_left) for row in board]


def settle(board: Board) -> Board:
    return cascade(board, refill=False).board


def resting_boards() -> Iterator[Case]:
    chosen = [
        "AAA/ABC/ACB",
        "AAAAB",
        "B../AAA/CBB",
        "A/B/B/B/A/A",
        ".../.../AB.",
        "C../B../AAA/DBB/DCC",
        "ABC/CAB",
    ]
    nested = ("/".join(kinds[::-1] + "".join(2 * kind for kind in kinds)) for kinds in ("ABCA", "ABC" * 4))
    return ((fall(board),) for (board,) in scattered(90, (0, 1, 1, 1, 2, 2, 2, 3), *chosen, *nested))


def has_overlap(board: Board) -> bool:
    """Does some round have a long run, or runs that cross? Only then does it matter when cells clear."""
    rounds = cascade(board, refill=False).rounds
    return any(len(each.cleared) != 3 * len(each.runs) or max(map(len, each.runs)) > 3 for each in rounds)


def clears_while_scanning(trials: list[Trial]) -> bool:
    wrong = failures(trials)
    still = all(settle(as_board(trial.result)) == as_board(trial.result) for trial in wrong)
    return still and all(has_overlap(trial.case[0]) for trial in wrong)


def move_list(result: Any) -> list[Move]:
    return sorted((min(a, b), max(a, b)) for a, b in ((as_pair(a), as_pair(b)) for a, b in result))


def playable_boards() -> Iterator[Case]:
    yield from ((Board.random(2 + seed % 4, 3 + seed % 3, 3 + seed % 2, seed),) for seed in range(24))
    yield from ((Board.from_text(text),) for text in [*DEAD, "AABA", "A/B/A/A"])


def moves_where(test: Callable[..., bool], board: Board) -> list[Move]:
    return [move for move in legal_moves(board) if test(board, *move)]


def matches_at(end: int, board: Board, a: Cell, b: Cell) -> bool:
    return (a, b)[end] in find_matches(board.swapped(a, b))


def misses_the_far_edges(trial: Trial) -> bool:
    (rows, cols), legal = trial.case[0].shape, set(legal_moves(*trial.case))
    missed = legal - set(trial.answer)
    return set(trial.answer) < legal and all(row == rows - 1 or col == cols - 1 for _, (row, col) in missed)


def never_undone(order: Callable[[Move], Any], keeps: tuple[bool, ...], board: Board) -> list[Move]:
    """Try each swap in some order, and leave in place those whose success is among `keeps`."""
    cells, found = board.cells, []
    swaps = [(a, b) for a in cells for b in ((a[0], a[1] + 1), (a[0] + 1, a[1])) if b in cells]
    for move in sorted(swaps, key=order):
        swapped = board.swapped(*move)
        if works := bool(find_matches(swapped)):
            found.append(move)
        if works in keeps:
            board = swapped
    return found


SWAP_ORDERS: list[Callable[[Move], Any]] = [
    lambda move: move,
    lambda move: (move[0], move[1][1]),
    lambda move: move[1][0] - move[0][0],
    lambda move: move[0][0] - move[1][0],
]


def judge_move(move: Any, board: Board) -> Fault | None:
    legal = legal_moves(board)
    if not legal:
        return None if move is None else Fault("dead", "With no legal move, it should return None.")
    return None if move_list([move])[0] in legal else Fault("illegal", "That is not a legal move.")


@lru_cache(maxsize=1024)
def average_score(board: Board, move: Move) -> float:
    return fmean(cascade(board.swapped(*move), seed, kinds=4).score for seed in REFILL_SEEDS)


def greedy_score(board: Board) -> float:
    return average_score(board, bots.greedy(board))


def beats_greedy(trials: list[Trial]) -> float:
    """The points that its moves average, with the same boards and refills for every bot."""
    played = {trial.case[0]: trial for trial in trials if trial.result is not None and not trial.fault}
    points = {board: average_score(board, move_list([trial.result])[0]) for board, trial in played.items()}
    yours, greedy = fmean(points.values()), fmean(map(greedy_score, played))
    if yours <= 1.05 * greedy:
        worst = min(played, key=lambda board: points[board] - greedy_score(board))
        text = f"Its moves average {yours:.0f} points, and greedy's {greedy:.0f}."
        played[worst].fault = Fault("weak", text, NO_WORK)
    return round(yours, 1)


def five_rounds(board: Board) -> str:
    rounds = len(cascade(board, refill=False).rounds)
    if rounds >= 5:
        return ""
    return f"With no refills, this board settles in {counted(rounds, 'round')}. It needs five."


def share_past(depths: list[int], limit: int) -> float:
    """The share of the depths that are more than the limit."""
    return sum(depth > limit for depth in depths) / len(depths)


def lines() -> Iterator[Case]:
    yield from (
        (list(line),) for size in range(1, 6) for line in product((1, 2, 0), repeat=size) if line[0] != 2
    )
    yield from ((list(map(int, text)),) for text in ("1112222", "33333331", "222122244"))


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
        lambda result: {place.__index__() for place in result},
        forbid=["gk.find_matches"],
        growth=Growth(lambda side: ([1 + place // 4 % 3 for place in range(side * side)],), "tiles"),
    ),
    Exercise(
        "transpose",
        "transpose(rows) -> a list of lists",
        lambda: [
            ([[r * cols + c for c in range(cols)] for r in range(rows)],)
            for rows, cols in product((2, 1, 3, 4), repeat=2)
        ],
        lambda rows: [list(column) for column in zip(*rows, strict=True)],
        ["How many lists does the answer hold?", "Column 0 is item 0 of every row."],
        tidy=lambda result: [list(column) for column in result],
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
            "rows_only": behaves_like(
                lambda board: {cell for run in find_runs(board) if is_across(run) for cell in run}
            ),
            "columns_only": behaves_like(
                lambda board: {cell for run in find_runs(board) if not is_across(run) for cell in run}
            ),
            "columns_not_turned_back": behaves_like(
                lambda board: {
                    cell[:: 1 if is_across(run) else -1] for run in find_runs(board) for cell in run
                }
            ),
            **MATCHING_MISTAKES,
        },
        cell_set,
        forbid=["gk.find_matches", "gk.cascade"],
        growth=Growth(lambda side: (Board([[1 + row % 3] * side for row in range(side)]),)),
    ),
    Exercise(
        "fall",
        "fall(board) -> a Board or a list of rows",
        partial(scattered, 60, (0, 0, 1, 2, 3, 4), "A/B/./.", "A./.B/../C.", "../..", "AB"),
        fall,
        ["Each column falls alone.", "Set the gaps aside. What is the same about a column before and after?"],
        {
            "order_reversed": every_failure(
                lambda trial: stacks(trial.result) == [stack[::-1] for stack in stacks(trial.case[0])]
            ),
            "one_cell_fall": lambda trials: (
                all(map(stops_short, failures(trials))) and any(map(moves_the_last_column, failures(trials)))
            ),
            "order_changed": every_failure(
                lambda t: (
                    stacks(t.answer) != stacks(*t.case)
                    and [*map(sorted, stacks(t.answer))] == [*map(sorted, stacks(*t.case))]
                )
            ),
            "falls_the_wrong_way": behaves_like(
                lambda board: list(fall(Board(list(board)[::-1])))[::-1],
                *(partial(slides_along_rows, way) for way in (False, True)),
            ),
            "tiles_lost": every_failure(lambda t: sorted(chain(*t.answer)) != sorted(chain(*t.case[0]))),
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
            "clearing_while_scanning": clears_while_scanning,
            "matches_left": every_failure(lambda trial: find_matches(trial.answer)),
            "one_cell_fall": every_failure(lambda trial: fall(trial.answer) != trial.answer),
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
            "duplicates": every_failure(
                lambda trial: (
                    [move for move, _ in groupby(move_list(trial.result))] == legal_moves(trial.case[0])
                )
            ),
            "dead_board": every_failure(lambda trial: not legal_moves(trial.case[0])),
            "one_direction": behaves_like(
                partial(moves_where, lambda board, a, b: a[0] == b[0]),
                partial(moves_where, lambda board, a, b: a[1] == b[1]),
            ),
            "one_end_only": behaves_like(*(partial(moves_where, partial(matches_at, end)) for end in (0, 1))),
            "edge_missed": every_failure(misses_the_far_edges),
            "swap_not_undone": behaves_like(
                *(
                    partial(never_undone, *way)
                    for way in product(SWAP_ORDERS, [(True, False), (True,), (False,)])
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
        lambda: [
            *((Board.random(6, 6, 4, seed),) for seed in range(30)),
            *((Board.from_text(text),) for text in DEAD),
        ],
        lambda board: bots.lookahead(board) if legal_moves(board) else None,
        ["Greedy counts only the first round.", "Some later rounds need no refill, so they can be foreseen."],
        {
            "dead_board": every_failure(lambda trial: not legal_moves(trial.case[0])),
            "too_weak": of_kind("weak"),
        },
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
