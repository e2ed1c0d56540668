"""The names, arguments and flags that the releases so far offer."""

import inspect
import json
from operator import attrgetter
from pathlib import Path

import pytest

import geokit as gk
from geokit.classroom.checker.check import BUILT_IN
from geokit.cli import parser

CALLS = {
    release: json.loads((Path(__file__).parent / f"samples/calls-{release}-release.json").read_text())
    for release in ("first", "second")
}
EXERCISES = """
neighbors is_adjacent runs transpose find_matches fall settle share_past legal_moves bot five_rounds
project unproject painters_order shade backtracker stack_backtracker same_set kruskal erase_loops
dead_end_share reachable bfs brain dijkstra astar fool_greedy greedy_tour collect_all fool_nearest
count_paths cheapest_path edit_distance to_graph hops components topological_order
"""
ROWS = [[1, 1, 1], [0, 2, 3], [2, 3, 2]]


def maze():
    return gk.generate(5, 6, seed=1)


def swapped_game():
    game = gk.Match3(seed=1)
    game.swap(*game.hint())
    return game


def tournament():
    return gk.tournament({"idle": lambda board: None}, games=2, moves=1, seed=1)


def scenario():
    Path("a.scen").write_text("version 1\n0 a.map 2 2 0 0 1 1 2\n")
    return gk.load("a.scen")[0]


ATTRIBUTES = {
    "shape cells seed": lambda: gk.Board.random(seed=1),
    "board score rounds seed": lambda: swapped_game().last_cascade,
    "runs cleared falls new_tiles points before after": lambda: swapped_game().last_cascade.rounds[0],
    "board score moves kinds max_moves target specials last_cascade notice status seed": swapped_game,
    "board score moves max_moves target status seed": lambda: gk.Puzzle.random(seed=1),
    "table scores forfeits seed": tournament,
    "bot mean low high forfeits": lambda: tournament().table[0],
    "bot seed board reason": lambda: tournament().forfeits[0],
    "depths scores reshuffles seed": lambda: gk.simulate(2, 2, 1),
    "shape grid tiled cells start goal goals costs diagonal seed": maze,
    "path cost expanded note": lambda: gk.solve(maze()),
    "cells dead_ends junctions loops longest_path solution_share": lambda: gk.metrics(maze()),
    "maze player crystals coins enemies level score lives notice seed": lambda: gk.MazeGame(seed=1),
    "name cell plan": lambda: gk.MazeGame(seed=1, level=2).enemies[0],
    "steps result error drawn_on seed": lambda: gk.watch("bfs", maze()),
    "line stack variables event sentence printed": lambda: gk.watch("bfs", maze()).steps[3],
    "runs table": lambda: gk.race("bfs", "dfs", maze()),
    "passed attempted message mistake score line printed counterexample expected actual run": lambda: (
        gk.check("fall", list)
    ),
    "start goal cost map shape bucket": scenario,
    "maze": lambda: gk.edit(maze()),
    "board": lambda: gk.edit(gk.Board(ROWS)),
}


def described(function):
    """Each parameter as [name, kind, default], where a default that is a function is just "function"."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else "function" if callable(p.default) else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]  # fmt: skip


@pytest.mark.parametrize(("release", "name"), [(each, name) for each in CALLS for name in CALLS[each]])
def test_a_released_call_takes_the_same_arguments(release, name):
    released, now = CALLS[release][name], described(attrgetter(name)(gk))
    positional = [parameter for parameter in released if "POSITIONAL" in parameter[1]]
    assert now[: len(positional)] == positional
    if release == "first" and name in ("watch", "race"):  # the budget now grows from those 200,000 steps
        now[now.index(["max_steps", "KEYWORD_ONLY", "None"])][2] = "200000"
    assert [parameter for parameter in released if parameter not in now] == []
    assert [each for each in now if each not in released and each[2] is None] == [], (
        "a new one needs a default"
    )


@pytest.mark.parametrize("names", ATTRIBUTES)
def test_released_attributes(names):
    thing = ATTRIBUTES[names]()
    assert [name for name in names.split() if not hasattr(thing, name)] == []


def test_released_kinds():
    assert issubclass(gk.IllegalMove, gk.GeokitError) and issubclass(gk.GeokitError, ValueError)
    assert isinstance(gk.Puzzle.random(seed=1), gk.Match3)
    assert type(swapped_game().last_cascade) is gk.Cascade and type(gk.solve(maze())) is gk.Route
    assert type(gk.watch("bfs", maze())) is gk.Run and type(gk.check("fall", list)) is gk.Verdict
    assert set(gk.configure()) >= {
        "theme",
        "cell_size",
        "speed",
        "reduced_motion",
        "projector",
        "rows",
        "cols",
        "maze_size",
    }


@pytest.mark.parametrize("function", [gk.find_matches, gk.legal_moves, gk.fall])
def test_the_rules_take_plain_rows_and_refuse_anything_else(function):
    assert function(ROWS) == function(board=gk.Board(ROWS)) == gk.watch(function, ROWS).result
    for bad in [[1, 2], [1]], [[9]], [[True]], [[1.0]], "ABA", None:
        with pytest.raises(gk.GeokitError):
            function(bad)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("lab", {"folder": Path("geokit-notebooks")}),
        ("lab class", {"folder": Path("class")}),
        ("notebooks class --solutions", {"folder": Path("class"), "solutions": True}),
        ("play", {}),
        ("worksheet", {"file": Path("worksheet.pdf"), "students": 1, "seed": None}),
        ("worksheet a.pdf --students 3 --seed 4", {"file": Path("a.pdf"), "students": 3, "seed": 4}),
        ("binder", {"repository": None}),
        ("binder github.com/OWNER/NAME", {"repository": "github.com/OWNER/NAME"}),
        ("doctor", {}),
        ("course mine", {"folder": Path("mine")}),
        ("build", {"lessons": []}),
        ("build a.md b.ipynb", {"lessons": [Path("a.md"), Path("b.ipynb")]}),
        ("site out", {"folder": Path("out"), "notebooks": None, "pyodide": None}),
        ("site out --notebooks mine --pyodide there", {"notebooks": Path("mine"), "pyodide": "there"}),
        ("mark in", {"folder": Path("in"), "csv": Path("marks.csv"), "seconds": 10, "memory": 1000}),
        (
            "mark in --csv a.csv --exercises mine.py --only bfs fall --seconds 2.5 --memory 500",
            {"csv": Path("a.csv"), "only": ["bfs", "fall"], "seconds": 2.5, "memory": 500},
        ),
    ],
)
def test_released_commands(line, wanted):
    assert wanted.items() <= vars(parser().parse_args(line.split())).items()


def test_released_exercises():
    assert set(EXERCISES.split()) <= set(BUILT_IN)
