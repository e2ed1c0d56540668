"""The order in which to visit many targets: a quick guess, and the very best."""

from collections.abc import Collection
from math import inf
from operator import add

from geokit.core.arguments import Cell
from geokit.core.progress import progress
from geokit.maze.grid import Maze
from geokit.maze.search import distances, nearest

Table = list[list[float]]


def nearest_first(maze: Maze, start: Cell, targets: Collection[Cell]) -> list[Cell]:
    """The targets that can be reached, in the order of always going to the nearest."""
    order, left = [], set(targets)
    stop = nearest(maze, start, left)
    while stop:
        order.append(stop)
        left.remove(stop)
        stop = nearest(maze, stop, left) if left else None
    return order


def exact_order(maze: Maze, start: Cell, targets: list[Cell]) -> list[Cell]:
    """The order that costs least, by Held and Karp's dynamic programming."""
    legs_to: Table = [[] for _ in targets]  # legs_to[b][a] is the cost from a to b
    for stop in progress(targets, "Targets"):
        distance = distances(maze, stop)
        for number, target in enumerate(targets):
            legs_to[number].append(float(distance[target]))
    distance = distances(maze, start)
    best = cheapest_visits([distance[target] for target in targets], legs_to)
    return [targets[number] for number in trace_back(best, legs_to)]


def cheapest_visits(first_legs: list[float], legs_to: Table) -> Table:
    """best[visited][last] is the least cost of visiting a set, and ending at `last`.

    A set of targets is a whole number, to which target number n adds 2**n. So 5 is
    the set of targets 0 and 2, and each set comes after all of its subsets.
    """
    count = len(first_legs)
    best = [[inf] * count for _ in range(2**count)]
    for visited in progress(range(2**count), "Sets"):
        members = [number for number in range(count) if visited & 2**number]
        for last in members:
            before, legs = best[visited - 2**last], legs_to[last]
            least = first_legs[last] if len(members) == 1 else inf
            for previous in members:
                cost = before[previous] + legs[previous]
                if cost < least:
                    least = cost
            best[visited][last] = least
    return best


def trace_back(best: Table, legs_to: Table) -> list[int]:
    """From the full set, keep taking off the target that is best visited last."""
    order = []
    visited = len(best) - 1
    costs = best[visited]
    while visited:
        last = costs.index(min(costs))
        order.append(last)
        visited -= 2**last
        costs = list(map(add, best[visited], legs_to[last]))
    return order[::-1]
