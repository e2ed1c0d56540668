"""Numbers that describe a maze's texture."""

from dataclasses import dataclass
from itertools import count
from math import inf

import numpy as np
from numpy.typing import NDArray

from geokit.core.api.mazes import as_maze
from geokit.core.api.solve import solve
from geokit.core.arguments import Cell
from geokit.core.progress import progress
from geokit.games.maze.level import regions
from geokit.maze import search
from geokit.maze.grid import Maze

Steps = NDArray[np.int_]


@dataclass(frozen=True)
class Metrics:
    """All count plain steps up, down, left and right, whatever the terrain or the diagonal rule."""

    cells: int
    dead_ends: int  # cells with one passage
    junctions: int  # cells with three or more
    loops: int  # passages that could be closed with nothing cut off
    longest_path: int  # steps between the two cells that are farthest apart
    solution_share: float  # the share of cells that lie on the shortest route from start to goal


def metrics(maze: Maze) -> Metrics:
    """Measure a maze."""
    maze = as_maze(maze)._plain()
    exits = [len(maze.neighbors(cell)) for cell in maze.cells]
    loops = longest = 0
    for region in regions(maze):
        extra = sum(len(maze.neighbors(cell)) for cell in region) // 2 - (len(region) - 1)
        loops += extra
        longest = max(longest, _diameter(maze, region, is_tree=not extra))
    share = len(solve(maze, algorithm="bfs").path) / len(exits)
    return Metrics(len(exits), exits.count(1), sum(ways > 2 for ways in exits), loops, longest, share)


def _diameter(maze: Maze, cells: list[Cell], is_tree: bool) -> int:
    """In a tree, the cell farthest from anywhere is one end of the longest path.

    With loops, each flood bounds how far every other cell can reach, and only cells that might still beat
    the record are flooded from (Takes and Kosters' method).
    """
    if is_tree:
        return int(max(search.distances(maze, cells[-1]).values()))

    def flood(origin: np.intp) -> Steps:
        distance = search.distances(maze, cells[origin])
        return np.array([distance[cell] for cell in cells], int)

    record, low, high = 0, np.zeros(len(cells), int), np.full(len(cells), len(cells))
    for _ in progress(count(), "Floods"):
        hopeful = np.flatnonzero(high > record)
        if not len(hopeful):
            break
        first = flood(hopeful[low[hopeful].argmin()])  # the most central, which tells most about the rest
        second = flood(first.argmax())
        for steps in first, second:
            record = max(record, int(steps.max()))
            low = np.maximum(low, np.maximum(steps, steps.max() - steps))
        high = np.minimum(high, _reach_by_either(first, second))
    return record


def _reach_by_either(a: Steps, b: Steps) -> Steps:
    """For each cell, the farthest that any other can be, going by the better of two cells.

    `a` and `b` are the steps to those two. On a ring every cell reaches equally far, so one flood rules out
    no other cell, but two from opposite sides rule out all.
    """
    order = np.argsort(a - b)
    by_a = np.maximum.accumulate(np.r_[-inf, a[order]])  # of those before a place in that order
    by_b = np.maximum.accumulate(np.r_[-inf, b[order][::-1]])[::-1]  # and of those from it on
    split = np.searchsorted((a - b)[order], b - a)  # the way by `a` is the shorter to those before this
    return np.maximum(a + by_a[split], b + by_b[split]).astype(int)
