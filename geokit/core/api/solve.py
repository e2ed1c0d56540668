"""Solving a maze by an algorithm's name, and saying what it cost."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise, starmap
from math import inf
from numbers import Real
from typing import Any

from geokit.core.api.generate import check_call, collector_paused
from geokit.core.api.mazes import as_maze
from geokit.core.arguments import Cell, brief, counted, list_of, one_of
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import name_of
from geokit.core.storage.stored_maze import standing_place
from geokit.core.student_code import call_student
from geokit.maze import search, walkers
from geokit.maze.grid import Maze
from geokit.maze.heuristics import HEURISTICS, Heuristic
from geokit.maze.jump_point import jump_point

Search = Callable[..., Any]

SOLVERS: dict[str, Callable[..., list[Cell]]] = {
    "bfs": search.bfs,
    "dfs": search.dfs,
    "dijkstra": search.dijkstra,
    "astar": search.astar,
    "greedy": search.greedy,
    "bidirectional": search.bidirectional,
    "wall_follower": walkers.wall_follower,
    "tremaux": walkers.tremaux,
    "dead_end_filling": walkers.dead_end_filling,
    "jump_point": jump_point,
}
ISLAND = (
    "The wall follower came back to where it had been, facing the same way. It is circling an island: "
    "a route exists, but its wall never touches the goal."
)
COUNTS_STEPS = 'bidirectional counts steps, not cost. For the cheapest path, use "dijkstra" or "astar".'


@dataclass(frozen=True, repr=False)
class Route:
    """A path with both its ends, its cost, and how many cells were expanded to find it."""

    path: list[Cell]
    cost: float
    expanded: int
    note: str = ""  # why there is no path, or what it does not promise

    def __repr__(self) -> str:
        if not self.path:
            return f"<Route: none. {self.note}>"
        steps, cells = counted(len(self.path) - 1, "step"), counted(self.expanded, "cell")
        note = f". {self.note}" if self.note else ""
        return f"<Route of {steps}, cost {self.cost:g}, {cells} expanded{note}>"


def reporting_expansions(maze: Maze, report: Callable[[Cell], object]) -> Maze:
    """A stand-in for the maze, which reports each cell whose neighbours are asked for."""
    plain_neighbors = maze.neighbors

    def neighbors(cell: Cell) -> list[Cell]:
        report(cell)
        return plain_neighbors(cell)

    return maze._with_method("neighbors", neighbors)


def solve(
    maze: Maze,
    start: Cell | None = None,
    goal: Cell | None = None,
    algorithm: str | Callable[..., list[Cell] | None] = "astar",
    heuristic: str | Heuristic | None = None,
) -> Route:
    """A route from start to goal. Left out, they are the maze's start and the nearest of its goals."""
    find = algorithm if callable(algorithm) else SOLVERS[one_of("solver", algorithm, SOLVERS)]
    is_built_in = find in SOLVERS.values()
    if heuristic is not None and is_built_in and find not in (search.astar, search.greedy):
        raise GeokitError(
            'Only "astar" and "greedy" use a heuristic. Leave heuristic= out, or use one of them.'
        )
    start = start_of(maze, start)
    goal = nearest_goal(maze, start) if goal is None else standing_place(maze, goal, "goal")
    expanded: set[Cell] = set()
    options: dict[str, Any] = {} if heuristic is None else {"heuristic": heuristic}
    check_call("algorithm", find, "search", "maze", "start", "goal", **options)
    if callable(heuristic) and is_built_in:
        check_call("heuristic", heuristic, "estimate", "cell", "goal")
        if not isinstance(guess := call_student(heuristic, start, goal, seconds=None), Real):
            raise WrongType(f"heuristic must return a number, but {name_of(heuristic)} gave {brief(guess)}.")
    elif heuristic is not None and is_built_in:
        one_of("heuristic", heuristic, HEURISTICS)
    check_fits(maze, find)
    counted_maze = reporting_expansions(maze, expanded.add)
    with collector_paused():
        found = call_student(find, counted_maze, start, goal, seconds=None, **options)
    path = (found or []) if is_built_in else _walked(maze, start, goal, found, name_of(find))
    if not path:
        return Route([], inf, len(expanded), _why_none(maze, start, goal, find))
    steps_mislead = find is search.bidirectional and (maze.diagonal or not is_even(maze))
    return Route(path, path_cost(maze, path), len(expanded), COUNTS_STEPS if steps_mislead else "")


