"""The parts come apart: a copy of the package works with its upper folders deleted."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import geokit

PLAY = """
import pathlib, sys
import geokit as gk

assert pathlib.Path(gk.__file__).parent == pathlib.Path("geokit").resolve()
match3, maze = gk.Match3(seed=1), gk.MazeGame(seed=1)
windows = gk.play(match3, keep="mine"), gk.play(maze), gk.edit(gk.generate(4, 5)), gk.edit(match3.board)
assert match3.swap(*match3.hint()).score > 0 and maze.move("wait")
from geokit.games.app import app

has_player = pathlib.Path("geokit/player").exists()
def texts(control):
    inside = [text for child in control.children for text in texts(child)]
    return [] if control.hidden else [getattr(control, "description", ""), *inside]

for window, text in zip(windows, ["Step through", "How was it carved?", "Watch", "Step through"]):
    assert (text in texts(window._panels[0].box)) == has_player
assert windows[0]._panels[0].options.think.hidden != has_player
for window in windows:
    window.close()
gk.save(match3, "game.json")
gk.save(maze.maze, "maze.svg")
assert gk.load("game.json").board == match3.board
assert gk.tournament(["random", "greedy"], games=2, moves=2).scores
assert not [name for name in sys.modules if name.startswith(("geokit.player", "geokit.classroom"))]
assert len(app().children) == 2 + has_player
"""
WATCH = """
run = gk.watch("bfs", gk.generate(4, 5, seed=1))
assert run.drawn_on == "maze" and run.result and "<svg" in run.to_html().replace("\\\\u003c", "<")
gk.save(gk.race("bfs", "dfs", gk.generate(4, 5, seed=1)), "race.html")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deleted", "program"),
    [(["classroom"], PLAY + WATCH), (["classroom", "player"], PLAY)],
    ids=["player", "games"],
)
def test_what_is_left_still_works(deleted, program):
    shutil.copytree(Path(geokit.__file__).parent, "geokit")
    for folder in deleted:
        shutil.rmtree(f"geokit/{folder}")
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
