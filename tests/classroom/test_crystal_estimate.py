"""The estimate for collecting every crystal, and the measures by which a class is ranked."""

from itertools import pairwise, permutations

import networkx as nx
import pytest

import geokit as gk
from geokit.classroom.checker.report import verdict_html
from geokit.classroom.exercises.estimating import states, steps_needed
from tests.classroom.answers import estimating as answers


@pytest.mark.slow
def test_each_better_estimate_earns_the_next_step():
    estimates = answers.zero, answers.nearest, answers.farthest, answers.farthest_pair, answers.spanning_tree
    verdicts = [gk.check("crystal_estimate", estimate) for estimate in estimates]
    assert [verdict.score for verdict in verdicts] == [0.2, 0.4, 0.6, 0.8, 1]
    assert [verdict._measure for verdict in verdicts] == [3062, 2221, 1071, 285, 58]
    assert [verdict.passed for verdict in verdicts] == [False] * 4 + [True]
    assert "1,071 states" in verdicts[2].message and "At most 400 would score 0.8" in verdicts[2].message


def test_the_steps_needed_are_those_of_the_best_order():
    for maze, cell, crystals in list(states())[::7]:
        steps = dict(nx.shortest_path_length(maze.to_networkx()))
        tours = (sum(steps[a][b] for a, b in pairwise([cell, *order])) for order in permutations(crystals))
        assert steps_needed(maze, cell, crystals) == min(tours)


@pytest.mark.parametrize(
    "estimate",
    [answers.sum_of_distances, lambda maze, cell, crystals: 99 if len(crystals) == 6 else 0],
    ids=["on a small maze", "only in the search"],
)
def test_one_that_is_too_large_fails_with_the_state_drawn(estimate):
    verdict = gk.check("crystal_estimate", estimate)
    assert (verdict.mistake, verdict.score, verdict._measure) == ("estimate_too_large", 0, None)
    assert estimate(*verdict.counterexample) > gk.tour(*verdict.counterexample).cost == verdict.expected
    assert "<img" in verdict_html(verdict)


def test_a_search_passes_one_maze_throughout():
    given = []

    def estimate(maze, cell, crystals, note=given.append):
        assert type(crystals) is frozenset and cell not in crystals
        note(maze)
        return answers.spanning_tree(maze, cell, crystals)

    assert gk.check("crystal_estimate", estimate)
    searched = [id(maze) for maze in given if len(maze.goals) == 8]
    assert len(searched) > 58 and len(set(searched)) == 1


@pytest.mark.usefixtures("no_repairs")
def test_a_cache_that_ignores_the_maze_is_named():
    known = {}

    def estimate(maze, cell, crystals):
        for crystal in crystals - known.keys():
            known[crystal] = gk.distances(maze, crystal)
        return max((known[crystal][cell] for crystal in crystals), default=0)

    assert gk.check("crystal_estimate", estimate).mistake == "state_kept"


@pytest.mark.slow
@pytest.mark.usefixtures("no_repairs")
def test_bots_are_measured_on_the_same_boards():
    def bot(choose):
        def points(board, move):
            return gk.cascade(board.swapped(*move), refill=False).score

        return lambda board: choose(gk.legal_moves(board), key=lambda move: points(board, move), default=None)

    best, worst = gk.check("bot", bot(max)), gk.check("bot", bot(min))
    assert best._measure > worst._measure > 0 and f"Points a move: {best._measure:g}" in best.message
    assert gk.check("bot", lambda board: ((0, 0), (0, 1)))._measure is None
