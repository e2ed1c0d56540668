"""The projects' checks, marks and figures. The games are played in tests/browser/projects.py."""

import ast
import csv
import re
import runpy
import shutil
from itertools import combinations, pairwise
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import pytest

import geokit as gk
from geokit.classroom.checker.check import BUILT_IN, EXERCISES
from geokit.classroom.exercises.estimating import SCORE_STEPS, SEARCHED_MAZE
from geokit.cli import main
from tests.notebooks.solved import ROOT, project

CHECKS = ROOT / "notebooks/project_checks.py"
GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")

# The project, the exercise, a piece of its solution, and a likely slip in its place.
SLIPS = [
    (1, "middle_of", "(col + 0.5) * size, (row + 0.5)", "(row + 0.5) * size, (col + 0.5)"),
    (1, "cell_at", "int(y // size), int(x // size)", "y // size, x // size"),
    (1, "cell_at", "int(y // size), int(x // size)", "int(y / size), int(x / size)"),
    (1, "cell_at", "col < cols", "col < rows"),
    (1, "cell_at", "row < rows", "row <= rows"),
    (1, "try_swap", "is_adjacent(a, b) and ", ""),
    (1, "try_swap", "find_matches(board.swapped(a, b))", "find_matches(board)"),
    (1, "refill", "randint(1, kinds)", "randint(0, kinds)"),
    (1, "refill", "randint(1, kinds)", "randrange(1, kinds)"),
    (1, "refill", "randint(1, kinds)", "randint(1, KINDS)"),
    (1, "cascade", "while ", "if "),
    (1, "cascade", "gk.Board(fall(gapped))", "gapped"),
    (1, "cascade", "(gapped, board)", "(board, gapped)"),
    (1, "drops", "range(row + 1, rows)", "range(rows)"),
    (1, "drops", "!= 0", ">= 0"),
    (2, "floor_of", "maze.neighbors", "maze.adjacent"),
    (2, "floor_of", "(2 * row, 2 * col)", "(row, col)"),
    (2, "diamond", "(x + width / 2, y), (x, y + height / 2)", "(x, y + height / 2), (x + width / 2, y)"),
    (2, "sides", "return (left, right)", "return (right, left)"),
    (2, "step", "STEPS.get(key, (0, 0))", "STEPS[key]"),
    (2, "step", " if target in floor else tile", ""),
    (2, "scatter", "floor - {start}", "floor"),
    (2, "scatter", "min(count, len(free))", "count"),
    (3, "search", "next(tickets), after", "after"),
    (3, "search", "to_go = estimate(after)", "to_go = 0"),
    (3, "search", "cost + to_go", "to_go"),
    (3, "search", " or cost < cost_so_far[after]", ""),
    (3, "search", "cost_so_far[after] = cost", "cost_so_far[after] = cost + estimate(after)"),
    (3, "search", "to_go = estimate(after)", "to_go = -99 if is_goal(after) else estimate(after)"),
    (3, "door_moves", "doors[near] in keys", "keys"),
    (3, "door_moves", "keys | {near}", "frozenset({near})"),
    (3, "door_moves", "(near, held)", "(near, set(held))"),
    (3, "escape", "door_moves(maze, doors, state)", "door_moves(maze, {}, state)"),
    (3, "escape", "state[0] == goal", "state[0] == goal and len(state[1]) == len(doors)"),
    (3, "crystal_moves", "crystals - {near}", "crystals - {cell}"),
    (3, "too_large", "range(len(maze.goals) + 1)", "range(1, len(maze.goals) + 1)"),
    (3, "too_large", "range(len(maze.goals) + 1)", "range(len(maze.goals))"),
    (3, "too_large", "in maze.cells", "in [maze.start]"),
    (3, "too_large", " > gk.tour", " >= gk.tour"),
    (3, "farthest", ", default=0", ""),
    (
        3,
        "farthest",
        "steps_from(maze, crystal)[cell]",
        "abs(cell[0] - crystal[0]) + abs(cell[1] - crystal[1])",
    ),
    (3, "tree_length", "min(length, steps[crystal])", "steps[crystal]"),
    (3, "tree_length", "min(length, steps[crystal])", "length"),
    (3, "quick_tour", "collect_all(maze, start, crystals, hasty)", "gk.tour(maze, method='greedy').path"),
]


