"""What a verdict tells: its line, prints, score, marks and remarks, and the slips found by editing."""

import itertools
import linecache
import os
import random
import re
import subprocess
import sys
from base64 import b64decode
from textwrap import indent

import pytest
from matplotlib.figure import Figure

import geokit as gk
from geokit.canvas.theme import GREEN, ORANGE
from geokit.classroom.checker.mistakes import SENTENCES
from geokit.classroom.checker.report import verdict_html
from geokit.maze import generators

CELLS = itertools.count()
BFS = """\
def f(maze, start, goal):
    frontier, seen, back = deque([start]), {start}, {start: None}
    while frontier:
        cell = frontier.popleft()
        if cell == goal:
            path = []
            while cell is not None:
                path.append(cell)
                cell = back[cell]
            return path[::-1]
        for near in maze.neighbors(cell):
            if near not in seen:
                seen.add(near)
                back[near] = cell
                frontier.append(near)
"""
LISTED = BFS.replace("{start}, ", "[start], ").replace("seen.add", "seen.append")


def cell(source):
    """The function `f`, defined as a notebook's cell would define it."""
    name, space = f"<cell {next(CELLS)}>", {"__name__": "__main__"}
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec("from collections import deque\nimport geokit as gk", space)
    exec(compile(source, name, "exec"), space)
    return space["f"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "mistake", "line"),
    [
        ("bfs", BFS.replace("back[near] = cell", "back[near] = start"), "wrong_variable", 14),
        ("bfs", BFS.replace("near not in", "near in"), "test_reversed", 12),
        (
            "bfs",
            BFS.replace("                frontier.append", "            frontier.append"),
            "wrong_indent",
            15,
        ),
        ("bfs", BFS.replace("{start}, ", "set(), "), "not_noted", 3),
        ("transpose", "def f(rows):\n    return zip(*rows[::-1])", "needless_call", 2),
        (
            "share_past",
            "def f(ds, limit):\n    n = 0\n    for d in ds:\n        n = n + 1\n        if d > limit: pass\n"
            "    return n / len(ds)",
            "wrong_place",
            4,
        ),
        ("bfs", BFS.replace("while frontier", "if frontier"), "if_for_while", 3),
        (
            "transpose",
            "def f(rows):\n    return [[row[c] for row in rows]\n   for c in range(1, len(rows[0]))]",
            "off_by_one",
            3,
        ),
        ("transpose", "def f(rows):\n    list(zip(*rows))", "no_return", 2),
        (
            "is_adjacent",
            "def gap(x, y):\n    return x - y\ndef f(a, b):\n    return sum(map(gap, a, b)) == 1",
            "no_abs",
            2,
        ),
        (
            "share_past",
            "def f(ds, limit):\n    n = 0\n    for d in ds:\n        n = d > limit\n    return n / len(ds)",
            "overwrites",
            4,
        ),
    ],
)
def test_an_unforeseen_slip_is_found_by_an_edit(name, source, mistake, line):
    function = cell(source)
    before = {key: getattr(value, "__code__", None) for key, value in function.__globals__.items()}
    verdict = gk.check(name, function)
    assert (verdict.mistake, verdict.line) == (mistake, line), str(verdict)
    assert source.splitlines()[line - 1].strip() in str(verdict)
    assert before == {key: getattr(value, "__code__", None) for key, value in function.__globals__.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        ("transpose", "return zip(a)", "no_star"),
        ("transpose", "out = []\nfor c in zip(*a): out = out.append(c)\nreturn out", "method_gives_none"),
        ("transpose", "out = []\nfor c in zip(*a):\n  out += [c]\n  break\nreturn out", "stops_early"),
        ("transpose", "out = list(zip(*a))\nout.pop()\nreturn out", "needless_line"),
        (
            "share_past",
            "s = {}\nfor i, d in enumerate(a): s.add(i * (d > b) - (d <= b))\nreturn len(s - {-1}) / len(a)",
            "dict_for_set",
        ),
        ("share_past", "return sum(d > b and d > 3 for d in a) / len(a)", "needless_test"),
        ("share_past", "return len(a) - sum(d <= b for d in a) / len(a)", "brackets"),
        (
            "is_adjacent",
            "return abs(a[0] - b[0]) + abs(a[1] - b[0]) == 1",
            "wrong_index",
        ),
        (
            "cheapest_path",
            "t = [0] + [1e9] * len(a[0])\nfor row in a:\n  left = 1e9\n"
            "  for i, x in enumerate(row):\n    t[i] = new = x + min(t[i], left)\nreturn new",
            "not_updated",
        ),
    ],
)
def test_each_sort_of_edit_finds_its_slip(name, body, mistake):
    verdict = gk.check(name, cell("def f(a, b=0, c=0):\n" + indent(body, "  ")))
    assert (
        f"Perhaps {SENTENCES[mistake]}".lower() in verdict.message.lower()
        and "makes it pass" in verdict.message
    )


