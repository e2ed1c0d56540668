"""What a verdict tells: its line, its prints, its pictures and its hints."""

import os
import random
import re
import subprocess
import sys
from base64 import b64decode

import pytest

import geokit as gk
from geokit.canvas.theme import GREEN, ORANGE
from geokit.classroom.checker.report import verdict_html
from geokit.classroom.exercises.catalogue import BUILT_IN
from tests.classroom.cells import BFS, cell

pytestmark = pytest.mark.usefixtures("no_repairs")


def test_a_verdict_names_the_arguments_and_shows_the_line_and_the_prints(monkeypatch):
    monkeypatch.setattr(BUILT_IN["transpose"], "steps", 2000)
    verdict = gk.check("is_adjacent", cell("def f(a, b):\n    print('<i>', a)\n    return a[2]"))
    assert (verdict.line, verdict.printed) == (3, f"<i> {verdict.counterexample[0]}\n")
    html = verdict_html(verdict)
    assert "a = (0, 0), b = (0, 0)" in html and "Raised at line 3" in html and "&lt;i&gt;" in html
    assert gk.check("transpose", cell("def f(*a):\n    while True:\n        pass")).line in (2, 3)


@pytest.mark.parametrize(
    ("name", "source", "attempted"),
    [
        ("transpose", "def f(rows):\n    ...", False),
        ("transpose", "def f(rows):\n    'Columns.'\n    pass", False),
        ("transpose", "def f(rows):\n    out = [0 for _ in rows]\n    ...", False),
        ("transpose", "def f(rows):\n    raise NotImplementedError", False),
        ("transpose", "def f(rows):\n    out = list(zip(*rows))", True),
        ("transpose", "def f(rows):\n    for row in rows:\n        row.reverse()\n    ...", True),
        ("kruskal", "def f(maze, rng):\n    walls = list(maze.cells)\n    ...", False),
        ("kruskal", "def f(maze, rng):\n    for cell in maze.cells:\n        maze.adjacent(cell)", True),
    ],
)
def test_only_an_untouched_function_is_not_attempted(name, source, attempted):
    verdict = gk.check(name, cell(source))
    assert (verdict.attempted, verdict.score, "✗" in verdict_html(verdict)) == (attempted, 0, attempted)


def test_an_untouched_challenge_is_not_attempted():
    blank = {"five_rounds": gk.Board([[0] * 5] * 11), "fool_greedy": gk.Maze.from_text("S../..G")}
    for name, start in (blank | {"fool_nearest": gk.Maze.from_text("S..G")}).items():
        assert not gk.check(name, start).attempted
    assert gk.check("fool_greedy", gk.Maze.from_text("S#./..G")).attempted


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("bfs", BFS.replace("path[::-1]", "path")),
        ("bfs", BFS.replace("popleft", "pop")),
        ("fall", "def f(board):\n    return board"),
        ("find_matches", "def f(board):\n    return board.cells"),
        ("neighbors", "def f(cell, shape):\n    return [cell]"),
    ],
)
def test_the_two_sides_differ_and_are_marked(name, source):
    html = verdict_html(gk.check(name, cell(source)))
    pictures = [b64decode(each).decode() for each in re.findall(r'base64,(.*?)"', html)]
    expected, yours = (picture.replace(ORANGE, GREEN) for picture in pictures)
    assert "<mark" in html and expected != yours


def test_the_first_hint_follows_the_mistake():
    backwards, deep = (
        gk.check("bfs", cell(BFS.replace(*edit))) for edit in [("[::-1]", ""), ("popleft", "pop")]
    )
    assert "turned round" in backwards.hint() and "Which ends" in deep.hint()


@pytest.mark.parametrize(
    ("source", "is_asked"),
    [
        (BFS.replace("[::-1]", ""), False),
        (BFS.replace("back[near] = cell", "back[near] = start"), False),
        (BFS.replace("back[near] = cell", "back[near] = start").replace("popleft", "pop"), True),
    ],
)
def test_a_student_who_uses_popleft_is_not_asked_which_goes_next(source, is_asked):
    assert ("oldest or the newest" in verdict_html(gk.check("bfs", cell(source)))) == is_asked


def test_shared_randomness_changes_no_verdict_and_is_left_alone():
    state, guess = random.getstate(), cell("import random\ndef f(a, b):\n    return random.random() < 0.5")
    first = gk.check("is_adjacent", guess)
    assert random.getstate() == state
    random.random()
    assert (str(first), first.score) == (str(again := gk.check("is_adjacent", guess)), again.score)


@pytest.mark.slow
def test_a_verdict_is_the_same_in_every_process(tmp_path):
    script = tmp_path / "answer.py"
    wrong = (
        "def f(a, b):\n    down, across = a[0] - b[0], a[1] - b[1]\n    return abs(down) + abs(down) == 1\n"
    )
    script.write_text(f"import geokit as gk\n{wrong}v = gk.check('is_adjacent', f)\nprint(v, v.score)")
    said = {
        subprocess.check_output([sys.executable, script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(said) == 1 and b"change to line 4" in said.pop()
