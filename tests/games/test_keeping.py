"""Nothing that a person made is lost. With no kernel, a panel's handlers run at once."""

import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import geokit as gk
from geokit.files.formats import encode
from tests.games.helpers import buttons_of, panel_of, press, step, swap, warning_of

KEPT = Path("mine.kept.json")


def stroke(panel, brush, *cells):
    panel.post(panel.brushes[brush].use)
    places = panel.view.centres(cells).tolist()
    panel.post(lambda: panel.on_press(*places[0]))
    panel.post(lambda: panel.on_release(*places[-1]))


def test_a_game_resumes_in_place_with_its_best_score():
    first = panel_of(gk.play(played := gk.Match3(seed=1), keep="mine"))
    assert not KEPT.exists()
    swap(first), swap(first)
    best = played.score
    first.post(first.undo_button.use)
    again = panel_of(gk.play(game := gk.Match3(seed=2), keep="mine"))
    assert (game.board, game.moves, game.seed) == (played.board, 1, 1) and gk.load(KEPT).board == game.board
    assert f"Best <b>{best:,}" in again.stats.value and best > game.score


def test_a_maze_game_and_a_puzzle_resume():
    panel = panel_of(gk.play(gk.MazeGame(gk.Maze.from_text("S...G"), seed=1), keep="maze"))
    panel.post(lambda: panel.on_key("d"))
    gk.play(game := gk.MazeGame(), keep="maze")
    assert game.player == (0, 1)
    swap(panel_of(gk.play(gk.Puzzle.random(seed=1), keep="puzzle")))
    gk.play(game := gk.Match3(), keep="puzzle")
    assert len(game.solve()) == 2


def test_undo_after_resuming_leaves_the_kept_game():
    panel = panel_of(gk.play(played := gk.MazeGame(gk.Maze.from_text("S.G"), seed=1), keep="mine"))
    while played.level == 1:
        step(panel)
    again = panel_of(gk.play(game := gk.MazeGame(seed=2), keep="mine"))
    again.post(again.on_key, "u")
    assert again.undo_button.disabled and game.level == gk.load(KEPT).level == 2


def test_an_older_kept_file_keeps_its_wins_and_its_bot():
    game = gk.Match3(seed=1)
    game.swap(*game.hint())
    extras = {"best": {"level 1": 640, "level 2": 30}, "by_bot": True}
    KEPT.write_text(json.dumps(json.loads(encode(game, "a.json")[0]) | extras))
    panel = panel_of(gk.play(gk.Match3(), keep="mine"))
    assert [text for text, _ in panel.options.levels.options[1:3]] == ["Level 1 ★", "Level 2"]
    assert panel.game.score == game.score and panel.session.best_score == 0


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_failed_write_is_tried_on_closing_and_the_next_run_has_the_work(is_mended):
    swap(panel_of(window := gk.play(gk.Match3(seed=1), keep="mine")))
    KEPT.chmod(0o444)
    swap(panel_of(window))
    KEPT.chmod(0o644 if is_mended else 0o444)
    window.close()
    assert gk.load(KEPT).moves == (2 if is_mended else 1)
    again = panel_of(gk.play(gk.Match3(), keep="mine"))
    assert again.game.moves == 2 and bool(warning_of(again)) != is_mended


@pytest.mark.slow
def test_a_failed_write_is_tried_again_as_the_kernel_ends():
    """A kernel that is shut down or restarted closes no widget."""
    swap(panel_of(gk.play(gk.Match3(seed=1), keep="mine")))
    KEPT.chmod(0o444)
    play = "import geokit as gk; game = gk.Match3(); window = gk.play(game, keep='mine'); game.swap(*game.hint())"
    wait = """
        import asyncio, os
        while window._panels[0].box.children[-1].hidden:  # the warning that the write has failed
            await asyncio.sleep(0.01)
        os.chmod("mine.kept.json", 0o644)
        assert gk.load("mine.kept.json").moves == 1
    """
    cells = [nbformat.v4.new_code_cell(code) for code in (play, wait)]
    client = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120)
    client.create_kernel_manager().shutdown_wait_time = 120  # so that a busy machine does not kill it
    client.execute()
    assert gk.load(KEPT).moves == 2


@pytest.mark.parametrize("grid", ["hex", "rings"])
def test_the_editor_refuses_a_maze_that_it_cannot_draw(grid):
    data = encode(gk.generate(3, 4, seed=1, grid=grid), "a.json")[0]
    KEPT.write_bytes(data)
    editor = gk.edit(maze := gk.Maze.from_text("S...G/....."), keep="mine")
    panel = panel_of(editor)
    panel.post(panel.on_upload, "a.json", data)
    assert editor.maze == maze and "The editor" in panel.sentence.value and "The editor" in warning_of(panel)
    stroke(panel, "Wall", (0, 2))
    assert KEPT.read_bytes() == data


