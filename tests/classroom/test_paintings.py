"""A challenge's answer travels in the saved output of its check."""

import json

import pytest

import geokit as gk
from geokit.classroom.checker.paintings import PAINTING, check_painting
from geokit.classroom.checker.report import show_verdict

TRAP = "........./.#######./.#...###./S..#.#..G/####.#.##/####.#.##/####...##"


@pytest.mark.parametrize(
    ("name", "answer", "passes"),
    [
        ("five_rounds", gk.Board.from_text("E/D/C/B/A/A/A/B/B/C/C/D/D/E/E"), True),
        ("five_rounds", gk.Board.from_text("D/C/B/A/A/A/B/B/C/C/D/D"), False),
        ("fool_greedy", gk.Maze.from_text(TRAP), True),
        ("fool_greedy", gk.Maze.from_text("S9G/..."), False),
        ("fool_nearest", gk.Maze.from_text("G.SG......G"), True),
        ("fool_nearest", gk.Maze.from_text("S.G.G"), False),
    ],
)
def test_a_saved_painting_gets_the_same_verdict(name, answer, passes):
    verdict = gk.check(name, answer)
    data = json.loads(json.dumps(show_verdict(verdict)))[PAINTING]
    again = check_painting(data["challenge"], data | {"passed": not passes})
    assert (again.passed, again.message) == (passes, verdict.message) and verdict.passed == passes


def test_only_a_painting_that_was_begun_is_saved():
    assert PAINTING not in show_verdict(gk.check("fool_nearest", gk.Maze.from_text("S..G")))


@pytest.mark.parametrize(
    "data",
    [
        None,
        3,
        "text",
        {},
        {"answer": {"geokit": 1}},
        {"answer": {"geokit": 1, "type": "board", "rows": ["A"]}},
    ],
)
def test_damaged_data_is_refused(data):
    with pytest.raises(gk.GeokitError):
        check_painting("fool_nearest", data)
