"""Inputs for searches, and what makes a path right. Perfect mazes hide most faults, so these have loops."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from math import dist
from typing import Any

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.model import (
    ONE_SLIP,
    Case,
    Cases,
    Cells,
    Fault,
    Function,
    Test,
    Trials,
    cell_list,
)
from geokit.classroom.checker.patterns import either, whenever_wrong
from geokit.core.api.generate import generate
from geokit.core.api.solve import path_cost
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.maze.grid import Maze
from geokit.maze.heuristics import manhattan
from geokit.maze.search import dijkstra

CHOSEN = [
    "S../.#./..G",
    "S.G",
    "S#G",
    "S.#./..#G",
    "G/./S",
    "S....../.####../G......",
    "S..../.###./...#G/.#...",
]
OPEN_ROOM = "/".join(["S......", *["......."] * 5, "......G"])
# In the last, A* finds the dearer way into (2, 1) first.
DETOURS = [
    "S9G/...",
    "S2.G/....",
    "S99G/.##./....",
    "S.9/.#G/...",
    "S8../.#../..2G",
    "S..#./2#2#./22.#G/#.##./#....",
]

PONDS = ["S./.8", "S../.88/.8G", "S.3/..9/...", "S../.#./..G"]  # with diagonal steps


def long_way_round(length: int) -> str:
    """The best path sets off away from the goal, and saves one. An estimate 1/length too large misses it."""
    return f"S{'.' * (length - 2)}6G/.{'#' * (length - 1)}./{'.' * (length + 1)}"


def drawn(*texts: str) -> Cases:
    """Mazes with their own ends."""
    for maze in map(Maze.from_text, texts):
        yield maze, maze.start, maze.goal


def field(seed: int, tiles: Sequence[int]) -> Case:
    """Scattered walls and costs, with any two open cells as the ends."""
    rng = stream(seed, "field")
    rows = [[rng.choice(tiles) for _ in range(3 + seed % 5)] for _ in range(3 + seed // 2 % 4)]
    rows[0][0] = 1
    maze = Maze.from_array(rows, wall=0)
    cells = maze.cells
    early, late = rng.choice(cells[: 1 + len(cells) // 3]), rng.choice(cells[len(cells) // 2 :])
    return (maze, early, late) if seed % 3 else (maze, late, early)


def plain_cases() -> Cases:
    yield from drawn(*CHOSEN)
    yield Maze.from_text("../.."), (1, 0), (1, 0)
    for maze in Maze(1, 1), Maze(2, 3):
        yield maze, maze.start, maze.goal
    yield from (field(seed, (0, 1, 1, 1)) for seed in range(45))
    for seed in range(16):
        maze = generate(4 + seed % 3, 7 - seed % 2, seed=seed, loops=0.35)
        yield maze, maze.cells[seed % 5], maze.cells[-1 - seed % 4]
    yield from drawn(OPEN_ROOM)
    yield room(12)
    yield *room(12)[:2], (10, 10)


def terrain_cases() -> Cases:
    """Light terrain too, as heavy terrain hides an estimate that is too large."""
    yield from plain_cases()
    yield from drawn(*DETOURS, *map(long_way_round, (7, 13, 40)))
    for seed in range(60):
        yield field(seed, [(0, 1, 1, 1, 1, 2), (1, 1, 1, 2, 3), (0, 1, 1, 1, 3, 8, 40)][seed // 20])


def diagonal_cases() -> Cases:
    """When every step into a cell costs the same, Dijkstra gets away with stopping early and never relaxing."""
    yield from terrain_cases()
    for case in *drawn(*PONDS), *(field(seed, (0, 1, 1, 1, 3, 8)) for seed in range(16)):
        case[0].diagonal = True
        yield case


@cache
def winding_corridor() -> Case:
    """Its one path has over 1,200 steps."""
    lane, wall = "." * 49, "#" * 48
    return Maze.from_text("/".join([lane, wall + ".", lane, "." + wall] * 12)), (0, 0), (47, 0)


def as_path(result: Any) -> Cells:
    if isinstance(result, dict | set | frozenset):
        raise TypeError("A path has an order.")
    return [] if result is None else cell_list(result)


def judge_steps(maze: Maze, path: Cells) -> None:
    cells = set(maze.cells)
    for a, b in pairwise(path):
        if a not in cells or b not in maze.neighbors(a):
            kind = "wall" if manhattan(a, b) == 1 else "jump"
            raise Fault(kind, f"Its path goes from {a} to {b}, which is not a step that can be taken.")


def judge_path(path: Cells, maze: Maze, start: Cell, goal: Cell) -> None:
    best = dijkstra(maze, start, goal)
    if not best:
        if path:
            raise Fault("invented", "There is no route here, so it should return None or [].")
        return
    if not path:
        raise Fault(
            "none", f"It found no path, but {'the start is the goal' if start == goal else 'there is one'}."
        )
    judge_steps(maze, path)
    first, last = path[0], path[-1]
    if first != start or last != goal:
        raise Fault("ends", f"Its path runs from {first} to {last}, not from {start} to {goal}.")
    cost, least = path_cost(maze, path), path_cost(maze, best)
    if cost > least + 1e-9:
        measure = "costs {:g}" if maze.costs.max() > 1 or maze.diagonal else "takes {:g} steps"
        raise Fault("long", f"Its path {measure.format(cost)}, but the best {measure.format(least)}.")


def expands_too_often(trials: Trials) -> None:
    for trial in trials:
        times, cells = len(trial.expanded), len(trial.case[0].cells)
        if times > 4 * cells and max(Counter(trial.expanded).values()) > cells:
            trial.fault = Fault(
                "repeats", f"It expanded cells {times:,} times in a maze of {cells} cells.", ONE_SLIP
            )


def by_looks(test: Function) -> Test:
    """On every failure, test(estimate, answer, *arguments) holds, for an estimate that ignores the walls."""
    return either(whenever_wrong(partial(test, manhattan)), whenever_wrong(partial(test, dist)))
