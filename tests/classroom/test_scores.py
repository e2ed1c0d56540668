"""The score rule, for every exercise: doing nothing gets 0.2 at most, and one slip at least 0.5."""

import ast

import pytest

import geokit as gk
from geokit.classroom.checker import repair
from geokit.classroom.checker.model import Exercise, failures
from geokit.classroom.exercises.catalogue import BUILT_IN
from geokit.maze import generators, search
from tests.classroom import slips
from tests.classroom.cells import BFS, cell

FUNCTIONS = [name for name, exercise in BUILT_IN.items() if isinstance(exercise, Exercise)]
ENDS = "[a[1], a[2]]"
# What a student might hand in without doing the work, as expressions in the arguments `a`.
SHORT_CUTS = {
    "neighbors": ["[a[0]]"],
    "is_adjacent": ["True", "False", "a[0] != a[1]"],
    "runs": ["set(range(len(a[0])))"],
    "transpose": [],
    "find_matches": ["set(a[0].cells)"],
    "fall": ["[list(row) for row in a[0]]"],
    "settle": ["gk.fall(a[0])"],
    "share_past": ["0", "1"],
    "legal_moves": ["[((0, 0), (0, 1))]"],
    "bot": ["gk.legal_moves(a[0])[0]", "min(gk.legal_moves(a[0]), default=None)"],
    "project": ["(0, 0)"],
    "unproject": ["(0, 0)"],
    "painters_order": ["a[0][::-1]"],
    "shade": ["(0, 0, 0)"],
    "backtracker": ["[a[0].carve(c, n) for c in a[0].cells for n in a[0].adjacent(c)]"],
    "stack_backtracker": ["[a[0].carve(c, a[0].adjacent(c)[0]) for c in a[0].cells[1:]]"],
    "same_set": ["True", "False", "a[1] == a[2]"],
    "kruskal": ["[a[0].carve(c, n) for c in a[0].cells for n in a[0].adjacent(c)]"],
    "erase_loops": ["a[0][:1]", "[a[0][0], a[0][-1]]"],
    "dead_end_share": ["0.5"],
    "reachable": ["set(a[2])"],
    "bfs": [ENDS, "[a[1]]"],
    "brain": ["a[1]", "a[2]"],
    "dijkstra": [ENDS],
    "astar": [ENDS],
    "greedy_tour": ["a[2]", "sorted(a[2])"],
    "collect_all": ["[a[1], *a[2]]"],
    "count_paths": ["0", "1"],
    "cheapest_path": ["a[0][0][0]", "sum(map(sum, a[0]))"],
    "edit_distance": ["abs(len(a[0]) - len(a[1]))", "max(map(len, a))"],
    "to_graph": ["{c: [] for c in a[0].cells}"],
    "hops": ["{a[1]: 0}"],
    "components": ["[list(a[0])]", "[[node] for node in a[0]]"],
    "topological_order": ["list(a[0])", "sorted(a[0])"],
    "crystal_estimate": ["0", "len(a[2])"],
}
# The lesson's solution, with one piece of its text changed.
ONE_SLIP = {
    "neighbors": ("r < rows", "r <= rows"),
    "is_adjacent": ("== 1", "== 2"),
    "runs": (">= 3", "> 3"),
    "transpose": ("len(rows[0])", "len(rows[0]) - 1"),
    "find_matches": ("(row, col) for row", "(col, row) for row"),
    "fall": ("!= 0", "== 0"),
    "settle": ("while matches", "if matches"),
    "share_past": ("depth > limit", "depth < limit"),
    "legal_moves": ("row + 1", "row + 2"),
    "bot": ("max(gk", "min(gk"),
    "project": ("col - row", "col + row"),
    "unproject": ("height - x", "height + x"),
    "painters_order": ("cell[0] + cell[1]", "cell[0] - cell[1]"),
    "shade": ("min(255", "max(255"),
    "backtracker": ("near not in visited", "near in visited"),
    "stack_backtracker": ("stack[-1]", "stack[0]"),
    "same_set": ("while parent", "if parent"),
    "kruskal": ("if not same_set", "if same_set"),
    "erase_loops": ("while cell in", "if cell in"),
    "dead_end_share": ("== 1", "== 2"),
    "reachable": ("seen & set", "seen | set"),
    "bfs": ("path[::-1]", "path"),
    "brain": ("path[1] if", "path[0] if"),
    "dijkstra": ("cost < cost_so_far", "cost > cost_so_far"),
    "astar": ("manhattan(near, goal)", "manhattan(start, goal)"),
    "greedy_tour": ("min(left", "max(left"),
    "collect_all": ("popleft", "pop"),
    "count_paths": ("above + left", "above - left"),
    "cheapest_path": ("min(best", "max(best"),
    "edit_distance": ("= i + j", "= i * j"),
    "to_graph": ("maze.neighbors", "maze.adjacent"),
    "hops": ("steps[node] + 1", "steps[node] - 1"),
    "components": ("first in seen", "first not in seen"),
    "topological_order": ("-= 1", "+= 1"),
}


