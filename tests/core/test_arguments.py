import subprocess
import sys

import numpy as np
import pytest

import geokit as gk

BOARD, MAZE = gk.Board.random(4, 6, seed=1), gk.Maze.from_text("S#../...G")

REFUSED = {
    "gk.Match3(2, 8)": "from 3 to 200",
    "gk.Match3(8, 201)": "from 3 to 200",
    "gk.Match3(8.5)": "whole number",
    "gk.Match3(kinds=2)": "from 3 to 8",
    "gk.Match3(kinds=True)": "from 3 to 8",
    "gk.Match3(seed='one')": "seed must be a whole number",
    "gk.Match3(gk.Board([[1]]))": "from 3 to 200",
    "gk.Match3(seed=1).undo()": "Make a swap first",
    "gk.Match3(seed=1).swap((0, 0), (8, 0))": "rows run 0 to 7",
    "gk.Board([])": "list of rows",
    "gk.Board('AB')": "from_text",
    "gk.Board([[1, 2], [1]])": "same length",
    "gk.Board([[1, 9]])": "from 0 to 8",
    "gk.Board(np.zeros((2, 2, 2), int))": "from 0 to 8",
    "gk.Board.from_text('AB/A')": "same length",
    "gk.Board.from_text(None)": "ABA/BAB",
    "BOARD[-1, 0]": "do not wrap",
    "BOARD[5, 0]": r"did you mean \(0, 5\)",
    "BOARD[0]": r"\(row, col\) pair",
    "gk.cascade(BOARD, max_rounds=0)": "1 or more",
    "gk.find_matches(MAZE)": "list of rows",
    "gk.Maze(0, 3)": "from 1 to 2,048",
    "gk.Maze(10**9, 10**9)": "from 1 to 2,048",
    "gk.Maze.from_array([[1, 'x']])": r"value at \(0, 1\)",
    "gk.Maze.from_array([[1, float('nan')]])": r"value at \(0, 1\)",
    "gk.Maze.from_array([[1, -1]])": r"cost at \(0, 1\)",
    "gk.Maze.from_array([[0]])": "Open at least one",
    "MAZE.neighbors((-1, 0))": "do not wrap",
    "MAZE.adjacent((0.5, 0))": "whole numbers",
    "gk.Maze(3, 3).carve((0, 0), (1, 1))": "share no wall",
    "gk.generate(1001, 5)": "from 1 to 1,000",
    "gk.generate(5, 5, 'wilsons')": "Did you mean 'wilson'",
    "gk.generate(5, 5, loops=2)": "from 0 to 1",
    "gk.generate(5, 5, 'growing_tree', rule='best')": "newest",
    "gk.generate(5, 5, terrain=[[1]])": "maze's shape",
    "gk.solve(MAZE, (0, 1))": r"in a wall.*did you mean \(1, 0\)",
    "gk.solve(MAZE, (0, 0), (3, 1))": r"off the grid.*did you mean \(1, 3\)",
    "gk.solve(MAZE, algorithm='a*')": "astar",
    "gk.solve(MAZE, heuristic='crow')": "manhattan",
    "gk.solve([[1]])": "needs a Maze",
    "gk.MazeGame().move('north')": "up, right, down, left",
    "gk.MazeGame(enemies=['ghost'])": "chaser",
    "gk.watch('bfz', MAZE)": "Did you mean 'bfs'",
    "gk.watch('bfs', BOARD)": "needs a Maze",
    "gk.watch('bfs', MAZE, (0, 1))": "in a wall",
    "gk.watch('prim', MAZE)": "carved already",
    "gk.watch([(0, 0)], MAZE)": "no brackets",
    "gk.watch('bfs', MAZE, show={'cell': 'star'})": "marker",
    "gk.race('bfs', MAZE)": "two to four",
    "gk.play('maze')": "gk.MazeGame",
    "gk.edit(3)": "maze or a board",
    "gk.simulate(boards=0)": "1 or more",
    "gk.tournament(['gready'])": "Did you mean 'greedy'",
    "gk.Puzzle(gk.Board([[1, 1, 1]]), 2)": "starts still",
    "gk.load('no such file.txt')": "Check the name",
    "gk.save('a.txt', MAZE)": "file name",
}


@pytest.mark.parametrize("code", REFUSED)
def test_a_refusal_says_what_would_work(code):
    with pytest.raises(gk.GeokitError, match=REFUSED[code]):
        eval(code, {"gk": gk, "np": np, "BOARD": BOARD, "MAZE": MAZE})


def test_numpy_numbers_are_welcome():
    route = gk.solve(MAZE, np.array([0, 0]), (np.int64(1), np.int8(3)))
    assert route.cost == 4 and {type(part) for cell in route.path for part in cell} == {int}


def test_importing_loads_nothing_heavy():
    heavy = "{'matplotlib', 'ipywidgets', 'ipycanvas', 'PIL', 'tqdm', 'IPython', 'charset_normalizer'}"
    code = f"import sys, geokit; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
