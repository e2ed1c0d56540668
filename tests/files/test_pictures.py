import warnings
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from PIL import Image, ImageDraw, ImageOps

import geokit as gk
from geokit.files.formats import decode, encode
from tests import oracles
from tests.files.pictures import blocks, plotted, saved, scaled, tiles_of

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

MAZE = gk.generate(7, 9, "kruskal", seed=3)
DOORS = (0, 3), (6, 2)
CLOSED, OPEN = tiles_of(MAZE), tiles_of(MAZE, DOORS)


def seen(image, form="PNG", **options):
    return decode("a.png", saved(image, form, **options))


def assert_is_the_maze(maze, tiles):
    assert (maze.to_array() > 0).tolist() == (tiles if maze.tiled else CLOSED).tolist()
    if tiles is OPEN:
        assert (maze.start, maze.goal) == (((0, 7), (14, 5)) if maze.tiled else DOORS)


@pytest.mark.slow
@pytest.mark.parametrize("tiles", [CLOSED, OPEN], ids=["closed", "doors"])
@pytest.mark.parametrize("margin", [0, 16])
@pytest.mark.parametrize(("wall", "cell"), [(1, 1), (8, 8), (2, 14), (8, 12), (10, 6)])
@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "black"), ("#aaa", "white")])
def test_any_colours_thickness_and_margin(tiles, margin, wall, cell, ink, paper):
    maze = seen(blocks(tiles, wall, cell, ink, paper, margin))
    assert maze.tiled == (wall == cell)
    assert_is_the_maze(maze, tiles)


@pytest.mark.parametrize("form", ["PNG", "JPEG"])
@pytest.mark.parametrize("factor", [0.6, 0.75, 1.3, 2.7])
@pytest.mark.parametrize(("wall", "cell", "ink"), [(2, 14, "navy"), (8, 8, "darkgreen")])
def test_scaled_and_compressed(wall, cell, ink, factor, form):
    assert_is_the_maze(seen(scaled(blocks(OPEN, wall, cell, ink, margin=9), factor), form), OPEN)


@pytest.mark.slow
@pytest.mark.parametrize("axes", [True, False])
@pytest.mark.parametrize("style", ["lines", "gray", "viridis", "viridis_r"])
def test_saved_by_matplotlib(style, axes):
    assert_is_the_maze(seen(plotted(OPEN, style, axes)), OPEN)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "GIF", "BMP"])
def test_from_the_green_mark_to_the_red(form):
    image = blocks(OPEN, marks=[((11, 3), "green"), ((3, 15), "red")])
    maze = decode(f"a.{form}", saved(image, form))
    assert (maze.start, maze.goal, maze.to_array().tolist()) == ((5, 1), (1, 7), MAZE.to_array().tolist())


def test_one_mark_at_a_door_leaves_the_other_door():
    maze = seen(blocks(OPEN, marks=[((13, 5), "green")]))
    assert (maze.goal, maze.start) == DOORS


def test_walls_cut_off_by_the_edge_and_tiles_on_squared_paper():
    image = blocks(CLOSED)
    assert_is_the_maze(seen(image.crop((0, 0, image.width - 2, image.height - 2))), CLOSED)
    pixels = np.array(blocks(OPEN, 30, 30, "#222"))
    pixels[::30] = pixels[:, ::30] = 0
    assert_is_the_maze(seen(Image.fromarray(pixels)), OPEN)


@pytest.mark.parametrize("bar", ["#eee", "#333", "#37c"])
@pytest.mark.parametrize(("wall", "cell", "tiles"), [(2, 14, CLOSED), (8, 8, OPEN), (10, 6, OPEN)])
def test_a_screenshot_of_a_window(bar, wall, cell, tiles):
    image = ImageOps.expand(blocks(tiles, wall, cell, margin=8), (1, 28, 1, 1), bar)
    ImageDraw.Draw(image).text((10, 10), "my maze", "#777")
    assert_is_the_maze(seen(image), tiles)


