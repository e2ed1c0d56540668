"""The built-in exercises: right answers pass, and wrong ones get their names."""

import pytest

import geokit as gk
from geokit.classroom.checker import diagnose
from geokit.classroom.checker.mistakes import HINTS, SENTENCES, SLIPS
from geokit.classroom.checker.model import Exercise
from geokit.classroom.checker.report import verdict_html
from geokit.classroom.checker.symptoms import GENERAL, PLAIN, SYMPTOMS
from geokit.classroom.checker.trials import ERRORS
from geokit.classroom.exercises.catalogue import BUILT_IN
from geokit.maze import search
from tests.classroom.answers import RIGHT, WRONG, searching
from tests.classroom.lesson_code import checked_functions, defined

FUNCTIONS = {name: exercise for name, exercise in BUILT_IN.items() if isinstance(exercise, Exercise)}


pytestmark = pytest.mark.usefixtures("no_repairs")


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_three_right_answers_pass(name, monkeypatch):
    monkeypatch.setattr(FUNCTIONS[name], "growth", None)  # which can only add a remark
    if name in ("dijkstra", "astar"):
        monkeypatch.setattr(
            FUNCTIONS[name], "steps", 100_000
        )  # which is stricter, and ends the large case sooner
    answers = RIGHT[name] + [
        defined(module, function) for each, function, module in checked_functions(True) if each == name
    ]
    assert len(answers) >= 3
    for answer in answers:
        verdict = gk.check(name, answer)
        assert verdict.passed, str(verdict)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "mistake"), WRONG)
def test_wrong_answers_get_their_name_or_none(name, mistake, monkeypatch):
    monkeypatch.setattr(diagnose, "MOST_SHRINKS", 10)
    monkeypatch.setattr(diagnose, "score_of", lambda *arguments: 0)  # test_scores.py is about that
    if mistake in ("late_marking", "too_slow", "no_estimate", "endless_recursion"):
        monkeypatch.setattr(FUNCTIONS[name], "steps", 100_000)  # so that the endless calls end sooner
    for number, answer in enumerate(WRONG[name, mistake]):
        verdict = gk.check(name, answer)
        assert (verdict.passed, verdict.mistake) == (False, mistake), f"answer {number}: {verdict}"
        assert "Expected" in verdict_html(verdict) or mistake in {
            "wrong_parameters",
            *diagnose.WITHOUT_EXAMPLE,
        }


def test_every_mistake_has_a_sample_and_a_sentence():
    names = {mistake for exercise in FUNCTIONS.values() for mistake in exercise.mistakes}
    assert names <= {mistake for _, mistake in WRONG}
    assert {*names, *HINTS, *SLIPS, *ERRORS, *GENERAL, *PLAIN, *SYMPTOMS} <= SENTENCES.keys()


def test_no_untouched_exercise_passes():
    for name, function, module in checked_functions(False):
        verdict = gk.check(name, defined(module, function))
        assert not verdict.passed and "Not attempted" in verdict.message, name


def test_a_counterexample_is_tiny_and_can_be_watched():
    answer = WRONG["bfs", "stack_as_queue"][0]
    verdict = gk.check("bfs", answer)
    maze, start, goal = verdict.counterexample
    assert len(maze.cells) <= 9 and len(answer(maze, start, goal)) > len(search.bfs(maze, start, goal))
    assert verdict.run.result == answer(maze, start, goal)
    assert gk.check("find_matches", WRONG["find_matches", "rows_only"][0]).counterexample[0].shape == (3, 1)


def test_crashes_and_endless_loops_are_verdicts(monkeypatch):
    monkeypatch.setattr(FUNCTIONS["bfs"], "steps", 20_000)

    def spins(maze, start, goal):
        while True:
            pass

    assert "still running" in gk.check("bfs", spins).message
    assert "ZeroDivisionError" in gk.check("bfs", lambda maze, start, goal: 1 / 0).message
    assert "parameters" in gk.check("bfs", lambda maze: []).message
    assert "does not fit" in gk.check("bfs", lambda maze, start, goal: "left").message


def test_a_check_leaves_the_answers_state_alone():
    gk.check("bfs", searching.global_set)
    assert {(0, 1), (1, 0)} == searching.VISITED


def test_a_failed_assert_explains_itself():
    space = {"verdict": gk.check("bfs", search.dfs)}
    exec("assert not verdict\nassert verdict or True", space)
    with pytest.raises(AssertionError, match=r"(?s)depth first.*Expected"):
        exec("assert verdict", space)
    with pytest.raises(AssertionError, match="depth first"):
        assert space["verdict"]


@pytest.mark.parametrize(("name", "side"), [("is_adjacent", "counterexample"), ("neighbors", "actual")])
def test_the_example_shows_the_mistake_that_is_named(name, side):
    for answer in WRONG[name, "diagonal"]:
        verdict = gk.check(name, answer)
        row, col = verdict.counterexample[0]
        assert any(abs(r - row) == abs(c - col) == 1 for r, c in getattr(verdict, side))


def test_a_search_is_given_only_what_its_lesson_taught():
    """A step costs what it enters. Dijkstra's lesson has diagonal steps, but its estimate for A* needs none."""
    mazes = {name: [case[0] for case in FUNCTIONS[name].inputs] for name in ("bfs", "dijkstra", "astar")}
    assert {type(maze) for each in mazes.values() for maze in each} == {gk.Maze}
    assert [any(maze.diagonal for maze in each) for each in mazes.values()] == [False, True, False]
    assert all(maze.costs.max() == 1 for maze in mazes["bfs"])
    assert "(diagonal steps allowed)" in str(gk.check("dijkstra", WRONG["dijkstra", "no_relaxation"][0]))
    assert "maze = . # .," in str(gk.check("reachable", lambda maze, start, crystals: crystals))


def test_hints_come_one_at_a_time():
    verdict = gk.check("neighbors", lambda cell, shape: [])
    assert [verdict.hint(), verdict.hint()] == list(
        FUNCTIONS["neighbors"].hints
    ) and "last hint" in verdict.hint()


def test_a_teachers_exercise():
    gk.exercise(
        "odd",
        lambda n: list(range(1, n, 2)),
        [1, 4, 7],
        mistakes={"<b>Even</b>": lambda n: range(0, n, 2)},
        tidy=sorted,
    )
    assert gk.check("odd", lambda n: {k for k in range(n) if k % 2})
    verdict = gk.check("odd", lambda n: [k for k in range(n) if k % 2 == 0])
    assert (
        verdict.message == "<b>Even</b>"
        and verdict.counterexample == (1,)
        and "<b>Even" not in verdict_html(verdict)
    )