def check_fits(maze: Maze, find: Search) -> None:
    """Refuse a maze on which this built-in search would give a wrong answer."""
    if reason := _misfit(maze, find):
        raise GeokitError(f"{name_of(find)} {reason}")


def solvers_for(maze: Maze) -> list[str]:
    return [name for name, find in SOLVERS.items() if not _misfit(maze, find)]


def is_even(maze: Maze) -> bool:
    """Does all ground cost the same? A subclass with a `cost` of its own may charge anything."""
    costs = maze.costs[maze._floor_array()]
    return type(maze).cost is Maze.cost and bool((costs == costs[:1]).all())


def _misfit(maze: Maze, find: Search) -> str:
    if find in (jump_point, walkers.wall_follower) and maze.grid != "square":
        return f'steers along rows and columns, so it cannot search grid="{maze.grid}". Use "astar" or "tremaux".'
    if find is jump_point and not maze.diagonal:
        return 'needs diagonal steps. Set maze.diagonal = True, or use "astar".'
    if find is jump_point and not is_even(maze):
        return 'needs all ground to cost the same, as it jumps over cells without paying. Use "astar".'
    return ""


def _walked(maze: Maze, start: Cell, goal: Cell, found: Any, name: str) -> list[Cell]:
    """What a search returned, if that is no path at all, or one that can be walked from start to goal."""
    if found is None or found is False:
        return []
    if isinstance(found, Mapping | Set):
        raise WrongType(f"{name} returned {brief(found)}. A path is a list of cells, in order.")
    cells = list_of(f"The path from {name}", found, f"[{start}, ..., {goal}]")
    path = [standing_place(maze, cell, f"cell in {name}'s path") for cell in cells]
    if path and (path[0], path[-1]) != (start, goal):
        advice = "Turn it round" if (path[-1], path[0]) == (start, goal) else "It needs both ends"
        raise GeokitError(
            f"{name}'s path runs from {path[0]} to {path[-1]}, not from {start} to {goal}. {advice}."
        )
    for a, b in pairwise(path):
        if b not in maze.neighbors(a):
            raise GeokitError(
                f"{name}'s path steps from {a} to {b}, where there is no passage. "
                f"From {a}, it can go to {maze.neighbors(a)}."
            )
    return path


def _why_none(maze: Maze, start: Cell, goal: Cell, find: Search) -> str:
    may_miss = find is walkers.wall_follower or find not in SOLVERS.values()
    if not (may_miss and search.bfs(maze, start, goal)):
        return f"No way leads from {start} to {goal}."
    missed = f"{name_of(find)} found no path from {start} to {goal}, but there is one."
    return ISLAND if find is walkers.wall_follower else missed


def flood_fill(maze: Maze, start: Cell | None = None) -> set[Cell]:
    """Every cell that can be reached from the start."""
    return search.flood_fill(maze, start_of(maze, start))


def distances(maze: Maze, start: Cell | None = None) -> dict[Cell, float]:
    """The lowest cost from the start to every cell that can be reached, nearest first."""
    return search.distances(maze, start_of(maze, start))


def path_cost(maze: Maze, path: Sequence[Cell]) -> float:
    return sum(starmap(maze.cost, pairwise(path)))


def nearest_goal(maze: Maze, start: Cell) -> Cell:
    goals = set(maze.goals)
    nearest = search.nearest(maze, start, goals) if len(goals) > 1 else None
    return nearest or maze.goal


def start_of(maze: Maze, start: Cell | None) -> Cell:
    return standing_place(as_maze(maze), maze.start if start is None else start, "start")
