"""Numbers that describe a maze's texture."""

from dataclasses import dataclass

from geokit.base.inputs import Cell
from geokit.edge.solve import solve
from geokit.maze import search
from geokit.maze.grid import Maze, as_maze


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
    maze = as_maze(maze).copy()
    maze.costs, maze.diagonal = None, False
    exits = [len(maze.neighbors(cell)) for cell in maze.cells]
    seen: set[Cell] = set()
    loops = longest = 0
    for cell in maze.cells:
        if cell not in seen:
            part = search.distances(maze, cell)
            seen.update(part)
            extra = sum(len(maze.neighbors(member)) for member in part) // 2 - (len(part) - 1)
            loops += extra
            longest = max(longest, _diameter(maze, part, is_tree=not extra))
    share = len(solve(maze, algorithm="bfs").path) / len(exits)
    return Metrics(len(exits), exits.count(1), sum(count > 2 for count in exits), loops, longest, share)


def _diameter(maze: Maze, part: dict[Cell, float], is_tree: bool) -> int:
    """In a tree, the cell farthest from anywhere is one end of the longest path.

    With loops, each flood bounds how far every other cell can reach, and only cells that might still beat
    the record are flooded from (Takes and Kosters' method).
    """
    if is_tree:
        return int(max(search.distances(maze, next(reversed(part))).values()))
    record, outward = 0.0, True
    bounds = dict.fromkeys(part, (0.0, float(len(part))))
    while bounds:
        cell = max(bounds, key=lambda c: bounds[c][1]) if outward else min(bounds, key=lambda c: bounds[c][0])
        distance = search.distances(maze, cell)
        reach = max(distance.values())
        record, outward = max(record, reach), not outward
        bounds = {
            other: (max(low, distance[other], reach - distance[other]), top)
            for other, (low, high) in bounds.items()
            if (top := min(high, reach + distance[other])) > record
        }
    return int(record)
