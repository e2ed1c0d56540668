"""Hexagons and rings. The oracle for which cells touch is the picture: their outlines share a border."""

import copy
import json
import pickle
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.path import Path

import geokit as gk
from geokit.canvas import mazes
from geokit.canvas.matplotlib_painter import image_of
from geokit.canvas.pictures import inset, picture_of
from geokit.canvas.scene import Labels
from geokit.canvas.theme import LIGHT
from geokit.core.api.generate import GENERATORS, NEED_SQUARES
from geokit.core.api.solve import SOLVERS, solvers_for
from geokit.maze.heuristics import choose_heuristic
from tests.oracles import graph_of

on_each_grid = pytest.mark.parametrize("grid", ["hex", "rings"])
BOX = (0, 0, 600, 600)


def touching(maze):
    graph = nx.Graph((cell, near) for cell in maze.cells for near in maze.adjacent(cell))
    graph.add_nodes_from(maze.cells)
    return graph


@on_each_grid
def test_cells_are_adjacent_just_when_they_are_drawn_with_a_border_in_common(grid):
    maze = gk.Maze(3, 9, grid=grid)
    view = mazes.view_of(maze, BOX, False)
    outlines = dict(zip(maze.cells, view.corners(maze.cells), strict=True))
    for a, b in combinations(maze.cells, 2):
        middles = (outlines[b] + np.roll(outlines[b], 1, axis=0)) / 2
        beyond = middles + (middles - view.centres(b)) * 0.03
        if grid == "rings":  # clear of the corners, where four cells meet
            beyond = beyond[[0, 6, 13, 19]]
        shares_a_border = Path(outlines[a]).contains_points(beyond).any()
        assert shares_a_border == (b in maze.adjacent(a)) == (a in maze.adjacent(b)), (a, b)


def test_rings_go_round_a_centre():
    maze = gk.Maze(8, 10, grid="rings")
    widths = [sum(ring == number for ring, _ in maze.cells) for number in range(9)]
    assert widths == [1, 10, 20, 20, 20, 40, 40, 40, 40] and maze.shape == (9, 40)
    assert (maze.start, maze.goal, maze.grid) == ((0, 0), (8, 39), "rings")


@on_each_grid
@pytest.mark.parametrize("name", [name for name in GENERATORS if name not in NEED_SQUARES])
def test_mazes_are_perfect(grid, name):
    for seed, size in enumerate([(1, 1), (1, 4), (4, 1), (5, 6), (3, 14)]):
        maze = gk.generate(*size, name, seed, grid=grid)
        assert nx.is_tree(graph_of(maze))
        assert all(cell in maze.neighbors(near) for cell in maze.cells for near in maze.neighbors(cell))


@on_each_grid
def test_every_wall_can_be_carved_and_built_again(grid):
    maze = gk.Maze(2, 12, grid=grid)
    for a, b in touching(maze).edges:
        maze.carve(a, b)
        assert (
            list(graph_of(maze).edges) == [(min(a, b), max(a, b))] and maze.cost(a, b) == maze.cost(b, a) == 1
        )
        maze.build(b, a)
        assert maze == gk.Maze(2, 12, grid=grid) and maze.cost(a, b) == np.inf


@on_each_grid
@given(st.integers(1, 7), st.integers(1, 12), st.randoms())
def test_the_estimate_is_the_distance_with_no_walls(grid, rows, cols, rng):
    maze = gk.Maze(rows, cols, grid=grid)
    goal, estimate = rng.choice(maze.cells), choose_heuristic(maze, None)
    assert {cell: estimate(cell, goal) for cell in maze.cells} == nx.shortest_path_length(
        touching(maze), goal
    )


@on_each_grid
@pytest.mark.parametrize("seed", range(5))
def test_solvers_agree_with_networkx(grid, seed):
    maze = gk.generate(5, 9, "kruskal", seed, loops=0.3, terrain=0.4, grid=grid)
    graph, costs, start, goal = graph_of(maze), maze.costs, maze.cells[seed * 7], maze.goal
    cheapest = nx.dijkstra_path_length(graph, start, goal, lambda a, b, _: costs[b])
    assert set(SOLVERS) - set(solvers_for(maze)) == {"wall_follower", "jump_point"}
    for name in solvers_for(maze):
        route = gk.solve(maze, start, goal, name)
        assert (route.path[0], route.path[-1]) == (start, goal) and nx.is_path(graph, route.path)
        assert name not in ("dijkstra", "astar") or route.cost == cheapest
        assert name not in ("bfs", "bidirectional") or len(route.path) == len(
            nx.shortest_path(graph, start, goal)
        )
    measured = gk.metrics(maze)
    assert (measured.loops, measured.longest_path) == (len(nx.cycle_basis(graph)), nx.diameter(graph))
    assert measured.junctions == sum(degree > 2 for _, degree in graph.degree)


