"""Each kind of sentence, and the picture beside it, is checked against the variables of its own step."""

import re
from ast import literal_eval
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import geokit as gk
from geokit.canvas.scene import Labels
from geokit.canvas.theme import LIGHT
from geokit.core.api.generate import GENERATORS
from geokit.core.api.solve import SOLVERS
from geokit.match3 import bots
from geokit.player.frames import RunFrames
from tests.player import styles
from tests.player.truth import scene_at

MAZE = gk.generate(5, 6, seed=3, loops=0.3, terrain=0.3)


def is_joined(maze, a, b):
    return maze.is_open(a) and b in maze.neighbors(a)


def is_untouched(maze, cell):
    if maze.tiled:
        return not maze.is_open(cell) and sum(map(maze.is_open, maze.adjacent(cell))) == 1
    return not maze.neighbors(cell)


def opens(old, new, a, b):
    return not is_joined(old, a, b) and is_joined(new, a, b)


def are_linked(maze, a, b):
    return nx.has_path(maze.to_networkx(), a, b)


def is_dead_end(old, new, v, cell, *back):
    return all(is_joined(new, cell, each) for each in back) and not any(
        is_untouched(new, near) for near in new.adjacent(cell)
    )


def describes(maze, loops):
    graph = maze.to_networkx()
    return nx.is_connected(graph) and len(nx.cycle_basis(graph)) == loops


def digs(old, new, v, cell):
    return not old.is_open(cell) and new.is_open(cell)


# From a sentence, with @ for a cell and # for a number, to what it claims of the maze before and after its
# step, and of the variables.
CLAIMS = {
    "Carve from @ to @.": lambda old, new, v, a, b: opens(old, new, a, b),
    "Build a wall between @ and @.": lambda old, new, v, a, b: opens(new, old, a, b),
    "Open @.": digs,
    "Tunnel through @, towards the first cave.": digs,
    "Start from solid rock.": lambda old, new, v: not new.cells,
    "Start with no inner walls.": lambda old, new, v: all(
        set(new.neighbors(cell)) == set(new.adjacent(cell)) for cell in new.cells
    ),
    "carve is called, but the maze is that way already.": lambda old, new, v: old == new,
    "Dead end at @: back up to @.": is_dead_end,
    "Dead end at @, with nowhere left to back up to.": is_dead_end,
    "Back up from @ to @.": lambda old, new, v, a, b: is_joined(new, a, b),
    "Leave @, with nowhere left to back up to.": lambda old, new, v, cell: not v["stack"],
    "@ has no unvisited neighbour, so it leaves the list.": lambda old, new, v, cell: (
        is_dead_end(old, new, v, cell) and cell not in v["active"]
    ),
    "@ and @ are in one set already, so their wall stays.": lambda old, new, v, a, b: (
        are_linked(new, a, b) and not is_joined(new, a, b)
    ),
    "@ and @ were in different sets: join them, and remove their wall.": lambda old, new, v, a, b: (
        opens(old, new, a, b) and not are_linked(old, a, b)
    ),
    "Walk on to @.": lambda old, new, v, cell: v["walk"][-1] == cell,
    "The walk met itself at @: erase the loop.": lambda old, new, v, cell: cell in v["walk"],
    "Wander to @, which is in the maze already.": lambda old, new, v, cell: new.neighbors(cell),
    "The hunt finds @, next to the maze: join it.": lambda old, new, v, cell: (
        not old.neighbors(cell) and new.neighbors(cell)
    ),
    "Row # begins with # set.": lambda old, new, v, row, count: (
        count
        == len(
            {min(nx.node_connected_component(new.to_networkx(), (row, col))) for col in range(new.shape[1])}
        )
    ),
    "Split this chamber of #×# cells.": lambda old, new, v, rows, cols: (
        (rows, cols) == (len(v["rows"]), len(v["cols"])) and min(rows, cols) > 1
    ),
    "Scatter # tile of floor at random.": lambda old, new, v, count: count == len(v["floor"]),
    "Smooth: a tile is floor if five or more of the nine in its block were.": lambda old, new, v: (
        "floor" in v
    ),
    "Dig out the # tile of floor.": lambda old, new, v, count: count == len(new.cells),
    "Flood the cave at @, to find all of it.": lambda old, new, v, cell: (
        nx.node_connected_component(new.to_networkx(), cell) <= v["joined"]
    ),
    "Done: every cell is joined, with no loop.": lambda old, new, v: describes(new, 0),
    "Done: every cell is joined, with # loop.": lambda old, new, v, loops: describes(new, loops),
    "Done: every open tile is joined, with no loop.": lambda old, new, v: describes(new, 0),
    "Done: every open tile is joined, with # loop.": lambda old, new, v, loops: describes(new, loops),
    "Done, but # cell of # cannot be reached from @.": lambda old, new, v, lost, total, cell: (
        total == len(new.cells) == lost + len(nx.node_connected_component(new.to_networkx(), cell))
    ),
    "Expanding @.": lambda old, new, v, cell: cell in v.values(),
    "Expanding @. frontier holds nothing.": lambda old, new, v, cell: cell == v["cell"] and not v["frontier"],
    "Expanding @. frontier holds # item.": lambda old, new, v, cell, size: (
        cell == v["cell"] and size == len(v["frontier"])
    ),
    "The two searches meet at @.": lambda old, new, v, cell: (
        cell in v["from_start"] and cell in v["from_goal"]
    ),
    "Follow the wall to @.": lambda old, new, v, cell: cell == v["cell"] and cell in v["exits"],
    "Chalk the passage and walk to @.": lambda old, new, v, cell: (
        (v["path"][-2], cell) in v["chalked"] and v["path"][-1] == cell
    ),
    "There is chalk at @ already: turn round, marking this passage twice.": lambda old, new, v, cell: (
        sum(a == cell for a, _ in v["chalked"]) > 1
    ),
    "Every passage from @ is chalked: go back the way you came.": lambda old, new, v, cell: all(
        (cell, near) in v["chalked"] for near in new.neighbors(cell)
    ),
    "@ is a dead end: fill it in.": lambda old, new, v, cell: (
        len(set(new.neighbors(cell)) - v["filled"]) <= 1
    ),
}
VALUE = r"\(\d+, \d+\)|\d+"


