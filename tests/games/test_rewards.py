"""Stars, the celebration, the progress bar, the menu's puzzles, and hints."""

import re

import networkx as nx
import pytest

import geokit as gk
from geokit.canvas.scene import Sprite
from geokit.canvas.tiles import KINDS
from geokit.games.celebration import GOLD_STAR
from geokit.games.match3.ladder import LEVELS, PUZZLES, title_of
from geokit.games.stars import rate_maze
from tests import oracles
from tests.games.helpers import buttons_of, panel_of, press, step, swap


def stars_in(picture):
    return sum(getattr(layer, "still", None) is GOLD_STAR for layer in picture.shapes)


def progress_of(html):
    return tuple(map(int, re.search(r'<progress .*value="(\d+)" max="(\d+)"', html).groups()))


def film_of(panel, action):
    """A panel with no kernel draws at once, so this takes the film before it does."""
    action()
    return panel.render(0)[0].film


def solve(panel):
    for move in panel.game.solve():
        panel.post(panel.swap, move)


@pytest.mark.parametrize(("spare", "stars"), [(0, 1), (1, 2), (2, 2), (3, 3)])
def test_a_target_is_starred_by_the_moves_to_spare(spare, stars):
    twin = gk.Match3(5, 5, seed=1)
    target = sum(twin.swap(*twin.hint()).score for _ in range(7))
    panel = panel_of(gk.play(gk.Match3(5, 5, seed=1, max_moves=7 + spare, target=target)))
    for _ in range(7):
        assert stars_in(panel.scene) == 0 and progress_of(panel.stats.value) == (panel.game.score, target)
        swap(panel)
    assert stars_in(panel.scene) == stars and ("For three, win within" in panel.sentence.value) == (stars < 3)


def test_a_loss_has_no_stars_and_endless_play_no_bar():
    panel = panel_of(gk.play(gk.Match3(seed=1, max_moves=1, target=9999)))
    assert not any(map(stars_in, film_of(panel, lambda: panel.swap(panel.game.hint()))))
    assert stars_in(panel.scene) == 0 and "star" not in panel.sentence.value.replace("start", "")
    assert "<progress" not in panel_of(gk.play(gk.Match3(seed=1))).stats.value


@pytest.mark.parametrize("is_calm", [False, True])
def test_a_win_is_celebrated_and_with_reduced_motion_nothing_moves(is_calm):
    board = panel_of(gk.play(gk.Match3(seed=1, max_moves=3, target=10)))
    maze = panel_of(gk.play(gk.MazeGame(gk.Maze.from_text("SG"), seed=1)))
    board.is_calm = maze.is_calm = is_calm
    films = film_of(board, lambda: board.swap(board.game.hint())), film_of(maze, lambda: maze.move("right"))
    for film in films:
        sprites = [
            layer for shot in film if stars_in(shot) for layer in shot.shapes if isinstance(layer, Sprite)
        ]
        tracks = [track for each in sprites for track in (each.places, each.sizes, each.opacities)]
        assert any(track[0] != track[-1] for track in tracks) != is_calm
    assert stars_in(board.render(0)[0]) == max(map(stars_in, films[1])) == 3
    assert "Level 1 took 1 move." in maze.sentence.value and "Three stars." in maze.sentence.value


@pytest.mark.parametrize("seed", range(3))
def test_a_maze_is_starred_against_a_walk_that_can_be_made(seed):
    panel = panel_of(gk.play(game := gk.MazeGame(seed=seed)))
    level, moves = game._state.level, 0
    farthest = max(
        nx.shortest_path_length(oracles.graph_of(game.maze), game.player, end) for end in game.crystals
    )
    while game.level == 1:
        step(panel)
        moves += 1
    assert "Three stars." in panel.sentence.value
    assert [rate_maze(level, walked).stars for walked in (farthest, 2 * moves, 3 * moves)] == [3, 2, 1]


def test_each_puzzle_leads_to_the_next_and_the_menu_leads_back():
    panel = panel_of(gk.play(game := gk.Match3(seed=1), keep="mine"))
    panel.post(panel.options.levels.choose, "Puzzle 1")
    for title in PUZZLES:
        assert title_of(game) == title and len(game.solve()) == game.max_moves
        solve(panel)
        done, wanted = progress_of(panel.stats.value)
        assert f"{title} won!" in panel.sentence.value and done >= wanted
        press(panel, "Play again" if title == "Puzzle 6" else "Next puzzle")
    for title in *LEVELS, "Puzzle 2", "Endless":
        panel.post(panel.options.levels.choose, title)
        assert title_of(game) == title and isinstance(game, gk.Puzzle) == (title in PUZZLES)
    again = panel_of(gk.play(gk.Match3(), keep="mine"))
    assert ("Puzzle 6 ★★★", "Puzzle 6") in again.options.levels.options


def test_a_hint_costs_a_puzzle_a_star_even_after_the_cell_is_run_again():
    panel = panel_of(gk.play(gk.Puzzle.random(seed=1), keep="mine"))
    press(panel, "Hint"), press(panel, "Hint")  # the same hint twice is one
    panel = panel_of(gk.play(gk.Match3(), keep="mine"))
    solve(panel)
    assert stars_in(panel.scene) == 2 and "with no hint" in panel.sentence.value


def test_winning_a_level_leads_to_the_next():
    panel = panel_of(gk.play(game := gk.Match3(8, 8, 5, seed=1, max_moves=12, target=600)))
    while game.status == "playing":
        swap(panel)
    assert "Level 1 won" in panel.sentence.value and game.moves > 10
    press(panel, "Next level")
    assert title_of(game) == "Level 2" and ("Level 1 ★", "Level 1") in panel.options.levels.options
    assert "Score 1,000 in 15 moves" in panel.sentence.value


def test_puzzles_are_not_offered_on_a_students_rules():
    panel = panel_of(gk.play(gk.Match3(seed=1, fall=oracles.fallen)))
    assert [title for _, title in panel.options.levels.options] == ["Endless", *LEVELS]


@pytest.mark.parametrize("seed", range(6))
def test_a_hint_names_the_shapes_and_speaks_the_cells(seed):
    panel = panel_of(gk.play(game := gk.Match3(5, 5, seed=seed)))
    press(panel, "Hint")
    seen, spoken = panel.sentence.value.split('class="gk-spoken"')
    first, second, where = re.search(r"marked (\w+) with the (\w+) (.*)\.", seen).groups()
    (row, col), other = game.hint()
    assert other == {"to its right": (row, col + 1), "below it": (row + 1, col)}[where]
    assert (first, second) == (KINDS[game.board[row, col]][0], KINDS[game.board[other]][0])
    assert "(" not in seen and f"{(row, col)} and {other}" in spoken


@pytest.mark.parametrize("page", [{}, {"width": 390, "is_touch": True}], ids=["keys", "phone"])
def test_a_maze_hint_names_the_button_that_follows_it(page):
    panel = panel_of(gk.play(game := gk.MazeGame(seed=1)))
    panel.page |= page
    panel.refresh()
    for _ in range(12):
        press(panel, "Hint")
        arrow, wanted = re.search(r"(?:press|tap) (.)", panel.sentence.value)[1], game.hint()[1]
        assert (arrow in "↖↗↙↘") == bool(page) and buttons_of(panel)[arrow].attributes[
            "data-hinted"
        ] == "True"
        press(panel, arrow)
        assert game.player == wanted
