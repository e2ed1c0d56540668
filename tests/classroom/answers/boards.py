import re
from functools import partial
from itertools import groupby

import numpy as np

import geokit as gk
from geokit.match3.gravity import fall
from geokit.match3.matching import find_matches, legal_moves
from tests import oracles
from tests.classroom.answers import right, wrong


def by_grouping(line, empties=False, most=99):
    groups = [
        (kind, [place for place, _ in group])
        for kind, group in groupby(enumerate(line), lambda pair: pair[1])
    ]
    return [
        place for kind, places in groups if len(places) >= 3 and (kind or empties) for place in places[:most]
    ]


def by_window(line, empties=False, short=0):
    starts = range(len(line) - 2 - short)
    return {
        i + k
        for i in starts
        if line[i] == line[i + 1] == line[i + 2] and (line[i] or empties)
        for k in range(3)
    }


def forgets_the_last_group(line):
    found, start = set(), 0
    for place in range(1, len(line)):
        if line[place] != line[start]:
            if place - start >= 3 and line[start]:
                found |= set(range(start, place))
            start = place
    return found


def in_threes(line):
    return {
        place for run in re.finditer(r"([1-9])\1\1", "".join(map(str, line))) for place in range(*run.span())
    }


def on_boards(scan, columns=True):
    def find_matches(board):
        across = {(r, c) for r, row in enumerate(board) for c in scan(row)}
        return across | {
            (r, c) for c, col in enumerate(zip(*board, strict=True)) for r in scan(col) if columns
        }

    return find_matches


for scan in by_grouping, by_window:
    right("runs")(scan), right("find_matches")(on_boards(scan))
    wrong("find_matches", "rows_only")(on_boards(scan, columns=False))
for mistake, scan in [
    ("last_run_missed", forgets_the_last_group),
    ("last_run_missed", lambda line: by_window(line, short=1)),
    ("three_of_five", in_threes),
    ("three_of_five", lambda line: by_grouping(line, most=3)),
    ("empties_match", lambda line: by_grouping(line, empties=True)),
    ("empties_match", lambda line: by_window(line, empties=True)),
]:
    wrong("runs", mistake)(scan), wrong("find_matches", mistake)(on_boards(scan))
wrong("find_matches", "row_col_swapped")(lambda board: {(c, r) for r, c in find_matches(board)})

right("transpose")(lambda rows: list(zip(*rows, strict=True)))
right("transpose")(lambda rows: np.array(rows).T)
wrong("transpose", "assumes_square")(
    lambda rows: [[rows[c][r] for c in range(len(rows))] for r in range(len(rows))]
)

right("fall")(lambda board: oracles.fallen(list(board)))
right("fall")(lambda board: np.array([sorted(column, key=bool) for column in board.to_numpy().T]).T)
wrong("fall", "order_reversed")(lambda board: fall(gk.Board(list(board)[::-1])))


@wrong("fall", "order_reversed")
def stacks_from_the_top(board):
    rows = np.zeros(board.shape, int)
    for col in range(board.shape[1]):
        for place, kind in enumerate(row[col] for row in board if row[col]):
            rows[-1 - place, col] = kind
    return rows


def one_pass(order):
    def fall(board):
        rows = [list(row) for row in board]
        for r, c in order(board.cells):
            if r + 1 < len(rows) and not rows[r + 1][c]:
                rows[r + 1][c], rows[r][c] = rows[r][c], 0
        return rows

    return fall


wrong("fall", "one_cell_fall")(one_pass(list)), wrong("fall", "one_cell_fall")(one_pass(reversed))


def one_round(board):
    array = board.to_numpy()
    for cell in find_matches(board):
        array[cell] = 0
    return fall(gk.Board(array))


right("settle")(lambda board: oracles.settled(list(board))[0])
wrong("settle", "one_round_only")(one_round)
wrong("settle", "one_round_only")(lambda board: one_round(board) if find_matches(board) else board)
wrong("settle", "no_gravity")(
    lambda board: [
        [kind * ((r, c) not in find_matches(board)) for c, kind in enumerate(row)]
        for r, row in enumerate(board)
    ]
)
wrong("settle", "input_unchanged")(lambda board: board)
wrong("fall", "falls_the_wrong_way")(lambda board: [sorted(row, key=bool) for row in board])
right("fall")(
    lambda board: zip(*[sorted(column, key=bool) for column in zip(*board, strict=True)], strict=True)
)
right("transpose")(lambda rows: [reversed(column) for column in zip(*rows[::-1], strict=True)])


@right("settle")
def recursively(board):
    return recursively(one_round(board)) if find_matches(board) else board


