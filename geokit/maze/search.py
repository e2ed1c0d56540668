"""Searches. They are written alike, because what differs between them is the lesson.

Each returns the path with both ends, or [] if there is none.
"""

from collections import deque
from collections.abc import Callable, Collection
from heapq import heappop, heappush
from math import inf

from geokit.core.arguments import Cell
from geokit.maze.grid import Maze
from geokit.maze.heuristics import Heuristic, choose_heuristic

Trail = dict[Cell, Cell | None]


def path_to(cell: Cell, came_from: Trail) -> list[Cell]:
    """Follow the trail back to the start, then turn it round."""
    path = [cell]
    previous = came_from[cell]
    while previous:
        path.append(previous)
        previous = came_from[previous]
    return path[::-1]


def bfs(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Expand the oldest cell first. Finds the fewest steps."""
    frontier = deque([start])
    came_from: Trail = {start: None}
    while frontier:
        cell = frontier.popleft()
        if cell == goal:
            return path_to(goal, came_from)
        for near in maze.neighbors(cell):
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
    return []


def dfs(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Expand the newest cell first. Finds some path, often a long one."""
    frontier = [start]
    came_from: Trail = {start: None}
    expanded = set()
    while frontier:
        cell = frontier.pop()
        if cell == goal:
            return path_to(goal, came_from)
        if cell not in expanded:
            expanded.add(cell)
            for near in maze.neighbors(cell):
                if near not in expanded:
                    came_from[near] = cell
                    frontier.append(near)
    return []


def dijkstra(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Expand the cell that was cheapest to reach. Finds the lowest cost."""
    frontier: list[tuple[float, Cell]] = [(0, start)]
    came_from: Trail = {start: None}
    cost_so_far: dict[Cell, float] = {start: 0}
    while frontier:
        cost, cell = heappop(frontier)
        if cell == goal:
            return path_to(goal, came_from)
        if cost == cost_so_far[cell]:  # if not, a cheaper way was found since
            for near in maze.neighbors(cell):
                new_cost = cost + maze.cost(cell, near)
                if new_cost < cost_so_far.get(near, inf):
                    cost_so_far[near] = new_cost
                    came_from[near] = cell
                    heappush(frontier, (new_cost, near))
    return []


def astar(
    maze: Maze, start: Cell, goal: Cell, heuristic: str | Heuristic | None = None
) -> list[Cell]:
    """Expand the lowest cost so far plus estimate; on a tie, the lower estimate."""
    estimate = choose_heuristic(maze, heuristic)
    frontier: list[tuple[float, float, float, Cell]] = [(0, 0, 0, start)]
    came_from: Trail = {start: None}
    cost_so_far: dict[Cell, float] = {start: 0}
    while frontier:
        _, _, cost, cell = heappop(frontier)
        if cell == goal:
            return path_to(goal, came_from)
        if cost == cost_so_far[cell]:
            for near in maze.neighbors(cell):
                new_cost = cost + maze.cost(cell, near)
                if new_cost < cost_so_far.get(near, inf):
                    cost_so_far[near] = new_cost
                    came_from[near] = cell
                    to_go = estimate(near, goal)
                    heappush(frontier, (new_cost + to_go, to_go, new_cost, near))
    return []


def greedy(
    maze: Maze, start: Cell, goal: Cell, heuristic: str | Heuristic | None = None
) -> list[Cell]:
    """Expand the cell that looks nearest the goal. Quick, and easily fooled."""
    estimate = choose_heuristic(maze, heuristic)
    frontier = [(estimate(start, goal), start)]
    came_from: Trail = {start: None}
    while frontier:
        _, cell = heappop(frontier)
        if cell == goal:
            return path_to(goal, came_from)
        for near in maze.neighbors(cell):
            if near not in came_from:
                came_from[near] = cell
                heappush(frontier, (estimate(near, goal), near))
    return []


def bidirectional(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Search from both ends, a layer at a time, until they meet. Fewest steps."""
    forward, backward = deque([start]), deque([goal])
    from_start: Trail = {start: None}
    from_goal: Trail = {goal: None}
    meeting = start if start == goal else None
    while forward and backward and not meeting:
        if len(from_start) <= len(from_goal):
            meeting = expand_layer(maze, forward, from_start, from_goal)
        else:
            meeting = expand_layer(maze, backward, from_goal, from_start)
    if not meeting:
        return []
    onward = path_to(meeting, from_goal)[::-1]
    return path_to(meeting, from_start) + onward[1:]


def expand_layer(
    maze: Maze, frontier: deque[Cell], came_from: Trail, other_side: Trail
) -> Cell | None:
    """Move the frontier one step out. Returns where it meets the other, if it does."""
    for _ in range(len(frontier)):
        cell = frontier.popleft()
        for near in maze.neighbors(cell):
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
                if near in other_side:
                    return near
    return None


def flood_fill(maze: Maze, start: Cell, avoid: Collection[Cell] = ()) -> set[Cell]:
    """Every cell that can be reached."""
    frontier = [start]
    reached = {start}
    while frontier:
        cell = frontier.pop()
        for near in maze.neighbors(cell):
            if near not in reached and near not in avoid:
                reached.add(near)
                frontier.append(near)
    return reached


def spread_from(root: Cell, around: Callable[[Cell], list[Cell]]) -> Trail:
    """Each cell's way back to the root, in breadth-first order."""
    came_from: Trail = {root: None}
    frontier = deque([root])
    while frontier:
        cell = frontier.popleft()
        for near in around(cell):
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
    return came_from


def distances(
    maze: Maze, start: Cell, until: Collection[Cell] = ()
) -> dict[Cell, float]:
    """The lowest cost to each cell, nearest first, as far as any cell in `until`."""
    frontier: list[tuple[float, Cell]] = [(0, start)]
    distance: dict[Cell, float] = {}
    while frontier:
        cost, cell = heappop(frontier)
        if cell not in distance:
            distance[cell] = cost
            if cell in until:
                break
            for near in maze.neighbors(cell):
                if near not in distance:
                    heappush(frontier, (cost + maze.cost(cell, near), near))
    return distance


def nearest(maze: Maze, start: Cell, targets: Collection[Cell]) -> Cell | None:
    """The target that is cheapest to reach, if any can be."""
    last = list(distances(maze, start, until=targets))[-1]
    return last if last in targets else None
