import random
from itertools import pairwise, permutations
from math import inf
from statistics import median

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import geokit as gk
from geokit.core.api.solve import SOLVERS
from tests import oracles

LEVEL = "01001111/01001001/01001101/01100101/00111101/00000001/00000001/00001111"
ON_ANY_SQUARES = [name for name in SOLVERS if name != "jump_point"]
terrain = oracles.grids([0, 0, 1, 1, 1, 1, 2, 7], most=7).filter(lambda rows: any(map(any, rows)))


def test_the_hand_written_level():
    assert len(gk.solve(gk.Maze.from_text(LEVEL), (0, 1), (7, 4), "bfs").path) - 1 == 26


def test_costs_are_paid_on_entry():
    assert gk.solve(gk.Maze.from_array([[1, 2, 1, 1], [1, 1, 1, 1]]), (0, 0), (0, 3)).cost == 4


@given(terrain, st.booleans(), st.randoms())
def test_solvers_agree_with_networkx(rows, diagonal, rng):
    maze, graph = gk.Maze.from_array(rows, wall=0), oracles.graph_of_costs(rows, diagonal)
    maze.diagonal = diagonal
    for name in ON_ANY_SQUARES:
        check_against_networkx(name, maze, graph, rng.choice(maze.cells), rng.choice(maze.cells))


def check_against_networkx(name, maze, graph, start, goal):
    route = gk.solve(maze, start, goal, name)
    assert route == gk.solve(maze, start, goal, name)
    if not route.path:
        assert route.cost == inf and nx.has_path(graph, start, goal) == ("island" in route.note)
        assert name == "wall_follower" or not nx.has_path(graph, start, goal)
        return
    assert (route.path[0], route.path[-1]) == (start, goal)
    assert route.cost == pytest.approx(nx.path_weight(graph, route.path, "weight"))
    if name in ("dijkstra", "astar"):
        assert route.cost == pytest.approx(nx.dijkstra_path_length(graph, start, goal))
    if name in ("bfs", "bidirectional", "dead_end_filling"):
        assert len(route.path) - 1 == nx.shortest_path_length(graph, start, goal)


@pytest.mark.parametrize("name", ON_ANY_SQUARES)
def test_every_solver_finds_the_one_path_in_a_perfect_maze(name):
    maze = gk.generate(9, 11, "kruskal", 4)
    assert gk.solve(maze, (4, 4), (0, 9), name).path == nx.shortest_path(
        oracles.graph_of(maze), (4, 4), (0, 9)
    )


@pytest.mark.parametrize("seed", range(30))
def test_jump_point_finds_the_cheapest_path(seed):
    rng = random.Random(seed)
    if seed % 3:
        price, share = rng.choice([1, 4]), rng.choice([0.05, 0.2, 0.35])
        rows = [[price * (rng.random() > share) for _ in range(15)] for _ in range(12)]
        maze, graph = gk.Maze.from_array(rows, wall=0), oracles.graph_of_costs(rows, diagonal=True)
        maze.diagonal = True
    else:
        maze = gk.generate(10, 12, seed=seed, loops=rng.choice([0.5, 0.8, 0.95]))
        maze.diagonal = True
        graph = maze.to_networkx()
    start = rng.choice(maze.cells)
    cheapest = nx.single_source_dijkstra_path_length(graph, start)
    for goal in maze.cells:
        route = gk.solve(maze, start, goal, "jump_point")
        assert route.cost == pytest.approx(cheapest.get(goal, inf))
        assert not route.path or (
            (route.path[0], route.path[-1]) == (start, goal) and nx.is_path(graph, route.path)
        )