def told(run):
    """Checks every event's sentence, and returns the kinds that were said. One with no claim fails."""
    kinds, steps = set(), run.steps
    for number, step in enumerate(steps):
        if step.event or (number == len(steps) - 1 and isinstance(run.result, gk.Maze)):
            kind = re.sub(VALUE, lambda found: "@" if "(" in found[0] else "#", step.sentence)
            kind = re.sub(r"(# (?:cell|set|tile|item|loop))s(?!\.$(?<=×# cells\.))", r"\1", kind)
            values = map(literal_eval, re.findall(VALUE, step.sentence))
            old, new = steps[number - 1].variables["maze"], step.variables["maze"]
            assert CLAIMS[kind](old, new, step.variables, *values), (number, step.sentence)
            kinds.add(kind)
    return kinds


@pytest.mark.parametrize("name", GENERATORS)
def test_generators(name):
    kinds = told(gk.watch(name, gk.Maze(9, 12) if name == "caves" else gk.Maze(5, 6), seed=1))
    assert any(kind.startswith("Dead end") for kind in kinds) == (name in ("backtracker", "tunneler"))
    assert any(kind.startswith("Done: every") for kind in kinds)


@pytest.mark.parametrize("name", sorted(SOLVERS.keys() - {"jump_point"}))
def test_solvers(name):
    run = gk.watch(name, MAZE)
    assert told(run) and run.steps[-1].sentence == f"Done: it returned a path of {len(run.result) - 1} steps."


def recursive(maze, rng):
    def visit(cell):
        for near in rng.sample(maze.adjacent(cell), len(maze.adjacent(cell))):
            if not maze.neighbors(near):
                maze.carve(cell, near)
                visit(near)

    visit((0, 0))


def gives_up_early(maze, rng):
    stack, seen = [(0, 0)], {(0, 0)}
    while stack:
        cell = stack[-1]
        near = rng.choice(maze.adjacent(cell))
        if near in seen:
            stack.pop()
        else:
            maze.carve(cell, near)
            seen.add(near)
            stack.append(near)


def pops_walls(maze, rng):
    stack = [(a, b) for a in maze.cells for b in maze.adjacent(a)]
    while stack:
        maze.carve(*stack.pop())


