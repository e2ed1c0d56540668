"""Pictures of the expected answer and the student's, with a badge wherever they differ."""

from contextlib import suppress
from itertools import islice, pairwise
from math import prod
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas import mazes, tiles
from geokit.canvas.pictures import board_shapes, inset, size_for
from geokit.canvas.scene import Circles, Labels, Lines, Scene, Shapes
from geokit.canvas.theme import GREEN, LIGHT, NIGHT, ORANGE, RED, WHITE
from geokit.canvas.view import View
from geokit.classroom.checker.model import Case, Cells
from geokit.core.arguments import Cell, cell_within
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.maze.search import flood_fill

World = Board | Maze
Items = list[tuple[Cell, ...]]  # each is one cell, or the two of a move
ARROWHEAD = [0.43 + 0.12j, 0.58, 0.43 - 0.12j]  # on a step from 0 to 1
MOST_CELLS = 2500
DIFFER = "! marks where the two differ."
FLAWS = "Other mazes are right too. ! marks cells that are cut off, or that lie on or between loops."


class Side(NamedTuple):
    """What can be drawn of one answer."""

    world: World
    items: Items | None = None  # if the answer is made of cells
    is_path: bool = False


def pictures_of(case: Case, answers: list[Any]) -> tuple[list[Scene], str]:
    """A scene for each answer, and a note on the badges. Two that would look alike are drawn once."""
    world: World | None = None
    ends = []
    with suppress(ValueError, TypeError):
        match case:
            case (Board() | Maze() as world, *rest):
                ends = [item[0] for part in rest for item in _items(part, world) or []]
            case (list(line),) if isinstance(answers[0], set):  # one line of tiles, and positions in it
                world, answers = Board([line]), [[(0, place) for place in answer] for answer in answers]
            case (tuple(cell), (int(), int()) as shape) if isinstance(answers[0], list) and max(shape) < 9:
                world, ends = Maze.from_array(np.ones(shape)), [cell_within(shape, cell)]
    if world is None or prod(world.shape) > MOST_CELLS:
        return [], ""
    right, yours = _side(world, answers[0]), _side(world, answers[-1])
    if right == yours:
        return [_scene(right, [], GREEN, ends)], ""
    if isinstance(answers[0], Maze) and isinstance(yours.world, Maze):
        on_right, on_yours, note = [], [] if _flaws(answers[0]) else _flaws(yours.world), FLAWS
    else:
        on_right = on_yours = _differences(right, yours)
        note = DIFFER
    return [
        _scene(right, on_right, GREEN, ends),
        _scene(yours, on_yours, ORANGE, ends),
    ], note if on_yours else ""


def _side(world: World, answer: Any) -> Side:
    if isinstance(answer, World):
        return Side(answer)
    items = _items(answer, world)
    if (
        isinstance(world, Maze)
        and isinstance(answer, list | tuple)
        and items
        and len(items) == len(answer) > 1
    ):
        steps = (
            len(a) == len(b) == 1 and b[0] in world.adjacent(a[0]) + world.neighbors(a[0])
            for a, b in pairwise(items)
        )
        if all(steps):
            return Side(world, items, is_path=True)
    return Side(world, items and sorted(set(items)))


def _items(answer: Any, world: World) -> Items | None:
    """The cells or the moves in an answer, as far as they are on the grid."""
    if not isinstance(answer, list | tuple | set | frozenset):
        return None
    found = []
    for item in [answer] if isinstance(answer, tuple) and len(answer) == 2 else islice(answer, MOST_CELLS):
        with suppress(ValueError, TypeError):
            first, _ = item
            cells = [item] if hasattr(first, "__index__") else item
            found.append(tuple(sorted(cell_within(world.shape, cell) for cell in cells)))
    return found


def _differences(right: Side, yours: Side) -> Items:
    match right, yours:
        case Side(Board() as a, None), Side(Board() as b, None) if a.shape == b.shape:
            return [(cell,) for cell in a.cells if a[cell] != b[cell]]
        case Side(_, list(expected)), Side(_, list(actual)):
            return sorted(set(expected).symmetric_difference(actual))
    return []


def _flaws(maze: Maze) -> Items:
    """The cells that are cut off from the first; or else those left when dead ends are pared away."""
    left = set(maze.cells) - flood_fill(maze, maze.cells[0]) if maze.cells else set()
    if not left:
        left = set(maze.cells)
        while tips := {cell for cell in left if len(left.intersection(maze.neighbors(cell))) < 2}:
            left -= tips
    return [(cell,) for cell in sorted(left)]


def _scene(side: Side, badges: Items, paint: str, ends: Cells) -> Scene:
    world, items = side.world, side.items or []
    size = size_for(world, cell=52, most=(360, 260))
    cells = [item[0] for item in items if len(item) == 1]
    if isinstance(world, Board):
        view, moves = View.fitted(world.shape, inset(size)), [item for item in items if len(item) == 2]
        marks = tiles.move_marks(view, moves) if moves else []
        return Scene(*size, NIGHT, board_shapes(world, view, cells) + marks + _badges(view, badges))
    view = mazes.view_of(world, inset(size), isometric=False)
    shapes = mazes.ground(world, view, LIGHT, show_uncarved=not ends)
    if side.is_path:
        points = view.centres(cells)
        # As complex numbers, so that a product turns an arrowhead along its step.
        places = points @ [[1], [1j]]
        heads = places[:-1] + np.diff(places, axis=0) * ARROWHEAD
        for lines in points[None], np.dstack([heads.real, heads.imag]):
            shapes.append(Lines(lines, paint, width=max(view.unit * 0.08, 1.5)))
    elif cells:
        shapes.append(view.faces(cells, paint, 0.55, size=0.86))
    shapes += mazes.walls(world, view, LIGHT) + mazes.ends(view, ends[0] if ends else None, ends[1:], LIGHT)
    return Scene(*size, LIGHT.paper, shapes + _badges(view, badges))


def _badges(view: View, items: Items) -> list[Shapes]:
    """Above and to the right of the middle, so that it hides neither a tile nor a move's mark."""
    if not items:
        return []
    corner, radius = np.array([0.28, -0.28]) * view.unit, max(view.unit * 0.17, 3)
    places = np.array([view.centres(item).mean(axis=0) + corner for item in items])
    discs = Circles(places, WHITE, radius=radius * 1.18), Circles(places, RED, radius=radius)
    return [*discs, Labels(places, WHITE, texts=["!"] * len(items), size=radius * 1.6)]
