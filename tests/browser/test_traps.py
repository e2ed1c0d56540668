"""What Jupyter and ipycanvas get wrong unless the stage and the bridge prevent it."""

import pytest
from playwright.sync_api import expect

from geokit.canvas.theme import NIGHT
from tests.browser.lab import TRAFFIC, wait_until

GAME = "game = gk.MazeGame(gk.Maze.from_text('S.......G/.........'), seed=1); gk.play(game)"
ALL_TAKEN = "top().bridge.count > 1 and not top().bridge.on_their_way"  # the answer to the greeting too


def test_two_games_at_once(nb):
    first = nb.show(f"other = gk.Match3(seed=1); display(gk.play(other, 'random', speed=2)); {GAME}")
    second, before = nb.panel(1), first.picture()
    moves = nb.value("other.moves")
    second.keys("ArrowRight", "ArrowDown")
    nb.expect("game.player", (1, 1))
    wait_until(lambda: nb.value("other.moves") > moves and first.picture() != before)


@pytest.mark.parametrize("method", ["on_key", "render"])
def test_an_error_shows_in_the_widget_and_play_goes_on(nb, method):
    panel = nb.show(GAME)
    nb.value("0", f"top().{method} = lambda _: 1 / 0")
    panel.keys("ArrowDown")
    expect(panel.sentence).to_contain_text("ZeroDivisionError")
    before = panel.picture()
    nb.value("0", f"del top().{method}")
    panel.keys("ArrowRight")
    expect(panel.sentence).not_to_contain_text("ZeroDivisionError")
    assert panel.settled() != before


def test_tab_the_wheel_and_escape_leave_the_canvas(nb):
    panel = nb.show("#\n" * 60 + GAME)
    panel.keys("Tab")
    expect(panel.root.get_by_role("button", name="Move left")).to_be_focused()
    panel.keys("Escape")
    expect(nb.page.locator(".jp-Cell").first).to_be_focused()
    panel.canvas.hover()
    top = panel.canvas.bounding_box()["y"]
    nb.page.mouse.wheel(0, -200)
    wait_until(lambda: panel.canvas.bounding_box()["y"] > top + 100)


def test_shift_enter_runs_the_cell(nb):
    nb.value("0", "runs = 0")
    nb.show(f"runs += 1; {GAME}").keys("Shift+Enter")
    nb.expect("runs", 2)


def test_running_a_cell_again_leaks_nothing(nb):
    code = "display(gk.watch('prim', gk.Maze(4, 4))); gk.play(gk.Match3(seed=1), 'random')"
    timers = "sum(not timer.cancelled() and 'Panel' in repr(timer) for timer in top().timers.loop._scheduled)"
    census = (
        f"len(ipywidgets.widgets.widget._instances), len(asyncio.all_tasks(top().timers.loop)), {timers} <= 1"
    )
    nb.show(code)
    before = nb.value(census)
    for _ in range(5):
        nb.command("notebook:run-cell")
    nb.expect(census, before)
    assert before[2]


def test_nothing_is_sent_while_idle(nb):
    panel = nb.show(GAME)
    nb.expect(ALL_TAKEN, True)
    nb.page.evaluate(TRAFFIC)
    for x in range(100, 300, 20):
        nb.page.mouse.move(*panel.on_page((x, 100)))
    nb.page.wait_for_timeout(1000)
    assert nb.page.evaluate("traffic.messages") == 0
    panel.keys("ArrowRight")
    wait_until(lambda: nb.page.evaluate("traffic.messages"))


def test_keys_in_notebook_7(open_notebook):
    nb = open_notebook([GAME], app="notebook").run_all()
    panel = nb.panel()
    panel.canvas.click(position={"x": 2, "y": 2})
    for key in "d", "d", "ArrowRight", "ArrowDown":
        nb.page.keyboard.press(key)
    nb.expect("game.player", (1, 3))
    expect(panel.root).to_be_visible()
    nb.close()


def test_the_first_notebook_starts_lightly_fits_and_is_sharp(open_notebook):
    nb = open_notebook(name="00_play.ipynb", device_scale_factor=2)
    poster = nb.page.locator(".jp-OutputArea").first  # as after a reload before the first save
    expect(poster.get_by_text("Run this cell to play.")).to_be_visible()
    expect(poster.locator("img")).to_be_visible()
    nb.page.evaluate(TRAFFIC)
    nb.run_all()
    expect(nb.page.locator(".gk-ready")).to_have_count(6)
    expect(nb.page.locator(".gk-ready").first).to_be_in_viewport(ratio=0.98)
    expect(nb.page.locator(".gk-ready canvas").first).to_be_focused()
    room = nb.page.locator(".jp-WindowedPanel-outer").bounding_box()
    for index in range(6):
        nb.page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", 2 * index + 1)
        panel = nb.page.locator(f"[data-windowed-list-index='{2 * index + 1}'] .gk-ready")
        box = panel.bounding_box()
        assert box["height"] < room["height"] - 40 and box["width"] < room["width"]
        assert panel.locator("canvas").evaluate("canvas => canvas.width >= 2 * canvas.clientWidth")
    traffic = nb.page.evaluate("traffic")
    assert traffic["models"] < 30 and traffic["messages"] < 350 and traffic["bytes"] < 400_000
    nb.close()


def test_the_dark_theme(nb):
    panel = nb.show("gk.watch('bfs', gk.generate(5, 5))")
    assert panel.colours([(2, 2)]) == ["#ffffff"]
    nb.command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        wait_until(lambda: panel.colours([(2, 2)]) == [NIGHT])
        expect(panel.root).to_have_css("background-color", "rgb(33, 33, 33)")
    finally:
        nb.command("apputils:change-theme", theme="JupyterLab Light")
