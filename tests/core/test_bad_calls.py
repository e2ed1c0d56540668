"""Every public call, with each of its arguments wrong in many ways: a result or a GeokitError, nothing else."""

import inspect
import pickle
import warnings
from operator import attrgetter

import numpy as np  # noqa: F401 (the wrong values use it)
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import geokit as gk

pytestmark = pytest.mark.slow

BOARD = gk.Board.random(4, 4, seed=1)
MOVE = dict(zip("ab", gk.legal_moves(BOARD)[0], strict=True))
STEP = {"a": (0, 0), "b": (0, 1)}


def thin():
    return gk.generate(3, 3, seed=1)


def tiled():
    return gk.Maze.from_text("S../.#./..G")


def double(number):
    return 2 * number


WRONG = [
    *("None", "True", "-1", "0", "2.5", "float('nan')", "float('inf')", "10**5000", "1j", "''", "'x'", "b'x'"),
    *("[]", "[None]", "['x']", "[1, 2]", "[[]]", "[[1], [1, 2]]", "[['x']]", "[(0, 0), 1]", "(9, 9)", "(0.5, 0)"),
    *("{}", "{'x': 1}", "{1: None}", "{1}", "iter([1])", "np.array(1.5)", "np.zeros(3)", "np.ones((2, 2))"),
    *("object()", "np.bool_(1)", "int", "lambda: 1", "lambda *args: 'x'", "BOARD", "thin()"),
]  # fmt: skip


def calls():
    """For each public name, sound arguments. "self" makes what a method is called on."""
    cell, maze, ax = {"self": thin, "cell": (0, 0)}, {"maze": thin()}, Figure().subplots()
    games = {"bots": ["random"], "games": 1, "moves": 1, "rows": 4, "cols": 4, "seed": 1}
    return {
        "Board": {"rows": [[1, 2], [2, 1]]},
        "Board.from_text": {"text": "AB/BA"},
        "Board.random": {},
        "Board.swapped": {"self": lambda: BOARD, **STEP},
        "Board.__getitem__": {"self": lambda: BOARD, "cell": (0, 0)},
        **{name: {"board": BOARD} for name in ("find_matches", "legal_moves", "fall")},
        **{f"bots.{name}": {"board": BOARD} for name in gk.bots.__all__},
        "cascade": {"board": [[1, 1, 1], [2, 3, 2]], "seed": 1},
        "Match3": {"rows": 4, "cols": 4, "seed": 1},
        "Match3.swap": {"self": lambda: gk.Match3(BOARD, seed=1), **MOVE},
        "Puzzle": {"board": BOARD, "max_moves": 1},
        "Puzzle.swap": {"self": lambda: gk.Puzzle(BOARD, 1), **MOVE},
        "Puzzle.random": {"rows": 4, "cols": 4, "max_moves": 1, "seed": 1},
        "tournament": games,
        "simulate": {"boards": 2, "moves": 1, "seed": 1},
        "Maze": {"rows": 2, "cols": 2},
        "Maze.from_array": {"rows": [[1, 0]]},
        "Maze.from_text": {"text": "1 0\n1 1"},
        **{f"Maze.{name}": cell for name in ("adjacent", "neighbors", "is_open", "depth")},
        **{f"Maze.{name}": {"self": thin, **STEP} for name in ("carve", "build", "cost")},
        **{f"Maze.{name}": {"self": tiled, "cell": (0, 1)} for name in ("dig", "fill")},
        "generate": {"rows": 3, "cols": 3, "seed": 1},
        **dict.fromkeys(("solve", "tour", "flood_fill", "distances", "metrics"), maze),
        "MazeGame": {"seed": 1},
        "MazeGame.move": {"self": lambda: gk.MazeGame(tiled(), seed=1, enemies=False), "direction": "wait"},
        "play": {"game": gk.Match3(BOARD, seed=1)},
        "play in a maze": {"game": gk.MazeGame(tiled(), seed=1, enemies=False)},
        "edit": {next(iter(inspect.signature(gk.edit).parameters)): thin()},
        "watch": {"function": "bfs", "args": [thin()]},
        "watch a generator": {"function": "prim", "args": [gk.Maze(2, 2)]},
        "watch a rule": {"function": "fall", "args": [BOARD]},
        "race": {"entries": ["bfs", "dfs"], **maze},
        "check": {"name": "fall", "answer": double},
        "exercise": {"name": "double", "solution": double, "cases": [(1,)]},
        "load": {"path": "maze.csv"},
        "save": {"thing": tiled(), "path": "saved.txt"},
        "configure": dict.fromkeys(gk.configure()),
        "plot.growth": {"functions": ["bfs"], "sizes": [3, 4], "ax": ax},
        "plot.maze": {**maze, "ax": ax},
        "plot.flood": {**maze, "ax": ax},
        "plot.generators": {"algorithms": ["prim"], "size": 3, "samples": 2, "seed": 1, "ax": ax},
        "plot.tournament": {"result": gk.tournament(**games), "ax": ax},
        "plot.cascade_depths": {"kinds": [4], "heights": [4], "boards": 2, "moves": 1, "seed": 1, "ax": ax},
    }


