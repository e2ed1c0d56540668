import pytest
from selenium.webdriver import ActionChains, Keys

import geokit as gk
from geokit.canvas.tiles import KINDS
from tests.browser.firefox import Panel, firefox_on, programs
from tests.browser.lab import wait_until
from tests.browser.user import keys_to_finish_level, keys_to_swap


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(server, downloads):
    if not all(programs()):
        pytest.skip("Put Firefox and geckodriver on PATH")
    with firefox_on(server, downloads) as driver:
        yield driver


def place(cell, board):
    """The board has a margin of a fiftieth of the picture."""
    return tuple(0.02 + 0.96 * (cell[axis] + 0.5) / board.shape[axis] for axis in (1, 0))


def shows(panel, board):
    places = [place(cell, board) for cell in board.cells]
    wait_until(lambda: panel.colours(places) == [KINDS[board[cell]][1] for cell in board.cells])


def test_match3_by_keys_clicks_and_dragging(firefox):
    panel, twin = Panel(firefox, "gk.play(gk.Match3(seed=1))"), gk.Match3(seed=1)
    shows(panel, twin.board)
    panel.keys(*keys_to_swap(twin))
    shows(panel, twin.board)
    for is_drag in False, True:
        first, second = (place(cell, twin.board) for cell in twin.hint())
        panel.drag(first, second) if is_drag else (panel.drag(first), panel.drag(second))
        twin.swap(*twin.hint())
        panel.says(f"Score {twin.score:,}")
        shows(panel, twin.board)


def test_a_maze_level_and_keys_that_the_notebook_must_not_get(firefox):
    panel = Panel(firefox, "gk.play(gk.MazeGame(seed=1))")
    first = panel.picture()
    panel.keys(*keys_to_finish_level(gk.MazeGame(seed=1)))
    panel.says("Level 2")
    wait_until(lambda: panel.picture() != first)
    panel.keys(*"ddaa")
    assert len(firefox.find_elements("css selector", ".jp-Cell")) == 1 and panel.canvas.is_displayed()
    panel.keys(Keys.ESCAPE)
    ActionChains(firefox).send_keys("b").perform()
    wait_until(lambda: len(firefox.find_elements("css selector", ".jp-Cell")) == 2)


def test_the_player_steps_scrubs_and_plays(firefox):
    panel = Panel(firefox, "gk.watch('bfs', gk.generate(5, 6, seed=1))")
    first, slider = panel.picture(), panel.find("[type=range]")
    panel.keys("ArrowRight", "ArrowRight")
    panel.says("Expanded 2")
    wait_until(lambda: panel.picture() != first)
    ActionChains(firefox).drag_and_drop_by_offset(slider, 40, 0).perform()
    wait_until(lambda: float(slider.get_property("value")) > 4)
    panel.press("First")
    wait_until(lambda: panel.picture() == first)
    panel.keys(" ")
    wait_until(lambda: float(slider.get_property("value")) > 2)


def test_the_editor_paints_downloads_and_uploads(firefox, downloads, tmp_path):
    panel = Panel(firefox, "gk.edit(gk.Maze.from_text('S...G/...../.....'))")
    panel.says("Route cost 4")
    panel.drag((0.5, 0.25), (0.5, 0.5))
    panel.says("Route cost 8")
    panel.press("Download")
    [file] = wait_until(lambda: [file for file in downloads.glob("*.json") if file.stat().st_size])
    assert gk.solve(gk.load(file)).cost == 8
    (tmp_path / "corridor.txt").write_text("S......G\n########\n", "utf-8")
    panel.find("input[type=file]").send_keys(str(tmp_path / "corridor.txt"))
    panel.says("Route cost 7")