def pops_first(maze, rng):
    stack, seen = [(0, 0)], {(0, 0)}
    while stack:
        cell = stack.pop()
        for near in maze.adjacent(cell):
            if near not in seen:
                seen.add(near)
                maze.carve(cell, near)
                stack.append(near)


@pytest.mark.parametrize(
    ("carve", "says", "never"),
    [
        (recursive, "Dead end at @: back up to @.", "Back up"),
        (gives_up_early, "Back up from @ to @.", "Done: every"),
        (pops_walls, "Done: every cell is joined, with # loop.", "Dead end"),
        (pops_first, "Done: every cell is joined, with no loop.", "Dead end"),
    ],
)
def test_students_generators(carve, says, never):
    kinds = {kind for seed in range(4) for kind in told(gk.watch(carve, gk.Maze(3, 4), seed=seed))}
    assert says in kinds and not any(kind.startswith(never) for kind in kinds)


def test_no_path_is_told_from_a_missed_path():
    def gives_up(maze, start, goal):
        return []

    assert "though a path leads to the goal" in gk.watch(gives_up, MAZE).steps[-1].sentence
    assert "no path leads to the goal" in gk.watch(gives_up, gk.Maze.from_text("S#G")).steps[-1].sentence


@pytest.mark.parametrize("has_specials", [False, True])
def test_every_tile_that_falls_is_outlined(has_specials):
    game, rounds = gk.Match3(6, 6, 4, seed=3, specials=has_specials), 0
    for _ in range(8):
        cascade = game.swap(*bots.greedy(game.board))
        run = gk.watch(cascade)
        falls = [event for event in run._narration.events if event.kind == "fall"]
        for event, played in zip(falls, cascade.rounds, strict=True):
            gaps = set(played.matches) - set(getattr(played, "made", ()))
            drop = {(r, c): sum(col == c and row > r for row, col in gaps) for r, c in played.before.cells}
            landed = {(r + by, c) for (r, c), by in drop.items() if by and (r, c) not in gaps}
            assert set(event.cells) == landed
            assert re.findall(r"\d+", run.steps[event.step].sentence) == [str(len(landed))] * bool(landed)
            rounds += 1
        assert not any(re.search(r"[{}]|np\.", step.sentence) for step in run.steps if step.event)
    assert rounds > 8


def test_numpy_numbers_read_as_numbers():
    frames = RunFrames(gk.watch(styles.with_numpy, MAZE)._narration, LIGHT)
    for step in range(60):
        frame = frames.at(step)
        assert not re.search(r"np\.int\d+\(", frame.sentence + frame.side[1])


def g_and_f(maze, start, goal):
    g, f, todo, closed = {start: 0}, {start: 0}, [start], set()
    while todo:
        cell = min(todo, key=f.get)
        todo.remove(cell)
        closed.add(cell)
        for near in maze.neighbors(cell):
            if near not in g:
                g[near] = g[cell] + maze.cost(cell, near)
                f[near] = g[near] + abs(near[0] - goal[0]) + abs(near[1] - goal[1])
                todo.append(near)


@pytest.mark.parametrize("search", ["astar", "dijkstra", "bfs", "bidirectional", g_and_f])
def test_labels_never_overlap(search):
    frames = RunFrames(gk.watch(search, MAZE)._narration, LIGHT)
    for step in frames.stops[::3]:
        boxes = [
            (point, np.array([0.56 * len(text), 0.72]) * batch.size)  # a bold digit's width and height
            for batch in scene_at(frames, step).flattened()
            if isinstance(batch, Labels)
            for point, text in zip(batch.points, batch.texts, strict=True)
        ]
        assert not [
            (a, b)
            for (a, one), (b, other) in combinations(boxes, 2)
            if (abs(a - b) < (one + other) / 2).all()
        ]


def test_the_legend_tells_each_number():
    frames = RunFrames(gk.watch(g_and_f, MAZE)._narration, LIGHT)
    legend = re.sub("<[^>]+>", " ", frames.at(frames.stops[9]).side[1])
    assert re.search(
        r"g\s+upper number.*f\s+lower number.*closed\s+9 cells.*corner number is a cell.*s cost", legend
    )
