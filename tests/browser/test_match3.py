import pytest
from playwright.sync_api import expect

import geokit as gk
from geokit.canvas.tiles import KINDS
from tests.browser.lab import wait_until

VIEW = "top().picture.view"


def shows(nb, panel, board, view=VIEW):
    """Wait until the middle of each cell has its kind's colour."""
    places = nb.place(board.cells, view)
    wait_until(lambda: panel.colours(places) == [KINDS[board[cell]][1] for cell in board.cells])


@pytest.mark.parametrize("how", ["click", "drag", "tap", "keys"])
def test_a_swap(nb, how):
    panel, twin = nb.show("game = gk.Match3(seed=1); gk.play(game, speed=4)"), gk.Match3(seed=1)
    shows(nb, panel, twin.board)
    first, second = move = twin.hint()
    a, b = nb.place(move, VIEW)
    if how == "keys":
        towards = "ArrowRight" if first[0] == second[0] else "ArrowDown"
        panel.keys("ArrowUp", *["ArrowDown"] * first[0], *["ArrowRight"] * first[1], " ", towards)
    elif how == "drag":
        panel.drag(a, b)
    else:
        getattr(panel, how)(a), getattr(panel, how)(b)
    twin.swap(*move)
    nb.expect("game.moves, game.board.to_text()", (1, twin.board.to_text()))
    shows(nb, panel, twin.board)
    expect(panel.root).to_contain_text(f"Score {twin.score:,}")


def test_selecting_and_an_illegal_swap_change_nothing(nb):
    panel = nb.show("game = gk.Match3(seed=1); gk.play(game)")
    before, (a, b) = panel.settled(), nb.place([(0, 0), (0, 1)], VIEW)
    assert ((0, 0), (0, 1)) not in gk.legal_moves(gk.Match3(seed=1).board)
    panel.click(a)
    wait_until(lambda: panel.picture() != before)
    panel.click(a), nb.page.mouse.move(0, 0)
    wait_until(lambda: panel.picture() == before)
    panel.click(a), panel.click(b)
    expect(panel.sentence).to_contain_text("no run")
    panel.click((2, 2))
    assert panel.settled() == before and nb.value("game.moves") == 0


def test_input_during_an_animation_loses_and_corrupts_nothing(nb):
    panel, twin = nb.show("game = gk.Match3(seed=2); gk.play(game)"), gk.Match3(seed=2)
    places = dict(zip(twin.board.cells, nb.place(twin.board.cells, VIEW), strict=True))
    for _ in range(6):
        a, b = twin.hint()
        panel.click((2, 2)), panel.click(places[a]), panel.click(places[b])
        twin.swap(a, b)
    shows(nb, panel, twin.board)
    assert nb.value("game.score") == twin.score


def test_hint_step_through_undo_size_and_resize(nb):
    panel, twin = nb.show("game = gk.Match3(seed=1); gk.play(game)"), gk.Match3(seed=1)
    panel.press("Hint")
    expect(panel.sentence).to_contain_text("tiles are at {} and {}.".format(*twin.hint()))
    assert panel.sentence.locator(".gk-spoken").bounding_box()["width"] <= 1
    panel.drag(*nb.place(twin.hint(), VIEW))
    panel.press("Step through")
    expect(nb.page.locator(".gk-player")).to_be_visible()
    player = nb.panel()
    player.press("Last")
    expect(player.sentence).to_contain_text(f"{gk.Match3(seed=1).swap(*twin.hint()).score} points")
    player.press("Back")
    expect(nb.page.locator(".gk-player")).to_have_count(0)
    panel.press("Undo")
    shows(nb, panel, twin.board)

    nb.page.set_viewport_size({"width": 700, "height": 720})
    wait_until(lambda: panel.canvas.bounding_box()["width"] < 390)
    panel = nb.panel()
    panel.drag(*nb.place(twin.hint(), VIEW))
    nb.expect("game.score", twin.swap(*twin.hint()).score)
    nb.page.set_viewport_size({"width": 1280, "height": 720})

    panel.press("More")
    for name, value in ("Rows", "5"), ("Columns", "200"), ("Kinds", "6"):
        panel.root.get_by_label(name, exact=True).fill(value)
        nb.page.keyboard.press("Tab")
    nb.expect("top().game.board.shape, top().game.kinds", ((5, 200), 6))
    before = panel.settled()
    panel.press("Scroll right")
    assert panel.settled() != before