def attempts(name, sound):
    """Each wrong call, as the argument that is wrong, its value as text, and a function that makes the call."""
    function = attrgetter(name.split()[0])(gk)
    parameters = inspect.signature(function).parameters
    spread = next((key for key, each in parameters.items() if each.kind is each.VAR_POSITIONAL), None)
    names = [key for key, each in parameters.items() if key != "self" and each.kind is not each.VAR_KEYWORD]

    def call(argument, value):
        given = sound | {"self": sound["self"]()} if "self" in sound else dict(sound)
        if argument:
            given[argument] = [*sound[spread][:-1], value] if argument == spread else value
        ahead = [given.pop(key) for key in names[: names.index(spread)]] + given.pop(spread) if spread else []
        return function(*ahead, **given)

    call(None, None)  # the sound call must work, or every wrong one would be refused for another reason
    for argument in names or sound:
        for text in WRONG:
            yield argument, text, lambda argument=argument, text=text: call(argument, eval(text))


def raw_errors(tries):
    found = {}
    for argument, text, call in tries:
        try:
            with warnings.catch_warnings(action="ignore"):
                call()
        except gk.GeokitError as refusal:
            str(refusal)
        except Exception as error:
            found.setdefault(f"{argument}: {type(error).__name__}", []).append(text)
    return found


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    from geokit.classroom.checker.check import EXERCISES

    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.csv").write_bytes(b"1,0\n1,1")
    exercises = dict(EXERCISES)
    yield
    gk.configure(**dict.fromkeys(gk.configure()))
    pyplot.close("all")
    EXERCISES.clear()
    EXERCISES.update(exercises)


@pytest.mark.parametrize("name", calls())
def test_one_wrong_argument(name, scratch):
    assert raw_errors(attempts(name, calls()[name])) == {}


@pytest.mark.parametrize("name", ["start", "goal", "goals", "costs", "diagonal"])
def test_one_wrong_value_for_a_mazes_attribute(name):
    def assign(text):
        setattr(maze := thin(), name, eval(text))
        gk.solve(maze)

    assert raw_errors((name, text, lambda text=text: assign(text)) for text in WRONG) == {}


def test_every_public_call_is_swept():
    names = [
        *gk.__all__,
        *(f"{part}.{name}" for part in ("bots", "plot") for name in getattr(gk, part).__all__),
    ]
    for made in "Board", "Match3", "Puzzle", "Maze", "MazeGame":
        names += [f"{made}.{name}" for name in dir(getattr(gk, made)) if not name.startswith("_")]
    results = {
        "Cascade",
        "Route",
        "Run",
        "Verdict",
        "GeokitError",
        "IllegalMove",
    }  # geokit makes these itself
    functions = {name: attrgetter(name)(gk) for name in set(names) - results}
    takers = {
        name
        for name, function in functions.items()
        if callable(function) and set(inspect.signature(function).parameters) - {"self"}
    }
    assert takers - set(calls()) == set()


def test_public_functions_can_be_sent_to_another_process():
    for function in gk.bots.greedy, gk.bots.monte_carlo, gk.find_matches, gk.fall, gk.solve:
        assert pickle.loads(pickle.dumps(function)) is function


def test_a_wrong_type_is_still_a_type_error():
    with pytest.raises(TypeError, match="samples must be a whole number"):
        gk.bots.monte_carlo(BOARD, "many")