@wrong("settle", "clearing_while_scanning")
def clears_each_triple(board):
    while find_matches(board):
        tiles = board.to_numpy()
        for line in [*tiles, *tiles.T]:
            for i in range(len(line) - 2):
                if line[i] == line[i + 1] == line[i + 2]:
                    line[i : i + 3] = 0
        board = fall(gk.Board(tiles))
    return board


@wrong("settle", "clearing_while_scanning")
def clears_rows_then_columns(board):
    rows = [list(row) for row in board]
    while oracles.matches(rows):
        for _ in range(2):
            rows = [[0 if c in by_window(row) else kind for c, kind in enumerate(row)] for row in rows]
            rows = list(zip(*rows, strict=True))
        rows = oracles.fallen(rows)
    return rows


def some_moves(test):
    return lambda board: [(a, b) for a, b in legal_moves(board) if test(board, a, b)]


wrong("legal_moves", "one_direction")(some_moves(lambda board, a, b: a[0] == b[0]))
wrong("legal_moves", "one_end_only")(some_moves(lambda board, a, b: b in find_matches(board.swapped(a, b))))
wrong("legal_moves", "edge_missed")(some_moves(lambda board, a, b: a[0] + 1 < len(board)))
wrong("find_matches", "columns_only")(
    lambda board: {(r, c) for c, col in enumerate(board.to_numpy().T) for r in by_window(col)}
)
wrong("fall", "order_changed")(lambda board: np.sort(board.to_numpy(), axis=0))
wrong("fall", "tiles_lost")(lambda board: np.minimum(fall(board).to_numpy(), 3))
right("share_past")(lambda depths, limit: (np.array(depths) > limit).mean())
right("share_past")(lambda depths, limit: 1 - len([d for d in depths if d <= limit]) / len(depths))
wrong("share_past", "count_not_share")(lambda depths, limit: sum(d > limit for d in depths))
wrong("share_past", "too_high")(lambda depths, limit: (np.array(depths) >= limit).mean())

right("legal_moves")(lambda board: oracles.moves(list(board)))
right("legal_moves")(lambda board: {frozenset(move) for move in from_both_ends(board)})
wrong("legal_moves", "duplicates")(lambda board: [m for a, b in legal_moves(board) for m in ((a, b), (b, a))])
wrong("legal_moves", "dead_board")(lambda board: legal_moves(board) or None)
wrong("legal_moves", "dead_board")(lambda board: [(moves := legal_moves(board))[0], *moves[1:]])


@wrong("legal_moves", "duplicates")
def from_both_ends(board):
    return [
        (a, b)
        for a in board.cells
        for b in gk.Maze(*board.shape).adjacent(a)
        if find_matches(board.swapped(a, b))
    ]


@wrong("legal_moves", "swap_not_undone")
def loses_the_board(board):
    for r, c in board.cells:
        for other in (r, c + 1), (r + 1, c):
            if other in board.cells:
                board = board.swapped((r, c), other)
                if find_matches(board):
                    yield (r, c), other


@wrong("legal_moves", "swap_not_undone")
def undoes_only_failures(board):
    rows, moves = list(board), []
    for a in board.cells:
        for b in (a[0] + 1, a[1]), (a[0], a[1] + 1):
            if b in board.cells and oracles.matches(tried := oracles.swapped(rows, a, b)):
                rows = tried
                moves.append((a, b))
    return moves


def points(board, refill, move):
    return sum(
        gk.cascade(board.swapped(*move), seed, refill).score for seed in range(10, 14 if refill else 11)
    )


right("bot")(lambda board: max(legal_moves(board), key=partial(points, board, False), default=None))
right("bot")(lambda board: min(legal_moves(board), key=lambda m: -points(board, True, m), default=None))
wrong("bot", "forbidden")(lambda board: gk.bots.lookahead(board))
wrong("bot", "dead_board")(lambda board: legal_moves(board)[0])
wrong("bot", "dead_board")(lambda board: max(legal_moves(board), default=((0, 0), (0, 1))))
wrong("bot", "too_weak")(lambda board: gk.bots.greedy(board) if legal_moves(board) else None)
wrong("bot", "too_weak")(lambda board: min(legal_moves(board), default=None))
wrong("settle", "matches_left")(lambda board: one_round(one_round(one_round(board))))


wrong("runs", "kinds_not_places")(
    lambda line: {kind for kind, same in groupby(line) if kind and len([*same]) > 2}
)
wrong("fall", "transposed")(lambda board: [sorted(column, key=bool) for column in zip(*board, strict=True)])


@wrong("find_matches", "columns_not_turned_back")
def not_turned_back(board):
    lines = [*enumerate(board), *enumerate(zip(*board, strict=True))]
    return {(number, place) for number, line in lines for _, place in find_matches(gk.Board([line]))}
