"""What each of the editor's brushes does to a maze."""

import numpy as np

from geokit.core.api.solve import Route, solve
from geokit.core.api.tour import tour
from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.maze.finishing import MUD, WATER
from geokit.maze.grid import Maze

BRUSHES = ("Wall", "Erase", "Mud", "Water", "Start", "Goal", "Crystal")
TERRAIN = {"Erase": 1, "Mud": MUD, "Water": WATER}
EXACT_UP_TO = 8  # the route is found again at every stroke


def paint(maze: Maze, brush: str, cell: Cell, offset: np.ndarray) -> Maze:
    """The maze after a dab, `offset` from the middle of a cell. A thin wall is painted on the nearest edge."""
    along, across = sorted(abs(offset))
    beside = tuple((cell + np.sign(offset).astype(int) * (abs(offset) == across)).tolist())
    paints_edges = not maze.tiled and brush in ("Wall", "Erase")
    if paints_edges and along > 0.3:
        return maze  # near a post it is unclear which wall is meant
    is_on_edge = paints_edges and beside in maze.adjacent(cell)
    maze = maze.copy()
    maze.start, maze.goals = maze.start, maze.goals  # pin them, or they would drift as the outer tiles change
    goal, *crystals = maze.goals
    if is_on_edge and brush == "Wall":
        maze.build(cell, beside)
    elif is_on_edge and across > 0.25 and beside not in maze.neighbors(cell):
        maze.carve(cell, beside)
    elif maze.tiled and brush == "Wall":
        if cell in (maze.start, goal):
            raise GeokitError("The start and the goal need floor. Move them first.")
        maze.fill(cell)
    elif maze.tiled or maze.is_open(cell):
        if not maze.is_open(cell):
            maze.dig(cell)
        if brush in TERRAIN:
            costs = maze.costs
            costs[cell] = TERRAIN[brush]
            maze.costs = costs
        others = [crystal for crystal in crystals if crystal != cell]
        if brush == "Start":
            maze.start = cell
        elif brush == "Goal":
            if cell in crystals:
                raise GeokitError("A crystal lies there. Erase it first, or put the goal somewhere else.")
            maze.goals = [cell, *crystals]
        elif brush == "Crystal":
            maze.goals = [goal, *others, cell]
        elif brush == "Erase":
            maze.goals = [goal, *others]
    return maze


def route_of(maze: Maze) -> Route:
    """From the start to the goal, and to every crystal if there are any."""
    if len(maze.goals) == 1:
        return solve(maze)
    return tour(maze, method="exact" if len(maze.goals) <= EXACT_UP_TO else "greedy")
