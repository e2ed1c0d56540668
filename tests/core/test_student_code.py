"""Every kind of fault, in every job that a student's function can have, gives a GeokitError with their line."""

import itertools
import random
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import geokit as gk
from geokit.core import student_code
from geokit.core.student_code import call_student, seeded_globals
from geokit.games.experiments import tournament
from geokit.games.maze.picture import LevelPicture

CORRIDOR = gk.Maze.from_text("S...........G")
JOBS = {
    "find_matches": lambda function: gk.Match3(seed=1, find_matches=function),
    "fall": lambda function: gk.cascade(gk.Board.from_text("AAA"), fall=function),
    "bot": lambda function: tournament.ask(function, gk.Board.random(seed=1), seconds=0.01),
    "enemy": lambda function: gk.MazeGame(CORRIDOR, seed=1, enemies=[function]),
    "generator": lambda function: gk.MazeGame(seed=1, algorithm=function),
    "projection": lambda function: LevelPicture(gk.MazeGame(CORRIDOR)._state.level, 700, 410, True, function),
}


def crashes(*args):
    return {}["missing"]


def exits(*args):
    sys.exit()


def never_yields(*args):
    while args:
        pass
    yield


def yields_for_ever(*args):
    while True:
        yield 0, 0


def counts_for_ever(*args):
    return itertools.count()


def fails_as_it_is_read(*args):
    return map(lambda item: [][0], args)  # noqa: C417


def fails_in_a_builtin_as_it_is_read(*args):
    return map(int, "x")


def recurses(*args):
    return recurses()


FAULTS = {
    crashes: r"failed at line \d+, “return {}.*KeyError",
    exits: r"failed at line \d+, “sys.exit\(\)”. SystemExit$",
    never_yields: r"was stopped at line \d+, “(while args|pass)",
    yields_for_ever: r"was stopped at line \d+, “(while True|yield)",
    counts_for_ever: r"was stopped at line \d+, “return itertools",
    fails_as_it_is_read: r"failed at line \d+, “return map.*IndexError",
    fails_in_a_builtin_as_it_is_read: r"failed at line \d+, “return map.*ValueError",
    recurses: r"failed at line \d+, .*RecursionError",
}


@pytest.fixture(autouse=True)
def small_allowances(monkeypatch):
    for name, value in ("SECONDS", 0.01), ("SECONDS_PER_CELL", 0), ("MOST_ITEMS", 1000):
        monkeypatch.setattr(student_code, name, value)


@pytest.mark.parametrize("job", JOBS)
def test_a_fault_is_quoted(job):
    for function, told in FAULTS.items():
        with pytest.raises(gk.GeokitError, match=f"^{function.__name__} {told}"):
            JOBS[job](function)


@pytest.mark.parametrize("job", [job for job in JOBS if job != "generator"])
def test_an_answer_of_the_students_own_class_is_read_inside_the_guard(job):
    class Endless:
        def __iter__(self):
            while True:
                pass

    with pytest.raises(gk.GeokitError, match="was stopped at line"):
        JOBS[job](lambda *args: Endless())


@pytest.mark.parametrize(
    "call",
    [
        lambda function: gk.solve(CORRIDOR, algorithm=function),
        lambda function: gk.solve(CORRIDOR, heuristic=function),
        lambda function: gk.generate(3, 3, function),
    ],
    ids=["solver", "heuristic", "generator"],
)
def test_a_fault_is_quoted_where_there_is_no_time_limit(call):
    for function in crashes, exits, fails_as_it_is_read:
        with pytest.raises(gk.GeokitError, match=f"^{function.__name__} {FAULTS[function]}"):
            call(function)


def test_a_lazy_answer_that_is_right_is_used():
    def brain(maze, here, player):
        yield from gk.solve(maze, here, player).path

    assert JOBS["enemy"](brain).enemies[0].plan[-1] == (0, 0)
    assert JOBS["fall"](lambda board: map(iter, gk.fall(board))).score >= 30


def test_with_no_allowance_nothing_is_traced():
    assert call_student(lambda: sys.gettrace(), seconds=None) is sys.gettrace()
    with pytest.raises(gk.GeokitError, match=FAULTS[crashes]):
        call_student(crashes, seconds=None)


def test_a_failing_cell_shows_the_students_lines_and_none_of_ours(monkeypatch):
    shell, shown = InteractiveShell.instance(), []
    monkeypatch.setattr(shell, "_showtraceback", lambda kind, error, lines: shown.extend(lines))
    main = sys.modules["__main__"]
    try:
        shell.run_cell("def brain(maze, here, player):\n    return {}[here]")
        shell.run_cell("import geokit as gk\ngk.MazeGame(seed=1, enemies=[brain])")
    finally:
        sys.modules["__main__"] = main
        InteractiveShell.clear_instance()
    call, fault, message = shown
    assert call.endswith("line 2\n    gk.MazeGame(seed=1, enemies=[brain])")
    assert fault.startswith("Cell In[") and fault.endswith("line 2\n    return {}[here]")
    assert "GeokitError: brain failed at line 2" in message


def test_the_shared_generators_are_seeded_and_put_back():
    def roll():
        return random.random(), np.random.random()

    with seeded_globals(1):
        first, second = roll(), roll()
    with seeded_globals(1):
        assert roll() == first
        with seeded_globals(2**64 - 1):
            assert roll() not in (first, second)
        assert roll() == second
