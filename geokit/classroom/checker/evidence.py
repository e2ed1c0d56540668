"""Pictures of the expected answer and the student's, with a badge wherever they differ."""

from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas import mazes, tiles
from geokit.canvas.pictures import board_shapes, inset, size_for
from geokit.canvas.scene import Circles, Labels, Lines, Scene, Shapes
from geokit.canvas.theme import GREEN, LIGHT, NIGHT, ORANGE, RED, WHITE
from geokit.canvas.view import View
from geokit.classroom.checker.model import Case
from geokit.core.arguments import Cell, cell_within
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.maze.search import flood_fill

Item = tuple[Cell, ...]  # one cell, or the two of a move
ARROW = np.array([-1 + 0.8j, 0, -1 - 0.8j])
MOST_CELLS = 2500
DIFFER = "! marks where the two differ."
FLAWS = "Other mazes are right too. ! marks cells that are cut off, or that lie on or between loops."


class Side(NamedTuple):
    """What can be drawn of one answer."""

    world: Board | Maze
    items: list[Item] | None  # None if the answer is not made of cells
    is_path: bool = False


def pictures_of(case: Case, answers: list[Any]) -> tuple[list[Scene], str]:
    """A scene for each answer, and a note on the badges. Two that would look alike are drawn once."""
    world, answers, ends = _world(case, answers)
    if world is None or world.shape[0] * world.shape[1] > MOST_CELLS:
        return [], ""
    sides = [_side(world, answer) for answer in answers]
    right, yours = sides[0], sides[-1]
    if right == yours:
        return [_scene(right, [], GREEN, ends)], ""
    if isinstance(answers[0], Maze) and isinstance(yours.world, Maze):
        flaws = [] if _flaws(answers[0]) else _flaws(yours.world)
        return [_scene(right, [], GREEN, ends), _scene(yours, flaws, ORANGE, ends)], FLAWS if flaws else ""
    badges = _differences(right, yours)
    return [_scene(right, badges, GREEN, ends), _scene(yours, badges, ORANGE, ends)], DIFFER if badges else ""


def _world(case: Case, answers: list[Any]) -> tuple[Board | Maze | None, list[Any], list[Cell]]:
    """What to draw on, the answers as cells of it, and the start and the goals."""
    with suppress(ValueError, TypeError):
        match case:
            case (Board() | Maze() as world, *rest):
                return world, answers, [item[0] for part in rest for item in _items(part, world.shape) or []]
            case (list(line),) if isinstance(answers[0], set):  # one line of tiles, and positions in it
                return Board([line]), [[(0, place) for place in answer] for answer in answers], []
            case (tuple(cell), (int(), int()) as shape) if isinstance(answers[0], list) and max(shape) < 9:
                return Maze.from_array(np.ones(shape)), answers, [cell_within(shape, cell)]
    return None, answers, []


def _side(world: Board | Maze, answer: Any) -> Side:
    if isinstance(answer, Board | Maze):
        return Side(answer, None)
    items = _items(answer, world.shape)
    if isinstance(world, Maze) and isinstance(answer, list | tuple) and items and len(items) == len(answer):
        steps = [
            len(a) == len(b) == 1 and b[0] in world.adjacent(a[0]) + world.neighbors(a[0])
            for a, b in pairwise(items)
        ]
        if steps and all(steps):
            return Side(world, items, is_path=True)
    return Side(world, items and sorted(set(items)))


def _items(answer: Any, shape: tuple[int, int]) -> list[Item] | None:
    """The cells or the moves in an answer, as far as they are on the grid."""
    if not isinstance(answer, list | tuple | set | frozenset):
        return None
    found: list[Item] = []
    for item in [answer] if isinstance(answer, tuple) and len(answer) == 2 else list(answer)[:MOST_CELLS]:
        with suppress(ValueError, TypeError):
            is_move = len(item) == 2 and not hasattr(next(iter(item)), "__index__")
            found.append(tuple(sorted(cell_within(shape, cell) for cell in (item if is_move else [item]))))
    return found


def _differences(right: Side, yours: Side) -> list[Item]:
    if right.items is not None and yours.items is not None:
        return sorted({*right.items} ^ {*yours.items})
    a, b = right.world, yours.world
    if isinstance(a, Board) and isinstance(b, Board) and a.shape == b.shape and right.items is yours.items:
        return [(cell,) for cell in a.cells if a[cell] != b[cell]]
    return []


def _flaws(maze: Maze) -> list[Item]:
    """The cells that are cut off from the first; or else those left when dead ends are pared away."""
    left = set(maze.cells) - flood_fill(maze, maze.cells[0]) if maze.cells else set()
    if not left:
        left = set(maze.cells)
        while tips := {cell for cell in left if len(left.intersection(maze.neighbors(cell))) < 2}:
            left -= tips
    return [(cell,) for cell in sorted(left)]


def _scene(side: Side, badges: list[Item], paint: str, ends: list[Cell]) -> Scene:
    world, items = side.world, side.items or []
    size = size_for(world, cell=52, most=(360, 260))
    cells = [item[0] for item in items if len(item) == 1]
    if isinstance(world, Board):
        view, moves = View.fitted(world.shape, inset(size)), [item for item in items if len(item) == 2]
        marks = tiles.move_marks(view, moves) if moves else []
        return Scene(*size, NIGHT, [*board_shapes(world, view, cells), *marks, *_badges(view, badges)])
    view = mazes.view_of(world, inset(size), isometric=False)
    shapes = mazes.ground(world, view, LIGHT, show_uncarved=not ends)
    if side.is_path:
        points = view.centres(cells)
        steps = np.diff(places := points @ [1, 1j])
        heads = places[:-1, None] + steps[:, None] * (0.58 + 0.15 * ARROW)
        lines = points[None], np.stack([heads.real, heads.imag], axis=-1)
        shapes += [Lines(each, paint, width=max(view.unit * 0.08, 1.5)) for each in lines]
    elif cells:
        shapes.append(view.faces(cells, paint, 0.55, size=0.86))
    shapes += [
        *mazes.walls(world, view, LIGHT),
        *mazes.ends(view, ends[0] if ends else None, ends[1:], LIGHT),
    ]
    return Scene(*size, LIGHT.paper, shapes + _badges(view, badges))


def _badges(view: View, items: list[Item]) -> list[Shapes]:
    """Above and to the right of the middle, so that it hides neither a tile nor a move's mark."""
    if not items:
        return []
    corner, radius = np.array([0.28, -0.28]) * view.unit, max(view.unit * 0.17, 3)
    places = np.array([view.centres(item).mean(axis=0) + corner for item in items])
    discs = Circles(places, WHITE, radius=radius * 1.18), Circles(places, RED, radius=radius)
    return [*discs, Labels(places, WHITE, texts=["!"] * len(items), size=radius * 1.6)]
