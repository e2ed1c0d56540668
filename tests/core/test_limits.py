"""Long work finishes in step with its size, shows progress, or is refused at once."""

from itertools import permutations

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geokit as gk
from geokit.core import progress
from geokit.core.api import bots
from geokit.maze import search


@given(st.sampled_from(["square", "hex", "rings"]), st.integers(2, 6), st.floats(0, 1), st.integers(0, 99))
def test_the_longest_path_agrees_with_networkx(grid, side, loops, seed):
    maze = gk.generate(side, side + 1, "kruskal", seed, loops=loops**2, grid=grid)
    assert gk.metrics(maze).longest_path == networkx.diameter(maze.to_networkx())


@pytest.mark.parametrize("width", [1, 2])
def test_a_ring_takes_a_few_floods(monkeypatch, width):
    floods, distances = [], search.distances
    monkeypatch.setattr(search, "distances", lambda *args: floods.append(1) or distances(*args))
    ring = gk.Maze.from_array(np.pad(np.zeros((100, 150)), width, constant_values=1), wall=0)
    assert gk.metrics(ring).longest_path == 100 + 150 + 4 * width - 2
    assert len(floods) < 30


@pytest.mark.parametrize("grid", ["hex", "rings"])
def test_a_tour_of_another_grid_is_the_cheapest(grid):
    maze = gk.generate(5, 6, "prim", 1, loops=0.5, terrain=0.3, grid=grid)
    targets, cost = maze.cells[3::7][:4], dict(networkx.all_pairs_dijkstra_path_length(maze.to_networkx()))
    best = min(
        sum(cost[a][b] for a, b in zip((maze.start, *order), order, strict=False))
        for order in permutations(targets)
    )
    assert gk.tour(maze, targets=targets).cost == pytest.approx(best)


def test_too_many_moves_are_refused_at_once():
    with pytest.raises(gk.GeokitError, match="moves must be a whole number from 1 to 1,000,000"):
        gk.simulate(boards=1, moves=50_000_000)


def test_three_kinds_give_the_released_scores():
    assert gk.simulate(50, 5, seed=1, kinds=3).scores.sum() == 91_140


@pytest.mark.parametrize("bot", [bots.greedy, bots.lookahead, bots.monte_carlo])
def test_a_slow_bot_shows_progress_and_a_quick_one_does_not(bot, monkeypatch, capsys):
    board = gk.Board.random(5, 5, seed=1)
    monkeypatch.setattr("sys.gettrace", lambda: None)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 1e9)
    move = bot(board)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    assert bot(board) == move and "Moves" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("work", "label"),
    [
        (lambda: gk.Puzzle.random(goal="score", seed=1).board, "Boards"),
        (lambda: gk.generate(2, 60, "aldous_broder", 1), "Carving"),
    ],
)
def test_a_long_search_shows_progress_and_gives_the_same(work, label, monkeypatch, capsys):
    quiet = work()
    monkeypatch.setattr("sys.gettrace", lambda: None)
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    assert work() == quiet and label in "".join(capsys.readouterr())


def test_a_bar_inside_another_leaves_no_blank_lines(monkeypatch, capsys):
    monkeypatch.setattr("sys.gettrace", lambda: None)
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    for _ in progress.progress(range(3), "Outer"):
        list(progress.progress(range(3), "Inner"))
    shown = "".join(capsys.readouterr())
    assert "Outer" in shown and "Inner" in shown
    assert "\n" not in shown


def squares(board):
    """Counts gaps too, as a student's often does."""
    rows, found = list(board), set()
    for row in range(len(rows) - 1):
        for col in range(len(rows[0]) - 1):
            cells = [(row, col), (row + 1, col), (row, col + 1), (row + 1, col + 1)]
            if len({rows[r][c] for r, c in cells}) == 1:
                found.update(cells)
    return found


def fall_left(board):
    return [sorted(row, key=lambda kind: kind == 0) for row in board]


@pytest.mark.parametrize("name", bots.__all__)
def test_bots_follow_a_games_own_rules(name):
    game = gk.Match3(4, 5, 3, seed=2, find_matches=squares, fall=fall_left)
    for _ in range(2):
        move = getattr(bots, name)(game.board, find_matches=squares, fall=fall_left)
        assert move == bots.following(getattr(bots, name), game._rules)(game.board)
        assert squares(game.board.swapped(*move)) and game.swap(*move).score >= 40


def test_lookahead_reckons_with_the_games_own_fall():
    boards = [gk.Board.random(5, 5, seed=seed) for seed in range(8)]
    assert any(bots.lookahead(board) != bots.lookahead(board, fall=fall_left) for board in boards)
