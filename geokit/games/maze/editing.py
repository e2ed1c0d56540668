"""What each of the editor's brushes does to a maze."""

from geokit.core.api.solve import Route, solve
from geokit.core.api.tour import tour
from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.maze.finishing import MUD, WATER
from geokit.maze.grid import Maze

BRUSHES = ("Wall", "Erase", "Mud", "Water", "Start", "Goal", "Crystal")
TERRAIN = {"Erase": 1, "Mud": MUD, "Water": WATER}
EXACT_UP_TO = 8  # the route is found again at every stroke


def paint(maze: Maze, brush: str, cell: Cell, beside: Cell | None = None) -> Maze:
    """A changed copy. With thin walls, `beside` is the cell across the edge that the brush is on, if any."""
    maze = maze.copy()
    start, goals = maze.start, maze.goals
    maze.start, maze.goals = start, goals  # pin them, or they would drift as the first and last tiles change
    if brush == "Goal" and cell in goals[1:]:
        raise GeokitError("A crystal lies there. Erase it first, or put the goal somewhere else.")
    on_edge = not maze.tiled and beside in maze.adjacent(cell)
    if beside and on_edge and brush == "Wall":
        maze.build(cell, beside)
    elif beside and on_edge and brush == "Erase" and beside not in maze.neighbors(cell):
        maze.carve(cell, beside)
    elif brush == "Wall" and maze.tiled:
        if cell in (start, goals[0]):
            raise GeokitError("The start and the goal need floor. Move them first.")
        maze.fill(cell)
    elif maze.tiled or maze.is_open(cell):
        if not maze.is_open(cell):
            maze.dig(cell)
        if brush in TERRAIN:
            costs = maze.costs
            costs[cell] = TERRAIN[brush]
            maze.costs = costs
        if brush == "Start":
            maze.start = cell
        elif brush == "Goal":
            maze.goals = [cell, *goals[1:]]
        elif brush in ("Crystal", "Erase"):
            others = [goal for goal in goals[1:] if goal != cell]
            maze.goals = [goals[0], *others, cell] if brush == "Crystal" else [goals[0], *others]
    return maze


def route_of(maze: Maze) -> Route:
    """From the start to the goal, and to every crystal if there are any."""
    if len(maze.goals) == 1:
        return solve(maze)
    return tour(maze, method="exact" if len(maze.goals) <= EXACT_UP_TO else "greedy")
