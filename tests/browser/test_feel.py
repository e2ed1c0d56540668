"""What the page does by itself, what travels, and what is left when the kernel is gone."""

import re

from playwright.sync_api import expect

import geokit as gk
from geokit.canvas.bridge import MOST_FRAMES
from tests.browser.lab import KERNEL, TRAFFIC, wait_until
from tests.browser.test_match3 import shows
from tests.browser.test_traps import GAME


def test_a_long_move_is_one_small_message_and_the_text_keeps_step(nb):
    games = (gk.Match3(seed=seed) for seed in range(99))
    twin = next(game for game in games if len(game.swap(*game.hint()).rounds) == 5)
    panel = nb.show(f"game = gk.Match3(seed={twin.seed}); gk.play(game)")
    move = nb.place("game.hint()")
    nb.expect("top().bridge.count > 1", True)
    nb.value("0", "top().watchers.clear(); top().timers.stop()")  # so that no poster follows
    nb.page.evaluate(TRAFFIC)
    texts = [text for text, _ in panel.film(lambda: panel.drag(*move), [])]
    heard = nb.page.evaluate("traffic")
    assert heard["frames"] == 1 and heard["bytes"] < 30_000
    scores = [int(re.search(r"Score\s+([\d,]+)", text)[1].replace(",", "")) for text in texts]
    assert (
        scores == sorted(scores) and scores[0] < twin.score and not any("5 rounds" in text for text in texts)
    )
    expect(panel.sentence).to_have_text(f"{twin.score:,} points in 5 rounds.")
    shows(nb, panel, twin.board)


def test_the_pointer_is_answered_while_the_kernel_is_busy_and_a_slip_is_no_swap(nb):
    panel, mouse = nb.show("game = gk.Match3(seed=1); gk.play(game)"), nb.page.mouse
    (x1, y1), (x2, y2) = map(panel.on_page, nb.place("game.hint()"))
    flag = nb.server.folder / "go-on"
    wait = f"import os, time\\nwhile not os.path.exists('{flag.name}'): time.sleep(0.05)"
    nb.page.evaluate(f"""() => {{ {KERNEL}.requestExecute({{ code: "{wait}" }}) }}""")
    try:
        for action in (
            lambda: mouse.move(x1 + (x2 - x1) * 0.45, y1 + (y2 - y1) * 0.45),
            mouse.down,
            lambda: mouse.move(x1 + (x2 - x1) * 0.7, y1 + (y2 - y1) * 0.7),
        ):
            before = panel.picture()
            action()
            wait_until(lambda before=before: panel.picture() != before)
        mouse.up()
    finally:
        flag.touch()
    expect(panel.sentence).to_contain_text("Swap the")
    assert nb.value("game.moves") == 0


def test_no_more_is_sent_than_the_page_has_taken(nb):
    nb.show("gk.play(gk.MazeGame(seed=1, enemies=False), 'bfs', speed=8)")
    # A hidden tab gets no animation frames.
    nb.page.evaluate("() => { window.held = []; window.usual = requestAnimationFrame }")
    nb.page.evaluate("() => { window.requestAnimationFrame = (action) => held.push(action) }")
    try:
        nb.expect("top().is_behind", True)
        assert nb.value("len(top().bridge.on_their_way)") <= MOST_FRAMES
        nb.page.wait_for_timeout(300)
        sent = nb.value("top().bridge.count")
        nb.page.wait_for_timeout(500)
        assert nb.value("top().bridge.count") == sent
    finally:
        nb.page.evaluate(
            "() => { window.requestAnimationFrame = usual; held.forEach((each) => usual(each)) }"
        )
    wait_until(lambda: nb.value("top().bridge.count") > sent + MOST_FRAMES)


def test_another_cell_moves_the_game_on_the_screen(nb):
    panel, twin = nb.show("game = gk.Match3(seed=1); gk.play(game)"), gk.Match3(seed=1)
    nb.page.evaluate(
        f"() => {KERNEL}.requestExecute({{ code: 'game.swap(*game.hint())' }}).done.then(() => 0)"
    )
    twin.swap(*twin.hint())
    shows(nb, panel, twin.board)


