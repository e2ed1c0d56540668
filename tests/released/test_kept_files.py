"""Files that the second release stored: mazes on other grids, and work kept with `keep=`."""

import shutil
from pathlib import Path

import pytest

import geokit as gk

SAMPLES = Path(__file__).parent / "samples"


def restore(name):
    shutil.copy(SAMPLES / f"{name}-kept-v1.json", f"{name}.kept.json")


@pytest.mark.parametrize("grid", ["hex", "rings"])
def test_a_maze_on_another_grid_opens_whole(grid):
    maze = gk.load(SAMPLES / f"{grid}-v1.json")
    assert maze == gk.generate(4, 6, seed=1, loops=0.2, terrain=0.3, grid=grid)
    assert maze.seed == 1


def test_a_kept_match3_game_resumes_with_its_history():
    restore("match3")
    gk.play(game := gk.Match3(seed=9), keep="match3").close()
    assert (game.score, game.moves, game.seed) == (150, 2, 1)
    game.undo()
    game.undo()
    assert game.board == gk.Match3(5, 5, seed=1).board


def test_a_kept_maze_game_resumes():
    restore("maze-game")
    gk.play(game := gk.MazeGame(seed=9), keep="maze-game").close()
    assert (game.player, game.score, game.level) == ((0, 6), 50, 2)


def test_kept_paintings_open():
    restore("maze")
    restore("board")
    assert gk.edit(gk.generate(4, 4), keep="maze").maze == gk.Maze.from_text("S../.#./..G")
    assert gk.edit(gk.Board.random(), keep="board").board == gk.Board.from_text("ACB/CBC")