def test_jump_point_refuses_what_it_would_get_wrong():
    class Uphill(gk.Maze):
        def cost(self, a, b):
            return 1 + (b < a)

    muddy, uphill = gk.Maze.from_text("S5/.G"), Uphill(2, 2)
    muddy.diagonal = uphill.diagonal = True
    for maze, cause in (gk.generate(3, 3), "diagonal"), (muddy, "cost the same"), (uphill, "cost the same"):
        with pytest.raises(gk.GeokitError, match=cause):
            gk.solve(maze, algorithm="jump_point")


def test_bidirectional_says_when_it_may_not_be_cheapest():
    route = gk.solve(gk.Maze.from_text("S9G/..."), algorithm="bidirectional")
    assert route.cost == 10 and "counts steps" in route.note and route.note in repr(route)
    assert gk.solve(gk.Maze.from_text("S.G/..."), algorithm="bidirectional").note == ""


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("x", "must be a list"),
        (7, "must be a list"),
        ({(0, 0), (0, 2)}, "in order"),
        ([(0, 0), "up"], "pair of whole numbers"),
        ([(0, 0), (0, 1), (0, 2)], "in a wall"),
        ([(0, 0), (0, 2)], "no passage"),
        ([(0, 0), (1, 1), (0, 2)], "no passage"),
        ([(1, 0), (1, 1), (1, 2), (0, 2)], "both ends"),
        ([(0, 2), (1, 2), (1, 1), (1, 0), (0, 0)], "Turn it round"),
    ],
)
def test_a_students_path_must_be_one_that_can_be_walked(answer, cause):
    with pytest.raises(gk.GeokitError, match=cause):
        gk.solve(gk.Maze.from_text("S#G/..."), algorithm=lambda maze, start, goal: answer)


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array])
def test_a_students_path_may_be_any_sequence(kind):
    maze = gk.generate(4, 4, seed=1)
    path = gk.solve(maze).path
    assert gk.solve(maze, algorithm=lambda maze, start, goal: kind(path)).path == path


def test_a_missed_path_is_not_blamed_on_the_maze():
    assert "there is one" in gk.solve(gk.Maze.from_text("S.G"), algorithm=lambda *_: None).note
    assert "No way" in gk.solve(gk.Maze.from_text("S#G"), algorithm=lambda *_: None).note


def test_a_function_with_the_wrong_parameters_is_named():
    with pytest.raises(gk.GeokitError, match=r"search\(maze, start, goal\)"):
        gk.solve(gk.generate(2, 2), algorithm=lambda maze: [])
    with pytest.raises(gk.GeokitError, match=r"carve\(maze, rng\)"):
        gk.generate(2, 2, lambda maze: None)
    for heuristic in lambda cell: 0, lambda cell, goal: None:
        with pytest.raises(gk.GeokitError, match="heuristic must"):
            gk.solve(gk.generate(2, 2), heuristic=heuristic)


def test_a_wall_follower_on_an_island_says_so():
    route = gk.solve(gk.Maze.from_text("......./......./..S#.../......./......G"), algorithm="wall_follower")
    assert route.path == [] and "island" in route.note


@given(terrain, st.booleans())
def test_floods_and_graphs(rows, diagonal):
    maze, graph = gk.Maze.from_array(rows, wall=0), oracles.graph_of_costs(rows, diagonal)
    maze.diagonal = diagonal
    expected = nx.single_source_dijkstra_path_length(graph, maze.start)
    assert gk.distances(maze) == pytest.approx(expected) and gk.flood_fill(maze) == set(expected)
    assert nx.single_source_dijkstra_path_length(maze.to_networkx(), maze.start) == pytest.approx(expected)


@given(terrain)
def test_metrics(rows):
    maze, graph = gk.Maze.from_array(rows, wall=0), oracles.graph_of_costs(rows).to_undirected()
    measured, degrees = gk.metrics(maze), [degree for _, degree in graph.degree]
    assert (measured.dead_ends, measured.junctions) == (
        degrees.count(1),
        sum(degree > 2 for degree in degrees),
    )
    assert measured.loops == len(nx.cycle_basis(graph))
    assert measured.longest_path == max(
        nx.diameter(graph.subgraph(part)) for part in nx.connected_components(graph)
    )
    on_route = nx.shortest_path(graph, maze.start).get(maze.goal, [])
    assert measured.solution_share == len(on_route) / len(graph)


