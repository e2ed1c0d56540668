"""Other front ends, access for all, and what can be taken away."""

import json
import os
import secrets
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from geokit.canvas.theme import NIGHT
from tests.browser.lab import QUIET, Notebook, Panel, Server, free_port, private_settings, running, wait_until
from tests.browser.test_traps import GAME

WIDGETS = {
    "match-3": "gk.play(gk.Match3(seed=1))",
    "maze": "gk.play(gk.MazeGame(seed=1, level=3))",
    "player": "gk.watch('astar', gk.generate(6, 8, seed=1))",
    "race": "gk.race('bfs', 'dfs', gk.generate(6, 8, seed=1))",
    "maze editor": "gk.edit(gk.generate(6, 8, seed=1))",
    "board editor": "gk.edit(gk.Board.random(seed=1))",
    "verdict": "gk.check('bfs', lambda maze, start, goal: [start, goal])",
}


@pytest.fixture(scope="module")
def node_modules():
    if folder := os.environ.get("GEOKIT_NODE_MODULES"):
        return Path(folder)
    assert not os.environ.get("CI")
    return pytest.skip("GEOKIT_NODE_MODULES does not name a folder with axe-core and configurable-http-proxy")


@pytest.mark.parametrize("name", WIDGETS)
def test_axe_and_a_narrow_touch_screen(nb, node_modules, name):
    panel = nb.show(WIDGETS[name])
    for button in "More", "File", "Forward one step":
        if panel.root.get_by_role("button", name=button, exact=True).count():
            panel.press(button)
    panel.settled()
    assert panel.canvas.get_attribute("aria-label") and panel.sentence.get_attribute("aria-live") == "polite"
    nb.page.evaluate(
        f"() => {{ const define = undefined; {(node_modules / 'axe-core/axe.min.js').read_text()} }}"
    )
    faults = nb.page.evaluate("axe.run('.gk')")["violations"]
    assert [(f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")] == []

    panel.root.evaluate(
        "panel => panel.closest('.gk').style.width = '330px'"
    )  # a 400 px page, less its margins
    frame = panel.root.bounding_box()
    for control in panel.root.locator("button:visible, select:visible, input:visible").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 43.9, control.inner_text()
        assert box["x"] + box["width"] <= frame["x"] + frame["width"] + 1, control.inner_text()


def test_a_game_downloads_and_resumes(nb, tmp_path):
    panel = nb.show(GAME)
    panel.keys("ArrowRight", "ArrowDown")
    with nb.page.expect_download() as download:
        panel.press("Save")
    download.value.save_as(tmp_path / "game.json")
    (tmp_path / "cut.json").write_bytes((tmp_path / "game.json").read_bytes()[:99])
    saved = panel.settled()
    panel = nb.show("gk.play(gk.MazeGame(seed=9))")
    other = panel.settled()
    panel.press("File")
    for name, picture in ("cut.json", other), ("game.json", saved):
        with nb.page.expect_file_chooser() as chooser:
            panel.press("Upload")
        chooser.value.set_files(tmp_path / name)
        expect(panel.sentence).to_contain_text("not JSON" if name == "cut.json" else "Collect")
        assert panel.settled() == picture


def test_a_run_steps_offline_and_its_markup_stays_text(nb, browser, tmp_path):
    tag = "</script><img id=injected>"
    source = f"def f(maze):\n    for cell in maze.cells:\n        print('{tag}')\n"
    panel = nb.show(f"{source}gk.watch(f, gk.generate(3, 3, seed=1))")
    panel.press("File")
    with nb.page.expect_download() as download:
        panel.press("run.html")
    download.value.save_as(tmp_path / "run.html")
    panel.keys("ArrowRight", "ArrowRight")
    panel.settled()
    page = browser.new_context(offline=True).new_page()
    page.goto((tmp_path / "run.html").as_uri())
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    expect(page.locator(".gk-sentence")).to_have_text("cell is now (0, 1).")
    for part in ".gk-code", ".gk-printed":
        expect(page.locator(part)).to_contain_text(tag)
    assert page.locator("#injected").count() == 0
    offline, live = (
        np.asarray(Image.open(BytesIO(each.screenshot())).convert("RGB").resize((42, 40)), int)
        for each in (page.locator("svg"), panel.canvas)
    )
    assert abs(offline - live).mean() < 4
    page.context.close()


@pytest.fixture
def configure(nb):
    """Change the kernel's settings for one test, as the tests share a kernel."""
    changed = {}

    def change(**settings):
        changed.update(settings)
        nb.value("0", f"gk.configure(**{settings})")

    yield change
    change(**dict.fromkeys(changed))


def test_settings_reach_the_widgets(nb, configure):
    configure(theme="dark", projector=True, cell_size=24, reduced_motion=True)
    panel = nb.show("gk.watch('bfs', gk.generate(5, 5, seed=1))")
    assert panel.colours([(1, 1)]) == [NIGHT] and panel.canvas.bounding_box()["width"] == 210
    assert panel.sentence.evaluate("sentence => parseFloat(getComputedStyle(sentence).fontSize)") > 22
    panel.keys("PageDown", "PageDown", "PageUp")
    expect(panel.sentence).to_contain_text("Expanding (0, 0)")
    nb.show("gk.play(gk.Match3(seed=1))")
    assert nb.value("top().game.moves, top().render(0)[0].film", "top().swap(top().game.hint())") == (
        1,
        [],
    )


def test_everything_fits_a_small_projector(nb, configure):
    configure(projector=True)
    room = nb.page.locator(".jp-WindowedPanel-outer").bounding_box()
    for code in "play(gk.Match3())", "play(gk.MazeGame(level=3))", "watch('astar', gk.generate(9, 9))":
        assert nb.show(f"gk.{code}").root.bounding_box()["height"] < room["height"], code


def test_a_long_frontier_is_not_cut_off_on_a_projector(nb, configure):
    configure(projector=True)
    panel = nb.show("gk.watch('astar', gk.generate(8, 10, seed=1, loops=0.2))")
    panel.keys("End")
    expect(panel.sentence).to_contain_text("Done")
    assert panel.root.locator(".gk-side").evaluate("side => side.scrollWidth - side.clientWidth") == 0


def test_a_verdict_shows_both_sides_and_its_hints_one_at_a_time(nb):
    nb.show("from geokit.maze.search import bfs\ngk.check('bfs', lambda *case: bfs(*case)[::-1])")
    verdict = nb.page.locator(".gk-verdict")
    expect(verdict).to_contain_text("The path is backwards")
    expect(verdict.locator("img")).to_have_count(2)
    nb.run("gk.check('bfs', None)")  # a named mistake has one hint, and a start has them all
    expect(verdict).to_contain_text("Not attempted")
    expect(verdict.get_by_text("Hint 2", exact=True)).to_be_hidden()
    verdict.get_by_text("Hint 1", exact=True).click()
    expect(verdict.get_by_text("Hint 2", exact=True)).to_be_visible()


def test_the_voila_app(browser, tmp_path):
    url = f"http://127.0.0.1:{(port := free_port())}"
    env = private_settings(tmp_path) | {"JUPYTER_TOKEN": (token := secrets.token_hex(8))}
    command = [sys.executable, "-m", "geokit", "play", f"--port={port}", "--no-browser"]
    with running(command, tmp_path, f"{url}/login", env), browser.new_context() as context:
        context.route(
            lambda address: not address.startswith((url, "blob:", "data:")), lambda route: route.abort()
        )
        context.set_default_navigation_timeout(120_000)  # the page loads only once its kernel has run the app
        page = context.new_page()
        page.goto(f"{url}/?token={token}")
        match3, maze, gallery = (Panel(None, page.locator(".gk-ready").nth(index)) for index in range(3))
        assert "import" not in page.inner_text("body")
        match3.keys("h")
        expect(match3.sentence).to_contain_text("Swap the marked")
        before = maze.settled()
        maze.keys("h")
        direction = wait_until(lambda: maze.sentence.inner_text().partition("That is Move ")[2]).strip(".\n ")
        maze.keys(f"Arrow{direction.title()}")
        assert maze.settled() != before
        gallery.choose("Generator", "Kruskal's algorithm")
        gallery.press("Last")
        expect(gallery.root).to_contain_text("Carved 89")
        wait_until(lambda: page.evaluate("localStorage.getItem('geokit: The maze')"))
        walked = maze.root.locator(".gk-head").inner_text()
        page.reload()
        expect(maze.sentence).to_have_text("Picked up your work as it was last kept.")
        assert maze.root.locator(".gk-head").inner_text() == walked and not list(tmp_path.glob("*.kept.json"))
        wait_until(lambda: "Kernel shutdown" in (tmp_path / ".server.log").read_text())

        second = context.new_page()
        second.goto(url)
        other = Panel(None, second.locator(".gk-ready").nth(1))
        expect(other.sentence).to_contain_text("Picked up")

        def kept():
            return json.loads(page.evaluate("localStorage.getItem('geokit: The maze')"))

        seed = kept()["seed"]
        other.press("New maze")
        new_seed = wait_until(lambda: kept()["seed"] != seed and kept()["seed"])
        page.bring_to_front()
        maze.keys(" ")
        expect(maze.root).to_contain_text("Another tab has changed")
        assert kept()["seed"] == new_seed
        maze.press("Keep this instead")
        wait_until(lambda: kept()["seed"] == seed)


def test_jupyterhub(browser, node_modules, tmp_path):
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    url = f"http://127.0.0.1:{ports[0]}"
    config = {
        "JupyterHub": {
            "bind_url": url,
            "hub_bind_url": f"http://127.0.0.1:{ports[1]}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{ports[2]}"},
        "Authenticator": {"allow_all": True},
        "DummyAuthenticator": {"password": token},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(tmp_path)},
        "Spawner": {"args": ["--allow-root", *QUIET], "http_timeout": 90},
    }
    (tmp_path / "hub.json").write_text(json.dumps(config))
    path = os.pathsep.join([str(Path(sys.executable).parent), str(node_modules / ".bin"), os.environ["PATH"]])
    env = private_settings(tmp_path) | {"PATH": path}
    with running([sys.executable, "-m", "jupyterhub", "-f", "hub.json"], tmp_path, f"{url}/hub/api", env):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(f"{url}/hub/login")
            page.get_by_label("Username").fill("student")
            page.get_by_label("Password").fill(token)
            page.keyboard.press("Enter")
            page.wait_for_url("**/user/student/lab*", timeout=90_000, wait_until="commit")
            signed_in = context.storage_state()
        cells = [f"import geokit as gk; {GAME}"]
        nb = Notebook(
            browser, Server(tmp_path, f"{url}/user/student", ""), cells, storage_state=signed_in
        ).run_all()
        nb.panel().keys(*["ArrowRight"] * 8)
        expect(nb.panel().root).to_contain_text("Level 2")
        nb.close()
