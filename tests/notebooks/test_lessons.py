"""What the lessons say is worked out again from their own boards, mazes and solutions."""

import re
from functools import cache
from math import comb
from unittest.mock import MagicMock, patch

import pytest

import geokit as gk
from geokit.classroom.checker.mistakes import SENTENCES
from geokit.classroom.course.build import versions
from tests.classroom.lesson_code import ROOT

LESSONS = {int(path.name[:2]): path for path in sorted(ROOT.glob("notebooks/sources/*.md"))}
SHOWN = ("check", "edit", "play", "plot", "race", "tournament", "watch")


class Lesson:
    """A lesson's text, and what its solution defines."""

    def __init__(self, number):
        self.text = LESSONS[number].read_text("utf-8")
        *_, solution = versions(LESSONS[number]).values()
        self.code = [cell.source for cell in solution.cells if cell.cell_type == "code"]
        self.display = lambda *things: None
        with patch.dict(vars(gk), {name: MagicMock() for name in SHOWN}):
            exec("\n".join(self.code), vars(self))

    def says(self, *claims):
        assert [claim for claim in claims if claim not in self.text] == []

    def first_board(self):
        return gk.Board.from_text(re.search(r'from_text\("""(.*?)"""', self.text, re.DOTALL)[1])


@pytest.mark.parametrize("number", list(LESSONS)[1:])
def test_each_has_its_parts_and_shows_no_built_in_answer(number):
    text = LESSONS[number].read_text("utf-8")
    parts = ["**The idea.**", "**The invariant.**", "**Predict.**", "## What it costs", "## Outside games"]
    assert [part for part in parts if part not in text] == []
    assert text.count("**Predict.**") == text.count("<details")
    assert set(re.findall(r'gk.watch\("(\w+)"', text)) <= {"greedy"}


def test_the_controls_that_lessons_name_exist():
    widgets = "".join(path.read_text("utf-8") for path in ROOT.glob("geokit/**/*.py"))
    text = "".join(path.read_text("utf-8") for path in [*LESSONS.values()][1:])
    named = set(re.findall(r"\*\*([A-Z][a-z][\w ?]+)\*\*", text))
    assert len(named) > 5 and {name for name in named if f'"{name}"' not in widgets} == set()


def test_the_lesson_plans_name_real_mistakes():
    lines = re.findall(r"\*\*Mistakes\.\*\*.*", (ROOT / "docs/teaching.md").read_text("utf-8"))
    assert len(lines) == len(LESSONS) - 1
    assert set(re.findall(r"`(\w+)`", "".join(lines))) <= set(SENTENCES)


def test_boards():
    one, two, three, four = map(Lesson, (1, 2, 3, 4))
    one.says(f"`board[2, 1]` is {one.board[2, 1]}", f"If you said {one.board[1, 2]},")
    [clearing, *_] = gk.cascade(two.board, refill=False).rounds
    assert (len(clearing.runs), len(clearing.cleared)) == (3, 10)
    two.says("Three runs, and ten cells")
    assert [sorted(each.cleared) for each in gk.cascade(three.board, refill=False).rounds] == [
        [(3, 0), (3, 1), (3, 2)],
        [(2, 2), (3, 2), (4, 2)],
        [(4, 0), (4, 1), (4, 2)],
    ]
    three.says("Three rounds", "in row 3", "in column 2", "in the bottom row")
    moves = gk.legal_moves(four.first_board())
    assert len(moves) == 2
    four.says("Only two", *(f"`{a}` with `{b}`" for a, b in moves))


def test_projection():
    five = Lesson(5)
    five.says(*("`({:g}, {:g})`".format(*five.project(cell, 64, 32)) for cell in [(1, 1), (2, 0), (0, 2)]))


def test_carving():
    six, seven = Lesson(6), Lesson(7)
    stuck = gk.watch(six.wanderer, gk.Maze(7, 9), seed=2).result
    assert not all(map(stuck.neighbors, stuck.cells))
    for name, said in (
        ("prim", "most, about"),
        ("kruskal", "Kruskal leaves about"),
        ("wilson", "Wilson about"),
    ):
        seven.says(f"{said} {seven.dead_end_share(gk.generate(50, 50, name, seed=7)):.0%}")
    seven.says(f"backtracker leaves about {seven.dead_end_share(gk.generate(50, 50, seed=7)):.0%}")
    assert len(seven.walk) - len(set(seven.walk)) == 2


def test_searches():
    eight, nine, ten = map(Lesson, (8, 9, 10))
    bfs, dfs = gk.race("bfs", "dfs", eight.maze).table
    eight.says(
        f"{dfs['expanded']} against {bfs['expanded']}", f"{dfs['cost']} steps, where {bfs['cost']} are"
    )
    straight, round_it = (gk.solve(nine.swamp, algorithm=name) for name in ("bfs", nine.dijkstra))
    nine.says(
        f"Its {len(straight.path) - 1} steps cost {straight.cost}",
        f"takes {len(round_it.path) - 1} steps, and costs {round_it.cost}",
    )
    greedy, best = (gk.tour(ten.maze, method=method) for method in ("greedy", "exact"))
    ten.says(f"That tour takes {greedy.cost} steps", f"The best tour takes {best.cost} steps")
    assert ten.greedy_tour(ten.maze, ten.maze.start, ten.maze.goals) == [(2, 5), (4, 2), (0, 0), (1, 8)]
    assert [cell for cell in best.path if cell in ten.maze.goals][2:] == [(2, 5), (1, 8)]


def test_the_pond_needs_a_relaxation():
    nine = Lesson(9)
    steps = gk.watch(nine.dijkstra, nine.pond).steps
    costs = [step.variables.get("cost_so_far", {}).get(nine.pond.goal) for step in steps]
    assert [round(cost, 1) for cost in dict.fromkeys(costs) if cost] == [11.3, 9]
    nine.says("11.3, from S", "**9, from `(0, 1)`**")
    assert nine.dijkstra(nine.pond, (0, 0), (1, 1)) == [(0, 0), (0, 1), (1, 1)]


def test_tables_and_graphs():
    eleven, twelve = Lesson(11), Lesson(12)
    calls = cache(lambda n: 1 if n < 2 else 1 + calls(n - 1) + calls(n - 2))
    eleven.says(f"makes {calls(5)} calls", f"makes {calls(30):,} calls")
    assert [eleven.climb(n) for n in range(12)] == [eleven.slow_climb(n) for n in range(12)]
    assert eleven.count_paths([[0] * 20] * 20) == comb(38, 19)
    eleven.says(f"over {comb(38, 19) // 10**9} billion", f"bottom costs {eleven.cheapest_path(eleven.tolls)}")
    assert eleven.edit_distance("cart", "cats") == 2

    assert max(len(twelve.rings.adjacent(cell)) for cell in twelve.rings.cells) >= 5
    for maze in twelve.rings, twelve.honeycomb:
        assert len(twelve.bfs(maze, maze.start, maze.goal)) - 1 == gk.solve(maze).cost
    assert twelve.ladder.keys() - twelve.hops(twelve.ladder, "cold").keys() == {"maze"}
    assert twelve.topological_order(twelve.dressing)[:3] == ["shirt", "socks", "trousers"]
    assert twelve.topological_order(twelve.dressing | {"coat": ["shirt"]}) is None