def test_a_bot_plays(nb):
    panel, twin = (
        nb.show("game = gk.Match3(seed=1, max_moves=3); gk.play(game, 'greedy', speed=4)"),
        gk.Match3(seed=1),
    )
    for _ in range(3):
        twin.swap(*gk.bots.greedy(twin.board))
    expect(panel.sentence).to_have_text(f"You win! {twin.score:,} points in 3 moves. Three stars.")


def test_move_values(nb):
    panel, board = nb.show("gk.play(gk.Match3(seed=1))"), gk.Match3(seed=1).board
    panel.press("More"), panel.press("Move values")
    best = max(gk.legal_moves(board), key=lambda move: gk.cascade(board.swapped(*move), refill=False).score)
    (x1, y1), (x2, y2) = nb.place(best, VIEW)
    wait_until(lambda: panel.colours([((x1 + x2) / 2, (y1 + y2) / 2 - 9)]) == ["#f0e442"])


def test_a_puzzle_from_the_menu_is_won_with_stars(nb):
    panel = nb.show("game = gk.Match3(seed=1); gk.play(game, speed=2)")
    panel.choose("Level", "Puzzle 2")
    expect(panel.sentence).to_have_text("Clear the board in 2 moves.")
    for move in nb.value("game.solve()"):
        panel.drag(*nb.place(move, VIEW))
    expect(panel.root.get_by_role("button", name="Next puzzle")).to_be_visible()
    assert panel.colours([(x, 126) for x in (128, 200, 272)]) == ["#ffd23f"] * 3
    assert panel.root.get_by_role("progressbar").evaluate("bar => bar.position") == 1
    panel.choose("Level", "Level 1")
    expect(panel.sentence).to_contain_text("Score 600 in 12 moves.")


def test_more_opens_below_its_own_button_on_a_phone(nb):
    panel = nb.show("gk.play(gk.Match3(seed=1))")
    panel.root.evaluate("panel => panel.closest('.gk').style.width = '350px'")
    more = panel.root.get_by_role("button", name="More")

    def below_the_board(control):
        return control.bounding_box()["y"] - panel.canvas.bounding_box()["y"]

    before = below_the_board(more)
    panel.press("More")
    expect(rows := panel.root.get_by_label("Rows", exact=True)).to_be_visible()
    assert below_the_board(more) == pytest.approx(before, abs=1) and below_the_board(rows) > before


def test_a_special_tile_goes_off(nb):
    panel, twin = (
        nb.show("game = gk.Match3(seed=1, specials=True); gk.play(game)"),
        gk.Match3(seed=1, specials=True),
    )
    blasts = []
    while not blasts:
        panel.drag(*nb.place(move := twin.hint(), VIEW))
        blasts = [blast for played in twin.swap(*move).rounds for blast in played.blasts]
    nb.expect("game.score", twin.score)
    panel.press("Step through")
    expect(nb.page.locator(".gk-player")).to_be_visible()
    player = nb.panel()
    stop = nb.value(
        "[getattr(top().narration.event_at(step), 'kind', '') for step in top().stops].index('blast')"
    )
    player.keys(*["ArrowRight"] * stop)
    expect(player.sentence).to_contain_text(f"The {blasts[0].power} at {blasts[0].cell} goes off")


def test_the_board_editor(nb):
    panel = nb.show("editor = gk.edit(gk.Board.from_text('BCBC/CBCB')); editor")
    panel.drag(*nb.place([(1, 0), (1, 2)], "top().view"))
    expect(panel.sentence).to_have_text("3 cells will clear.")
    shows(nb, panel, gk.Board.from_text("BCBC/AAAB"), "top().view")
    panel.press("Step through")
    expect(nb.page.locator(".gk-player")).to_be_visible()
    nb.panel().press("Last")
    expect(nb.panel().sentence).to_contain_text("1 round and 30 points")
    nb.panel().press("Back")
    panel.press("Undo")
    nb.expect("editor.board.to_text()", "BCBC\nCBCB")
