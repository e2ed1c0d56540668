"""Solving a maze by an algorithm's name, and saying what it cost."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from math import inf

from geokit.base.errors import GeokitError
from geokit.base.inputs import Cell, counted, one_of
from geokit.edge.generate import collector_paused
from geokit.maze import search, walkers
from geokit.maze.grid import Maze, as_maze, standing_place
from geokit.maze.heuristics import Heuristic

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
}
ISLAND = (
    "The wall follower came back to where it had been, facing the same way. It is circling an island: "
    "a route exists, but its wall never touches the goal."
)


@dataclass(frozen=True, repr=False)
class Route:
    """A path with both its ends, its cost, and how many cells were expanded to find it."""

    path: list[Cell]
    cost: float
    expanded: int
    note: str = ""  # why there is no path

    def __repr__(self) -> str:
        if not self.path:
            return f"<Route: none. {self.note}>"
        steps, cells = counted(len(self.path) - 1, "step"), counted(self.expanded, "cell")
        return f"<Route of {steps}, cost {self.cost:g}, {cells} expanded>"


def counting(maze: Maze, expanded: set[Cell]) -> Maze:
    """The maze, but each cell whose neighbours are asked for is added to `expanded`."""

    def neighbors(cell: Cell) -> list[Cell]:
        expanded.add(cell)
        return maze.neighbors(cell)

    twin = copy.copy(maze)
    twin.neighbors = neighbors  # type: ignore[method-assign]
    return twin


def solve(
    maze: Maze,
    start: Cell | None = None,
    goal: Cell | None = None,
    algorithm: str | Callable[..., list[Cell] | None] = "astar",
    heuristic: str | Heuristic | None = None,
) -> Route:
    """A route from start to goal. Left out, they are the maze's start and the nearest of its goals."""
    find = algorithm if callable(algorithm) else SOLVERS[one_of("solver", algorithm, SOLVERS)]
    if heuristic is not None and find in SOLVERS.values() and find not in (search.astar, search.greedy):
        raise GeokitError(
            'Only "astar" and "greedy" use a heuristic. Leave heuristic= out, or use one of them.'
        )
    start = _start_of(maze, start)
    goal = nearest_goal(maze, start) if goal is None else standing_place(maze, goal, "goal")
    expanded: set[Cell] = set()
    options = {} if heuristic is None else {"heuristic": heuristic}
    with collector_paused():
        path = list(find(counting(maze, expanded), start, goal, **options) or [])
    if path:
        return Route(path, path_cost(maze, path), len(expanded))
    circled = find is walkers.wall_follower and search.bfs(maze, start, goal)
    return Route([], inf, len(expanded), ISLAND if circled else f"No way leads from {start} to {goal}.")


def flood_fill(maze: Maze, start: Cell | None = None) -> set[Cell]:
    """Every cell that can be reached from the start."""
    return search.flood_fill(maze, _start_of(maze, start))


def distances(maze: Maze, start: Cell | None = None) -> dict[Cell, float]:
    """The lowest cost from the start to every cell that can be reached, nearest first."""
    return search.distances(maze, _start_of(maze, start))


def path_cost(maze: Maze, path: Sequence[Cell]) -> float:
    return sum(starmap(maze.cost, pairwise(path)))


def nearest_goal(maze: Maze, start: Cell) -> Cell:
    goals = set(maze.goals)
    return (len(goals) > 1 and search.nearest(maze, start, goals)) or maze.goal


def _start_of(maze: Maze, start: Cell | None) -> Cell:
    return standing_place(as_maze(maze), maze.start if start is None else start, "start")