@pytest.fixture(scope="module")
def own_exercises():
    with patch.dict(EXERCISES):
        runpy.run_path(str(CHECKS))
        return {name: each for name, each in EXERCISES.items() if name not in BUILT_IN}


@pytest.fixture
def checks(own_exercises):
    EXERCISES.update(own_exercises)
    return own_exercises


def source_of(number, name):
    functions = ast.parse(project(number).code).body
    return ast.unparse(next(each for each in functions if getattr(each, "name", None) == name))


@pytest.mark.parametrize(("number", "name", "right", "wrong"), SLIPS)
def test_a_slip_fails_its_check(checks, number, name, right, wrong):
    source = source_of(number, name)
    assert right in source
    file = Path("slip.py").resolve()  # the checker reads a function's source
    file.write_text(source.replace(right, wrong), "utf-8")
    names = runpy.run_path(str(file), vars(project(number)))
    verdict = gk.check(name, names[name])
    assert verdict.attempted and not verdict.passed


def test_a_verdict_speaks_of_what_the_student_returned(checks):
    def bow_tie(x, y, width, height):
        return [(x, y - height / 2), (x, y + height / 2), (x + width / 2, y), (x - width / 2, y)]

    def stays_put(maze, state):
        return [(state, 1)]

    assert "they make a bow tie" in str(gk.check("diamond", bow_tie))
    assert "It gives the move (((0, 0), frozenset(" in str(gk.check("crystal_moves", stays_put))


def test_every_check_is_used_and_has_a_slip(checks):
    used = {name for number in (1, 2, 3) for name in re.findall(r'gk.check\("(\w+)"', project(number).code)}
    assert set(checks) == used - set(BUILT_IN) == {name for _, name, *_ in SLIPS}


def test_the_checks_hold_no_line_of_an_answer():
    ours = {line.strip() for line in CHECKS.read_text("utf-8").splitlines()}
    for number in 1, 2, 3:
        answers = "".join(re.findall(r"BEGIN SOLUTION(.*?)### END", project(number).text, re.DOTALL))
        assert {line.strip() for line in answers.splitlines() if len(line.strip()) > 25} & ours == set()


def test_the_recorded_trees_are_those_that_networkx_finds(checks):
    for maze, crystals in checks["tree_length"].inputs:
        links, floor = nx.Graph(), maze.to_networkx()
        links.add_weighted_edges_from(
            (a, b, nx.shortest_path_length(floor, a, b)) for a, b in combinations(crystals, 2)
        )
        assert checks["tree_length"].solution(maze, crystals) == nx.minimum_spanning_tree(links).size(
            "weight"
        )


@pytest.mark.slow
def test_two_opt_is_enough_for_the_last_part(checks):
    def two_opt(maze, start, crystals):
        steps = {stop: gk.distances(maze, stop) for stop in [start, *crystals]}
        order = [start]
        while left := [crystal for crystal in crystals if crystal not in order]:
            order.append(min(left, key=steps[order[-1]].get))

        def length(stops):
            return sum(steps[a][b] for a, b in pairwise(stops))

        before = None
        while order != before:
            before = order
            for i, j in combinations(range(1, len(order) + 1), 2):
                order = min(order, order[:i] + order[i:j][::-1] + order[j:], key=length)
        return [start] + [cell for a, b in pairwise(order) for cell in gk.solve(maze, a, b).path[1:]]

    assert gk.check("quick_tour", two_opt)


def test_the_worked_cases_of_the_games():
    one, two = project(1), project(2)
    one.says(
        "at `({:g}, {:g})`".format(*one.middle_of((1, 3), 48)),
        f"`{one.drops(gk.Board.from_text('A/./B/./C'))}`",
    )
    assert (one.cell_at(150.5, 0, 48, (7, 7)), one.cell_at(336, 0, 48, (7, 7))) == ((0, 3), None)
    maze = gk.Maze(2, 2)
    for a, b in ((0, 0), (0, 1)), ((0, 0), (1, 0)), ((1, 0), (1, 1)):
        maze.carve(a, b)
    floor = two.floor_of(maze)
    assert len(floor) == 7 and {(1, 1), (1, 2)}.isdisjoint(floor)
    assert [two.step(floor, (2, 0), key) for key in ("ArrowRight", "ArrowDown")] == [(2, 1), (2, 0)]
    left, right = two.sides(100, 50, 56, 28, 16)
    two.says(*(f">({x:g}, {y:g})<" for x, y in [*two.diamond(100, 50, 56, 28), *left, *right]))