def test_a_right_helper_is_not_blamed():
    source = BFS.replace("def f", "def bfs") + "def f(*case):\n    return (bfs(*case) or case[1:])[0]"
    assert gk.check("brain", cell(source)).line == 17


def test_no_edit_reads_an_iterator_to_its_end():
    """If it had no end, as itertools.count() has not, that would fill the memory."""
    function, made = (
        cell("def f(a, b):\n    ns = count()\n    for _ in ns:\n        return next(ns) == 5"),
        [],
    )
    function.__globals__["count"] = lambda note=made.append: note(new := iter(range(100_000))) or new
    assert not gk.check("is_adjacent", function)
    assert len(made) > 160 and all(next(each, None) is not None for each in made)


def test_a_verdict_names_the_arguments_and_shows_the_line_and_the_prints():
    verdict = gk.check("is_adjacent", cell("def f(a, b):\n    print('<i>', a)\n    return a[2]"))
    assert (verdict.line, verdict.printed) == (3, f"<i> {verdict.counterexample[0]}\n")
    html = verdict_html(verdict)
    assert "a = (0, 0), b = (0, 0)" in html and "Raised at line 3" in html and "&lt;i&gt;" in html
    assert gk.check("bfs", cell("def f(*a):\n    while True:\n        pass")).line in (2, 3)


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


def test_a_nearer_answer_scores_more():
    sources = BFS.replace("path[::-1]", "path"), BFS + "    return [start]", BFS
    far, near, right = (gk.check("bfs", cell(source)).score for source in sources)
    assert 0 < far < near < right == 1 and gk.check("is_adjacent", lambda a, b: False).score == 0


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
    assert "Turn it round" in backwards.hint() and "pop()" in deep.hint()


def test_a_list_of_seen_cells_passes_with_a_remark():
    quick, slow = gk.check("bfs", cell(BFS)), gk.check("bfs", cell(LISTED))
    assert quick.score == slow.score == 1 and "But" not in quick.message
    assert "line 12, which goes through seen" in slow.message


def exponents(*functions, **options):
    ax = gk.plot.growth(*functions, ax=Figure().add_subplot(), **options)
    return [float(text.get_text().split()[-1]) for text in ax.get_legend().get_texts()]


def test_growth_tells_a_list_from_a_set():
    assert exponents(cell(BFS), cell(LISTED), "bfs", generators.backtracker) == pytest.approx(
        [1, 2, 1, 1], abs=0.11
    )


@pytest.mark.parametrize(
    ("body", "exponent"),
    [
        ("for x in sorted(xs): pass", 1),
        ("[min(xs[x], xs[0]) for x in xs]", 1),
        ("[x < 0 and x in xs for x in xs]", 1),
        ("d = set(xs); [x in d for x in xs]", 1),
        ("d = dict.fromkeys(xs); [x in d.values() for x in xs]", 2),
        ("[xs.index(x) for x in xs]", 2),
        ("[max(xs, key=abs) for x in xs]", 2),
        ("[xs + [x] for x in xs]", 2),
        ("while xs: xs.pop(0)", 2),
        ("while xs: xs.pop()", 1),
    ],
)
def test_growth_counts_what_one_line_hides(body, exponent):
    function = cell(f"def f(xs):\n    {body}")
    assert exponents(function, sizes=[500, 1000], inputs=lambda n: list(range(n))) == pytest.approx(
        [exponent], abs=0.15
    )


def test_growth_says_what_it_needs():
    with pytest.raises(gk.GeokitError, match="inputs="):
        gk.plot.growth(lambda words: 0)
    with pytest.raises(gk.GeokitError, match="ZeroDivisionError"):
        gk.plot.growth(lambda maze: 1 / 0)
    with pytest.raises(gk.GeokitError, match=r"inputs\(10\) should make"):
        gk.plot.growth(sum, inputs=len)


def test_shared_randomness_changes_no_verdict_and_is_left_alone():
    state, guess = random.getstate(), cell("import random\ndef f(a, b):\n    return random.random() < 0.5")
    first = gk.check("is_adjacent", guess)
    assert random.getstate() == state
    random.random()
    assert (str(first), first.score) == (str(again := gk.check("is_adjacent", guess)), again.score)


@pytest.mark.slow
def test_a_verdict_is_the_same_in_every_process(tmp_path):
    script = tmp_path / "answer.py"
    wrong = BFS.replace("seen.add(near)", "seen.add(start)")
    script.write_text(
        f"from collections import deque\nimport geokit as gk\n{wrong}v = gk.check('bfs', f)\nprint(v, v.score)"
    )
    said = {
        subprocess.check_output([sys.executable, script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(said) == 1 and b"line 15" in said.pop()
