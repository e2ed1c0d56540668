"""Visiting many targets: the best order, or a quick guess at it."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf

from geokit.core.api.solve import Route, path_cost, reporting_expansions, start_of
from geokit.core.arguments import Cell, one_of
from geokit.core.errors import GeokitError
from geokit.core.storage.stored_maze import standing_places
from geokit.maze import search, tours
from geokit.maze.grid import Maze

MAX_EXACT = 18


def tour(
    maze: Maze, start: Cell | None = None, targets: Iterable[Cell] | None = None, method: str = "exact"
) -> Route:
    """The cheapest route that visits every target and ends at the last. "greedy" takes the nearest each time."""
    start = start_of(maze, start)
    wanted = standing_places(maze, maze.goals if targets is None else targets, "target")
    wanted = [cell for cell in wanted if cell != start]
    if one_of("tour method", method, ("exact", "greedy")) == "exact" and len(wanted) > MAX_EXACT:
        raise GeokitError(
            f"An exact tour takes at most {MAX_EXACT} targets, as each doubles the work; this has "
            f'{len(wanted)}. Use the greedy tour: gk.tour(maze, start, targets, method="greedy").'
        )
    reached = search.flood_fill(maze, start) if wanted else set()
    for cell in wanted:
        if cell not in reached:
            return Route([], inf, len(reached), f"No way leads from {start} to {cell}.")
    expansions: list[Cell] = []  # a tour is many searches, and a cell counts once in each
    searched = reporting_expansions(maze, expansions.append)
    choose_order = tours.exact_order if method == "exact" else tours.nearest_first
    order = choose_order(searched, start, wanted) if wanted else []
    path = [start]
    for a, b in pairwise([start, *order]):
        path += search.astar(searched, a, b)[1:]
    return Route(path, path_cost(maze, path), len(expansions))
