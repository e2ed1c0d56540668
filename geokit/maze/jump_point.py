"""Jump point search (Harabor and Grastien), for even ground with diagonal steps.

Open ground has many best paths that differ only in the order of their steps. This
tries just one of them, with its diagonal steps first, and so needs to stop only where
a wall forces a turn.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from math import inf

from geokit.core.arguments import Cell
from geokit.core.storage.sides import COMPASS
from geokit.core.storage.walls import open_ways
from geokit.maze.grid import Maze
from geokit.maze.heuristics import octile
from geokit.maze.search import Trail, path_to

# A way is a number from 0 (up) to 7, clockwise, so the odd ones are diagonal.
# COMPASS has each way's step.
Ways = Callable[[Cell], frozenset[int]]


def jump_point(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """A* that jumps along lines, and queues only cells where a best path may turn."""
    ways = open_ways(maze)
    frontier: list[tuple[float, float, float, Cell]] = [(0, 0, 0, start)]
    came_from: Trail = {start: None}
    cost_so_far: dict[Cell, float] = {start: 0}
    while frontier:
        _, _, cost, cell = heappop(frontier)
        if cell == goal:
            return every_step(path_to(goal, came_from))
        if cost == cost_so_far[cell]:
            for way in worth_trying(maze, ways, came_from[cell], cell):
                near = jump(ways, cell, way, goal)
                if near:
                    new_cost = cost + octile(cell, near)
                    if new_cost < cost_so_far.get(near, inf):
                        cost_so_far[near] = new_cost
                        came_from[near] = cell
                        to_go = octile(near, goal)
                        heappush(frontier, (new_cost + to_go, to_go, new_cost, near))
    return []


def worth_trying(maze: Maze, ways: Ways, parent: Cell | None, cell: Cell) -> list[int]:
    """The ways on from a cell, but for those that its parent has a better route to."""
    exits = [way_to(cell, near) for near in maze.neighbors(cell)]
    if not parent:
        return exits
    way = way_to(parent, cell)
    turns = [0]
    for side in (-1, 1):
        if way % 2:
            turns.append(side)
        elif (way + side) % 8 not in ways(step(cell, way + 4)):
            # A wall kept the cell behind from cutting this corner.
            turns += [side, 2 * side]
    return [(way + turn) % 8 for turn in turns if (way + turn) % 8 in exits]


def jump(ways: Ways, probe: Cell, way: int, goal: Cell) -> Cell | None:
    """The next jump point this way. A diagonal stops where a straight run finds one."""
    if way % 2 == 0:
        return run_straight(ways, probe, way, goal)
    while way in ways(probe):
        probe = step(probe, way)
        if probe == goal:
            return probe
        if jump(ways, probe, way - 1, goal) or jump(ways, probe, (way + 1) % 8, goal):
            return probe
    return None


def run_straight(ways: Ways, probe: Cell, way: int, goal: Cell) -> Cell | None:
    """Run to the goal, or to a side opening that no earlier diagonal could take."""
    down, across = COMPASS[way]
    left, half_left = (way - 2) % 8, (way - 1) % 8
    right, half_right = (way + 2) % 8, way + 1
    here = ways(probe)
    while way in here:
        probe = (probe[0] + down, probe[1] + across)
        before, here = here, ways(probe)
        if left in here and half_left not in before:
            return probe
        if right in here and half_right not in before:
            return probe
        if probe == goal:
            return probe
    return None


def step(cell: Cell, way: int) -> Cell:
    down, across = COMPASS[way % 8]
    return cell[0] + down, cell[1] + across


def way_to(a: Cell, b: Cell) -> int:
    """The way from one cell to another that is in line with it."""
    down, across = b[0] - a[0], b[1] - a[1]
    steps = max(abs(down), abs(across))
    return COMPASS.index((down // steps, across // steps))


def every_step(points: list[Cell]) -> list[Cell]:
    """The path through these jump points, with the cells between them."""
    path = points[:1]
    for point in points:
        while path[-1] != point:
            path.append(step(path[-1], way_to(path[-1], point)))
    return path
