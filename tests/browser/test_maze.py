from playwright.sync_api import expect

import geokit as gk
from tests.browser.lab import wait_until

ARROWS = {(-1, 0): "ArrowUp", (0, 1): "ArrowRight", (1, 0): "ArrowDown", (0, -1): "ArrowLeft"}
FIELD = "maze = gk.Maze.from_text('G..../...../..S../...../....G'); game = gk.MazeGame(maze, seed=1); gk.play(game)"
WAITS = """from copy import copy
twin, waits = copy(game), 0
while twin.lives: waits += twin.move("wait")"""


def walk(twin):
    """One step towards the nearest crystal, as a key."""
    (row, col), (to_row, to_col) = twin.hint()[:2]
    key = ARROWS[to_row - row, to_col - col]
    twin.move(key[5:].lower())
    return key


def stands_at(nb, panel, cell):
    """The player's white body is just above this tile."""
    view = "top().picture.view"
    camera = f"top().picture.camera({cell})"
    x, y = nb.value(f"({view}.centres({cell}) - ({camera})).tolist()")
    lift = nb.value(f"{view}.unit * {view}.isometric * 0.4")
    wait_until(lambda: panel.colours([(x, y - lift + 2)]) == ["#ffffff"])


def test_finishing_a_level_with_a_burst_of_keys(nb):
    panel, twin = nb.show("game = gk.MazeGame(seed=1); gk.play(game)"), gk.MazeGame(seed=1)
    stands_at(nb, panel, twin.player)
    keys = []
    while twin.level == 1:
        keys.append(walk(twin))
    panel.keys(*keys)
    nb.expect("game.level, game.score, game.player", (2, twin.score, twin.player))
    expect(panel.root).to_contain_text("Level 2")
    stands_at(nb, panel, twin.player)


def test_wasd_buttons_taps_and_swipes(nb):
    panel = nb.show(FIELD)
    panel.keys("w", "D", "s")
    nb.expect("game.player", (2, 3))
    panel.press("Move left")
    nb.page.keyboard.press("a")  # the focus is back on the maze, so this inserts no cell
    nb.expect("game.player", (2, 1))
    assert nb.page.locator(".jp-Cell").count() == 1
    panel.tap(nb.place((4, 1)))
    nb.expect("game.player", (3, 1))
    panel.drag(*nb.place([(1, 1), (1, 2.3)]))
    nb.expect("game.player", (3, 2))
    stands_at(nb, panel, (3, 2))
    panel.press("Top view")
    nb.expect("top().isometric", False)
    stands_at(nb, panel, (3, 2))
    panel.press("Hint")
    expect(panel.sentence).to_contain_text("3 steps away")


def test_the_camera_follows_on_a_large_level(nb):
    panel = nb.show("game = gk.MazeGame(seed=1, level=45, enemies=False); gk.play(game)")
    twin, before = gk.MazeGame(seed=1, level=45, enemies=False), nb.value("top().scene.camera")
    panel.keys(*[walk(twin) for _ in range(60)])
    nb.expect("game.player", twin.player)
    stands_at(nb, panel, twin.player)
    assert nb.value("top().scene.camera") != before


def test_how_it_was_carved(nb):
    nb.show("game = gk.MazeGame(seed=1); gk.play(game)").press("How was it carved?")
    expect(nb.page.locator(".gk-player")).to_be_visible()
    player = nb.panel()
    empty = player.settled()
    player.press("Last")
    isometric = player.settled()
    player.press("Top view")
    assert len({empty, isometric, player.settled()}) == 3
    tiles = gk.MazeGame(seed=1).maze.to_array()
    colours = player.colours(nb.place([(row, col) for row in range(13) for col in range(13)]))
    assert [colour == "#ffffff" for colour in colours] == (tiles.ravel() == 1).tolist()


def test_enemies_game_over_and_restart(nb):
    panel = nb.show(
        "game = gk.MazeGame(gk.Maze.from_text('S...........G'), seed=1, enemies=['chaser']); gk.play(game)"
    )
    before = panel.settled()
    panel.press("Plans")
    assert panel.settled() != before
    nb.value("0", "while game.lives > 1: game.move('wait')")
    panel.keys(*" " * nb.value("waits", WAITS))  # no more than that: Space at game over plays again
    expect(panel.sentence).to_contain_text("Game over")
    panel.press("Restart")
    expect(panel.root).to_contain_text("♥♥♥")


def test_an_autopilot(nb):
    pilot = "lambda maze, here, crystal: gk.solve(maze, here, crystal).path"
    panel = nb.show(f"gk.play(gk.MazeGame(gk.Maze.from_text('S..G'), enemies=False), bot={pilot})")
    expect(panel.root).to_contain_text("Level 2")


def test_the_maze_editor(nb, tmp_path):
    panel, view = nb.show("editor = gk.edit(gk.Maze.from_text('S...G/...../.....')); editor"), "top().view"
    wait_until(lambda: panel.colours([nb.place((0, 2), view)]) == ["#009e73"])
    panel.drag(*nb.place([(0, 2), (1, 2)], view))
    expect(panel.root).to_contain_text("Route cost 8")
    wait_until(lambda: panel.colours(nb.place([(0, 2), (2, 2)], view)) == ["#2b3450", "#009e73"])
    for brush, cell, cost in (
        ("Mud", (2, 2), 10),
        ("Goal", (2, 4), 8),
        ("Start", (2, 0), 6),
        ("Crystal", (0, 4), 8),
    ):
        panel.press(brush), panel.tap(nb.place(cell, view))
        expect(panel.root).to_contain_text(f"Route cost {cost}")
    panel.press("Undo")
    expect(panel.root).to_contain_text("Route cost 6")
    with nb.page.expect_download() as download:
        panel.press("Download")
    download.value.save_as(tmp_path / "mine.json")
    panel.press("Save")
    expect(panel.sentence).to_contain_text("Saved as maze-1.json")
    assert (
        gk.load(tmp_path / "mine.json")
        == gk.load(nb.server.folder / "maze-1.json")
        == gk.Maze.from_text("..#../..#../S.3.G")
    )

    for text, said in ("S?G", "Line 1, column 2"), ("+-+-+\n|S G|\n+-+-+", "Opened new.txt"):
        with nb.page.expect_file_chooser() as chooser:
            panel.press("Upload")
        chooser.value.set_files({"name": "new.txt", "mimeType": "text/plain", "buffer": text.encode()})
        expect(panel.sentence).to_contain_text(said)
    panel.press("Wall"), panel.click(nb.place((0, 0.5), view))
    expect(panel.sentence).to_contain_text("No way leads")
    panel.press("Undo")
    for button, text in ("Watch", "astar begins"), ("Play", "Collect every crystal"):
        panel.press(button)
        expect(nb.page.locator(".gk-sentence:visible")).to_contain_text(text)
        nb.panel().press("Back")
