"""What the games' panels show, where that needs no browser."""

from contextlib import suppress
from dataclasses import replace

import pytest

import geokit as gk
from geokit.canvas.scene import Labels
from geokit.match3.matching import swaps
from geokit.player.widget import Player
from tests.games.helpers import panel_of, press, swap


def values_shown(panel):
    labels = (shapes for shapes in panel.scene.flattened() if isinstance(shapes, Labels))
    return sorted(int(text) for shapes in labels for text in shapes.texts)


def test_every_legal_swap_has_a_value_and_scores_at_least_that():
    panel = panel_of(gk.play(game := gk.Match3(6, 6, seed=1, specials=True)))
    while "colour bomb" not in game.specials.values():
        game.swap(*game.hint())
    panel.post(panel.options.values.use)
    scores = []
    for move in swaps(6, 6):
        with suppress(gk.GeokitError):
            scores.append(game.swap(*move).score)
            game.undo()
    assert len(values_shown(panel)) == len(scores) > len(gk.legal_moves(game.board))
    assert all(shown <= scored for shown, scored in zip(values_shown(panel), sorted(scores), strict=True))


def test_a_crash_over_move_values_does_not_freeze_the_picture():
    def fall(board):
        assert not panel.options.values.is_on
        return gk.fall(board)

    panel = panel_of(gk.play(gk.Match3(seed=1, fall=fall)))
    before = panel.scene
    panel.post(panel.options.values.use)
    assert "fall failed at line" in panel.sentence.value and panel.scene is not before
    swap(panel)
    assert "points in" in panel.sentence.value


@pytest.mark.parametrize(
    ("rules", "bot", "is_offered"),
    [
        ({}, None, True),
        ({"fall": gk.fall}, lambda board: ((0, 0), (0, 1)), True),
        ({"fall": lambda board: board}, None, False),
    ],
)
def test_a_bot_is_not_shown_thinking_by_rules_that_it_does_not_use(rules, bot, is_offered):
    panel = panel_of(gk.play(gk.Match3(seed=1, **rules), bot))
    assert panel.options.think.hidden != is_offered


def test_how_it_was_carved_replays_a_students_own_level():
    carved = []

    def carve(maze, rng):
        for row, col in maze.cells[1:]:
            ways = [near for near in ((row - 1, col), (row, col - 1)) if min(near) >= 0]
            maze.carve((row, col), rng.choice(ways))
        carved.append(maze.to_array().tolist())

    window = gk.play(game := gk.MazeGame(seed=1, algorithm=carve))
    press(panel_of(window), "How was it carved?")
    assert isinstance(panel_of(window), Player) and carved == [game.maze.to_array().tolist()] * 2


@pytest.mark.parametrize(
    ("frozen", "words", "lives"), [(2, "for 1 more move: you can", 3), (1, "keep clear", 2)]
)
def test_the_sentence_says_whether_a_sleeping_enemy_can_be_passed(frozen, words, lives):
    game = gk.MazeGame(gk.Maze.from_text("S" + "." * 20 + "G"), seed=1, enemies=["chaser"])
    beside = replace(game.enemies[0], plan=((0, 1),))
    game._state = replace(game._state, enemies=(beside,), frozen=frozen)
    assert words in panel_of(gk.play(game)).sentence.value
    game.move("right")
    assert game.lives == lives


def test_a_puzzle_that_was_never_winnable_does_not_advise_an_undo():
    stuck = panel_of(gk.play(gk.Puzzle(gk.Board.from_text("AB"), 1)))
    hopeless = panel_of(gk.play(gk.Puzzle(gk.Board.from_text("AABA"), 1)))
    hopeless.post(hopeless.hint)
    assert "No swap is left.<" in stuck.sentence.value and "cannot be won" in hopeless.sentence.value
