from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import geokit as gk
from geokit.canvas.matplotlib_painter import image_of
from geokit.canvas.mazes import Blocks
from geokit.canvas.pictures import picture_of
from geokit.canvas.scene import Circles, Scene
from geokit.canvas.theme import DEPTH_RAMP, NIGHT, ramp
from geokit.canvas.view import View
from geokit.games.maze.picture import LevelPicture


@given(st.integers(0, 19), st.integers(0, 29), st.booleans())
def test_a_cell_is_found_where_it_is_drawn(row, col, isometric):
    view = View.fitted((20, 30), (5, 5, 600, 400), isometric)
    assert {view.cell_at(*corner) for corner in view.corners([(row, col)], 0.9)[0]} == {(row, col)}
    assert view.cell_at(-50, -50) is None


def test_no_block_hides_the_path_and_depth_tints_it():
    maze, box = gk.generate(13, 13, "tunneler", 1), (0, 0, 700, 420)
    view = View.fitted(maze.shape, box, isometric=True)
    pixels = np.asarray(image_of(Scene(700, 420, NIGHT, Blocks(maze, view).within(box))))
    deepest = max(map(maze.depth, maze.cells))
    for cell in maze.cells:
        for x, y in view.corners([cell], 0.7)[0].astype(int):
            assert (
                abs(pixels[y, x] - ramp(DEPTH_RAMP, np.array(maze.depth(cell) / deepest)).astype(int)).max()
                <= 1
            )


def test_each_kind_has_its_own_shape():
    def outline(kind):
        return np.asarray(image_of(picture_of(gk.Board([[kind]]), (92, 92)))).max(axis=2) > 150

    for a, b in combinations(map(outline, range(1, 9)), 2):
        assert (a ^ b).sum() > 100


def test_the_camera_keeps_the_player_in_sight():
    game = gk.MazeGame(seed=1, level=45, enemies=False)
    for isometric in True, False:
        picture = LevelPicture(game._state.level, 700, 410, isometric)
        for cell in game.maze.cells[::500]:
            scene = picture.scene(replace(game._state, player=cell))
            x, y = picture.view.centres(cell) - scene.camera
            assert 30 < x < 670 and 30 < y < 380


@pytest.mark.parametrize(("point", "radius"), [(np.nan, 1), (0, -1), (0, np.inf)])
def test_shapes_that_would_freeze_a_canvas_are_refused(point, radius):
    with pytest.raises(ValueError, match="cannot be drawn"):
        Circles(np.array([[point, 0]]), NIGHT, radius=radius)


def test_plots_draw_on_the_axes_given():
    axes, maze = Figure().subplots(5), gk.generate(6, 6, seed=1)
    route = gk.solve(maze)
    assert gk.plot.maze(maze, route, ax=axes[0]) is axes[0]
    assert len(axes[0].collections[0].get_paths()[0]) == len(route.path)
    assert len(gk.plot.flood(maze, ax=axes[1]).collections[0].get_paths()) == 36
    bars = gk.plot.generators(["prim", "backtracker"], size=10, samples=2, seed=1, ax=axes[2])
    assert [label.get_text() for label in bars.get_yticklabels()] == ["backtracker", "prim"]
    result = gk.tournament(["greedy"], games=3, moves=2, seed=1)
    assert gk.plot.tournament(result, axes[3]).patches[0].get_width() == result.table[0].mean
    few, many = (
        line.get_ydata()
        for line in gk.plot.cascade_depths([3, 6], [4, 12], boards=32, moves=5, seed=1, ax=axes[4]).lines
    )
    assert many[0] < few[0] < few[1]
