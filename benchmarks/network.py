"""Real JupyterLab through a relay with a 150 ms round trip and 2 Mbit/s. Bytes are all that its websockets carry."""

import tempfile
from itertools import count, pairwise
from statistics import median, quantiles
from time import perf_counter

from playwright.sync_api import sync_playwright

import geokit as gk
from benchmarks.canvas import PROBE
from tests.browser.conftest import SETUP
from tests.browser.lab import Notebook, launch_chromium, serve
from tests.browser.relay import relayed

RUNNING = {
    "a match-3 bot": "gk.play(gk.Match3(seed=1), 'random')",
    "a match-3 bot at 16×": "gk.play(gk.Match3(seed=1), 'random', speed=16)",
    "a maze bot": "gk.play(gk.MazeGame(seed=1, level=3), 'bfs')",
    "a maze bot on 101×101": "gk.play(gk.MazeGame(seed=1, level=45, enemies=False), 'bfs')",
    "the player, Dijkstra on 12×12": "gk.watch('dijkstra', gk.generate(12, 12, seed=1, loops=0.2))",
    "the player, BFS on 30×30": "gk.watch('bfs', gk.generate(30, 30, seed=1, loops=0.1))",
    "the player, BFS on 100×100 at 64×": "gk.watch('bfs', gk.generate(100, 100, seed=1, loops=0.1))",
    "the player, a cascade": "gk.watch('cascade', gk.Board([[1] * 8] * 8), seed=1, kinds=4)",
}
SECONDS = 9


def seed_with(rounds):
    """The first game whose hinted move takes this many rounds."""
    games = (gk.Match3(seed=seed) for seed in count())
    return next(game.seed for game in games if len(game.swap(*game.hint()).rounds) == rounds)


def frames_since(nb, start):
    return [time for time in nb.page.evaluate("frames_at") if time >= start]


def one_move(nb, link, rounds):
    panel = nb.show(f"game = gk.Match3(seed={seed_with(rounds)}); gk.play(game)")
    first, second = nb.place("game.hint()")
    nb.page.wait_for_timeout(4000)
    before = link.pushed
    panel.click(first)
    nb.page.wait_for_timeout(500)
    panel.click(second)
    start = nb.page.evaluate("performance.now()") + 300
    nb.page.wait_for_timeout(4500 + 700 * rounds)  # until the saved picture and the last check have gone too
    gaps = [later - earlier for earlier, later in pairwise(frames_since(nb, start))]
    print(
        f"  a {rounds}-round move: {(link.pushed - before) / 1000:.0f} kB, at {1000 * len(gaps) / sum(gaps):.0f} "
        f"frames a second; 95% of the gaps between frames are under {quantiles(gaps, n=20)[-1]:.0f} ms"
    )
    return panel


def at_once(nb, panel):
    mouse, (x, y), delays = nb.page.mouse, panel.on_page(nb.place((3, 3))), {}
    actions = {
        "hover": lambda: mouse.move(x, y),
        "select": mouse.down,
        "drag": lambda: mouse.move(x + 14, y),
    }
    for _ in range(7):
        for name, action in actions.items():
            nb.page.evaluate("() => { window.delay = new Promise(resolve => (window.landed = resolve)) }")
            action()
            delays.setdefault(name, []).append(nb.page.evaluate("window.delay"))
        mouse.up(), mouse.move(0, 0), nb.page.wait_for_timeout(400)
    print(
        "  pointer to pixel: " + ", ".join(f"{name} {median(each):.0f} ms" for name, each in delays.items())
    )


def running(nb, link, title, code):
    panel = nb.show(code)
    if "watch" in code:
        panel.choose("Speed", "64×" if "64×" in title else "1×")
        panel.keys(" ")
    nb.page.wait_for_timeout(1000)
    before, start = link.pushed, nb.page.evaluate("performance.now()")
    nb.page.wait_for_timeout(1000 * SECONDS)
    rate, shown = (link.pushed - before) / SECONDS / 1000, len(frames_since(nb, start)) / SECONDS
    asked = perf_counter()
    assert nb.value("top().is_running"), f"{title} stopped early, so its rate would be too low"
    answer = 1000 * (perf_counter() - asked)
    print(f"  {title}: {rate:.0f} kB/s, {shown:.0f} frames a second; another cell answers in {answer:.0f} ms")


def main():
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
        serve(folder) as server,
        relayed(server) as (far, link),
    ):
        nb = Notebook(launch_chromium(playwright), far, [SETUP]).run_all()
        nb.show("gk.play(gk.Match3())")
        nb.page.evaluate(PROBE)
        link.slow_down()
        one_move(nb, link, 5)
        at_once(nb, one_move(nb, link, 2))
        for title, code in RUNNING.items():
            running(nb, link, title, code)
        nb.close()