@pytest.fixture
def one_repair_is_enough(monkeypatch):
    """The search goes on after the first repair only to learn which line to blame, and that changes no score."""
    try_edit, make_copy, repairs = repair.try_until_wrong, repair.edited_copy, []

    def noting_a_pass(*arguments):
        trials = try_edit(*arguments)
        if not failures(trials):
            repairs.append(trials)
        return trials

    monkeypatch.setattr(repair, "try_until_wrong", noting_a_pass)
    monkeypatch.setattr(repair, "edited_copy", lambda *arguments: None if repairs else make_copy(*arguments))


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_doing_nothing_gets_a_fifth_at_most(name):
    for result in "[]", "a[0]", *SHORT_CUTS[name]:
        verdict = gk.check(name, cell(f"def f(*a): return {result}"))
        assert verdict.score <= 0.2, f"{result}: {verdict.score} {verdict}"


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "crystal_estimate"])
def test_one_slip_gets_half_at_least(name, one_repair_is_enough):
    _, function, module = next(each for each in slips.solutions() if each[0] == name)
    text, (right, wrong) = ast.unparse(module), ONE_SLIP[name]
    assert right in text
    verdict = gk.check(name, slips.defined(ast.parse(text.replace(right, wrong)), function))
    assert 0.5 <= verdict.score <= 0.9, str(verdict)


@pytest.mark.slow
def test_one_slip_in_an_estimate_gets_half(one_repair_is_enough):
    source = """def f(maze, cell, crystals):
    away, total = dict.fromkeys(crystals, 99), 1
    while away:
        table = gk.distances(maze, cell)
        away = {each: min(away[each], table[each]) for each in away}
        cell = min(away, key=away.get)
        total += away.pop(cell)
    return total"""
    assert gk.check("crystal_estimate", cell(source)).score == 0.5


@pytest.mark.slow
def test_the_classic_slip_in_kruskal_gets_half(one_repair_is_enough):
    _, function, module = next(each for each in slips.solutions() if each[0] == "kruskal")
    text = ast.unparse(module).replace("parent[root(parent, a)]", "parent[a]")
    assert gk.check("kruskal", slips.defined(ast.parse(text), function)).score == 0.5


def test_a_nearer_answer_scores_more():
    sources = BFS.replace("path[::-1]", "path"), BFS + "    return [start]", BFS
    far, near, right = (gk.check("bfs", cell(source)).score for source in sources)
    assert 0.5 == far < near < right == 1


def test_the_share_is_counted_from_what_doing_nothing_gets():
    """Six of the ten answers are 0. Eight right is two of the other four, and 0.9 × 2/4 is 0.45."""
    gk.exercise("table", lambda word: {"a": 1, "b": 2, "c": 3, "d": 4}.get(word, 0), list("abcdefghij"))
    assert gk.check("table", lambda word: {"a": 1, "b": 2}.get(word, 0)).score == 0.45
    assert gk.check("table", lambda word: 0).score == 0


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("astar", search.dijkstra),
        ("astar", lambda *case: search.dijkstra(*case)[::-1]),
        ("astar", search.bfs),
        ("kruskal", generators.prim),
    ],
)
def test_skipping_the_point_gets_a_fifth_and_a_further_slip_gains_nothing(name, answer):
    assert gk.check(name, answer).score == 0.2