@pytest.mark.parametrize(("make", "bot"), [(gk.Match3, "greedy"), (gk.MazeGame, "bfs")])
def test_a_bots_game_sets_no_best_after_it_is_saved_and_uploaded(make, bot):
    panel = panel_of(gk.play(played := make(seed=1), bot))
    while not played.score:
        panel.render(panel.rests_at)
    other = panel_of(gk.play(game := make(seed=2)))
    other.post(other.on_upload, "a.json", encode(played, "a.json")[0])
    assert game.score == played.score and other.session.best_score == 0


def test_undo_reaches_every_earlier_maze_game():
    panel, seeds = panel_of(gk.play(game := gk.MazeGame(seed=1))), []
    for _ in range(3):
        step(panel)
        seeds.append(game.seed)
        press(panel, "New maze")
    for seed in 2 * seeds[::-1]:
        press(panel, "Undo")
        assert game.seed == seed


def test_painting_is_picked_up_and_can_be_started_over():
    maze = gk.Maze.from_text("S...G/.....")
    stroke(panel_of(gk.edit(maze, keep="mine")), "Wall", (0, 2))
    editor = gk.edit(maze, keep="mine")
    assert editor.maze == gk.Maze.from_text("S.#.G/.....") != maze
    press(panel_of(editor), "Start over")
    assert gk.load(KEPT) == maze
    press(panel_of(editor), "Undo")
    assert not gk.load(KEPT).is_open((0, 2))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"my notes",
        b"\xff\xfe\x00",
        encode(gk.Match3(seed=1), "a.json")[0][:99],
        encode(gk.MazeGame(seed=1), "a.json")[0],
        json.dumps(json.loads(encode(gk.Match3(seed=1), "a.json")[0]) | {"best": {"maze": "x"}}).encode(),
    ],
    ids=["empty", "text", "binary", "cut short", "another game", "a bad score"],
)
def test_a_damaged_file_is_left_alone_until_asked(data):
    KEPT.write_bytes(data)
    panel = panel_of(gk.play(game := gk.Match3(seed=3), keep="mine"))
    swap(panel)
    assert KEPT.read_bytes() == data and "could not be opened" in warning_of(panel) and game.seed == 3
    panel.post(panel.box.children[-1].children[1].use)
    assert Path("mine.kept.old-1.json").read_bytes() == data
    assert gk.load(KEPT).moves == 1 and not warning_of(panel)


@pytest.mark.parametrize("is_folder", [False, True])
def test_running_again_over_a_damaged_file_keeps_the_work_and_the_true_cause(is_folder):
    KEPT.mkdir() if is_folder else KEPT.write_text("my notes")
    swap(panel_of(window := gk.play(gk.Match3(seed=3), keep="mine")))
    window.close()
    again = panel_of(gk.play(gk.Match3(), keep="mine"))
    assert (again.game.seed, again.game.moves) == (3, 1) and "Open that instead" not in buttons_of(again)
    assert ("Cannot read" if is_folder else "could not be opened") in warning_of(again)


def test_a_damaged_file_that_is_mended_can_be_opened():
    KEPT.write_text("my notes")
    panel = panel_of(gk.play(game := gk.Match3(seed=3), keep="mine"))
    gk.save(gk.Match3(seed=4), KEPT)
    swap(panel)
    assert "Something else has changed" in warning_of(panel)
    press(panel, "Open that instead")
    swap(panel)
    assert (game.seed, gk.load(KEPT).moves) == (4, 1) and not warning_of(panel)


def test_two_widgets_do_not_write_over_each_other():
    first, second = (panel_of(gk.play(gk.Match3(seed=seed), keep="mine")) for seed in (1, 2))
    swap(first), swap(second)
    assert gk.load(KEPT).seed == 1 and "Something else has changed" in warning_of(second)


def test_an_unwritable_file_gives_a_notice_and_play_goes_on():
    swap(panel := panel_of(gk.play(gk.Match3(seed=1), keep="mine")))
    KEPT.chmod(0o444)
    swap(panel)
    assert (gk.load(KEPT).moves, panel.game.moves) == (1, 2) and "read-only" in warning_of(panel)
    KEPT.chmod(0o644)
    swap(panel)
    assert gk.load(KEPT).moves == 3 and not warning_of(panel)
    Path("folder.kept.json").mkdir()
    assert "Cannot read" in warning_of(panel_of(gk.edit(gk.Board.random(), keep="folder")))


