"""Bots, and how they are compared."""

import re

import pytest

import geokit as gk
from geokit.games.experiments.tournament import t_critical
from tests import oracles


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "games", "moves", "side", "kinds"),
    [(["lookahead", "greedy"], 14, 10, 6, 6), (["greedy", "random"], 30, 6, 12, 8)],
)
def test_lookahead_beats_greedy_beats_random(bots, games, moves, side, kinds):
    """More kinds mean less luck, and so fewer games. Greedy needs a board with long runs to choose."""
    better, worse = gk.tournament(bots, games, moves, side, side, kinds, seed=1).table
    assert [better.bot, worse.bot] == bots and better.low > worse.high


@pytest.mark.parametrize("name", gk.bots.__all__)
def test_a_bot_is_a_plain_function_of_the_board(name):
    bot, board = getattr(gk.bots, name), gk.Board.random(4, 5, seed=2)
    assert bot(board) in (moves := oracles.moves(list(board))) and len(moves) > 3
    assert bot(board) == bot(gk.Board(board)) == gk.watch(name, board).result


def test_bad_bots_forfeit_and_their_boards_are_kept():
    def loops(board):
        while True:
            pass

    seeds_seen = []
    bots = {
        "crash": lambda board: seeds_seen.append(board.seed) or 1 / 0,
        "loop": loops,
        "illegal": lambda board: ((0, 0), (5, 5)),
        "nothing": lambda board: None,
        "fine": "greedy",
    }
    result = gk.tournament(bots, games=2, moves=2, seed=5, seconds=0.05)
    assert {row.bot: row.forfeits for row in result.table} == dict.fromkeys(bots, 2) | {"fine": 0}
    told = [
        "at line .* ZeroDivisionError",
        "loops was stopped at line",
        "not neighbours",
        "returned None at line",
    ]
    for forfeit, reason in zip(result.forfeits, told, strict=False):
        assert re.search(reason, forfeit.reason)
    assert result.forfeits[-1].board == gk.Match3(seed=6).board and seeds_seen == [None, None]


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (100, 1.984)])
def test_students_t_table(freedom, t):
    assert t_critical(freedom) == pytest.approx(t, abs=0.001)
