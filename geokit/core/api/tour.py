"""Visiting many targets: the best order, or a quick guess at it."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf

import numpy as np
from numpy.typing import NDArray

from geokit.core.api.solve import Route, counting, path_cost
from geokit.core.arguments import Cell, one_of
from geokit.core.errors import GeokitError
from geokit.core.progress import progress
from geokit.maze import search
from geokit.maze.grid import Maze, as_maze, standing_place, standing_places

MAX_EXACT = 18


def tour(
    maze: Maze, start: Cell | None = None, targets: Iterable[Cell] | None = None, method: str = "exact"
) -> Route:
    """The cheapest route that visits every target and ends at the last. "greedy" takes the nearest each time."""
    start = standing_place(as_maze(maze), maze.start if start is None else start, "start")
    wanted = standing_places(maze, maze.goals if targets is None else targets, "target")
    wanted = [cell for cell in wanted if cell != start]
    if one_of("tour method", method, ("exact", "greedy")) == "exact" and len(wanted) > MAX_EXACT:
        raise GeokitError(
            f"An exact tour takes at most {MAX_EXACT} targets, as each doubles the work; this has "
            f'{len(wanted)}. Use the greedy tour: gk.tour(maze, start, targets, method="greedy").'
        )
    expanded: set[Cell] = set()
    reached = search.flood_fill(counting(maze, expanded), start) if wanted else set()
    for cell in wanted:
        if cell not in reached:
            return Route([], inf, len(expanded), f"No way leads from {start} to {cell}.")
    order = (exact_order if method == "exact" else search.nearest_first)(maze, start, wanted)
    path = [start]
    for a, b in pairwise([start, *order]):
        path += search.astar(maze, a, b)[1:]
    return Route(path, path_cost(maze, path), len(expanded))


def exact_order(maze: Maze, start: Cell, targets: list[Cell]) -> list[Cell]:
    stops = [*targets, start]
    maps = (search.distances(maze, stop) for stop in progress(stops, "Targets"))
    legs = np.array([[distance[target] for target in targets] for distance in maps], float)
    return [targets[index] for index in held_karp(legs[-1], legs[:-1])]


def held_karp(first: NDArray[np.float64], legs: NDArray[np.float64]) -> list[int]:
    """The cheapest order. best[visited, last] is the cost of that set of targets (as bits), ending at last."""
    count = len(first)
    subsets = np.arange(1 << count)
    sizes = sum(((subsets >> bit) & 1 for bit in range(count)), np.zeros_like(subsets))
    best = np.full((1 << count, count), inf)
    best[1 << np.arange(count), np.arange(count)] = first
    for size in range(2, count + 1):
        layer = subsets[sizes == size]
        for last in range(count):
            visited = layer[layer >> last & 1 == 1]
            best[visited, last] = (best[visited ^ 1 << last] + legs[:, last]).min(axis=1)
    order: list[int] = []
    left = (1 << count) - 1
    while left:
        order.append(int((best[left] + (legs[:, order[-1]] if order else 0)).argmin()))
        left ^= 1 << order[-1]
    return order[::-1]
