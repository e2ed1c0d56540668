"""A teacher's own exercises."""

import heapq
import random
from heapq import nsmallest as least
from itertools import pairwise

import numpy as np
import pytest
from numpy import sort as numpy_sort

import geokit as gk
from geokit.classroom.exercises.catalogue import EXERCISES
from geokit.maze import search

pytestmark = pytest.mark.usefixtures("no_repairs")
LISTS = [([3, 1, 2],), ([],), ([2, 2, 1, 5],)]


def by_selection(items):
    return [items.pop(items.index(min(items))) for _ in range(len(items))]


def by_recursion(items):
    return items and [items.pop(items.index(min(items))), *by_recursion(items)]


def by_a_helper(items):
    return (lambda: sorted(items))()


def importing_numpy(items):
    import numpy

    return numpy.sort(items)


def backwards(maze, start, goal):
    return search.bfs(maze, goal, start)[::-1]


def test_a_judge_accepts_any_shortest_path():
    def judge(path, maze, start, goal):
        if (path[0], path[-1]) != (start, goal) or any(b not in maze.neighbors(a) for a, b in pairwise(path)):
            return "That is no path."
        return None if len(path) == len(search.bfs(maze, start, goal)) else "There is a shorter one."

    mazes = [gk.generate(4, 5, seed=seed, loops=0.9) for seed in range(6)]
    cases = [(maze, (3, 0), (0, 4)) for maze in mazes]
    gk.exercise("any", search.bfs, cases, "Use a queue.", judge=judge, forbid="gk.solve")
    assert any(search.bfs(*case) != backwards(*case) for case in cases)
    assert gk.check("any", backwards).score == 1
    verdict = gk.check("any", search.dfs)
    assert (verdict.message, verdict.hint()) == ("There is a shorter one.", "Use a queue.")
    assert gk.check("any", lambda *case: float("inf")).mistake == "wrong_form"
    assert gk.check("any", lambda *case, find=gk.solve: find(*case).path).mistake == "forbidden"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("sorted", lambda items: sorted(items)),
        ("sorted", by_a_helper),
        ("sorted", sorted),
        ("sort", lambda items: items.sort() or items),
        ("np.sort", lambda items: np.sort(items)),
        ("np.sort", lambda items: numpy_sort(items)),
        ("np.sort", importing_numpy),
        ("numpy.sort", lambda items: np.sort(items)),
        ("heapq.nsmallest", lambda items: least(9, items)),
        ("numpy", lambda items: np.sort(items)),
        ("heapq", lambda items: least(9, items)),
        ("heapq.nsmallest", lambda items: heapq.nsmallest(9, items)),
        ("recursion", by_recursion),
    ],
)
def test_what_is_forbidden_fails_and_only_that(name, answer):
    gk.exercise("free", by_selection, LISTS)
    gk.exercise("strict", by_selection, LISTS, forbid=[name])
    verdict = gk.check("strict", answer)
    assert gk.check("free", answer) and gk.check("strict", by_selection)
    assert (verdict.mistake, verdict.score) == ("forbidden", 0) and name in verdict.message


def test_a_lists_own_sort_is_not_numpys():
    def answer(items):
        items = np.array(items).tolist()
        items.sort()
        return items

    gk.exercise("strict", by_selection, LISTS, forbid=["np.sort"])
    assert gk.check("strict", answer)


def test_geokits_own_function_is_forbidden_when_it_is_the_answer():
    assert gk.check("find_matches", gk.find_matches).mistake == "forbidden"


def test_a_name_of_ones_own_is_not_forbidden():
    space = {"__name__": "__main__", "select": by_selection}
    exec(
        "def sort(items): return select(items)\ndef f(items):\n    sorted = sort(items)\n    return sorted",
        space,
    )
    gk.exercise("strict", by_selection, LISTS, forbid=["sort", "sorted"])
    assert gk.check("strict", space["f"])


def test_numpy_results_compare_properly():
    gk.exercise(
        "thirds", lambda a: {"out": a / 3, "gap": np.nan}, [np.arange(6).reshape(2, 3), np.ones((1, 1))]
    )
    assert gk.check(
        "thirds", lambda a: {"out": [[x * (1 / 3) for x in row] for row in a], "gap": float("nan")}
    )
    assert not gk.check("thirds", lambda a: {"out": (a / 3).ravel(), "gap": np.nan})
    gk.exercise("whole", lambda n: n, [3])
    assert gk.check("whole", lambda n: n * 0.1 * 10) and not gk.check("whole", lambda n: n + 1e-6)
    gk.exercise("ones", lambda n: np.ones(n), [1, 3])
    assert not gk.check("ones", lambda n: 1) and not gk.check("ones", lambda n: np.ones((n, 1)))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([1.0, 2.0, 2.0], "leaves out 4."),
        ([1, 2, 4], "needs another 2."),
        ([1, 2, 2, 4, 4.0], "has an extra 4.0."),
        ([1.0, 2, 2, 4, 5], "should not include 5."),
        ([1.0, 2, 4, 2], "first goes wrong at index 2."),
    ],
)
def test_a_difference_goes_by_value(answer, message):
    gk.exercise("list", lambda n: [1, 2, 2, 4], [0])
    assert gk.check("list", lambda n: answer).message.endswith(message)


def test_an_answer_in_place_is_its_argument():
    gk.exercise("order", lambda items: items.sort(), LISTS)
    assert gk.check("order", lambda items: items.extend(by_selection(items))) and LISTS[0] == ([3, 1, 2],)
    assert gk.check("order", lambda items: sorted(items)).mistake == "not_in_place"
    verdict = gk.check("order", lambda items: items.reverse())
    assert (verdict.expected, verdict.actual) == ([1, 2, 3], [2, 1, 3])
    gk.exercise("door", lambda cell, maze: maze.carve((0, 0), cell), [((0, 1), gk.Maze(2, 2))])
    assert gk.check("door", lambda cell, maze: maze.carve(cell, (0, 0)))
    assert not gk.check("door", lambda cell, maze: maze.carve(cell, (1, 1)))


def test_a_long_solution_passes_its_own_exercise():
    def total(n):
        return sum(1 for _ in range(n))

    gk.exercise("long", total, [140_000])
    assert gk.check("long", total)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"solution": lambda items: items[0]}, r"fails on \(\[\],\).*IndexError"),
        ({"solution": lambda items: random.random()}, "give judge="),
        ({"solution": lambda items: None}, "nothing to check"),
        ({"forbid": ["min"]}, "its own exercise.*uses min"),
        ({"forbid": ["gk.slove"]}, "not a function of geokit"),
        ({"forbid": ["sorted()"]}, "not a name"),
        ({"name": " "}, "name must not be empty"),
        ({"forbid": [sorted]}, "forbid must hold text"),
        ({"judge": lambda answer, items: True}, "not None or a sentence"),
        ({"judge": lambda answer: None}, "judge raised TypeError"),
        ({"mistakes": {"Too good.": by_recursion}}, "passes"),
        ({"mistakes": ["text"]}, "mistakes"),
        ({"cases": []}, "cases"),
        ({"cases": [(each for each in "ab")]}, "cases"),
    ],
)
def test_a_faulty_exercise_is_refused_when_it_is_defined(given, message):
    with pytest.raises(gk.GeokitError, match=message):
        gk.exercise(**{"name": "faulty", "solution": by_selection, "cases": LISTS} | given)
    assert "faulty" not in EXERCISES