@on_each_grid
def test_what_needs_squares_refuses(grid):
    maze = gk.generate(3, 4, seed=1, grid=grid)
    calls = [
        *(lambda name=name: gk.generate(3, 4, name, grid=grid) for name in NEED_SQUARES),
        *(lambda name=name: gk.solve(maze, algorithm=name) for name in ("wall_follower", "jump_point")),
        maze.to_tiles,
        maze.to_array,
        maze.fill,
        lambda: maze.dig((0, 0)),
        lambda: setattr(maze, "diagonal", True),
        lambda: gk.MazeGame(maze),
        lambda: gk.edit(maze),
    ]
    for call in calls:
        with pytest.raises(gk.GeokitError, match=f'grid="{grid}"'):
            call()
    for extension in ".txt", ".csv", ".maz", ".map", ".lay":
        with pytest.raises(gk.GeokitError, match=r"\.json"):
            gk.save(maze, f"maze{extension}")
    with pytest.raises(gk.GeokitError, match="share no wall"):
        maze.carve((0, 0), (2, 2))


@pytest.mark.parametrize(
    "options", [{"grid": "rings"}, {"grid": "hex"}, {"grid": "hex", "mask": np.tri(5, 11, 3)}]
)
def test_a_copy_or_a_file_is_the_same_maze(options):
    maze = gk.generate(5, 11, "prim", 7, loops=0.5, terrain=0.3, **options)
    maze.start, maze.goals = (2, 1), [(3, 2), (1, 1)]
    gk.save(maze, "maze.json")
    for twin in gk.load("maze.json"), copy.deepcopy(maze), pickle.loads(pickle.dumps(maze)):
        assert twin == maze and twin.seed == 7 and nx.utils.graphs_equal(graph_of(twin), graph_of(maze))


def test_the_file_format(tmp_path):
    fields = {"geokit": 1, "type": "hex maze", "size": [2, 2], "rows": ["01", "3#"]}
    (tmp_path / "a.json").write_text(json.dumps(fields))
    assert sorted(graph_of(gk.load(tmp_path / "a.json")).degree) == [((0, 0), 2), ((0, 1), 2), ((1, 0), 2)]
    for damage in (
        {"rows": ["11", "00"]},
        {"rows": ["0x", "00"]},
        {"rows": ["0"]},
        {"size": 2},
        {"size": [2, 10**9]},
    ):
        (tmp_path / "a.json").write_text(json.dumps(fields | damage))
        with pytest.raises(gk.GeokitError):
            gk.load(tmp_path / "a.json")


@on_each_grid
def test_a_wall_is_drawn_just_where_one_stands(grid):
    maze, size = gk.generate(4, 10, "wilson", 3, loops=0.2, grid=grid), (620, 620)
    view = mazes.view_of(maze, inset(size), False)
    is_ink = np.asarray(image_of(picture_of(maze, size))).max(axis=2) < 90
    for a, b in touching(maze).edges:
        between = np.linspace(view.centres(a), view.centres(b), 100).astype(int)
        assert is_ink[between[:, 1], between[:, 0]].any() == (b not in maze.neighbors(a))


@on_each_grid
@pytest.mark.parametrize("size", [(1, 1), (5, 7), (12, 30)])
def test_a_cell_is_found_where_it_is_drawn_and_the_box_holds_it(grid, size):
    maze = gk.Maze(*size, grid=grid)
    view = mazes.view_of(maze, BOX, True)
    assert view.corners(maze.cells).min() > -0.01 and view.corners(maze.cells).max() < 600.01
    for cell in maze.cells[::7]:
        assert {view.cell_at(*point) for point in [view.centres(cell), *view.corners([cell], 0.9)[0]]} == {
            cell
        }
    assert view.cell_at(-40, -40) is None


@pytest.mark.parametrize("grid", ["square", "hex", "rings"])
def test_a_cost_label_is_in_its_cell_and_clear_of_a_marker(grid):
    maze = gk.Maze(3, 6, grid=grid)
    maze.costs = np.resize([8, 12, 2.5], maze.shape)
    view, labelled = mazes.view_of(maze, BOX, False), []
    for labels in (each for each in mazes.walls(maze, view, LIGHT) if isinstance(each, Labels)):
        for point, text in zip(labels.points, labels.texts, strict=True):
            cell, half = view.cell_at(*point), np.array([0.29 * len(text), 0.36]) * labels.size
            nearest = np.clip(view.centres(cell), point - half, point + half)
            assert np.hypot(*(nearest - view.centres(cell))) > 0.33 * view.unit
            assert float(text) == maze.costs[cell]
            labelled.append(cell)
    assert sorted(labelled) == list(maze.cells)


def test_the_isometric_view_fills_a_full_screen():
    view = mazes.view_of(gk.generate(7, 7, "tunneler", 1), (0, 0, 1300, 1000), True, fills=True)
    wide, tall = np.ptp(view.corners(view.rim()), axis=(0, 1))
    assert wide == pytest.approx(1300) and 840 < tall < 1000
    assert view.cell_at(*view.corners([(2, 5)], 0.9)[0, 0]) == (2, 5)


def test_an_isometric_picture_too_large_to_paint_is_refused():
    with pytest.raises(gk.GeokitError, match="top view"):
        gk.save(gk.Maze(1000, 1000), "vast.png", view="isometric")


@on_each_grid
def test_pictures_are_saved(grid, tmp_path):
    maze = gk.generate(3, 4, seed=1, grid=grid)
    for name, view in ("a.png", None), ("b.png", "isometric"), ("a.svg", None), ("a.pdf", None):
        gk.save(maze, tmp_path / name, view)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    assert (
        gk.plot.flood(maze, ax=Figure().add_subplot())
        .collections[0]
        .get_paths()[0]
        .contains_point(gk.plot._view(maze).centres(maze.start))
    )
