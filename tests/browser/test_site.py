"""The site under real Pyodide. See pyodide_stand_in.py for what is not real."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import geokit as gk
from tests.browser.lab import wait_until
from tests.browser.projects import ACTIVITIES
from tests.browser.site import FAULTS, Site, first_game, hosted, runtime
from tests.browser.user import keys_to_finish_level, keys_to_swap


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not runtime():
        pytest.skip("GEOKIT_NODE_MODULES does not name a folder with pyodide")
    with hosted(tmp_path_factory.mktemp("site")) as url:
        site = Site(browser, url)
        site.run_all()
        site.at_first = set(site.fetched)
        yield site
        site.close()


@pytest.fixture(autouse=True)
def no_errors(site):
    yield
    errors, site.errors[:] = list(site.errors), []
    assert not errors


def test_the_link_opens_the_first_notebook_and_all_of_it_runs(site):
    assert not site.page.evaluate(FAULTS)
    panel, twin = site.panel(), first_game()
    before = panel.settled()
    panel.keys(*keys_to_swap(twin))
    expect(panel.root).to_contain_text(f"Score {twin.score:,}")
    assert panel.settled() != before


def test_the_browser_is_asked_to_keep_the_work_and_the_student_to_download_it(site):
    assert site.page.evaluate("window.askedToPersist")
    assert "Safari" in site.warning and site.warning.endswith("File ▸ Download.")
    site.page.get_by_role("menuitem", name="File", exact=True).click()
    with site.page.expect_download() as download:
        site.page.get_by_role("menuitem", name="Download", exact=True).click()
    assert download.value.suggested_filename == "00_play.ipynb"


def test_the_first_notebook_loads_only_what_it_needs(site):
    wheels = {Path(path).name.partition("-")[0] for path in site.at_first if path.endswith(".whl")}
    assert {"geokit_classroom", "numpy"} <= wheels
    assert not wheels & {"matplotlib", "tqdm", "charset_normalizer", "parso"}


def test_a_package_is_fetched_when_a_function_imports_it(site):
    code = "def late():\n    import matplotlib\n    return matplotlib.__name__"
    assert site.value("late()", code) == "matplotlib"
    assert (
        site.value("len(list(progress(range(3), 'bar')))", "from geokit.core.progress import progress") == 3
    )


def test_a_maze_level(site):
    panel = site.show("gk.play(gk.MazeGame(seed=1))")
    panel.keys(*keys_to_finish_level(gk.MazeGame(seed=1)))
    expect(panel.root).to_contain_text("Level 2")


def test_a_seed_gives_what_it_gives_on_a_desktop(site):
    made = "gk.distances(gk.generate(6, 7, 'wilson', seed=3), (0, 0)), repr(gk.Match3(seed=3).board)"
    assert site.value(made) == eval(made)


SEARCH = """
import heapq, random
def search(maze, start, goal):
    frontier, seen = [(0, start, [start])], {start}
    while frontier:
        steps, cell, path = heapq.heappop(frontier)
        if cell == goal:
            return path
        for near in random.Random(1).sample(maze.neighbors(cell), len(maze.neighbors(cell))):
            if near not in seen:
                seen.add(near)
                heapq.heappush(frontier, (steps + 1, near, [*path, near]))
"""


def test_watching_and_checking_a_students_function(site):
    panel = site.show(f"{SEARCH}\nrun = gk.watch(search, gk.generate(5, 6, seed=1)); run")
    panel.press("Forward one step")
    expect(panel.root.locator(".gk-current")).to_be_visible()
    assert site.value("run.result") == list(gk.solve(gk.generate(5, 6, seed=1)).path)
    assert site.value("max(step.line for step in run.steps)") <= SEARCH.count("\n")  # none of random.py's
    wrong = "lambda maze, start, goal: [start, goal]"
    assert site.value(f"gk.check('bfs', search).passed, gk.check('bfs', {wrong}).passed") == (True, False)


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_the_projects(site, activity):
    activity(site)


def test_runaway_code_leaves_the_kernel_alive(site):
    code = """
import functools
@functools.cache
def cached(n): return cached(n + 1)
def in_max(n): return max(in_max(n + 1) for _ in "x")
def plain(n): return plain(n + 1)
def outcome(function, start=0):
    try: return function(start)
    except RecursionError: return "RecursionError"
def endless(maze, start, goal):
    while True: pass
"""
    assert site.value("[outcome(f) for f in (cached, in_max, plain)]", code) == ["RecursionError"] * 3
    assert site.value("outcome(deep, 200)", "deep = functools.cache(lambda n: n and deep(n - 1) + 1)") == 200
    assert site.value("gk.check('bfs', lambda *given: in_max(0)).passed") is False
    assert site.value("gk.watch(in_max, 0).result") is None
    assert site.value("gk.check('bfs', endless).passed") is False


def test_a_students_work_is_there_after_a_reload(site):
    site.run("mine = gk.generate(3, 4, seed=5); gk.save(mine, 'mine.json'); gk.save(mine, 'mine.json')")
    wait_until(lambda: not site.page.evaluate("jupyterapp.shell.currentWidget.context.model.dirty"), 40)
    site.open()
    expect(site.page.locator(".jp-Notebook")).to_contain_text("gk.save(mine, 'mine.json')")
    saved = site.page.evaluate(
        "jupyterapp.serviceManager.contents.get('mine.json', {content: true, format: 'text'})"
    )
    Path("mine.json").write_text(saved["content"], "utf-8")
    assert gk.load("mine.json") == gk.generate(3, 4, seed=5)