def test_a_dark_window_that_happens_to_fit_the_grid_is_not_part_of_the_maze():
    maze, doors = gk.generate(4, 4, "division", seed=39, loops=0.1), ((0, 0), (3, 1))
    image = blocks(tiles_of(maze, doors), 1, 9, "navy", "#ffe", margin=8)
    image = ImageOps.expand(image, (1, 28, 1, 1), "#333")
    ImageDraw.Draw(image).text((10, 10), "pygame window", "#777")
    read = seen(scaled(image, 1.415), "JPEG", quality=85)
    assert (read.to_array() > 0).tolist() == tiles_of(maze).tolist()
    assert (read.start, read.goal) == doors


def with_route(colour, width, ink):
    image = blocks(CLOSED, 1, 19, ink)
    route = [(20 * col + 10, 20 * row + 10) for row, col in gk.solve(MAZE).path]
    ImageDraw.Draw(image).line(route, colour, width)
    return image


@pytest.mark.parametrize("width", [1, 2, 6])
@pytest.mark.parametrize("colour", ["orange", "magenta", "blue"])
@pytest.mark.parametrize("ink", ["black", "darkred"])
def test_a_coloured_route_is_never_taken_for_walls(ink, colour, width):
    with suppress(gk.GeokitError):
        assert_is_the_maze(seen(with_route(colour, width, ink)), CLOSED)


def test_a_route_in_the_colour_of_the_walls_warns():
    with pytest.warns(UserWarning, match="two cells wide"):
        seen(with_route("black", 1, "black"))


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert_is_the_maze(seen(blocks(OPEN).rotate(90, expand=True), "JPEG", exif=exif), OPEN)


@pytest.mark.parametrize(
    ("box", "colour", "message"),
    [
        ((50, 0, 56, 1), "white", "near x=57, y=1 "),
        ((69, 37, 75, 43), "blue", "near x=73, y=41 "),
        ((69, 37, 75, 43), "black", "near x=73, y=41 "),
        ((66, 34, 79, 47), "grey", "near x=73, y=41 "),
        ((8, 8, 130, 9), "red", "near x=33, y=9 "),
    ],
)
def test_a_flaw_is_refused_with_its_place(box, colour, message):
    ImageDraw.Draw(image := blocks(CLOSED)).rectangle(box, colour)
    with pytest.raises(gk.GeokitError, match=message):
        seen(image)


def test_two_marks_of_one_colour_are_refused():
    with pytest.raises(gk.GeokitError, match="not one mark"):
        seen(blocks(CLOSED, marks=[((1, 1), "red"), ((9, 9), "red")]))


def rings():
    pen = ImageDraw.Draw(image := Image.new("RGB", (200, 200), "white"))
    for radius in range(20, 100, 15):
        pen.arc((100 - radius, 100 - radius, 100 + radius, 100 + radius), radius, radius + 320, "black", 2)
    return image


@pytest.mark.parametrize(
    "image",
    [
        rings(),
        blocks(CLOSED, margin=20).rotate(7, fillcolor="white"),
        Image.new("RGB", (40, 40), "white"),
        Image.linear_gradient("L"),
    ],
)
def test_what_is_no_upright_maze_is_refused(image):
    with pytest.raises(gk.GeokitError):
        seen(image)


def test_doubtful_ends_warn():
    with pytest.warns(UserWarning, match=r"gaps at \[\(0, 3\), \(3, 0\), \(6, 2\)\]"):
        seen(blocks(tiles_of(MAZE, [*DOORS, (3, 0)])))
    cut = OPEN.copy()
    cut[6] = False
    with pytest.warns(UserWarning, match="no way leads"):
        seen(blocks(cut))


@pytest.mark.slow
@settings(max_examples=30)
@given(oracles.grids([0, 1, 1]).filter(lambda rows: any(map(any, rows))))
def test_a_saved_picture_is_exact_or_says_what_it_loses(rows):
    maze = gk.Maze.from_array(rows, wall=0)
    data, loss = encode(maze, "a.png")
    assert (np.asarray(Image.open(BytesIO(data)))[::8, ::8] == rows).all()
    with warnings.catch_warnings(action="ignore"):
        assert (decode("a.png", data) == maze) == (not loss)