def test_the_pad_walks_the_way_it_lies_and_a_narrow_maze_is_not_shrunk(nb):
    panel = nb.show("game = gk.MazeGame(gk.Maze.from_text('G..../...../..S../...../....G')); gk.play(game)")
    for view in "Top view", "Isometric":
        pad = panel.root.locator(".gk-pad").bounding_box()
        for way in "up", "right", "down", "left":
            before, key = nb.value("game.player"), panel.root.get_by_title(f"Move {way}").bounding_box()
            panel.press(f"Move {way}")
            wait_until(lambda before=before: nb.value("game.player") != before)
            start, end = nb.place(f"[{before}, game.player]")
            for axis, (corner, size) in enumerate([("x", "width"), ("y", "height")]):
                side, went = (
                    key[corner] + key[size] / 2 - pad[corner] - pad[size] / 2,
                    end[axis] - start[axis],
                )
                assert side * went > 0 or (abs(side) < 3 and went == 0)
        panel.press(view)
        expect(panel.root.get_by_role("button", name=view)).to_have_count(0)
    panel.root.evaluate("panel => panel.closest('.gk').style.width = '284px'")
    wait_until(lambda: panel.canvas.evaluate("c => c.clientHeight > 300 && c.width <= 2 * c.clientWidth"))


def test_being_caught_is_shown_and_enter_plays_again(nb):
    game = "gk.MazeGame(gk.Maze.from_text('S...........G'), seed=1, enemies=['chaser'])"
    panel, twin, waits = nb.show(f"game = {game}; gk.play(game, speed=0.5)"), eval(game), 0
    while twin.lives == 3:
        waits += twin.move("wait")
    panel.keys(*" " * (waits - 1))
    x, y = nb.place((0, 0))
    panel.settled()
    assert ["#ff3b1f"] in [colours for _, colours in panel.film(lambda: panel.keys(" "), [(x, y - 8 - 29)])]
    nb.value("0", "while game.lives: game.move('wait')")
    panel.keys("ArrowRight")
    expect(panel.root.get_by_role("button", name="Play again")).to_be_visible()
    panel.keys("Enter")
    nb.expect("game.lives", 3)


def test_a_kept_game_and_its_poster_through_a_reload_a_restart_and_a_reopening(open_notebook):
    nb = open_notebook(
        ["import geokit as gk", GAME.replace("play(game)", "play(game, keep='walk')")]
    ).run_all()
    panel, note = nb.panel(), nb.page.get_by_text("Run this cell to play.").locator("visible=true")
    nb.page.keyboard.type("dd")
    nb.expect("game.player", (0, 2))
    before = panel.settled()

    nb.reload()
    panel = nb.panel()
    wait_until(lambda: panel.picture() == before)
    panel.keys("Escape")
    panel.sentence.click()
    nb.page.keyboard.type("dd")
    nb.expect("game.player", (0, 4))
    expect(note).to_have_count(0)
    poster = nb.page.locator(".gk-poster img")
    x, y = nb.place((0, 4))
    wait_until(lambda: f"x='{round(x, 1):g}'" in poster.get_attribute("src"))  # the player's shadow
    last = poster.get_attribute("src")

    nb.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(note).to_have_count(1)
    assert panel.colours([(x, y - 14)]) == ["#ffffff"]

    nb.reload()
    expect(nb.page.get_by_text("model not found")).to_be_attached()
    expect(nb.page.get_by_text("model not found")).to_be_hidden()
    expect(note).to_have_count(1)
    expect(poster).to_be_visible()
    assert poster.get_attribute("src") == last and poster.evaluate("picture => picture.naturalWidth") == 700

    expect(nb.run_all().panel().sentence).to_have_text("Picked up your work as it was last kept.")
    assert nb.value("game.player") == (0, 4)
    nb.close()


def test_only_the_view_that_asked_downloads(nb):
    first = nb.show("window = gk.play(gk.Match3(seed=7)); display(window); window")
    second, names = nb.panel(1), []
    note = lambda download: names.append(download.suggested_filename)  # noqa: E731
    nb.page.on("download", note)
    second.press("Save")
    expect(first.sentence).to_contain_text("Downloaded")
    nb.page.wait_for_timeout(700)
    nb.page.remove_listener("download", note)
    assert names == ["match3-7-move-0.json"]
