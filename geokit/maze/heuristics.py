"""Estimates of the cost from one cell to another."""

from collections.abc import Callable
from math import dist

from geokit.core.arguments import Cell
from geokit.core.storage.walls import SQRT_2
from geokit.maze.grid import Maze

Heuristic = Callable[[Cell, Cell], float]


def manhattan(a: Cell, b: Cell) -> float:
    """Exact on open ground with four moves. With diagonals it overestimates."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def octile(a: Cell, b: Cell) -> float:
    """Exact on open ground with diagonals."""
    down, across = abs(a[0] - b[0]), abs(a[1] - b[1])
    return max(down, across) + (SQRT_2 - 1) * min(down, across)


def chebyshev(a: Cell, b: Cell) -> float:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def zero(a: Cell, b: Cell) -> float:
    """No estimate at all, which turns A* into Dijkstra."""
    return 0


HEURISTICS: dict[str, Heuristic] = {
    "manhattan": manhattan,
    "octile": octile,
    "euclidean": dist,
    "chebyshev": chebyshev,
    "zero": zero,
}


def choose_heuristic(maze: Maze, heuristic: str | Heuristic | None) -> Heuristic:
    """The one given or named; else the best that never overestimates on this maze."""
    if callable(heuristic):
        return heuristic
    if heuristic:
        return HEURISTICS[heuristic]
    if maze._lattice:  # hexagons and rings know how far apart their cells are
        return maze._lattice.steps_apart
    return octile if maze.diagonal else manhattan