def test_the_worked_cases_of_the_search():
    three = project(3)
    run = gk.watch(three.road_trip, three.roads, three.guesses, on="roads")
    assert run.result == ["S", "A", "B", "G"]
    assert (run.drawn_on, run.drawn["frontier"]) == ("graph", "heap")
    hall = gk.Maze.from_text(".S..G")
    for step, cell in enumerate(three.escape(hall, {(0, 3): (0, 0)}, hall.start, hall.goal)[:4]):
        three.has_row(step, f"`{cell}`")
    corridor = gk.Maze.from_text("G.S..G.G")
    three.says(
        f"at least {three.farthest(corridor, corridor.start, corridor.goals):g}. The truth is {gk.tour(corridor).cost}"
    )
    fork = gk.Maze.from_text("G.G.G/##.##/##.##/##G##")
    three.says(
        f"takes {gk.tour(fork).cost} steps, so {three.tree_length(fork, fork.goals):g} is not too large"
    )


def test_the_marks_for_an_estimate_are_the_checkers():
    three = project(3)
    assert three.mine == gk.Maze.from_text(SEARCHED_MAZE)
    for most, score in SCORE_STEPS.items():
        three.has_row(f"{most:,} or fewer", f"{10 * score:g}")

    def nearest(maze, cell, crystals):
        return min((three.steps_from(maze, crystal)[cell] for crystal in crystals), default=0)

    counts = [
        three.effort(three.mine, each)
        for each in (three.zero, nearest, three.farthest, three.crystal_estimate)
    ]
    assert round(counts[0], -3) == 3000 and 2400 >= counts[1] > 1200 >= counts[2] > 400 and counts[3] < 100
    three.says("about 3,000 states", f"in the mine is {gk.tour(three.mine).cost}")


def marks_for_checks(number):
    """Each checked exercise's marks, as the notebook states them."""
    marks = {}
    for exercise in project(number).text.split("**Exercise (")[1:]:
        names = re.findall(r'^gk.check\("(\w+)"', exercise, re.MULTILINE)
        marks |= {name: int(exercise.split()[0]) // len(names) for name in names}
    return marks


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_marks_add_up_and_agree_with_the_guide(number):
    opening, *parts = project(number).text.split("\n## Part ")
    stated = [int(re.search(r"\((\d+) marks\)", part)[1]) for part in parts]
    assert re.findall(r"^\| \d \|.*\| (\d+) \|$", opening, re.MULTILINE) == list(map(str, stated))
    for part, marks in zip(parts, stated, strict=True):
        assert sum(map(int, re.findall(r"\*\*Exercise \((\d+) mark", part) or [marks])) == marks
    guide = GUIDE.split(f"### Project {number}.")[1].split("\n#")[0]
    assert f"{sum(stated)} marks" in guide
    assert {name: int(marks) for name, marks in re.findall(r"`(\w+)` (\d+)\b", guide)} == marks_for_checks(
        number
    )


@pytest.mark.slow
def test_the_guides_command_gives_a_solution_full_marks_and_an_untouched_project_none():
    for folder, student in ("solutions", "done"), (".", "blank"):
        Path("handed-in").mkdir(exist_ok=True)
        shutil.copy(ROOT / "notebooks" / folder / "project_1_match3.ipynb", f"handed-in/{student}.ipynb")
    shutil.copy(CHECKS, ".")
    command = re.search(r"^geokit (mark .*)", GUIDE.replace("\\\n", ""), re.MULTILINE)[1]
    assert main(command.split()) == 0
    with Path("marks.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header[1:] == list(marks_for_checks(1))
    assert {row[0]: set(row[1:]) for row in rows} == {"done.ipynb": {"1"}, "blank.ipynb": {"0"}}
