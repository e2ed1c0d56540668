"""Solvers that a person could use, inside the maze or with a pencil."""

from geokit.core.arguments import Cell
from geokit.maze.grid import Maze
from geokit.maze.search import Trail, path_to, spread_from

HEADINGS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # clockwise from up
TURNS = (1, 0, -1, 2)  # right, straight on, left, back


def wall_follower(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Keep your right hand on the wall. This fails if that wall is an island."""
    came_from: Trail = {start: None}
    cell, heading, been = start, 0, set()
    while cell != goal:
        if (cell, heading) in been:
            return []
        been.add((cell, heading))
        exits = maze.neighbors(cell)
        for turn in TURNS:
            down, across = HEADINGS[(heading + turn) % 4]
            ahead = (cell[0] + down, cell[1] + across)
            if ahead in exits:
                came_from.setdefault(ahead, cell)
                cell, heading = ahead, (heading + turn) % 4
                break
    return path_to(goal, came_from)


def tremaux(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Chalk each passage as you walk it, and never walk one a third time."""
    path = [start]  # its passages are those with one mark
    visited = {start}
    chalked: set[tuple[Cell, Cell]] = set()
    while path and path[-1] != goal:
        cell = path[-1]
        unmarked = [
            near for near in maze.neighbors(cell) if (cell, near) not in chalked
        ]
        if unmarked:
            ahead = unmarked[0]
            chalked.update([(cell, ahead), (ahead, cell)])
            if ahead not in visited:  # if it is, turn round: that is a second mark
                visited.add(ahead)
                path.append(ahead)
        else:
            path.pop()
    return path


def dead_end_filling(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    """Fill in every dead end. What is left is the route; among loops, BFS picks one."""
    exits = {cell: maze.neighbors(cell) for cell in maze.cells}
    dead_ends = [cell for cell in exits if len(exits[cell]) == 1]
    filled = set()
    while dead_ends:
        cell = dead_ends.pop()
        if cell not in (start, goal):
            filled.add(cell)
            for near in exits[cell]:
                exits[near].remove(cell)
                if len(exits[near]) == 1:
                    dead_ends.append(near)
    came_from = spread_from(start, lambda cell: exits[cell])
    return path_to(goal, came_from) if goal in came_from else []
