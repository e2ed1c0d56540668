"""Solvers that a person could use, inside the maze or with a pencil.

The player reads out each `#:` comment as its line runs.
"""

from geokit.inputs import Cell
from geokit.maze.grid import Maze
from geokit.maze.search import Trail, bfs, path_to

HEADINGS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # clockwise from up
TURNS = (1, 0, -1, 2)  # right, straight on, left, back


def wall_follower(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Keep your right hand on the wall. This fails if that wall is an island."""
    came_from: Trail = {start: None}
    cell, heading, been = start, 0, set()
    while cell != goal:
        if (cell, heading) in been:
            return []  #: stuck: Back at {cell}, facing the same way: this wall never leads to the goal.
        been.add((cell, heading))
        exits = maze.neighbors(cell)
        for turn in TURNS:
            down, across = HEADINGS[(heading + turn) % 4]
            if (ahead := (cell[0] + down, cell[1] + across)) in exits:
                came_from.setdefault(ahead, cell)
                cell, heading = ahead, (heading + turn) % 4  #: walk: Follow the wall to {cell}.
                break
    return path_to(goal, came_from)


def tremaux(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Chalk each passage as you walk it, and never walk one a third time."""
    path = [start]  # its passages are those with one mark
    visited, chalked = {start}, set()
    while path and path[-1] != goal:
        cell = path[-1]
        unmarked = [
            near for near in maze.neighbors(cell) if (min(cell, near), max(cell, near)) not in chalked
        ]
        if not unmarked:
            path.pop()  #: back: Every passage from {cell} is chalked: go back the way you came.
            continue
        ahead = unmarked[0]
        chalked.add((min(cell, ahead), max(cell, ahead)))
        if ahead in visited:
            continue  #: turn: There is chalk at {ahead} already: turn round, marking this passage twice.
        visited.add(ahead)
        path.append(ahead)  #: walk: Chalk the passage and walk to {ahead}.
    return path


def dead_end_filling(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Fill in every dead end. In a perfect maze only the route is left; among loops, BFS picks one."""
    exits = {cell: maze.neighbors(cell) for cell in maze.cells}
    dead_ends = [cell for cell in exits if len(exits[cell]) == 1]
    filled = set()
    while dead_ends:
        cell = dead_ends.pop()
        if cell not in (start, goal):
            filled.add(cell)  #: fill: {cell} is a dead end: fill it in.
            for near in exits[cell]:
                exits[near].remove(cell)
                if len(exits[near]) == 1:
                    dead_ends.append(near)
    return bfs(Remainder(exits), start, goal)


class Remainder(Maze):
    """What is left to search once the dead ends are gone."""

    def __init__(self, exits: dict[Cell, list[Cell]]) -> None:
        self.neighbors = exits.__getitem__  # type: ignore[method-assign, assignment]