@pytest.mark.parametrize("name", ["Sam's maze", "मेरी भूलभुलैया", "เขาวงกต", "week 2 (new), #1", "a.b-c_d"])
def test_keep_takes_a_name_as_people_write_it(name):
    swap(panel_of(gk.play(gk.Match3(seed=1), keep=name)))
    assert gk.load(f"{name}.kept.json").moves == 1


@pytest.mark.parametrize("name", ["", "why?", "C:x", "a\n", "../up", "a/b", "a\\b", "x" * 300, 3, True])
def test_keep_is_a_plain_name(name):
    with pytest.raises(gk.GeokitError, match="keep"):
        gk.play(gk.Match3(), keep=name)


def test_a_game_on_a_students_code_cannot_be_kept():
    with pytest.raises(gk.GeokitError, match="holds no code"):
        gk.play(gk.Match3(fall=lambda board: gk.fall(board)), keep="mine")


@pytest.mark.parametrize(
    "wipe",
    [
        lambda panel: panel.post(panel.new_game),
        lambda panel: panel.post(panel.options.fields[0].choose, 5),
        lambda panel: panel.post(panel.options.specials.use),
        lambda panel: panel.post(panel.options.levels.choose, "Level 3"),
        lambda panel: panel.post(
            lambda: panel.on_upload("a.json", encode(gk.Puzzle.random(seed=1), "a.json")[0])
        ),
    ],
    ids=["New", "Rows", "Special tiles", "a level", "Upload"],
)
def test_undo_brings_back_a_wiped_game_in_the_same_variable(wipe):
    panel = panel_of(gk.play(game := gk.Match3(seed=1)))
    swap(panel)
    before = game.board, game.score, type(game), game.specials
    wipe(panel)
    assert panel.game is game and game.moves == 0
    panel.post(panel.undo_button.use)
    assert (game.board, game.score, type(game), game.specials) == before
    panel.post(panel.undo_button.use)
    assert game.board == gk.Match3(seed=1).board and panel.undo_button.disabled


@pytest.mark.parametrize("key", "rn")
def test_undo_goes_back_and_forth_between_two_maze_games(key):
    panel = panel_of(gk.play(game := gk.MazeGame(gk.Maze.from_text("S....G"), seed=1, enemies=False)))

    def press(*keys):
        for each in keys:
            panel.post(lambda each=each: panel.on_key(each))
        return game.player, game.maze

    old, new = press("d", "d"), press(key, " ")
    assert old != new and (old[1] == new[1]) == (key == "r")
    assert (press("u"), press("u")) == (old, new)


def test_an_upload_stops_the_bot_and_a_bot_sets_no_best_score():
    panel = panel_of(gk.play(gk.Match3(seed=1), "greedy"))
    panel.render(0)
    assert panel.game.moves == 1 and panel.session.best_score == 0
    panel.post(lambda: panel.on_upload("a.json", encode(gk.Match3(seed=2), "a.json")[0]))
    panel.render(1e9)
    assert (panel.game.seed, panel.game.moves) == (2, 0)


def test_a_game_says_how_a_doubtful_upload_was_read():
    panel = panel_of(gk.play(gk.MazeGame(seed=1)))
    panel.post(panel.on_upload, "a.txt", b"#####\n#S  #\n# #\n#  G#\n#####")
    assert panel.game.maze.shape == (5, 5) and "Short rows were filled out" in panel.message


def test_a_stuck_puzzle_is_not_out_of_moves():
    panel = panel_of(gk.play(gk.Puzzle(gk.Board.from_text("AABAC"), 3)))
    panel.post(lambda: panel.swap(((0, 2), (0, 3))))
    assert "No swap is left" in panel.sentence.value


def test_the_goal_passes_over_crystals_and_walls_and_leaves_them():
    maze = gk.Maze.from_text("S#.../.....")
    maze.goals = [(0, 4), (0, 2)]
    editor = gk.edit(maze)
    stroke(panel_of(editor), "Goal", (0, 4), (0, 2))
    assert editor.maze.goals == [(0, 3), (0, 2)] and "A crystal lies there" in panel_of(editor).sentence.value
    stroke(panel_of(editor), "Start", (0, 0), (0, 4))
    stroke(panel_of(editor), "Goal", (0, 3), (0, 0))
    assert editor.maze.goals == [(0, 0), (0, 2)] and not editor.maze.is_open((0, 1))
    gk.save(editor.maze, "a.txt")
    assert gk.load("a.txt").goals == editor.maze.goals
    stroke(panel_of(editor), "Goal", (1, 3))
    gk.save(editor.maze, "a.txt")
    assert gk.load("a.txt").goals == [(1, 3), (0, 2)]