@given(terrain, st.randoms())
def test_tours_against_every_order(rows, rng):
    maze, graph = gk.Maze.from_array(rows, wall=0), oracles.graph_of_costs(rows)
    reachable = sorted(nx.descendants(graph, maze.start))
    assume(reachable)
    targets, cost = (
        rng.sample(reachable, min(5, len(reachable))),
        dict(nx.all_pairs_dijkstra_path_length(graph)),
    )
    best = min(sum(cost[a][b] for a, b in pairwise((maze.start, *order))) for order in permutations(targets))
    exact, greedy = (gk.tour(maze, maze.start, targets, method) for method in ("exact", "greedy"))
    assert best == exact.cost == nx.path_weight(graph, exact.path, "weight") <= greedy.cost
    assert set(targets) <= set(exact.path) & set(greedy.path)


@pytest.mark.parametrize("method", ["exact", "greedy"])
def test_a_tour_counts_the_expansions_of_all_its_searches(method):
    class Counted(gk.Maze):
        calls = 0

        def neighbors(self, cell):
            Counted.calls += 1
            return super().neighbors(cell)

    maze = Counted(1, 9)
    for a, b in pairwise(maze.cells):
        maze.carve(a, b)
    tour = gk.tour(maze, (0, 4), [(0, 0), (0, 7)], method)
    assert tour.expanded == Counted.calls - 9 > 9  # the first nine only see that the targets can be reached


def test_tour_limits():
    corridor = gk.Maze.from_array([[1] * 30])
    assert gk.tour(corridor, (0, 3), [(0, col) for col in range(0, 30, 2)]).cost == 3 + 28
    assert gk.tour(corridor, (0, 3), []).path == [(0, 3)]
    assert gk.tour(gk.Maze.from_text("S#G")).path == []
    with pytest.raises(gk.GeokitError, match="greedy"):
        gk.tour(corridor, (0, 0), corridor.cells)


@pytest.mark.parametrize(("loops", "ratio"), [(0, 0.90), (0.1, 0.54), (0.5, 0.17)])
def test_how_much_astar_saves(loops, ratio):
    mazes = [gk.generate(15, 15, seed=seed, loops=loops) for seed in range(150)]
    ratios = [gk.solve(maze).expanded / gk.solve(maze, algorithm="bfs").expanded for maze in mazes]
    assert median(ratios) == pytest.approx(ratio, abs=0.08)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "samples"), [("maze-32-32-2", 100), ("Berlin_0_256", 20), ("32room_000", 5)]
)
def test_moving_ai_lengths(corpus, name, samples):
    maze = gk.load(corpus / f"movingai/{name}.map")
    scenarios = random.Random(1).sample(gk.load(corpus / f"movingai/{name}.map.scen"), samples)
    shortest = sorted(scenarios, key=lambda each: each.cost)[: 1 + samples // 3]  # A* is slow on the others
    for solver, chosen in (
        ("astar", shortest if len(maze.cells) > 1000 else scenarios),
        ("jump_point", scenarios),
    ):
        for scenario in chosen:
            route = gk.solve(maze, scenario.start, scenario.goal, solver)
            assert route.cost == pytest.approx(scenario.cost, abs=0.001)


@pytest.mark.parametrize(
    ("name", "moves"), [("100", 64), ("apec2009", 130), ("japan2000", 66), ("uk2000f", 71)]
)
def test_micromouse_answers(corpus, name, moves):
    text, binary = (gk.load(corpus / f"micromouse/{name}.{suffix}") for suffix in ("txt", "maz"))
    assert text == binary and gk.solve(text, algorithm="bfs").cost == moves
