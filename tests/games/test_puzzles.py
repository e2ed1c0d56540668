"""Games with a limit on moves."""

from itertools import product

import numpy as np
import pytest

import geokit as gk
from tests import oracles

B = gk.Board.from_text


def fewest_moves(rows, target, limit):
    states = [(rows, 0)]
    for count in range(1, limit + 1):
        outcomes = [
            (oracles.settled(oracles.swapped(g, *move)), score)
            for g, score in states
            for move in oracles.moves(g)
        ]
        states = [(grid, score + points) for (grid, points), score in outcomes]
        if any(score >= target if target else not np.any(grid) for grid, score in states):
            return count
    return None


@pytest.mark.parametrize(("goal", "moves", "seed"), list(product(["clear", "score"], [1, 2, 3], [0, 1, 2])))
def test_puzzles_take_just_their_moves_and_hints_win_them(goal, moves, seed):
    puzzle = gk.Puzzle.random(5, 5, max_moves=moves, goal=goal, seed=seed)
    assert fewest_moves(list(puzzle.board), puzzle.target, moves) == moves == len(puzzle.solve())
    for _ in range(moves):
        assert puzzle.status == "playing"
        assert not any(played.new_tiles for played in puzzle.swap(*puzzle.hint()).rounds)
    assert puzzle.status == "won"


def test_an_impossible_puzzle_is_lost():
    puzzle = gk.Puzzle(B("AABA"), max_moves=2)
    assert puzzle.solve() is None and puzzle.hint() is None
    puzzle.swap((0, 2), (0, 3))
    assert puzzle.status == "lost"


def test_limited_moves():
    game = gk.Match3(seed=1, max_moves=1, target=10**6)
    game.swap(*game.hint())
    with pytest.raises(gk.IllegalMove, match="lost"):
        game.swap(*game.hint())
    game.undo()
    assert game.status == "playing"
