"""Inputs for searches, and what makes a path right. Perfect mazes hide most faults, so these have loops."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.model import ONE_SLIP, Case, Fault, Trials, cell_list
from geokit.core.api.generate import generate
from geokit.core.api.solve import path_cost
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.maze.grid import Maze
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


def field(seed: int, tiles: tuple[int, ...]) -> Case:
    """Scattered walls and costs, with any two open cells as the ends."""
    rng = stream(seed, "field")
    rows = [[rng.choice(tiles) for _ in range(3 + seed % 5)] for _ in range(3 + seed // 2 % 4)]
    rows[0][0] = 1
    maze = Maze.from_array(rows, wall=0)
    ends = [
        rng.choice(maze.cells[: 1 + len(maze.cells) // 3]),
        rng.choice(maze.cells[len(maze.cells) // 2 :]),
    ]
    return maze, *(ends if seed % 3 else ends[::-1])


def plain_cases() -> Iterator[Case]:
    for maze in map(Maze.from_text, CHOSEN):
        yield maze, maze.start, maze.goal
    yield from [
        (Maze.from_text("../.."), (1, 0), (1, 0)),
        (Maze(1, 1), (0, 0), (0, 0)),
        (Maze(2, 3), (0, 0), (1, 2)),
    ]
    yield from (field(seed, (0, 1, 1, 1)) for seed in range(45))
    for seed in range(16):
        maze = generate(4 + seed % 3, 7 - seed % 2, seed=seed, loops=0.35)
        yield maze, maze.cells[seed % 5], maze.cells[-1 - seed % 4]
    yield Maze.from_text(OPEN_ROOM), (0, 0), (6, 6)
    yield from [room(12), (room(12)[0], (0, 0), (10, 10))]


def terrain_cases() -> Iterator[Case]:
    """Light terrain too, as heavy terrain hides an estimate that is too large."""
    yield from plain_cases()
    for maze in map(Maze.from_text, [*DETOURS, *map(long_way_round, (7, 13, 40))]):
        yield maze, maze.start, maze.goal
    for seed in range(60):
        yield field(seed, [(0, 1, 1, 1, 1, 2), (1, 1, 1, 2, 3), (0, 1, 1, 1, 3, 8, 40)][seed // 20])


def diagonal_cases() -> Iterator[Case]:
    """When every step into a cell costs the same, Dijkstra gets away with stopping early and never relaxing."""
    yield from terrain_cases()
    ponds = [(maze, maze.start, maze.goal) for maze in map(Maze.from_text, PONDS)]
    for case in [*ponds, *(field(seed, (0, 1, 1, 1, 3, 8)) for seed in range(16))]:
        case[0].diagonal = True
        yield case


@cache
def winding_corridor() -> Case:
    """Its one path has over 1,200 steps."""
    turns = ["#" * 48 + ".", "." + "#" * 48] * 12
    return Maze.from_text("/".join(f"{'.' * 49}/{turn}" for turn in turns)), (0, 0), (47, 0)


def as_path(result: Any) -> list[Cell]:
    if isinstance(result, dict | set | frozenset):
        raise TypeError("A path has an order.")
    return [] if result is None else cell_list(result)


def walk_fault(maze: Maze, path: list[Cell]) -> Fault | None:
    cells = set(maze.cells)
    for a, b in pairwise(path):
        if a not in cells or b not in maze.neighbors(a):
            kind = "wall" if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 else "jump"
            return Fault(kind, f"Its path goes from {a} to {b}, which is not a step that can be taken.")
    return None


def judge_path(path: list[Cell], maze: Maze, start: Cell, goal: Cell) -> Fault | None:
    best = dijkstra(maze, start, goal)
    if not best:
        return Fault("invented", "There is no route here, so it should return None or [].") if path else None
    if not path:
        return Fault(
            "none", f"It found no path, but {'the start is the goal' if start == goal else 'there is one'}."
        )
    if fault := walk_fault(maze, path):
        return fault
    if (path[0], path[-1]) != (start, goal):
        return Fault("ends", f"Its path runs from {path[0]} to {path[-1]}, not from {start} to {goal}.")
    cost, least = cost_of(maze, path), cost_of(maze, best)
    if cost > least + 1e-9:
        measure = "costs {:g}" if maze.costs.max() > 1 or maze.diagonal else "takes {:g} steps"
        return Fault("long", f"Its path {measure.format(cost)}, but the best {measure.format(least)}.")
    return None


def expands_too_often(trials: Trials) -> None:
    for trial in trials:
        times, cells = len(trial.expanded), len(trial.case[0].cells)
        if times > 4 * cells and max(Counter(trial.expanded).values()) > cells:
            trial.fault = Fault(
                "repeats", f"It expanded cells {times:,} times in a maze of {cells} cells.", ONE_SLIP
            )


def cost_of(maze: Maze, path: list[Cell]) -> float:
    return path_cost(maze, path) if path else inf
