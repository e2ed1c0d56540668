from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import geokit as gk
from geokit.core.api.generate import GENERATORS, NEED_A_RECTANGLE
from geokit.core.seeds import stream
from tests.oracles import graph_of

THIN = [name for name in GENERATORS if name not in ("tunneler", "caves")]
sides, seeds = st.integers(1, 12), st.integers(0, 10**6)


def has_open_square(maze):
    floor = maze.to_array() > 0
    return (floor[1:, 1:] & floor[:-1, 1:] & floor[1:, :-1] & floor[:-1, :-1]).any()


@given(sides, sides, seeds)
def test_mazes_are_perfect(rows, cols, seed):
    for name in THIN:
        maze = gk.generate(rows, cols, name, seed)
        assert len(maze.cells) == rows * cols and nx.is_tree(graph_of(maze)), name


@given(sides, sides, seeds)
def test_a_perfect_maze_is_still_perfect_as_tiles(rows, cols, seed):
    tiles = gk.generate(rows, cols, "kruskal", seed).to_tiles()
    assert tiles.to_array().shape == (2 * rows + 1, 2 * cols + 1) and nx.is_tree(graph_of(tiles))


@pytest.mark.parametrize("rule", ["newest", "oldest", "random", "mixed"])
def test_growing_tree_rules(rule):
    maze = gk.generate(9, 7, "growing_tree", 1, rule=rule)
    assert nx.is_tree(graph_of(maze))
    assert (maze == gk.generate(9, 7, "backtracker", 1)) == (rule == "newest")


@given(sides, sides, seeds)
def test_tunneler(rows, cols, seed):
    maze = gk.generate(rows, cols, "tunneler", seed)
    floor, graph = maze.to_array(), graph_of(maze)
    assert floor.shape == (rows, cols) and nx.is_tree(graph) and not has_open_square(maze)
    assert floor[0].any() and floor[-1].any() and floor[:, 0].any() and floor[:, -1].any()
    depths = {cell: maze.depth(cell) for cell in maze.cells}
    assert depths == nx.shortest_path_length(graph, min(depths, key=depths.get))


def test_tunneler_goes_past_any_recursion_limit():
    maze = gk.generate(150, 150, "tunneler", 1)
    assert max(map(maze.depth, maze.cells)) > 2000


@given(st.integers(1, 30), st.integers(1, 30), seeds)
def test_caves_are_connected(rows, cols, seed):
    assert nx.is_connected(graph_of(gk.generate(rows, cols, "caves", seed)))


DEAD_ENDS = {
    "backtracker": 10,
    "binary_tree": 25,
    "sidewinder": 27.7,
    "eller": 28.7,
    "wilson": 29.4,
    "kruskal": 30.6,
    "prim": 35.6,
}


@pytest.mark.parametrize(("name", "percent"), DEAD_ENDS.items())
def test_the_published_share_of_dead_ends(name, percent):
    mazes = [gk.generate(100, 100, name, seed) for seed in range(3)]
    degrees = [len(maze.neighbors(cell)) for maze in mazes for cell in maze.cells]
    assert degrees.count(1) / 300 == pytest.approx(percent, abs=0.8)


def tally(name, samples):
    """How often each 3×3 maze is carved."""
    counts, uncarved, rng = Counter(), gk.Maze(3, 3), stream(1)
    cells = uncarved.cells
    for _ in range(samples):
        maze = uncarved.copy()
        GENERATORS[name](maze, rng)
        counts[tuple(near for cell in cells for near in (*maze.neighbors(cell), None))] += 1
    return counts


@pytest.mark.slow
@pytest.mark.parametrize(("name", "uniform"), [("wilson", True), ("aldous_broder", True), ("prim", False)])
def test_uniformity_over_the_192_trees(name, uniform):
    counts = tally(name, 192 * 30)
    chi_square = sum((count - 30) ** 2 / 30 for count in counts.values()) + 30 * (192 - len(counts))
    assert (chi_square < 257.1) == uniform  # the 99.9th percentile with 191 degrees of freedom


@pytest.mark.parametrize(("name", "trees"), [("backtracker", 88), ("binary_tree", 16), ("kruskal", 192)])
def test_how_many_trees_can_be_made(name, trees):
    assert len(tally(name, 4000)) == trees


@pytest.mark.parametrize(("loops", "removed"), [(0, 0), (0.5, 18), (1, 36)])
def test_loops_are_a_share_of_the_inner_walls(loops, removed):
    assert len(nx.cycle_basis(graph_of(gk.generate(7, 7, seed=1, loops=loops)))) == removed


def test_loops_in_tiles_make_no_open_square():
    maze = gk.generate(21, 21, "tunneler", 1, loops=1)
    assert nx.cycle_basis(graph_of(maze)) and not has_open_square(maze)


@pytest.mark.parametrize("name", ["backtracker", "tunneler"])
@pytest.mark.parametrize("share", [0.3, 1])
def test_terrain(name, share):
    maze = gk.generate(15, 15, name, 1, terrain=share)
    assert sum(maze.costs[cell] > 1 for cell in maze.cells) == round(share * len(maze.cells))


@pytest.mark.parametrize("name", GENERATORS)
def test_a_mask_is_honoured_or_refused(name):
    mask = np.ones((7, 7), bool)
    mask[:5, 2:5] = False
    if name in NEED_A_RECTANGLE:
        with pytest.raises(gk.GeokitError, match="cannot follow a mask"):
            gk.generate(7, 7, name, mask=mask)
        return
    maze = gk.generate(7, 7, name, 1, mask=mask, loops=0.1)
    assert all(mask[cell] for cell in maze.cells) and nx.is_connected(graph_of(maze))
    assert maze.tiled or len(maze.cells) == mask.sum()


def test_aldous_broder_counts_its_progress_and_carves_the_same(monkeypatch):
    ticks, plain = [], gk.generate(6, 7, "aldous_broder", 1)
    monkeypatch.setattr("geokit.core.api.generate.LONG_WANDER", 0)
    monkeypatch.setattr("geokit.core.api.generate.progress", lambda items, label: map(ticks.append, items))
    assert gk.generate(6, 7, "aldous_broder", 1) == plain and len(ticks) == 41


def test_a_mask_from_a_picture(tmp_path):
    image = Image.new("RGBA", (60, 40))
    image.paste("black", (0, 0, 30, 40))
    image.save(tmp_path / "half.png")
    assert gk.generate(2, 4, mask=tmp_path / "half.png").cells == ((0, 0), (0, 1), (1, 0), (1, 1))
    with pytest.raises(gk.GeokitError, match="in pieces"):
        gk.generate(1, 3, "wilson", mask=[[1, 0, 1]])
